import type { Answer, DiagnoseOptions, Question } from '../diagnose/question';
import { UsageError } from '../errors';
import type { Client, ClientOptions, Result, Scope } from '../index';
import type { Diagnosis, KubeletReport, NodeReport, Report, TimelineEntry } from '../model/report';
import { render } from '../render';
import { toJson } from '../render/structured';
import { resolve } from '../snapshot/driver';
import { overlay } from '../snapshot/overlay';
import { serialise } from '../snapshot/saved';
import { Snapshot } from '../snapshot/snapshot';
import type { Asked, Source } from '../snapshot/source';
import { CommandLine } from '../text/command-line';
import { parseNodes, parseSubjects } from './names';
import { checkKubeletVersion, checkScope, durationFlag, MANIFESTS_NOT_SAVED, WATCH_NEEDS_CLUSTER } from './usage';

/** The flags that choose a cluster and a user. A printed command that lacked one would act on another cluster. */
const REPEATED_FLAGS = ['kubeconfig', 'context', 'cluster', 'user', 'server', 'as', 'as-group', 'as-uid'] as const;

function commandLineFor({ flags = {}, tool = 'kubectl' }: ClientOptions): CommandLine {
  const words = REPEATED_FLAGS.flatMap((name) =>
    [flags[name] ?? []].flat().flatMap((value) => [`--${name}`, value.replace(/(?<=:\/\/)[^/]*@/, '')]),
  );
  return new CommandLine(tool, words);
}

/** The library's client. Each question checks its usage before anything is read, and loads only its own analysis. */
export class Session implements Client {
  private readonly cli: CommandLine;
  private opening?: Promise<Source>;

  /** @param files what is read in place of a cluster */
  constructor(
    private readonly options: ClientOptions,
    private readonly files: string[] | undefined,
    private readonly open: () => Promise<Source>,
  ) {
    this.cli = commandLineFor(options);
  }

  async whyPending(scope: Scope = {}): Promise<Result<Diagnosis>> {
    const run = await this.prepare('why-pending', scope);
    const { whyPending } = await import('../diagnose/why-pending');
    return this.ask(run, (snapshot) => whyPending(snapshot, run.options, run.question));
  }

  async watch(...[scope, onChange]: Parameters<Client['watch']>): ReturnType<Client['watch']> {
    if (this.files) throw new UsageError(WATCH_NEEDS_CLUSTER);
    const timeout = durationFlag('timeout', scope.timeout ?? '0') || Infinity;
    const run = await this.prepare('why-pending', scope);
    const [{ whyPending }, { watchDiagnosis }] = await Promise.all([
      import('../diagnose/why-pending'),
      import('./watch'),
    ]);
    const ask = (source: Source): Promise<Result<Diagnosis>> =>
      this.ask({ ...run, source }, (snapshot) => whyPending(snapshot, run.options, run.question));
    return watchDiagnosis(run.source, ask, onChange, timeout);
  }

  async checkManifests(paths: string[], scope: Scope = {}): Promise<Result<Diagnosis>> {
    const run = await this.prepare('why-pending', scope);
    const [{ loadManifests }, { predict }] = await Promise.all([import('./manifests'), import('../diagnose/predict')]);
    const home = run.source.namespace ?? run.source.asked?.namespace ?? 'default';
    const { subjects, others } = await loadManifests(paths, scope.namespace ?? this.options.flags?.namespace, home);
    const result = await this.ask({ ...run, source: overlay(run.source, others), named: true }, (snapshot) =>
      predict(snapshot, run.options, subjects),
    );
    return { ...result, save: () => Promise.reject(new UsageError(MANIFESTS_NOT_SAVED)) };
  }

  async nodeFlags(...[scope = {}]: Parameters<Client['nodeFlags']>): Promise<Result<KubeletReport>> {
    const { expect, kubeletVersion } = scope;
    checkKubeletVersion(kubeletVersion);
    const expected = expect ? await (await import('../sources/files/kubelet/expected')).readExpected(expect) : [];
    const run = await this.prepare('node-flags', scope, parseNodes);
    const { nodeFlags } = await import('../diagnose/node-flags');
    return this.ask(run, (snapshot) => {
      snapshot.insert(expected);
      return nodeFlags(snapshot, run.options.cli, run.question, kubeletVersion);
    });
  }

  async nodeConditions(scope: Scope = {}): Promise<Result<NodeReport>> {
    const run = await this.prepare('node-conditions', scope, parseNodes);
    const { nodeConditions } = await import('../diagnose/node-conditions');
    return this.ask(run, (snapshot) => nodeConditions(snapshot, run.options, run.question));
  }

  async podEvents(scope: Scope = {}): Promise<Result<TimelineEntry>> {
    const usage = `Name a pod or a workload, as in: ${this.cli.tool} pod-events deployment/web`;
    if (scope.selector !== undefined) throw new UsageError(`pod-events does not take -l. ${usage}`);
    if (parseSubjects(scope.names ?? []).targets.length === 0 && !this.files) throw new UsageError(usage);
    const run = await this.prepare('pod-events', scope);
    const { timeline } = await import('../diagnose/timeline');
    return this.ask(run, (snapshot) => timeline(snapshot, run.question));
  }

  close(): void {
    this.opening?.then((source) => source.close()).catch(() => undefined);
    this.opening = undefined;
  }

  private async prepare(command: string, scope: Scope, parseNames = parseSubjects): Promise<Run> {
    checkScope(scope, parseNames);
    const source = await (this.opening ??= this.open().catch((error: unknown) => {
      // The next question tries again, as after a new login.
      this.opening = undefined;
      throw error;
    }));
    const asked = askedOf(command, { ...scope, namespace: scope.namespace ?? this.options.flags?.namespace }, source);
    const { words, namespace, labels, stuckAfter = '2m' } = asked;
    const question = { ...parseNames(words), namespace, labels };
    // A saved file gives the very report that it was saved with, and holds little for another question.
    const cli = this.cli.reading(source.asked ? [] : (this.files ?? []));
    const options = { cli, stuckAfter: durationFlag('stuck-after', stuckAfter) };
    return { source, asked, question, options, named: question.targets.length > 0 };
  }

  private async ask<Item>(run: Run, analyse: (snapshot: Snapshot) => Answer<Item>): Promise<Result<Item>> {
    const snapshot = new Snapshot();
    this.options.onProgress?.('Reading');
    const { report, blocked, unanswered } = await resolve(run.source, snapshot, analyse);
    const dated = !snapshot.clock?.floating;
    return {
      report: dated ? report : (JSON.parse(toJson(report, dated)) as Report<Item>),
      blocked,
      unanswered,
      render: ({ format = 'text', width, color = false, all } = {}) => {
        // With no answer at all, an empty report would read as an all-clear.
        if (report.items.length === 0 && unanswered.length > 0) return '';
        const text = render(report, {
          format,
          width,
          colour: color,
          all,
          named: run.named,
          cli: run.options.cli,
          dated,
        });
        return text && `${text}\n`;
      },
      save: async (path) => (await import('./save')).saveFile(path, serialise(snapshot, run.asked), this.files),
    };
  }
}

/** One question, ready to be put to its source. */
interface Run {
  source: Source;
  asked: Asked;
  question: Question;
  options: DiagnoseOptions;
  /** The subjects were named, so each is shown in full. */
  named: boolean;
}

/** A saved file that is opened with no question of its own is asked the one that it was recorded for. */
function askedOf(command: string, scope: Scope, { asked: saved, namespace: home }: Source): Asked {
  const { names: words = [], namespace, selector: labels, allNamespaces, stuckAfter = saved?.stuckAfter } = scope;
  const isBare = words.length === 0 && namespace === undefined && labels === undefined && !allNamespaces;
  if (isBare && saved?.command === command) return { ...saved, stuckAfter };
  const fallback = words.length > 0 ? (saved?.namespace ?? home) : home;
  return { command, words, namespace: allNamespaces ? undefined : (namespace ?? fallback), labels, stuckAfter };
}
