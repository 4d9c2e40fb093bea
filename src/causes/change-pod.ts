import type { PodContext } from '../facts/context';
import type { PodSpec } from '../kube/objects/pod';
import { templateOf, type Workload } from '../kube/objects/workload';
import { controllerOf } from '../kube/owners';
import { isConditionTrue, isRunningAnything, isTerminal } from '../kube/status';
import type { Fix, Step } from '../model/report';
import type { CommandLine } from '../text/command-line';
import { freshPod, recreate, recreateJob } from './recreate';

/** A strategic merge patch of a pod, or of a pod template. `null` removes a key. */
export interface PodPatch {
  metadata?: Record<string, unknown>;
  spec?: Record<string, unknown>;
}

/** `the Deployment`, or `the pod` where it has no owner: what a fix changes. */
export function ownerNoun({ owners, pod }: PodContext): string {
  return `the ${owners.at(-1)?.kind ?? controllerOf(pod)?.kind ?? 'pod'}`;
}

/** The spec that a patch applies to. It lacks what admission adds to a pod, such as injected containers. */
export function editableSpec({ owners, pod }: PodContext): PodSpec {
  const top = owners.at(-1);
  return top ? templateOf(top).spec : pod.spec;
}

/** A patch that changes fields of the named containers, init containers among them. */
export function containerPatch({ pod }: PodContext, changes: ({ name: string } & Record<string, unknown>)[]): PodPatch {
  const isInit = ({ name }: { name: string }): boolean =>
    pod.spec.initContainers?.some((c) => c.name === name) ?? false;
  const lists = { initContainers: changes.filter(isInit), containers: changes.filter((change) => !isInit(change)) };
  return { spec: Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)) };
}

/** Changes the pod where it is defined, and gets it replaced in the way that works for that kind of owner. */
export function changePod(ctx: PodContext, summary: string, patch: PodPatch): Fix {
  const top = ctx.owners.at(-1);
  const fix = (steps: Step[], disruptive: boolean): Fix => ({
    summary,
    access: 'namespace',
    disruptive: disruptive || (steps.length > 1 && isRunningAnything(ctx.pod)),
    steps,
  });
  const { pod, cli } = ctx;
  if (ctx.predicted) {
    const description = `In the manifest, merge this into ${top ? 'the pod template' : 'the pod'}: ${JSON.stringify(patch)}`;
    return fix([{ description }], false);
  }
  const manager = controllerOf(top ?? pod);
  if (manager?.kind === 'Node') {
    const description = `On ${manager.name}, merge this into the static pod's manifest: ${JSON.stringify(patch)}`;
    return { ...fix([{ description }], true), access: 'node' };
  }
  const atSource = manager && {
    description: `Make this change in ${manager.kind} ${manager.name}, which manages the ${top?.kind ?? 'pod'}${top ? ' and may undo a direct edit' : `: ${JSON.stringify(patch)}`}`,
  };
  if (top) return fix([...(atSource ? [atSource] : []), ...changeWorkload(ctx, top, patch)], hasRunningPods(top));
  if (atSource) return fix([atSource, deletePod(ctx)], false);
  if (isTerminal(pod) || !isMutable(patch)) return fix(recreate(ctx, pod, freshPod(ctx, patch)), false);
  return fix([{ description: 'Change the pod', command: cli.on('patch', pod, '-p', JSON.stringify(patch)) }], false);
}

/** The steps that give a pod a fresh try once its cause is gone. A refused pod is never tried again by itself. */
export function replacePod(ctx: PodContext): Step[] {
  if (!ctx.exists) return triggerResync(ctx);
  if (!controllerOf(ctx.pod)) return recreate(ctx, ctx.pod, freshPod(ctx, {}));
  return isTerminal(ctx.pod) ? triggerResync(ctx) : [deletePod(ctx)];
}

/** A controller that was refused backs off for up to 17 minutes. Any change to its object makes it try at once. */
export function triggerResync(ctx: PodContext): Step[] {
  const { cli, owners, predicted, view } = ctx;
  const [controller] = owners;
  if (!controller || predicted) return [];
  if (controller.kind === 'Job' && isConditionTrue(controller, 'Failed')) return recreateJob(ctx, controller, {});
  const top = owners.at(-1);
  if (
    top?.kind === 'DeploymentConfig' &&
    controller.metadata.annotations?.['openshift.io/deployment.phase'] === 'Failed'
  ) {
    return [{ description: 'Start the rollout again', command: rollOut(cli, 'latest', top) }];
  }
  const target = controller.kind === 'ReplicaSet' && top?.kind === 'Deployment' ? top : controller;
  const mark = `why-pending/retry=${Math.floor((view.now ?? 0) / 1000)}`;
  return [
    { description: 'Make its controller try again now', command: cli.on('annotate', target, mark, '--overwrite') },
  ];
}

/**
 * A pod whose sandbox or pull hangs never finishes terminating, and would block its replacement. One with a running
 * container is never forced: its replacement could then run beside it, with the same identity and data.
 */
const hangsOnDeletion = ({ pod, furthest }: PodContext): boolean =>
  pod.spec.nodeName !== undefined && !isRunningAnything(pod) && (furthest === 'sandbox' || furthest === 'image');

export function deletePod(ctx: PodContext): Step {
  return {
    description: 'Delete the stuck pod',
    command: ctx.cli.on(
      'delete',
      ctx.pod,
      ...(hangsOnDeletion(ctx) ? ['--force', '--grace-period=0'] : ['--wait=false']),
    ),
  };
}

/** `oc rollout` takes a DeploymentConfig only as one word. */
export const rollOut = (cli: CommandLine, verb: 'latest' | 'cancel', { metadata }: Workload): string =>
  cli.oc.command('rollout', verb, `dc/${metadata.name}`, '-n', metadata.namespace ?? 'default');

/** A Job that is created again also forgets the pods that have succeeded. */
const hasRunningPods = ({ status }: Workload): boolean =>
  Boolean(status.readyReplicas ?? status.numberReady ?? (status.ready || status.succeeded));

function changeWorkload(ctx: PodContext, top: Workload, template: PodPatch): Step[] {
  const { cli, owners, exists, pod } = ctx;
  const patch = (spec: object): Step => ({
    description: `Change the ${top.kind}'s pod template`,
    command: cli.on('patch', top, '-p', JSON.stringify({ spec })),
  });
  const deletion = exists && !isTerminal(pod) ? [deletePod(ctx)] : [];
  switch (top.kind) {
    case 'Job':
      return recreateJob(ctx, top, template);
    case 'CronJob': {
      const job = owners.find(({ kind }) => kind === 'Job');
      const description = 'Delete the stuck Job; the next scheduled run has the change';
      const steps = job ? [{ description, command: cli.on('delete', job, '--wait=false') }] : [];
      return [patch({ jobTemplate: { spec: { template } } }), ...steps];
    }
    case 'Deployment': {
      const resume = top.spec.paused ? [{ description: 'Resume it', command: cli.on('rollout resume', top) }] : [];
      return [patch({ template }), ...resume, ...(top.spec.strategy?.type === 'Recreate' ? deletion : [])];
    }
    case 'DeploymentConfig': {
      const automatic = top.spec.triggers?.some(({ type }) => type === 'ConfigChange');
      const rollout = automatic ? [] : [{ description: 'Roll it out', command: rollOut(cli, 'latest', top) }];
      return [patch({ template }), ...rollout];
    }
    default:
      return [patch({ template }), ...deletion];
  }
}

/** A pod that exists takes new images and added tolerations, and no other change. */
function isMutable({ metadata, spec = {} }: PodPatch): boolean {
  const onlyImages = (list: unknown): boolean =>
    (list as object[]).every((container) => Object.keys(container).every((key) => key === 'name' || key === 'image'));
  const isAllowed = ([key, value]: [string, unknown]): boolean =>
    key === 'tolerations' || key === 'schedulingGates' || (/^(initC|c)ontainers$/.test(key) && onlyImages(value));
  return !metadata?.annotations && Object.entries(spec).every(isAllowed);
}
