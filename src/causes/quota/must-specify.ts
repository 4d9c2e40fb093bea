import { isDeployer } from '../../kube/owners';
import { allContainers } from '../../kube/requests';
import type { Fix } from '../../model/report';
import {
  defineCause,
  listed,
  quoteError,
  secondary,
  typedName,
  type Detection,
  type Evidence,
  type PodContext,
} from '../authoring';
import { legacyResync, legacySetResources } from '../legacy/change-pod';
import { omissionsOf, startingValues, type Omission } from './omissions';
import { createBeside, titleOf } from './quotas';

function addLimitRange(ctx: PodContext, omissions: Omission[]): Fix {
  const { requests, limits } = startingValues(ctx, omissions);
  const spec = { limits: [{ type: 'Container', defaultRequest: requests, default: limits }] };
  const create = {
    description: 'Create a LimitRange',
    command: createBeside(ctx, 'LimitRange', 'container-defaults', spec),
  };
  return {
    summary: 'Give every container in the namespace defaults, with a LimitRange',
    access: 'cluster',
    disruptive: false,
    steps: [create, ...legacyResync(ctx)],
  };
}

/** What is particular to who lacks the values: the deployer pod, containers of the template, or an injected one. */
function offender(
  ctx: PodContext,
  omissions: Omission[],
  names: string[],
): { who: string; hint?: string; fixes: Fix[] } {
  const { pod } = ctx;
  const known = allContainers(pod.spec).map(({ name }) => name);
  if (isDeployer(pod)) {
    const changes = [{ name: 'deployment', resources: startingValues(ctx, omissions) }];
    return {
      who: `The deployer pod ${pod.metadata.name}`,
      hint: "A deployer pod takes its resources from the DeploymentConfig's spec.strategy.resources, not from the pod template.",
      fixes: [legacySetResources(ctx, 'Set them in spec.strategy.resources', changes)],
    };
  }
  const who =
    names.length === 0
      ? 'A container of its pod'
      : `${names.length > 1 ? 'Containers' : 'Container'} ${listed(
          names.map((name) => labelOf(ctx, name)),
          3,
        )}`;
  if (names.length === 0 ? !pod.partial : names.some((name) => !known.includes(name))) {
    return {
      who,
      hint: 'The template has no such container, so a webhook adds it. Only a LimitRange, or that webhook, can give it values.',
      fixes: [],
    };
  }
  const changes = (names.length > 0 ? names : known).map((name) => ({
    name,
    resources: startingValues(ctx, omissions, name),
  }));
  return {
    who,
    fixes: changes.length > 0 ? [legacySetResources(ctx, 'Set them; these values are only a start', changes)] : [],
  };
}

const labelOf = ({ pod }: PodContext, name: string): string =>
  pod.spec.initContainers?.some((one) => one.name === name) ? `${name} (init)` : name;

function describe(ctx: PodContext, omissions: Omission[]): Detection | undefined {
  const { pod, createError } = ctx;
  const [first] = omissions;
  if (!first) return undefined;
  const names = [...new Set(omissions.flatMap(({ lacking }) => [...lacking.values()].flat()))];
  const { who, hint, fixes } = offender(ctx, omissions, names);
  const rows = omissions.flatMap(({ quota, lacking }) =>
    [...lacking].map(([resource, containers]) => [
      quota.ref.name,
      resource,
      containers.map((name) => labelOf(ctx, name)).join(', '),
    ]),
  );
  const table: Evidence = {
    source: typedName(first.quota.ref),
    text: 'Every container must set what a quota counts, unless a LimitRange gives a default:',
    table: { head: ['QUOTA', 'RESOURCE', 'LACKING IN'], rows },
  };
  const said = first.said && createError ? quoteError(createError) : undefined;
  const isSimple = names.length <= 1 && omissions.length === 1;
  return {
    summary: `${who} must specify ${listed([...first.lacking.keys()])}, because ${titleOf(first.quota)} counts ${first.lacking.size > 1 ? 'them' : 'it'}.`,
    rank: first.said ? 0 : 1,
    details: { quota: first.quota.ref.name, missing: Object.fromEntries(first.lacking) },
    culprits: omissions.map(({ quota }) => quota.ref),
    evidence: [
      ...(said ? (isSimple ? [said, secondary(table)] : [table, secondary(said)]) : [table]),
      ...(hint ? [{ source: `pod/${pod.metadata.name}`, text: hint }] : []),
    ],
    fixes: [...fixes, addLimitRange(ctx, omissions)],
  };
}

export const mustSpecify = defineCause({
  code: 'quota/must-specify',
  stage: 'creation',
  title: 'A quota demands requests or limits that the pod does not set.',
  explain:
    'A quota that counts cpu or memory refuses every pod with a container that does not set that request or limit, ' +
    'init containers and injected ones included, however much room is left. A LimitRange with defaults fills them in.\n\n' +
    "A DeploymentConfig's first pod is its deployer, whose resources come from `spec.strategy.resources`. Setting " +
    'them in the pod template does not help it.',
  details: { quota: "The quota's name.", missing: 'For each resource, the containers that lack it.' },
  detect: (subject) => describe(subject, omissionsOf(subject)),
});
