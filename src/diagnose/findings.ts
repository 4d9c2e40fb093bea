import type { Cause, Detection } from '../causes/cause';
import { LEGACY_CAUSES } from '../causes/legacy/catalogue';
import { toFixes, type FixScope } from '../fixes/to-fixes';
import { qualifiedName } from '../model/refs';
import type { Finding } from '../model/report';
import type { CommandLine } from '../text/command-line';
import type { Candidate } from './rank';

export function toCandidate(
  { code, stage, generic, fallback }: Cause,
  detection: Detection,
  overdue = true,
): Candidate {
  const { explains, severity = 'blocker', transient, state = transient ? 'waiting' : undefined } = detection;
  const isLegacy = LEGACY_CAUSES.some((cause) => cause.code === code); // LEGACY
  return {
    ...detection,
    code,
    generic,
    fallback,
    state,
    rank: detection.rank ?? (isLegacy ? 0 : undefined),
    stage: detection.stage ?? stage,
    basis: detection.basis ?? (detection.guess ? 'inferred' : explains ? 'reported' : 'derived'),
    severity: state === 'waiting' && !overdue ? 'note' : severity,
  };
}

/** All that one pod holds up is one fault, whatever the code: its hung pull, and the pulls behind it. */
function faultOf(code: string, blockedBy: NonNullable<Detection['blockedBy']>): string {
  const isPod = blockedBy.some((blocker) => typeof blocker !== 'string' && blocker.kind === 'Pod');
  const words = blockedBy.map((blocker) =>
    typeof blocker === 'string' ? blocker : `${blocker.kind} ${qualifiedName(blocker)}`,
  );
  return [...(isPod ? [] : [code]), ...words].join(', ');
}

export function toFinding(code: string, detection: Detection, scope: FixScope, cli: CommandLine): Finding {
  const {
    severity = 'blocker',
    confidence = 'confirmed',
    summary,
    stage,
    blockedBy,
    details,
    culprits = [],
    evidence,
  } = detection;
  const fixes = toFixes(detection.fixes, scope, cli);
  return {
    code,
    severity,
    confidence,
    summary,
    stage,
    fault: detection.fault ?? (blockedBy && faultOf(code, blockedBy)),
    details,
    culprits,
    evidence,
    fixes,
  };
}
