import { legacyAdvise } from '../causes/legacy/advice';
import { observed } from '../evidence/quote';
import type { ContainerStatus } from '../kube/objects/pod';
import { allContainers } from '../kube/requests';
import type { Evidence, Fix, Step } from '../model/report';
import { plural } from '../text/prose';
import type { PodContext } from './context';
import { failureToStart } from './start-errors';

export type Exit = NonNullable<NonNullable<ContainerStatus['state']>['terminated']>;

/** How the container's program last ended. The kubelet reports a container that it lost track of in the same way. */
export function lastExit(status: ContainerStatus): Exit | undefined {
  if (failureToStart(status)) return undefined;
  const { state, lastState } = status;
  const isBackingOff = state?.waiting?.reason === 'CrashLoopBackOff';
  const exit = state?.terminated ?? (isBackingOff || state?.running ? lastState?.terminated : undefined);
  return exit?.reason === 'ContainerStatusUnknown' ? undefined : (exit ?? (isBackingOff ? {} : undefined));
}

const MEANINGS = new Map([
  [126, 'a command could not be run'],
  [127, 'a command was not found'],
  [137, 'killed'],
  [139, 'a segmentation fault'],
  [143, 'told to stop'],
]);

/** `exited with code 3`, `was OOMKilled` */
export function describeExit({ reason, exitCode }: Exit): string {
  if (reason === 'OOMKilled') return 'ran out of memory (OOMKilled)';
  if (exitCode === undefined) return 'exited';
  const meaning = MEANINGS.get(exitCode) ?? (reason === 'Completed' ? undefined : reason);
  return `exited with code ${exitCode}${meaning ? ` (${meaning})` : ''}`;
}

export const restartsOf = ({ name, restartCount = 0 }: ContainerStatus): Evidence =>
  observed(
    `container ${name}`,
    restartCount > 0 ? `It has been restarted ${plural(restartCount, 'time')}.` : 'This was its first run.',
  );

export function logStep({ cli, pod }: PodContext, container: string, previous: boolean): Step {
  const { name, namespace = 'default' } = pod.metadata;
  return {
    description: previous ? 'Read the log of the run before' : 'Read its log',
    command: cli.command('logs', name, '-n', namespace, '-c', container, ...(previous ? ['--previous'] : [])),
  };
}

/** A kubelet sends these in place of the log, with status 200. */
const LOST_LOG = /^(failed to try resolving symlinks|unable to retrieve container logs)/;
const MAX_LINES = 5;
const LONGEST_LINE = 300;

export function logEvidence({ view, pod }: PodContext, container: string, previous: boolean): Evidence[] {
  const log = view.get(
    'PodLog',
    `${pod.metadata.name}/${container}${previous ? '/previous' : ''}`,
    pod.metadata.namespace,
  ).value;
  const lines = log?.lines.filter((line) => line.trim() !== '').slice(-MAX_LINES) ?? [];
  if (lines.length === 1 && LOST_LOG.test(lines.join())) return [observed('log', 'The node no longer has its log.')];
  if (lines.length === 0) return log ? [observed('log', 'Its log is empty.')] : [];
  const rows = lines.map((line) => [line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line]);
  return [
    { source: 'log', text: `Its ${previous ? 'last failed run' : 'log'} ends with:`, table: { head: ['LOG'], rows } },
  ];
}

export function moreMemory({ pod }: PodContext, container: string, { reason }: Exit): Fix[] {
  if (reason !== 'OOMKilled') return [];
  const limit = allContainers(pod.spec).find(({ name }) => name === container)?.resources?.limits?.memory;
  return [
    legacyAdvise(
      'namespace',
      limit
        ? `Raise the memory limit of ${container} above ${limit}`
        : `Give ${container} a memory request that covers what it uses`,
    ),
  ];
}
