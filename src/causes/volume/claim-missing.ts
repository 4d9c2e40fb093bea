import { captured } from '../../messages/match';
import {
  defineCause,
  inPodNamespace,
  listed,
  nearNames,
  observed,
  refTo,
  type Detection,
  type Evidence,
  type PodContext,
} from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyReplacePod } from '../legacy/change-pod';
import { claimStage, complaintAbout, usesOf, type Use } from './claims';

const MISSING =
  /persistentvolumeclaims? "([^"]+)" (?:not found|is being deleted)|pvc (?:\S{1,64}\/)?([\w.-]+):? (?:PVC )?is being deleted/i;

type Told = Pick<Detection, 'summary' | 'evidence' | 'fixes'>;

function tellAbsent(ctx: PodContext, name: string, use: Use | undefined): Told {
  const { namespace = 'its namespace' } = ctx.pod.metadata;
  const names = ctx.view.optional
    .list('PersistentVolumeClaim', { namespace })
    .items.map(({ metadata }) => metadata.name);
  const rename = (near: string, { volume }: Use): ReturnType<typeof legacyChangePod> =>
    legacyChangePod(ctx, `Use the claim ${near}`, {
      spec: { volumes: [{ name: volume.name, persistentVolumeClaim: { claimName: near } }] },
    });
  const own = use?.generated
    ? [
        legacyAdvise(
          'namespace',
          'Replace the pod, so that its controller makes a new and empty claim',
          ...legacyReplacePod(ctx),
        ),
      ]
    : nearNames(name, names, 1).flatMap((near) => (use ? rename(near, use) : []));
  return {
    summary: `Its PersistentVolumeClaim ${name} does not exist in ${namespace}.`,
    evidence: [
      observed(
        'persistentvolumeclaims',
        names.length > 0
          ? `The claims there are ${listed(names)}.`
          : 'A pod can use only the claims of its own namespace.',
      ),
    ],
    fixes: [...own, legacyAdvise('namespace', `Create the claim ${name} in ${namespace}`)],
  };
}

function tellDeleted(ctx: PodContext, name: string): Told {
  const { pod, view } = ctx;
  const users = view.optional
    .list('Pod', { namespace: pod.metadata.namespace })
    .items.filter(
      ({ spec }) => spec.nodeName && spec.volumes?.some((volume) => volume.persistentVolumeClaim?.claimName === name),
    )
    .map(({ metadata }) => metadata.name);
  const held = users.length > 0 ? listed(users) : 'the pods that use it';
  return {
    summary: `Its PersistentVolumeClaim ${name} is being deleted, so no new pod can use it.`,
    evidence: [
      observed(
        `persistentvolumeclaim/${name}`,
        `A deletion cannot be called off. It ends once ${held} ${users.length === 1 ? 'is' : 'are'} gone.`,
      ),
    ],
    fixes: [
      legacyAdvise('namespace', `Save its data, delete ${held}, then create the claim again`),
      legacyAdvise('cluster', "Keep the data by setting its volume's persistentVolumeReclaimPolicy to Retain first"),
    ],
  };
}

function toDetection(ctx: PodContext, name: string, told: Told, said: Evidence | undefined): Detection {
  return {
    ...told,
    stage: !ctx.exists && said ? 'creation' : claimStage(ctx),
    rank: -1,
    details: { claim: name },
    culprits: [refTo(inPodNamespace(ctx, 'PersistentVolumeClaim', name))],
    evidence: [...(said ? [said] : []), ...told.evidence],
  };
}

export const claimMissing = defineCause({
  code: 'volume/claim-missing',
  title: "The pod's PersistentVolumeClaim does not exist, or is being deleted.",
  explain:
    'The scheduler looks at no node until every claim of the pod exists, so its message hides any other problem. The ' +
    "claim is mistyped, in another namespace, or was deleted. A StatefulSet's and an ephemeral volume's claims are " +
    'made by controllers, and are not missing before their pod exists.',
  details: { claim: "The claim's name." },
  stage: 'volumes',
  detect(subject) {
    const uses = usesOf(subject);
    const said = complaintAbout(subject, MISSING);
    const named = captured(MISSING, said?.text ?? '');
    const saidOf = (name: string): Evidence | undefined => (name === named ? said : undefined);
    const seen = uses.flatMap((use) => {
      const { name, found, generated, volume } = use;
      if (found.value?.metadata.deletionTimestamp)
        return toDetection(subject, name, tellDeleted(subject, name), saidOf(name));
      const isDue = !generated || (subject.exists && subject.overdue && !volume.ephemeral);
      return found.state === 'absent' && isDue
        ? toDetection(subject, name, tellAbsent(subject, name, use), saidOf(name))
        : [];
    });
    const use = uses.find(({ name }) => name === named);
    if (!said || named === undefined || (use && use.found.state !== 'unknown')) return seen;
    const told = said.text.includes('being deleted') ? tellDeleted(subject, named) : tellAbsent(subject, named, use);
    return [toDetection(subject, named, told, said), ...seen];
  },
});
