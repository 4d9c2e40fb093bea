import { PluginCommand } from '../cli/plugin-command';
import { Session, type Invocation, type Plan } from '../cli/session';
import { parseSubjects } from '../cli/targets';
import { timeline } from '../diagnose/timeline';
import { UsageError } from '../errors';
import type { TimelineEntry } from '../model/report';

const plan: Plan<TimelineEntry> = {
  analyse: (snapshot, _context, question) => timeline(snapshot, question),
};

export class PodEvents extends PluginCommand {
  static override id = 'pod-events';
  static override summary = 'Show one timeline of a pod, its owners, its claims and its node.';
  static override description =
    'The oldest event comes first, and repeats are folded into one line. Warnings are marked with "!".';
  static override usage = ['[pod] NAME', 'TYPE/NAME'];
  static override examples = [
    { description: 'What happened to this pod, and around it?', command: '$0 checkout-7d9f' },
    {
      description: 'The same for a Deployment, its ReplicaSet and its pods',
      command: '$0 deployment/checkout -n shop',
    },
  ];

  protected readonly parseTargets = parseSubjects;

  protected answer(invocation: Invocation): Promise<number> {
    const { words, flags } = invocation;
    if (flags.selector !== undefined || (parseSubjects(words).targets.length === 0 && !flags.from)) {
      throw new UsageError(`Name a pod or a workload, as in: ${invocation.screen.cli.tool} pod-events deployment/web`);
    }
    return Session.open(invocation, (session) => session.run(plan));
  }
}
