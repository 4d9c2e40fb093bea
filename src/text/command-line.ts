/** Characters that a terminal would act on, or that reorder the text around them. */
export const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One word for a POSIX shell. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Writes commands for the user's own tool and cluster. */
export class CommandLine {
  /**
   * @param connection the flags that chose the cluster, such as `--context prod`; never a credential
   * @param inputs the `--from` flags
   */
  constructor(
    readonly tool: 'oc' | 'kubectl',
    private readonly connection: string[] = [],
    private readonly inputs: string[] = [],
  ) {}

  /** Each word is quoted as needed. Words after `--` stay last. */
  command(...words: string[]): string {
    const end = words.includes('--') ? words.indexOf('--') : words.length;
    return [this.tool, ...words.toSpliced(end, 0, ...this.connection)].map(shellQuote).join(' ');
  }

  /** For the commands that only `oc` has. */
  get oc(): CommandLine {
    return new CommandLine('oc', this.connection, this.inputs);
  }

  /** The same, for a run that reads these files. */
  reading(paths: string[]): CommandLine {
    return new CommandLine(
      this.tool,
      this.connection,
      paths.flatMap((path) => ['--from', path]),
    );
  }

  /** A command of this plugin, on the same cluster or files. */
  plugin(...words: string[]): string {
    return this.command(...words, ...this.inputs);
  }

  /** `oc VERB KIND NAME -n NAMESPACE REST…`. The verb may have several words, as in `rollout restart`. */
  on(
    verb: string,
    object: { kind: string; metadata: { namespace?: string; name: string } },
    ...rest: string[]
  ): string {
    const { namespace, name } = object.metadata;
    return this.command(
      ...verb.split(' '),
      object.kind.toLowerCase(),
      name,
      ...(namespace ? ['-n', namespace] : []),
      ...rest,
    );
  }
}
