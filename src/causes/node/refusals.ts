import { fromUnits } from '../../kube/quantity';
import { wasRejectedByKubelet } from '../../kube/stages';
import { kubeletOf } from '../../kubelet/effective';
import type { Fix } from '../../model/report';
import {
  defineCause,
  nodeNoun,
  nodeRefs,
  observed,
  quote,
  type Detection,
  type Evidence,
  type PodContext,
} from '../authoring';
import type { Cause } from '../cause';
import { legacyAdvise } from '../legacy/advice';
import { legacyReplacePod } from '../legacy/change-pod';
import { evicted } from './refusal-evicted';
import { askForLess, describeShortage, isPinned, predictRefusal, unpin, type Shortage } from './refusal-pinned';
import { REFUSALS } from './refusal-wordings';

/** Pressure and sysctls have codes of their own, and a lost node's pods were never refused. */
const TOLD_ELSEWHERE = /^(Evicted|NodeLost)$|Sysctl/;

const ENDINGS = new Map([
  ['Preempting', 'was stopped to make room for a critical pod'],
  ['DeadlineExceeded', 'did not start within its activeDeadlineSeconds'],
]);

/** CPU is in millicores and all else in whole units. What the message calls capacity is what is allocatable. */
function shortageIn(message: string): Shortage | undefined {
  const [, resource, ...amounts] =
    /enough resource: ([^\s,]+), requested: (\d{1,30}), used: (\d{1,30}), capacity: (\d{1,30})/.exec(message) ?? [];
  const [requested = 0n, used = 0n, allocatable = 0n] = amounts.map((amount) =>
    resource === 'cpu' ? BigInt(amount) : fromUnits(Number(amount)),
  );
  return resource === undefined ? undefined : { resource, requested, used, allocatable };
}

function howItGotThere(pinned: boolean | undefined): Evidence {
  const race = 'the node changed after the scheduler chose it, as when a kubelet restarts or pods arrive together';
  const texts = {
    true: 'Its spec.nodeName bypasses the scheduler, which would have waited for a node that fits.',
    false: `The scheduler checks this too, so ${race}.`,
    undefined: `Either spec.nodeName was set by hand, which bypasses the scheduler, or ${race}.`,
  };
  return observed('spec', texts[`${pinned}`]);
}

function tellRefusal(ctx: PodContext, reason: string, message: string): Detection {
  const node = nodeNoun(ctx);
  const shortage = shortageIn(message);
  const wording = REFUSALS.find(({ when }) => when.test(`${reason} ${message}`));
  const isScheduled = reason.startsWith('OutOf') || wording?.scheduled;
  const pinned = isPinned(ctx);
  const what = shortage ? describeShortage(shortage) : (wording?.what ?? reason);
  const value = wording?.setting && ctx.pod.spec.nodeName && kubeletOf(ctx.view, node).value?.[wording.setting];
  const less = shortage && pinned !== false ? askForLess(ctx, shortage) : [];
  const elsewhere = isScheduled && pinned !== false && ctx.pod.spec.nodeName ? [unpin(ctx)] : [];
  const fixes: Fix[] = [
    ...(shortage && shortage.requested > shortage.allocatable ? [...less, ...elsewhere] : [...elsewhere, ...less]),
    ...(wording?.fixes ?? []).map(([access, summary]) => legacyAdvise(access, summary)),
    ...(elsewhere.length > 0
      ? []
      : [
          legacyAdvise(
            'namespace',
            'Start a new pod, since a failed one is never tried again',
            ...legacyReplacePod(ctx),
          ),
        ]),
  ];
  const ending = ENDINGS.get(reason);
  return {
    summary: ending ? `It ${ending} on ${node}.` : `The kubelet on ${node} refused it: ${what}.`,
    details: { reason, resource: shortage?.resource },
    culprits: nodeRefs(ctx),
    evidence: [
      quote(reason, message || reason),
      ...(isScheduled ? [howItGotThere(pinned)] : []),
      ...(value ? [observed('kubelet', `The kubelet has ${wording.setting ?? ''}: ${value}.`)] : []),
    ],
    fixes,
  };
}

const rejected = defineCause({
  code: 'node/rejected',
  title: "The node's kubelet refused the pod.",
  explain:
    "A kubelet repeats some of the scheduler's checks, and adds its own for devices, NUMA topology and AppArmor. A " +
    'pod that fails them is Failed for good, with a reason such as OutOfcpu, NodeAffinity or ' +
    'UnexpectedAdmissionError. That happens where spec.nodeName bypasses the scheduler, and after a reboot, when ' +
    'pods are admitted again before labels and device plugins are back.',
  details: { reason: "The pod's status.reason.", resource: 'The resource that the node lacked.' },
  stage: 'admission',
  detect(subject) {
    const { pod, events } = subject;
    const { reason = '', message } = pod.status;
    if (!wasRejectedByKubelet(pod) && reason !== 'AppArmor') return predictRefusal(subject);
    if (TOLD_ELSEWHERE.test(reason)) return undefined;
    return tellRefusal(subject, reason, message ?? events.findLast((event) => event.reason === reason)?.message ?? '');
  },
});

export const refusalCauses: Cause[] = [rejected, evicted];
