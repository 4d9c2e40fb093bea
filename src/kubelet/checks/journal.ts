import type { Kubelet } from '../kubelet';
import { definitionOfFlag, definitions } from '../table';
import type { Fault, FaultKind } from './fault';
import { guessField } from './files';

const KINDS: [pattern: RegExp, code: FaultKind, advice: string, fields?: string[]][] = [
  [
    /unknown (command|shorthand)/i,
    'ignored-argument',
    'Remove the quotes, the odd dash or the stray word from that argument',
  ],
  [/unknown flag/, 'unknown-flag', 'Remove that flag, or correct its name'],
  [
    /soft eviction|eviction grace/,
    'eviction-invalid',
    'Correct the soft threshold or its grace period',
    ['evictionSoft', 'evictionSoftGracePeriod'],
  ],
  [/eviction/, 'eviction-invalid', 'Correct that eviction setting', ['evictionHard', 'evictionSoft']],
  [
    /sysctl.{0,300}(namespaced|match regex)/,
    'sysctl-invalid',
    'Remove that entry from the allowlist',
    ['allowedUnsafeSysctls'],
  ],
  [/swap on/, 'start-failed', 'Turn swap off on the node, or set failSwapOn to false', ['failSwapOn']],
  [/cgroup v1/, 'start-failed', 'Boot the node with cgroup v2, or set failCgroupV1 to false', ['failCgroupV1']],
  [
    /invalid (configuration|argument ".{0,400} for|Node Allocatable)|feature gate|cannot unmarshal|failed to decode|validate kubelet/,
    'invalid-value',
    'Correct the setting that it names',
  ],
];

const MAX_TOLD = 240;

function fatalFault(message: string, minor: number | undefined): Omit<Fault, 'source'> {
  const [, code = 'start-failed', advice = 'Mend what the message names', usual = []] =
    KINDS.find(([pattern]) => pattern.test(message)) ?? [];
  const words = new Set(message.split(/[^\w-]+/));
  const named = definitions().filter(
    ({ field = '', flag = '' }) => (/[A-Z]/.test(field) && words.has(field)) || words.has(`--${flag}`),
  );
  const fields = named.length > 0 ? named.map(({ key }) => key) : usual;
  const reason = message.replace(
    /^(Error: |[Ff]ailed to (run|create|parse|validate) [Kk]ubelet( flag| configuration, error)?: )+/,
    '',
  );
  const base = { fields, stops: true, quote: message };
  const {
    flag = '',
    removed = Infinity,
    successor,
  } = definitionOfFlag(/unknown flag: --([\w-]+)/.exec(message)?.[1] ?? '') ?? {};
  if (removed <= (minor ?? Number.MAX_VALUE)) {
    const instead = successor ? `Write --${successor} in place of --${flag}` : `Remove --${flag}`;
    return { ...base, code: 'removed-flag', text: `--${flag} was removed in 1.${removed}`, advice: instead };
  }
  return { ...base, code, advice, text: reason.length > MAX_TOLD ? `${reason.slice(0, MAX_TOLD)}…` : reason };
}

/** What the kubelet itself said. A kubelet that answers has got over its last fatal error. */
export function checkJournal({ journal, observed, minor, files }: Kubelet): Fault[] {
  if (!journal) return [];
  const { source, fatal, retried, ignoredFields } = journal;
  const ignored = (files.length > 0 ? [] : ignoredFields).map((field): Fault => {
    const guess = guessField(/available|inodesFree/.test(field) ? [field] : field.split('.'), undefined);
    const text = `the kubelet logged that it does not know the field ${field}, and ignores it`;
    return {
      code: 'unknown-field',
      fields: guess ? [guess.key] : [],
      source,
      text,
      advice: guess?.advice ?? `Remove ${field}`,
    };
  });
  return fatal === undefined || observed
    ? ignored
    : [{ ...fatalFault(fatal, minor), source, likely: retried }, ...ignored];
}
