import { fromUnits, parseQuantity } from '../../kube/quantity';
import type { Fix } from '../../model/report';
import { capitalised, defineCause, listed, quoteEvent, type PodContext } from '../authoring';
import { legacyChangePod, legacyDeletePod, legacyReplacePod } from '../legacy/change-pod';
import { lastSandboxError } from './last-error';

const ANNOTATIONS = ['kubernetes.io/ingress-bandwidth', 'kubernetes.io/egress-bandwidth'];
const COMPLAINT =
  /unreasonably (small|large)|failed to parse (pod|ingress|egress) bandwidth|bandwidth info from annotations/;
const RANGE = 'from 1k to 1P bits a second';

function isInRange(value: string): boolean {
  const quantity = parseQuantity(value);
  return quantity !== undefined && quantity > fromUnits(999) && quantity <= fromUnits(1e15);
}

/** `-10M` and `10Mbps` were surely meant as `10M`. */
function corrected(value: string): string | null {
  const plain = value.replace(/^-| |(bps|bits?|b\/s|bit\/s)$/gi, '').replace(/K$/, 'k');
  return isInRange(plain) ? plain : null;
}

function change(ctx: PodContext, annotations: Record<string, string | null>): Fix {
  const changes = Object.entries(annotations).map(([key, value]) =>
    value === null ? `remove ${key}` : `set ${key} to ${value}`,
  );
  const fix = legacyChangePod(ctx, capitalised(listed(changes)), { metadata: { annotations } });
  // A plain deletion, which is what a rollout does, hangs for minutes on such a pod.
  const isLeftBehind =
    ctx.exists &&
    ctx.owners.at(-1)?.kind === 'Deployment' &&
    !fix.steps.some(({ command }) => command?.includes(' --force'));
  return isLeftBehind
    ? {
        ...fix,
        steps: [
          ...fix.steps,
          { ...legacyDeletePod(ctx), command: `${legacyDeletePod(ctx).command ?? ''} --ignore-not-found` },
        ],
      }
    : fix;
}

export const bandwidth = defineCause({
  code: 'sandbox/bandwidth',
  stage: 'sandbox',
  title: 'A bandwidth annotation is out of range, or is no quantity.',
  explain:
    `\`kubernetes.io/ingress-bandwidth\` and \`kubernetes.io/egress-bandwidth\` must be quantities ${RANGE}. The API ` +
    'server does not check them, so the pod fails only when its network is set up. Editing the annotation on the ' +
    'pod is accepted and has no effect, and a plain delete hangs for minutes: force-delete the pod and create it again.',
  details: { annotations: 'The values at fault, by annotation.' },
  detect(subject) {
    const { view, pod } = subject;
    const last = lastSandboxError(subject);
    const event = last && COMPLAINT.test(last.message) ? last : undefined;
    const bad = Object.entries(pod.metadata.annotations ?? {}).filter(
      ([key, value]) => ANNOTATIONS.includes(key) && !isInRange(value),
    );
    if (!event && (bad.length === 0 || pod.spec.hostNetwork)) return undefined;
    const evidence = [
      {
        source: 'pod annotations',
        text: `A bandwidth must be a quantity ${RANGE}. The API server does not check that.`,
      },
      ...(event ? [quoteEvent(event)] : []),
    ];
    if (bad.length === 0) {
      const unseen = [
        { description: `Correct or remove ${listed(ANNOTATIONS)} in the manifest` },
        legacyDeletePod(subject),
        { description: 'Apply the manifest again, unless a controller makes the pod' },
      ];
      const isUnseen = pod.partial === true || !ANNOTATIONS.some((key) => pod.metadata.annotations?.[key]);
      return {
        summary: isUnseen
          ? 'Its network cannot be set up: a bandwidth annotation is, or was, out of range.'
          : 'Its sandbox still has the bandwidth annotation from before it was edited.',
        evidence,
        fixes: [
          {
            summary: 'Replace the pod; editing it in place has no effect',
            access: 'namespace',
            disruptive: false,
            steps: pod.partial ? unseen : legacyReplacePod(subject),
          },
        ],
      };
    }
    const corrections = Object.fromEntries(bad.map(([key, value]) => [key, corrected(value)]));
    // CRI-O leaves the range to the network plugin.
    const runtime =
      pod.spec.nodeName && view.optional.get('Node', pod.spec.nodeName).value?.status.nodeInfo?.containerRuntimeVersion;
    return {
      summary: `Its network cannot be set up with ${listed(bad.map(([key, value]) => `${key}: ${value}`))}.`,
      confidence: event || runtime?.startsWith('containerd') ? 'confirmed' : 'likely',
      details: { annotations: Object.fromEntries(bad) },
      evidence,
      fixes: [
        change(subject, Object.fromEntries(bad.map(([key]) => [key, null]))),
        ...(Object.values(corrections).some(Boolean) ? [change(subject, corrections)] : []),
      ],
    };
  },
});
