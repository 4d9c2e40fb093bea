import { KUBELET_START_ERRORS } from '../../messages/kubelet-start';
import { matchMessage } from '../../messages/match';
import type { Kubelet } from '../kubelet';
import { definitionOfFlag, definitions } from '../table';
import type { Fault, FaultKind } from './fault';
import { guessField } from './files';

const MAX_QUOTED = 240;

function fatalFault(message: string, minor: number | undefined): Omit<Fault, 'source'> {
  const row = matchMessage(KUBELET_START_ERRORS, message)?.row;
  const { advice = 'Mend what the message names', fields: usual = [] } = row ?? {};
  const code = (row?.code.replace('kubelet/', '') ?? 'start-failed') as FaultKind;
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
  return { ...base, code, advice, text: reason.length > MAX_QUOTED ? `${reason.slice(0, MAX_QUOTED)}…` : reason };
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
