import type { PodContext } from '../facts/context';
import type { Evidence, Finding, Fix, Ref, Stage } from '../model/report';

/** What `--explain` and docs/causes.md say about a code. */
export interface Explanation {
  code: string;
  /** One short sentence. */
  title: string;
  /** A paragraph or two: why it happens, how it is told from its look-alikes, and what mends it. */
  explain: string;
  /** The meaning of each key of the finding's `details`. */
  details?: Record<string, string>;
}

export interface Cause extends Explanation {
  /** It is asked about pods that have not passed this stage. At earlier stages it tells what will stop them next. */
  stage: Stage;
  /** It is asked about pods that have started, too. */
  afterStart?: boolean;
  /** A symptom: it is dropped when another blocker is found at the same stage. */
  fallback?: boolean;
  detect(ctx: PodContext): Detection | Detection[] | undefined;
}

/** A finding before it is ranked. By default it is a confirmed blocker at its cause's stage. */
export interface Detection {
  summary: string;
  evidence: Evidence[];
  fixes: Fix[];
  severity?: Finding['severity'];
  confidence?: Finding['confidence'];
  stage?: Stage;
  /** Orders the findings of one stage, lowest first. The default is 0, and ties keep the catalogue's order. */
  rank?: number;
  /** It explains a wait that will end by itself, as for a preemption: the pod is `starting` until it is overdue. */
  transient?: boolean;
  /** It is inferred from silence, and is dropped when another blocker could explain that silence. */
  guess?: boolean;
  /** Names a fault that many pods can share, so that triage tells it once. */
  fault?: string;
  details?: Record<string, unknown>;
  culprits?: Ref[];
}

export const defineCause = (cause: Cause): Cause => cause;

const ACCESS: Fix['access'][] = ['namespace', 'cluster', 'node'];

export function toFinding(code: string, detection: Detection): Finding {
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
  const order = (fix: Fix): number => ACCESS.indexOf(fix.access) + (fix.preventive ? ACCESS.length : 0);
  const fixes = detection.fixes.toSorted((a, b) => order(a) - order(b));
  return { code, severity, confidence, summary, stage, fault, details, culprits, evidence, fixes };
}
