import { requestedSysctls } from '../../facts/sysctls';
import { removeSysctls } from '../../fixes/sysctls';
import { byLastSeen } from '../../kube/events';
import { groupBy } from '../../kube/group-by';
import { isTerminal } from '../../kube/status';
import { allowlistCovers, isNamespaced, isSafeForKubelet, isSameSysctl } from '../../kube/sysctls';
import { minorOf } from '../../kube/version';
import { kubeletOf } from '../../kubelet/effective';
import type { Finding, Fix } from '../../model/report';
import type { View } from '../../snapshot/view';
import {
  defineCause,
  listed,
  plural,
  quoteEvent,
  type Detection,
  type Evidence,
  type Node,
  type PodContext,
} from '../authoring';
import { kubeletProblems } from '../shared/kubelet-faults';
import { legacyReplacePod } from '../legacy/change-pod';
import { legacyMoveTo } from '../legacy/elsewhere';
import { legacyChangeKubelet } from '../legacy/kubelet';
import { landingNodes } from '../../facts/placement';
import { kubeletRefusal } from './requested';

/** Each kubelet is a read of its own, so a large cluster is only sampled. */
const MAX_NODES = 16;
const POOL_LABEL = /^node-role\.kubernetes\.io\/|node-?(pool|group)$|(^|\/)(agent)?pool$|sysctl/i;

function sample(nodes: readonly Node[]): Node[] {
  const poolOf = ({ metadata }: Node): string =>
    JSON.stringify(Object.entries(metadata.labels ?? {}).filter(([key]) => POOL_LABEL.test(key)));
  const pools = [...groupBy(nodes, poolOf).values()];
  const each = nodes.length <= MAX_NODES ? MAX_NODES : Math.max(1, Math.min(3, Math.floor(MAX_NODES / pools.length)));
  return pools.flatMap((pool) => pool.slice(0, each)).slice(0, MAX_NODES);
}

/** Of these sysctls, those that the node refuses. Undefined where its kubelet's settings are unknown. */
function refusedOn(view: View, name: string, sysctls: string[]): string[] | undefined {
  const info = view.optional.get('Node', name).value?.status.nodeInfo;
  const unsafe = sysctls.filter(
    (sysctl) => !isSafeForKubelet(sysctl, minorOf(info?.kubeletVersion), info?.kernelVersion),
  );
  const settings = unsafe.length > 0 ? kubeletOf(view, name).value : {};
  return settings && unsafe.filter((sysctl) => !allowlistCovers(settings.allowedUnsafeSysctls ?? [], sysctl));
}

function elsewhere(
  { view }: PodContext,
  refusing: string,
  sysctls: string[],
): { allowing: Node[]; evidence: Evidence[] } {
  const nodes = view.list('Node').items.filter(({ metadata }) => metadata.name !== refusing);
  const asked = sample(nodes)
    .map((node) => ({ node, refused: refusedOn(view.optional, node.metadata.name, sysctls) }))
    .filter(({ refused }) => refused);
  const allowing = asked.filter(({ refused }) => refused?.length === 0).map(({ node }) => node);
  const extent =
    asked.length < nodes.length ? ` (${asked.length} of ${plural(nodes.length, 'other node')} checked)` : '';
  const text =
    allowing.length > 0
      ? `Allowed on ${listed(allowing.map(({ metadata }) => metadata.name))}${extent}.`
      : `No other node allows it${extent}.`;
  return { allowing, evidence: asked.length > 0 ? [{ source: 'nodes', text }] : [] };
}

/** The allowlist was asked for, but did not take: its argument was ignored, or it has not been rolled out. */
function lostAllowlist({ view }: PodContext, node: string): (Detection & { code: string }) | undefined {
  const isAbout = ({ severity, details }: Detection): boolean =>
    severity === 'blocker' && Array.isArray(details?.fields) && details.fields.includes('allowedUnsafeSysctls');
  return kubeletProblems(view.optional, node).find(isAbout);
}

function describe(
  ctx: PodContext,
  node: string,
  refused: string[],
  all: string[],
): Pick<Detection, 'details' | 'evidence' | 'fixes'> {
  const { view, cli, pod } = ctx;
  const settings = kubeletOf(view, node).value;
  const allowlist = settings?.allowedUnsafeSysctls ?? [];
  const { allowing, evidence } = elsewhere(ctx, node, all);
  const lost = lostAllowlist(ctx, node);
  const allow: Fix = {
    summary: `Add ${listed(refused, 3)} to allowedUnsafeSysctls on ${node}${settings ? '' : ', keeping what is there'}`,
    access: 'node',
    disruptive: false,
    steps: [
      ...legacyChangeKubelet(view, cli, node, { allowedUnsafeSysctls: [...allowlist, ...refused] }),
      ...(isTerminal(pod) ? legacyReplacePod(ctx) : []),
    ],
  };
  return {
    details: { node, sysctls: refused, allowedOn: allowing.map(({ metadata }) => metadata.name) },
    evidence: [
      ...(settings
        ? [
            {
              source: `node/${node}`,
              text: `allowedUnsafeSysctls on ${node} is ${allowlist.length > 0 ? allowlist.join(', ') : 'empty'}.`,
            },
          ]
        : []),
      ...(lost
        ? [{ source: lost.code, text: `An allowlist was asked for, but is not in effect. ${lost.summary}` }]
        : []),
      ...evidence,
    ],
    fixes: [
      ...legacyMoveTo(ctx, allowing, 'where it is allowed'),
      removeSysctls(ctx, refused),
      ...(lost?.fixes.length ? lost.fixes : [allow]),
    ],
  };
}

function onItsNode(ctx: PodContext, node: string, requested: string[]): Detection | undefined {
  const { view } = ctx;
  const refusal = kubeletRefusal(ctx);
  const said = refusal && !refusal.host && isNamespaced(refusal.name) ? refusal : undefined;
  const withSaid = (names: string[]): string[] =>
    said ? [said.name, ...names.filter((name) => !isSameSysctl(name, said.name))] : names;
  const now = refusedOn(view, node, withSaid(requested));
  if (
    said &&
    now?.length === 0 &&
    allowlistCovers(kubeletOf(view, node).value?.allowedUnsafeSysctls ?? [], said.name)
  ) {
    return {
      summary: `${node} refused ${said.name}, and has allowed it since. A refused pod is never tried again.`,
      details: { node, sysctls: [said.name] },
      evidence: [said.evidence, { source: `node/${node}`, text: `allowedUnsafeSysctls on ${node} covers it now.` }],
      fixes: [{ summary: 'Replace the pod', access: 'namespace', disruptive: false, steps: legacyReplacePod(ctx) }],
    };
  }
  const refused = withSaid(now ?? []);
  if (refused.length === 0) return undefined;
  const told = describe(ctx, node, refused, withSaid(requested));
  return {
    ...told,
    summary: `${node} refuses the unsafe sysctl${refused.length > 1 ? 's' : ''} ${listed(refused)}, which its kubelet's allowedUnsafeSysctls does not list.`,
    rank: said ? 0 : 1,
    evidence: [...(said ? [said.evidence] : []), ...told.evidence],
  };
}

/** The scheduler ignores sysctls, so the pod may land on any node that it is meant for. */
function whereItMayLand(ctx: PodContext, requested: string[]): Detection | undefined {
  const { view } = ctx;
  if (requested.every((name) => isSafeForKubelet(name, 0))) return undefined;
  const names = new Set(landingNodes(ctx));
  const candidates = view.optional.list('Node').items.filter(({ metadata }) => names.has(metadata.name));
  const verdicts = sample(candidates).map(({ metadata: { name } }) => ({
    name,
    refused: refusedOn(view, name, requested),
  }));
  const refusing = verdicts.filter(({ refused }) => refused?.length);
  const [first] = refusing;
  if (!first?.refused) return undefined;
  const isCertain = refusing.length === verdicts.length || ctx.owners[0]?.kind === 'DaemonSet';
  const where = listed(
    refusing.map(({ name }) => name),
    3,
  );
  return {
    ...describe(ctx, first.name, first.refused, requested),
    summary: `${isCertain ? 'It will be refused' : 'It may land on a node that refuses it'}: allowedUnsafeSysctls on ${where} does not list ${listed(first.refused)}.`,
    severity: isCertain ? 'blocker' : 'warning',
    confidence: verdicts.length === candidates.length ? 'confirmed' : 'likely',
    rank: 1,
  };
}

/** A StatefulSet deletes a refused pod at once, so only the events of earlier pods with the same name tell of it. */
function asItsPredecessor(ctx: PodContext, requested: string[]): Detection | undefined {
  const { view, pod, owners, predicted } = ctx;
  if (owners[0]?.kind !== 'StatefulSet' || predicted) return undefined;
  const { name, namespace } = pod.metadata;
  const event = view
    .list('Event', { namespace, fields: [`involvedObject.name=${name}`] })
    .items.toSorted(byLastSeen)
    .findLast(({ source }) => source?.host);
  const [node, refused] = [
    event?.source?.host,
    requested.filter((sysctl) => event?.message.includes(`"${sysctl}" not`)),
  ];
  if (
    event?.reason !== 'SysctlForbidden' ||
    !node ||
    refused.length === 0 ||
    refusedOn(view, node, refused)?.length === 0
  )
    return undefined;
  const told = describe(ctx, node, refused, requested);
  const summary = `${node} refused its last pod: allowedUnsafeSysctls there does not list ${listed(refused)}.`;
  return { ...told, summary, confidence: 'likely', evidence: [quoteEvent(event), ...told.evidence] };
}

export const sysctlNotAllowed = defineCause({
  code: 'sysctl/not-allowed',
  stage: 'admission',
  title: "The node's kubelet does not allow an unsafe sysctl that the pod sets.",
  explain:
    'A kubelet refuses every unsafe sysctl that its `allowedUnsafeSysctls` does not list, and the pod fails with ' +
    'SysctlForbidden. Which sysctls are safe depends on the versions of the kubelet and the kernel. The scheduler ' +
    'ignores sysctls, so a controller can create hundreds of refused pods a minute.\n\n' +
    'Send the pod to nodes that allow the sysctl, remove it, or extend the allowlist. In a large cluster only a few ' +
    'nodes of each pool are asked.',
  details: {
    node: 'The node that refuses.',
    sysctls: 'The refused sysctls.',
    allowedOn: 'Those of the nodes asked that allow them all.',
  },
  detect(subject) {
    const requested = requestedSysctls(subject)
      .map(({ name }) => name)
      .filter(isNamespaced);
    const isRefused = kubeletRefusal(subject) !== undefined;
    if (requested.length === 0 && !isRefused) return undefined;
    const node = subject.pod.spec.nodeName ?? (isRefused ? 'its node' : undefined);
    const found = node ? onItsNode(subject, node, requested) : whereItMayLand(subject, requested);
    return found && found.severity !== 'warning' ? found : (asItsPredecessor(subject, requested) ?? found);
  },
});
