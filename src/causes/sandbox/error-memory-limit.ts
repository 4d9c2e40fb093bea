import { sandboxErrorOf } from '../../facts/sandbox-error';
import { startErrorsOf } from '../../facts/start-errors';
import type { Container } from '../../kube/objects/pod';
import { formatQuantity, fromUnits, parseQuantity, type Quantity } from '../../kube/quantity';
import { allContainers } from '../../kube/requests';
import type { Fix } from '../../model/report';
import { listed, observed, quoteError, type Detection, type Evidence, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyContainerPatch } from '../legacy/change-pod';

const MEBIBYTE = fromUnits(1024 ** 2);
/** No runtime starts a container in less. */
const HOPELESS = MEBIBYTE / 4n;
/** runc's own start-up has been seen to need about 20 MB. */
const TIGHT = 32n * MEBIBYTE;

const SAYS_SO =
  /memory limit too low|unable to set memory limit to|Minimum memory limit|memory limit \S{1,30} too low|memory limit could be too low|container init was OOM-killed/i;
/** How runc's first process looks from outside when the kernel kills it. */
const DIES =
  /init-p|child's pid from pipe|signal: (killed|broken pipe)|container that has (already )?stopped|memory\.(limit_in_bytes|max)|did not terminate suc|init caused:? ?("|$)(?!\w)|cannot allocate memory|ttrpc: closed|OOM/;

const limitOf = ({ resources }: Container): Quantity => parseQuantity(resources?.limits?.memory) ?? 0n;

const limitedBelow = ({ pod }: PodContext, most: Quantity): Container[] =>
  allContainers(pod.spec).filter((container) => limitOf(container) > 0n && limitOf(container) < most);

/** Whether the runtime's error is what the pod's memory limits explain. */
export function isStarved(ctx: PodContext, text: string): boolean {
  return SAYS_SO.test(text) || (DIES.test(text) && limitedBelow(ctx, TIGHT).length > 0);
}

/** `512m` and a bare `512` were both meant as `512Mi`. The API server stores `2000m` as `2`. */
function meant(written: string | undefined): string | undefined {
  const amount = parseQuantity(written) ?? 0n;
  if (amount <= 0n || amount > fromUnits(64 * 1024)) return undefined;
  return `${String(amount < fromUnits(32) ? amount : amount / 1000n)}Mi`;
}

function raise(ctx: PodContext, containers: Container[]): Fix {
  const changes = containers.map(({ name, resources }) => {
    const [limit = '64Mi', request] = [meant(resources?.limits?.memory), meant(resources?.requests?.memory)];
    const fits = request && (parseQuantity(request) ?? 0n) <= (parseQuantity(limit) ?? 0n);
    return { name, resources: { limits: { memory: limit }, ...(fits && { requests: { memory: request } }) } };
  });
  const limits = listed([...new Set(changes.map(({ resources }) => resources.limits.memory))]);
  return changes.length > 0
    ? legacyChangePod(ctx, `Set the memory limit to ${limits}`, legacyContainerPatch(ctx, changes))
    : legacyAdvise('namespace', 'Raise the memory limit, and check that it is written with Mi and not m');
}

function describeLimit(container: Container): string {
  const written = container.resources?.limits?.memory ?? '';
  const bytes = Number(limitOf(container)) / 1000;
  if (limitOf(container) >= HOPELESS)
    return `${formatQuantity(limitOf(container), 'memory')}, too little for the runtime to start it`;
  const slip = written.endsWith('m')
    ? ': m means thousandths, not megabytes'
    : /\d$/.test(written)
      ? ': it has no unit'
      : '';
  return `${written}, which is ${bytes} bytes${slip}`;
}

export function detectMemoryLimit(ctx: PodContext): Detection | undefined {
  const sandbox = sandboxErrorOf(ctx);
  const errors: { text: string; evidence: Evidence }[] = [
    ...(sandbox?.kind === 'runtime' ? [sandbox] : []),
    ...startErrorsOf(ctx).map((error) => ({ ...error, evidence: quoteError(error) })),
  ];
  const hopeless = limitedBelow(ctx, HOPELESS);
  const error =
    errors.find(({ text }) => isStarved(ctx, text)) ??
    (hopeless.length > 0 && sandbox?.kind === 'runtime' ? sandbox : undefined);
  const containers = hopeless.length > 0 || !error ? hopeless : limitedBelow(ctx, TIGHT);
  const [first] = containers;
  if (!error && !first) return undefined;
  return {
    summary: first
      ? `The memory limit of container ${first.name} is ${describeLimit(first)}.`
      : 'Its memory limit is too low for the runtime to start it.',
    stage: error && error === sandbox ? 'sandbox' : 'containers',
    explains: error?.evidence,
    rank: error ? 0 : 1,
    confidence: hopeless.length > 0 || SAYS_SO.test(error?.text ?? '') ? 'confirmed' : 'likely',
    details: { containers: containers.map(({ name }) => name) },
    evidence: [
      error?.evidence ?? observed('spec', "The kernel kills a container's first process when it exceeds the limit."),
    ],
    fixes: [raise(ctx, containers)],
  };
}
