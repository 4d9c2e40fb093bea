import { rejectionBy } from '../../facts/rejection';
import { allContainers, isDeployer } from '../../kube';
import {
  defineCause,
  editContainers,
  listed,
  observed,
  quoteError,
  resolved,
  secondary,
  typedName,
} from '../authoring';
import type { Evidence, FixPlan, PodContext } from '../authoring';
import { derivedOmissions, reportedOmission, type Omission } from './shared/omissions';
import { addLimitRange, startingValues } from './shared/starting-values';

const displayNames = ({ pod }: PodContext, names: string[]): string[] =>
  names.map((name) => (pod.spec.initContainers?.some((one) => one.name === name) ? `${name} (init)` : name));

/** Who lacks the values: the deployer pod, containers of the template, or an injected one. */
function offender(
  ctx: PodContext,
  omissions: Omission[],
  names: string[],
): { who: string; hint?: string; fixes: FixPlan[] } {
  const { pod } = ctx;
  if (isDeployer(pod)) {
    const changes = [{ name: 'deployment', resources: startingValues(ctx, omissions) }];
    return {
      who: `The deployer pod ${pod.metadata.name}`,
      hint: "A deployer pod takes its resources from the DeploymentConfig's spec.strategy.resources, not from the pod template.",
      fixes: [editContainers(ctx, 'Set them in spec.strategy.resources', changes)],
    };
  }
  const list = listed(displayNames(ctx, names), 3);
  const who = list ? `Container${names.length > 1 ? 's' : ''} ${list}` : 'A container of its pod';
  const known = allContainers(pod.spec).map(({ name }) => name);
  if (names.length === 0 ? !pod.partial : names.some((name) => !known.includes(name))) {
    const hint =
      'The template has no such container, so a webhook adds it. Only a LimitRange, or that webhook, can give it values.';
    return { who, hint, fixes: [] };
  }
  const containers = names.length > 0 ? names : known;
  const changes = containers.map((name) => ({ name, resources: startingValues(ctx, omissions, name) }));
  const set = editContainers(ctx, 'Set them; these values are only a start', changes);
  return { who, fixes: changes.length > 0 ? [set] : [] };
}

export default defineCause({
  code: 'quota/must-specify',
  stage: 'creation',
  title: 'A quota demands requests or limits that the pod does not set.',
  explain:
    'Where a quota counts a cpu or memory request or limit, every container must set it, init and injected ones too, ' +
    "however much room is left. A LimitRange's defaults fill them in.\n\nA DeploymentConfig's first pod, the deployer, " +
    'takes its resources from `spec.strategy.resources`, not from the pod template.',
  details: { quota: "The quota's name.", missing: 'For each resource, the containers that lack it.' },
  detect(ctx, code) {
    const error = rejectionBy(ctx, code);
    const { quota: name = '', fields = '' } = error?.groups ?? {};
    const reported = error && reportedOmission(ctx, name, fields);
    const derived = derivedOmissions(ctx);
    const omissions = reported ? [reported, ...derived.filter(({ quota }) => quota.ref.name !== name)] : derived;
    const [first] = omissions;
    if (!first) return error && resolved(`The pod now has the resources that quota ${name} asks for.`);

    const names = [...new Set(omissions.flatMap(({ lacking }) => [...lacking.values()].flat()))];
    const { who, hint, fixes } = offender(ctx, omissions, names);
    const rows = omissions.flatMap(({ quota, lacking }) =>
      [...lacking].map(([resource, containers]) => [
        quota.ref.name,
        resource,
        displayNames(ctx, containers).join(', '),
      ]),
    );
    const table: Evidence = {
      source: typedName(first.quota.ref),
      text: 'Every container must set what a quota counts, unless a LimitRange gives a default:',
      table: { head: ['QUOTA', 'RESOURCE', 'LACKING IN'], rows },
    };
    const quoted = reported && quoteError(error);
    const isSimple = names.length <= 1 && omissions.length === 1;
    return {
      summary: `${who} must specify ${listed([...first.lacking.keys()])}, because ${first.quota.noun} counts ${first.lacking.size > 1 ? 'them' : 'it'}.`,
      explains: error,
      basis: reported ? 'reported' : 'derived',
      details: { quota: first.quota.ref.name, missing: Object.fromEntries(first.lacking) },
      culprits: omissions.map(({ quota }) => quota.ref),
      evidence: [
        ...(quoted && isSimple ? [quoted, secondary(table)] : [table, ...(quoted ? [secondary(quoted)] : [])]),
        ...(hint ? [observed(`pod/${ctx.pod.metadata.name}`, hint)] : []),
      ],
      fixes: [...fixes, addLimitRange(ctx, omissions)],
    };
  },
});
