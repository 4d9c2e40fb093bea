import * as Flags from '@oclif/core/flags';
import type { Interfaces } from '@oclif/core';
import { PluginCommand } from '../cli/plugin-command';
import { Session, durationFlag, type Invocation, type Plan } from '../cli/session';
import { parseSubjects } from '../cli/targets';
import { whyPending } from '../diagnose/why-pending';
import { UsageError } from '../errors';
import type { Diagnosis } from '../model/report';

const plan: Plan<Diagnosis> = {
  analyse: whyPending,
};

const ownFlags = {
  filename: Flags.string({
    char: 'f',
    description: 'Tell whether a manifest, or a folder of them, will start; repeatable, and - is standard input',
    helpValue: 'PATH',
    multiple: true,
    multipleNonGreedy: true,
  }),
  watch: Flags.boolean({ char: 'w', description: 'Print again whenever the diagnosis changes, until all has started' }),
  timeout: Flags.string({
    description: 'With --watch, give up after this long and exit with 1',
    helpValue: 'DURATION',
  }),
};

export class WhyPending extends PluginCommand<typeof ownFlags> {
  static override id = 'why-pending';
  static override summary = 'Find out why a pod or a workload is not running, and how to fix it.';
  static override description =
    'It only reads. With no name it lists everything in the namespace that has not started.\n\n' +
    'It exits with 0 when nothing is stuck, 1 when something is, 2 on bad usage, and 3 when it has no answer.';
  static override usage = ['[TYPE] [NAME...]', 'TYPE/NAME...', '-f PATH'];
  static override examples = [
    { description: 'Why does this pod not start?', command: '$0 checkout-7d9f' },
    { description: 'Why does this Deployment have no pods?', command: '$0 deployment/checkout -n shop' },
    { description: 'What is stuck anywhere in the cluster?', command: '$0 -A' },
    { description: 'Watch a fix take', command: '$0 deployment/checkout --watch --timeout 5m' },
    { description: 'Diagnose a paste of describe output, or a must-gather', command: '$0 --from ticket.txt' },
    { description: 'Will this start?', command: '$0 -f app.yaml' },
    { description: 'What does a finding code mean?', command: '$0 --explain image-pull/queued' },
  ];
  static override flags = ownFlags;

  protected readonly parseTargets = parseSubjects;

  protected answer(
    invocation: Invocation,
    { filename, watch, timeout }: Interfaces.InferredFlags<typeof ownFlags>,
  ): Promise<number> {
    if (timeout !== undefined && !watch)
      throw new UsageError('--timeout goes with --watch. For each request, use --request-timeout.');
    if (watch && (filename ?? invocation.flags.from))
      throw new UsageError('--watch needs a live cluster, and goes with neither -f nor --from.');
    if (filename) return judgeManifests(invocation, filename);
    const limit = durationFlag('timeout', timeout ?? '0') || Infinity;
    return Session.open(invocation, async (session) =>
      watch ? (await import('../cli/watch')).watch(session, plan, limit) : session.run(plan),
    );
  }
}

async function judgeManifests(invocation: Invocation, paths: string[]): Promise<number> {
  const { words, flags } = invocation;
  if (words.length > 0 || flags.selector !== undefined || flags['all-namespaces'])
    throw new UsageError('-f takes no names, -l or -A. Repeat -f for each file.');
  if (paths.includes('-') && flags.from?.includes('-'))
    throw new UsageError('-f and --from cannot both read standard input.');
  if (flags.save !== undefined)
    throw new UsageError("--save does not go with -f: the file would mix the manifests' objects with the cluster's.");
  const [{ loadManifests }, { predict }, { overlay }] = await Promise.all([
    import('../cli/manifests'),
    import('../diagnose/predict'),
    import('../snapshot/overlay'),
  ]);
  return Session.open(invocation, async (session) => {
    const home = session.source.namespace ?? session.source.asked?.namespace ?? 'default';
    const { subjects, others } = await loadManifests(paths, flags.namespace, home);
    const predictions: Plan<Diagnosis> = {
      ...plan,
      analyse: (snapshot, context) => predict(snapshot, context, subjects),
      show: { named: true },
    };
    return session.run(predictions, overlay(session.source, others));
  });
}
