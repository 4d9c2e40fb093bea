import type { NamedSubject, Question } from '../diagnose/question';
import { UsageError } from '../errors';
import { isWorkloadKind, kindNamed, WORKLOAD_KINDS, type SubjectKind } from '../kube';
import { listed } from '../text/prose';

type Targets = Pick<Question, 'kind' | 'targets'>;

export const TYPES = ['Pod', ...WORKLOAD_KINDS].map((kind) => kind.toLowerCase());

function subjectKind(word: string): SubjectKind | undefined {
  const kind = kindNamed(word);
  return kind && (kind === 'Pod' || isWorkloadKind(kind)) ? kind : undefined;
}

function validName(name: string): string {
  if (/^[\w.:-]+$/.test(name) && !/^\.+$/.test(name)) return name;
  throw new UsageError(`"${name}" is not a name that Kubernetes allows.`);
}

function wrongType(type: string): UsageError {
  const hint = kindNamed(type) === 'Node' ? ', or node-conditions for a node' : '';
  return new UsageError(`"${type}" is not a type that has pods. Use ${listed(TYPES, Infinity, 'or')}${hint}.`);
}

/** `[TYPE] [NAME…]`, or `TYPE/NAME…` */
export function parseSubjects(words: string[]): Targets {
  const [first = '', ...rest] = words;
  const kind = subjectKind(first);
  if (!kind && rest.length > 0 && kindNamed(first)) throw wrongType(first);
  const targets = (kind ? rest : words).map((word): NamedSubject => {
    const slash = word.indexOf('/');
    if (slash < 0) return { kind, name: validName(word) };
    const own = subjectKind(word.slice(0, slash));
    if (!own) throw wrongType(word.slice(0, slash));
    return { kind: own, name: validName(word.slice(slash + 1)) };
  });
  return { kind, targets };
}

/** `[node] [NAME…]`, or `node/NAME…` */
export function parseNodes(words: string[]): Targets {
  const names = kindNamed(words[0] ?? '') === 'Node' ? words.slice(1) : words;
  const unique = new Set(names.map((word) => validName(word.replace(/^(no|nodes?)\//i, ''))));
  return { targets: [...unique].map((name) => ({ name })) };
}
