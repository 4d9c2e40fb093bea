import type { PodContext } from '../facts/context';
import type { Pod } from '../kube/objects/pod';
import type { Workload } from '../kube/objects/workload';
import { isRunningAnything, isTerminal } from '../kube/status';
import { HOUR } from '../kube/time';
import type { Step } from '../model/report';
import { withoutFoldedKeys } from '../scheduler/label-keys';
import { patchBetween } from '../scheduler/patch';
import type { PodPatch } from './change-pod';

/** Labels that the Job controller generates, and that a new Job must not bring along. */
const JOB_LABELS = { 'controller-uid': null, 'batch.kubernetes.io/controller-uid': null };

export function recreateJob(ctx: PodContext, job: Workload, template: PodPatch): Step[] {
  const generated = job.spec.manualSelector ? {} : { selector: null };
  const metadata = { ...template.metadata, labels: { ...(template.metadata?.labels as object), ...JOB_LABELS } };
  return recreate(ctx, job, {
    metadata: { labels: JOB_LABELS },
    spec: { ...generated, template: { ...template, metadata } },
  });
}

/** The copy is scheduled afresh, unless its author, and not the scheduler, had chosen the node. */
export function freshPod({ view, pod, events }: PodContext, patch: PodPatch): PodPatch {
  const hasAllEvents = events.length > 0 && (view.age(pod.metadata.creationTimestamp) ?? 0) < HOUR;
  const isPinned = hasAllEvents && !events.some(({ reason }) => reason === 'Scheduled');
  const unfolded = patchBetween(pod.spec, withoutFoldedKeys(pod.spec));
  const affinity =
    (unfolded.affinity ?? patch.spec?.affinity)
      ? { affinity: { ...(unfolded.affinity as object), ...(patch.spec?.affinity as object) } }
      : {};
  const spec = { ...(pod.spec.nodeName && !isPinned && { nodeName: null }), ...unfolded, ...patch.spec, ...affinity };
  return Object.keys(spec).length > 0 ? { ...patch, spec } : patch;
}

/** The copy goes through a file, so that it is not lost if the API server refuses it after the deletion. */
export function recreate(ctx: PodContext, object: Pod | Workload, patch: object): Step[] {
  const { cli } = ctx;
  const noun = object.kind === 'Pod' ? 'pod' : object.kind;
  const file = `${object.metadata.name.replace(/[^\w.-]|^-/g, '_')}.fixed.json`;
  const edit =
    Object.keys(patch).length > 0
      ? [cli.command('patch', '--local', '-f', '-', '-o', 'json', '-p', JSON.stringify(patch))]
      : [];
  const copy = {
    description: `Save a ${edit.length > 0 ? 'changed ' : ''}copy of the ${noun}`,
    command: `${[cli.on('get', object, '-o', 'json'), ...edit].join(' | ')} > ${file}`,
  };
  // `replace --force` waits for the kubelet to confirm the deletion, whatever grace period it is given.
  if (object.kind === 'Pod' && object.spec.nodeName && !isTerminal(object) && !isRunningAnything(object)) {
    const deletion = {
      description: 'Delete the pod, which cannot be changed in place',
      command: cli.on('delete', object, '--force', '--grace-period=0'),
    };
    return [copy, deletion, { description: 'Create the copy', command: cli.command('create', '-f', file) }];
  }
  return [
    copy,
    {
      description: `Replace the ${noun}, which cannot be changed in place`,
      command: cli.command('replace', '--force', '-f', file),
    },
  ];
}
