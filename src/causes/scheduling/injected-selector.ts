import { labelOf, parseSelector } from '../../kube/selectors';
import { editableSpec, type PodContext, type Ref } from '../authoring';

const ANNOTATIONS = ['openshift.io/node-selector', 'scheduler.alpha.kubernetes.io/node-selector'];

/** Entries of a pod's node selector that admission adds, and that no change to the pod removes. */
export interface Injection {
  keys: string[];
  /** Where they come from, to follow "added by". */
  origin: string;
  culprit?: Ref;
  /** The namespace's annotation that sets them, or that would override them. */
  annotation?: string;
}

export function injectionOf(ctx: PodContext): Injection | undefined {
  const { pod, view } = ctx;
  const { namespace = '' } = pod.metadata;
  const selected = Object.keys(pod.spec.nodeSelector ?? {});
  if (selected.length === 0) return undefined;
  const keysOf = (text: string | undefined): string[] =>
    (parseSelector(text ?? '')?.matchExpressions ?? [])
      .filter(({ key, values }) => values?.[0] === labelOf(pod.spec.nodeSelector, key))
      .map(({ key }) => key);
  const annotations = view.optional.get('Namespace', namespace).value?.metadata.annotations;
  const annotation = ANNOTATIONS.find((key) => labelOf(annotations, key) !== undefined);
  const isOpenShift =
    labelOf(pod.metadata.annotations, 'openshift.io/scc') ?? labelOf(annotations, 'openshift.io/sa.scc.mcs');
  const written = editableSpec(ctx).nodeSelector;
  const unwritten = selected.filter((key) => labelOf(written, key) === undefined);
  const config =
    !annotation && (isOpenShift ?? unwritten.length > 0) ? view.optional.get('Scheduler', 'cluster').value : undefined;
  const runtime = pod.spec.runtimeClassName
    ? view.optional.get('RuntimeClass', pod.spec.runtimeClassName).value
    : undefined;
  const candidates: Injection[] = [
    {
      keys: keysOf(annotation && labelOf(annotations, annotation)),
      origin: `the annotation ${annotation ?? ''} of namespace ${namespace}`,
      culprit: { kind: 'Namespace', name: namespace },
      annotation,
    },
    {
      keys: keysOf(config?.spec.defaultNodeSelector),
      origin: "the cluster's defaultNodeSelector (scheduler/cluster)",
      culprit: { kind: 'Scheduler', name: 'cluster' },
      annotation: ANNOTATIONS[0],
    },
    {
      keys: Object.keys(runtime?.scheduling?.nodeSelector ?? {}),
      origin: `RuntimeClass ${runtime?.metadata.name ?? ''}`,
      culprit: runtime && { kind: 'RuntimeClass', name: runtime.metadata.name },
    },
  ];
  // A pod of an earlier revision differs from the template for another reason.
  const first = ctx.owners[0]?.spec.template.spec.nodeSelector;
  const added =
    ctx.owners[0]?.kind === 'ReplicaSet' && !ctx.owners[0].partial
      ? unwritten.filter((key) => labelOf(first, key) === undefined)
      : [];
  return [...candidates, { keys: added, origin: 'admission: a webhook, or a project or cluster default' }].find(
    ({ keys }) => keys.length > 0,
  );
}
