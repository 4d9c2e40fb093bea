import { isWorkloadKind } from '../../kube/kinds';
import type { Resources } from '../../kube/objects/pod';
import { isDeployer } from '../../kube/owners';
import { formatQuantity, parseQuantity, roundDown, type Quantity } from '../../kube/quantity';
import { fieldOf } from '../../kube/quota';
import { allContainers } from '../../kube/requests';
import type { Fix } from '../../model/report';
import { listed, typedName, type Pod, type PodContext } from '../authoring';
import { legacyResync, legacySetResources } from '../legacy/change-pod';
import { legacyStopPod } from '../legacy/stop-pod';
import type { Holder } from './holders';
import { setHard, titleOf } from './quotas';
import { chargedTo, roomIn, type Shortage } from './shortage';

/** Whether the quota would take this many more pods if those pods were gone. */
export function freesRoom({ quota, shortfalls }: Shortage, pods: Pod[], count: number): boolean {
  const freed = chargedTo(quota, pods);
  return shortfalls.every((one) => roomIn({ ...one, used: one.used - (freed.get(one.resource) ?? 0n) }) >= count);
}

export function replaceWithoutSurge(ctx: PodContext, shortage: Shortage, old: Pod[]): Fix[] {
  const { cli, owners, predicted } = ctx;
  const top = owners.at(-1);
  const [first] = old;
  if (
    top?.kind !== 'Deployment' ||
    top.spec.strategy?.type === 'Recreate' ||
    !first ||
    !freesRoom(shortage, [first], 1)
  )
    return [];
  const patch = JSON.stringify({ spec: { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } } } });
  const gone = {
    description: 'Wait until the old pod has gone',
    command: cli.on('wait', first, '--for=delete', '--timeout=5m'),
  };
  const steps = predicted
    ? [{ description: `In the manifest, merge this: ${patch}` }]
    : [
        { description: 'Change the strategy', command: cli.on('patch', top, '-p', patch) },
        ...(old.length === 1 ? [gone] : []),
        ...legacyResync(ctx),
      ];
  return [
    {
      summary: 'Let the rollout stop an old pod before it starts a new one (maxSurge: 0, maxUnavailable: 1)',
      access: 'namespace',
      disruptive: true,
      steps,
    },
  ];
}

/** Offered only where at least half of each amount is left: with less it is rarely the same program. */
export function askForLess(ctx: PodContext, { shortfalls, surge }: Shortage): Fix[] {
  const { view, pod, missing } = ctx;
  const [container, ...others] = allContainers(pod.spec);
  if (!container || others.length > 0 || surge || pod.partial || pod.spec.resources || pod.spec.overhead) return [];
  const ranges = view
    .list('LimitRange', { namespace: pod.metadata.namespace })
    .items.flatMap(({ spec }) => spec.limits ?? []);
  const resources: Resources = {};
  const current = (side: keyof Resources, resource: string): Quantity =>
    parseQuantity(resources[side]?.[resource] ?? container.resources?.[side]?.[resource]) ?? 0n;
  for (const { resource: name, need, used, hard } of shortfalls) {
    const field = fieldOf(name);
    if (!field || parseQuantity(container.resources?.[field.side]?.[field.resource]) !== need) return [];
    const { resource } = field;
    const amount = roundDown((hard - used) / BigInt(missing), resource);
    const isBounded = ranges.some(
      ({ min, maxLimitRequestRatio }) =>
        (parseQuantity(min?.[resource]) ?? 0n) > amount || maxLimitRequestRatio?.[resource],
    );
    if (amount * 2n < need || isBounded) return [];
    for (const side of [field.side, 'requests'] as const) {
      if (current(side, resource) > amount)
        resources[side] = { ...resources[side], [resource]: formatQuantity(amount, resource) };
    }
  }
  const changes = Object.entries(resources).flatMap(([side, amounts = {}]) =>
    Object.entries(amounts).map(([resource, amount]) => `${side}.${resource} to ${amount}`),
  );
  const whose = isDeployer(pod) ? "the deployer pod's " : '';
  return [
    legacySetResources(ctx, `Lower ${whose}${listed(changes)}, if it can run with that`, [
      { name: container.name, resources },
    ]),
  ];
}

/** The smallest other user of the quota whose room would be enough. */
export function stopAnother(ctx: PodContext, shortage: Shortage, holders: Holder[]): Fix[] {
  const { view, cli, missing } = ctx;
  const holder = holders.findLast(
    ({ ref, revision, pods }) =>
      !revision &&
      (ref.kind === 'Pod' || (isWorkloadKind(ref.kind) && ref.kind !== 'DaemonSet')) &&
      freesRoom(shortage, pods, missing),
  );
  const [pod] = holder?.pods ?? [];
  if (!holder || !pod) return [];
  const { stop, undo } = legacyStopPod(view, cli, pod, false);
  const names = holder.pods.map(({ metadata }) => `pod/${metadata.name}`);
  const command = cli.command(
    'wait',
    ...names,
    '-n',
    pod.metadata.namespace ?? 'default',
    '--for=delete',
    '--timeout=5m',
  );
  const wait = undo.length > 0 && names.length <= 3 ? [{ description: 'Wait until its pods have gone', command }] : [];
  return [
    {
      summary: `Stop ${typedName(holder.ref)}, if it can be spared${undo.length > 0 ? '' : '; nothing recreates it'}`,
      access: 'namespace',
      disruptive: true,
      steps: [...stop, ...wait, ...legacyResync(ctx), ...undo],
    },
  ];
}

export function raiseQuota(ctx: PodContext, { quota, shortfalls, surge }: Shortage): Fix {
  const count = BigInt(surge ? 1 : ctx.missing);
  const hard = Object.fromEntries(
    shortfalls.map(({ resource, need, used }) => [resource, formatQuantity(used + need * count, resource)]),
  );
  const amounts = Object.entries(hard).map(([resource, amount]) => `${resource}=${amount}`);
  const steps = [{ description: 'Raise the quota', command: setHard(ctx.cli, quota, hard) }, ...legacyResync(ctx)];
  return { summary: `Raise ${titleOf(quota)} to ${listed(amounts)}`, access: 'cluster', disruptive: false, steps };
}
