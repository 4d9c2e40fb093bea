import type { Answer, Question } from '../diagnose/question';
import { UsageError } from '../errors';
import type { DiagnoseOptions } from '../facts/context';
import { parseSelector } from '../kube/selectors';
import { parseDuration } from '../kube/time';
import { render, type RenderOptions } from '../render';
import type { Screen } from '../render/screen';
import { resolve } from '../snapshot/driver';
import { serialise } from '../snapshot/saved';
import { Snapshot } from '../snapshot/snapshot';
import type { Asked, Source } from '../snapshot/source';
import type { CommonFlags } from './flags';
import { Spinner } from './spinner';
import type { Targets } from './targets';
import { print, printError } from './terminal';

/** What a command adds to the steps that all of them share. */
export interface Plan<Item> {
  analyse(snapshot: Snapshot, options: DiagnoseOptions, question: Question): Answer<Item>;
  /** What the command's own flags mean for the output. */
  show?: Pick<RenderOptions, 'named' | 'all'>;
}

export interface Invocation {
  command: string;
  words: string[];
  flags: CommonFlags;
  screen: Screen;
  parseTargets(words: string[]): Targets;
}

export function durationFlag(name: string, text: string): number {
  const duration = parseDuration(text);
  if (duration === undefined || duration < 0)
    throw new UsageError(`--${name} takes a duration such as 30s or 5m, not "${text}".`);
  return duration;
}

const exitCodeOf = ({ blocked, unanswered }: Answer<unknown>): number => (blocked ? 1 : unanswered.length > 0 ? 3 : 0);

/** One question put to one cluster, or to one set of files. */
export class Session {
  readonly question: Question;
  readonly options: DiagnoseOptions;
  private readonly asked: Asked;

  private constructor(
    private readonly invocation: Invocation,
    readonly source: Source,
    private readonly spinner: Spinner,
  ) {
    this.asked = askedOf(invocation, source);
    const { words, namespace, labels, stuckAfter = '2m' } = this.asked;
    this.question = { ...invocation.parseTargets(words), namespace, labels };
    this.options = { cli: invocation.screen.cli, stuckAfter: durationFlag('stuck-after', stuckAfter) };
  }

  /** Opens the source for the time that `use` takes. Bad usage is told before anything is read. */
  static async open<T>(invocation: Invocation, use: (session: Session) => Promise<T>): Promise<T> {
    const { flags, screen } = invocation;
    checkUsage(invocation);
    if (flags.save !== undefined && flags.from)
      await (await import('./save-file')).checkNotAnInput(flags.save, flags.from);
    const spinner = new Spinner(screen.colour);
    // No spinner yet: a login plugin may prompt, and a paste may be on its way to standard input.
    const source = flags.from
      ? await (await import('../sources/files')).openFiles(flags.from, screen.cli.tool)
      : await (await import('../sources/cluster')).openCluster(flags, spinner.progress);
    try {
      // A saved file gives the very report that it was saved with, and holds little for another question.
      const cli = screen.cli.reading(source.asked ? [] : (flags.from ?? []));
      return await use(new Session({ ...invocation, screen: { ...screen, cli } }, source, spinner));
    } finally {
      source.close();
    }
  }

  /** Answers, prints and saves. Returns the exit code. */
  async run<Item>(plan: Plan<Item>, source = this.source): Promise<number> {
    const snapshot = new Snapshot();
    const answer = await this.spinner.during(() => this.answer(plan, snapshot, source));
    this.print(plan, answer, snapshot);
    await this.save(snapshot);
    return exitCodeOf(answer);
  }

  answer<Item>(plan: Plan<Item>, snapshot: Snapshot, source: Source): Promise<Answer<Item>> {
    return resolve(source, snapshot, (known) => plan.analyse(known, this.options, this.question));
  }

  /** @param again it follows an earlier report, as with `--watch` */
  print<Item>(plan: Plan<Item>, { report, unanswered }: Answer<Item>, { clock }: Snapshot, again = false): void {
    const { flags, screen } = this.invocation;
    // With no answer at all, an empty report would read as an all-clear.
    if (report.items.length > 0 || unanswered.length === 0) {
      if (again && flags.output !== 'json')
        print(flags.output === 'yaml' ? ['---'] : ['', `--- ${report.observedAt ?? ''}`, '']);
      const named = this.question.targets.length > 0;
      const text = render(report, { ...screen, format: flags.output, named, dated: !clock?.floating, ...plan.show });
      if (text !== '') print([text]);
    }
    unanswered.forEach(printError);
  }

  async save(snapshot: Snapshot): Promise<void> {
    const { save } = this.invocation.flags;
    if (save !== undefined) await (await import('./save-file')).saveFile(save, serialise(snapshot, this.asked));
  }
}

function checkUsage(invocation: Invocation): void {
  const { selector, 'stuck-after': stuckAfter = '0' } = invocation.flags;
  const { targets } = invocation.parseTargets(invocation.words);
  durationFlag('stuck-after', stuckAfter);
  if (selector === undefined) return;
  if (!parseSelector(selector))
    throw new UsageError(`"${selector}" is not a label selector. Write it like app=web,tier!=db.`);
  if (targets.length > 0) throw new UsageError('Give names or -l, not both.');
}

/** A saved file that is opened with no question of its own is asked the one that it was recorded for. */
function askedOf({ command, words, flags }: Invocation, { asked: saved, namespace: home }: Source): Asked {
  const { namespace, selector: labels, 'all-namespaces': everywhere } = flags;
  const stuckAfter = flags['stuck-after'] ?? saved?.stuckAfter;
  const isBare = words.length === 0 && namespace === undefined && labels === undefined && !everywhere;
  if (isBare && saved?.command === command) return { ...saved, stuckAfter };
  const fallback = words.length > 0 ? (saved?.namespace ?? home) : home;
  return { command, words, namespace: everywhere ? undefined : (namespace ?? fallback), labels, stuckAfter };
}
