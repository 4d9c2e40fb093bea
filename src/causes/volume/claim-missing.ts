import { defineCause, editTemplate, fix, listed, nearNames, observed, replacePod, withError } from '../authoring';
import type { Detection, FixPlan, PodContext } from '../authoring';
import { claimError, claimStage, claimUsesOf, type ClaimUse } from './shared/claims';

function fixesInPod({ name, volume, generated }: ClaimUse, existing: string[]): FixPlan[] {
  if (generated)
    return [fix('namespace', 'Replace the pod, so that its controller makes a new and empty claim', replacePod)];
  return nearNames(name, existing, 1).map((claimName) =>
    editTemplate(`Use the claim ${claimName}`, {
      spec: { volumes: [{ name: volume.name, persistentVolumeClaim: { claimName } }] },
    }),
  );
}

function explainAbsent(ctx: PodContext, name: string, use: ClaimUse | undefined): Detection {
  const { namespace = 'its namespace' } = ctx.pod.metadata;
  const { items } = ctx.view.optional.list('PersistentVolumeClaim', { namespace: ctx.namespace });
  const names = items.map(({ metadata }) => metadata.name);
  const text =
    names.length > 0 ? `The claims there are ${listed(names)}.` : 'A pod can use only the claims of its own namespace.';
  return {
    summary: `Its PersistentVolumeClaim ${name} does not exist in ${namespace}.`,
    evidence: [observed('persistentvolumeclaims', text)],
    fixes: [...(use ? fixesInPod(use, names) : []), fix('namespace', `Create the claim ${name} in ${namespace}`)],
  };
}

function explainTerminating({ pod, view }: PodContext, name: string): Detection {
  const { items } = view.optional.list('Pod', { namespace: pod.metadata.namespace });
  const users = items.filter(
    ({ spec }) => spec.nodeName && spec.volumes?.some((volume) => volume.persistentVolumeClaim?.claimName === name),
  );
  const holders = listed(users.map(({ metadata }) => metadata.name)) || 'the pods that use it';
  const text = `A deletion cannot be called off. It ends once ${holders} ${users.length === 1 ? 'is' : 'are'} gone.`;
  return {
    summary: `Its PersistentVolumeClaim ${name} is being deleted, so no new pod can use it.`,
    evidence: [observed(`persistentvolumeclaim/${name}`, text)],
    fixes: [
      fix('namespace', `Save its data, delete ${holders}, then create the claim again`),
      fix('cluster', "Keep the data by setting its volume's persistentVolumeReclaimPolicy to Retain first"),
    ],
  };
}

export default defineCause({
  code: 'volume/claim-missing',
  title: "The pod's PersistentVolumeClaim does not exist, or is being deleted.",
  explain:
    'The scheduler looks at no node until every claim of the pod exists, so its message hides any other problem. The ' +
    "claim is mistyped, in another namespace, or was deleted. A StatefulSet's and an ephemeral volume's claims are " +
    'made by controllers, and are not missing before their pod exists.',
  details: { claim: "The claim's name." },
  stage: 'volumes',
  detect(ctx, code) {
    const uses = claimUsesOf(ctx);
    const error = claimError(ctx, code);
    const reported = error?.groups.claim;
    const explain = (name: string, isTerminating: boolean, use?: ClaimUse): Detection =>
      withError(name === reported ? error : undefined, {
        ...(isTerminating ? explainTerminating(ctx, name) : explainAbsent(ctx, name, use)),
        stage: !ctx.exists && name === reported ? 'creation' : claimStage(ctx),
        details: { claim: name },
        culprits: [{ kind: 'PersistentVolumeClaim', namespace: ctx.pod.metadata.namespace, name }],
      });
    const derived = uses.flatMap((use) => {
      const { name, found, generated, volume } = use;
      const isTerminating = Boolean(found.value?.metadata.deletionTimestamp);
      const shouldExist = !generated || (ctx.exists && ctx.overdue && !volume.ephemeral);
      return isTerminating || (found.state === 'absent' && shouldExist) ? explain(name, isTerminating, use) : [];
    });
    // The message counts only for a claim that could not be read.
    const use = uses.find(({ name }) => name === reported);
    if (!error || !reported || (use && use.found.state !== 'unknown')) return derived;
    return [explain(reported, error.text.includes('being deleted'), use), ...derived];
  },
});
