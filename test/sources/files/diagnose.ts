import { parseSubjects } from '../../../src/cli/targets';
import { whyPending } from '../../../src/diagnose/why-pending';
import { parseDuration } from '../../../src/kube/time';
import { resolve } from '../../../src/snapshot/driver';
import { Snapshot } from '../../../src/snapshot/snapshot';
import { CommandLine } from '../../../src/text/command-line';

/** What `why-pending` answers, without the cost of a process. */
export function diagnose(source, { words = [], namespace = undefined, stuckAfter = '2m' } = {}) {
  const context = { cli: new CommandLine('oc'), stuckAfter: parseDuration(stuckAfter) };
  return resolve(source, new Snapshot(), (snapshot) =>
    whyPending(snapshot, context, { ...parseSubjects(words), namespace }),
  );
}
