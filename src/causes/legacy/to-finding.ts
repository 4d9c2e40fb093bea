import { toFixes } from '../../fixes/to-fixes';
import type { Finding } from '../../model/report';
import type { Detection } from '../authoring';

export function legacyToFinding(code: string, detection: Detection): Finding {
  const {
    severity = 'blocker',
    confidence = 'confirmed',
    summary,
    stage,
    fault,
    details,
    culprits = [],
    evidence,
  } = detection;
  const fixes = toFixes(detection.fixes, undefined as never, undefined as never);
  return { code, severity, confidence, summary, stage, fault, details, culprits, evidence, fixes };
}
