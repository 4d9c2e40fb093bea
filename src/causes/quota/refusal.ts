import type { CreateError } from '../../facts/context';
import { parseResources, type ResourceList } from '../../kube/quantity';

export interface Exceeded {
  quota: string;
  requested: ResourceList;
  used: ResourceList;
  limited: ResourceList;
}

function amounts(text: string): ResourceList {
  const pairs = text.split(',').map((pair): [string, string] => {
    const [resource = '', amount = ''] = pair.split('=');
    return [resource, /^[\d.]+[a-zA-Z]*/.exec(amount)?.[0] ?? ''];
  });
  return parseResources(Object.fromEntries(pairs));
}

export function exceededIn(refusal: CreateError | undefined): Exceeded | undefined {
  const [, quota, rest = ''] = /exceeded quota: ([^\s,]{1,253}), requested: (.*)/i.exec(refusal?.text ?? '') ?? [];
  const [requested, used, limited] = rest.split(/, (?:used|limited): /).map(amounts);
  return quota && requested && used && limited ? { quota, requested, used, limited } : undefined;
}

export interface Unspecified {
  quota: string;
  /** For each resource, the containers that lack it. Older API servers name none. */
  lacking: Map<string, string[]>;
}

export function unspecifiedIn(refusal: CreateError | undefined): Unspecified | undefined {
  const [, quota, rest = ''] = /failed quota: (\S{1,253}): must specify (.*)/i.exec(refusal?.text ?? '') ?? [];
  const words = (list = ''): string[] =>
    list.split(',').flatMap((word) => /[\w.-]*\w/.exec(word.slice(0, 253))?.[0] ?? []);
  const entries = rest.split(';').flatMap((part) => {
    const [resources, containers] = part.split(' for: ');
    return words(resources).map((resource): [string, string[]] => [resource, words(containers)]);
  });
  return quota ? { quota, lacking: new Map(entries) } : undefined;
}
