import { deviceClaimsOf, type DeviceClaim } from '../../scheduler/filters/dynamic-resources';
import { defineCause, listed, type Detection, type PodContext } from '../authoring';
import { detectFilterFailure, nodesOf, remark, type FindingDraft } from '../filter-failure';
import { legacyAdvise } from '../legacy/advice';
import type { SchedulingDiagnosis } from './assessment';
import { schedulerSaid } from './said';
import { awaitsScheduler } from './survey';
import type { FilterFailure } from './walls';

/** The scheduler does not so much as queue a pod whose claim is missing, and so says nothing. */
export const lackingDeviceClaim = (ctx: PodContext): DeviceClaim | undefined =>
  awaitsScheduler(ctx) ? deviceClaimsOf(ctx.view, ctx.pod).find(({ absent }) => absent) : undefined;

function lacking(ctx: PodContext, { name: claim, absent }: DeviceClaim): Detection | undefined {
  if (!absent) return undefined;
  const { namespace = '' } = ctx.pod.metadata;
  const isClass = absent.kind === 'DeviceClass';
  const command = ctx.cli.command('get', absent.kind.toLowerCase(), ...(isClass ? [] : ['-n', namespace]));
  const said = schedulerSaid(ctx);
  const summary = isClass
    ? 'Install the DRA driver that brings that class, or name another'
    : 'Create it, or correct the name';
  return {
    summary: `It needs the ${absent.kind} ${absent.name}, which does not exist${isClass ? '' : ` in ${namespace}`}.`,
    details: { claims: [claim] },
    culprits: [isClass ? absent : { ...absent, namespace }],
    evidence: [remark(`spec.resourceClaims refers to ${claim}.`, 'pod'), ...(said ? [said.quote] : [])],
    fixes: [legacyAdvise(isClass ? 'cluster' : 'namespace', summary, { description: 'See which exist', command })],
  };
}

function tell({ pod, ctx: { view, cli } }: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const claims = deviceClaimsOf(view, pod);
  const waiting = claims.filter(({ allocation }) => !allocation);
  const isElsewhere =
    wall.verdicts.length > 0 || wall.reasons.every(({ text }) => text.includes('not available on the node'));
  const names = (isElsewhere ? claims.filter(({ allocation }) => allocation) : waiting).map(({ name }) => name);
  const which = names.length > 0 ? `claim ${listed(names)}` : 'its claims';
  const classes = listed([...new Set(waiting.flatMap((claim) => claim.classes))]);
  const slices = { description: 'See which devices the nodes publish', command: cli.command('get', 'resourceslices') };
  return {
    summary: isElsewhere
      ? `The devices of ${which} are already allocated, and cannot be used from ${nodesOf(wall).places}.`
      : `No free devices${classes ? ` of class ${classes}` : ''} satisfy ${which} on ${nodesOf(wall).places}.`,
    details: { claims: names },
    fixes: isElsewhere
      ? [legacyAdvise('namespace', 'Give the pod a claim of its own, or let it onto the node that has the devices')]
      : [
          legacyAdvise('namespace', 'Ask for fewer or other devices, or stop a pod that holds some'),
          legacyAdvise('cluster', 'Add devices, or mend their driver', slices),
        ],
  };
}

export const devices = defineCause({
  code: 'scheduling/devices',
  title: 'A dynamic resource claim of the pod is missing or cannot be allocated.',
  explain:
    "Each entry of `spec.resourceClaims` needs its ResourceClaim or template, and each request its DeviceClass. A claim that is already allocated ties the pod to the nodes of its devices. Whether an unallocated claim can be satisfied is taken from the scheduler's message, and is not worked out.",
  details: { claims: 'The claims or templates in question.' },
  stage: 'scheduling',
  detect(subject) {
    const claim = lackingDeviceClaim(subject);
    return claim ? lacking(subject, claim) : detectFilterFailure(subject, 'scheduling/devices', tell);
  },
});
