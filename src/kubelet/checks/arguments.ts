import { nearNames } from '../../text/prose';
import type { KubeletArguments, Stray } from '../arguments';
import type { Kubelet } from '../kubelet';
import { definitionOfFlag, definitions, hasField, NEWEST, OLDEST, type Definition } from '../table';
import type { Fault } from './fault';

/** From this version a word that is no flag stops the kubelet. Before it, the word is passed over in silence. */
const STRICT_FROM = 11;

function wording({ kind, text, flag = '' }: Stray): Pick<Fault, 'text' | 'advice'> {
  switch (kind) {
    case 'quoted':
      return {
        text: `${text} has literal quotes around it, so it is not read as a flag`,
        advice: `Remove the quotes around --${flag}`,
      };
    case 'quoted-value':
      return {
        text: `--${flag}=${text} has literal quotes, which become part of its value`,
        advice: `Remove the quotes from the value of --${flag}`,
      };
    case 'typographic':
      return {
        text: `${text} starts with a typographic dash, so it is not read as a flag`,
        advice: `Retype --${flag} with two plain hyphens`,
      };
    case 'one-dash':
      return { text: `${text} has one dash where a flag needs two`, advice: `Write --${flag} with two dashes` };
    case 'detached':
      return {
        text: `--${flag} ${text} sets the flag to true, and leaves "${text}" as a stray word`,
        advice: `Write --${flag}=${text}, with the equals sign`,
      };
    case 'positional':
      return text === ''
        ? {
            text: 'an argument is empty, as ${NAME} is when the variable is',
            advice: 'Remove the empty argument, or write $NAME without braces',
          }
        : {
            text: `"${text}" is neither a flag nor the value of one`,
            advice: `Remove "${text}", or join it to its flag`,
          };
  }
}

/** Whether the kubelet would also refuse the value with its quotes on. A path or a name takes them as they are. */
function refusesQuotes(definition: Definition | undefined): boolean {
  if (definition?.type === 'text') return definition.oneOf !== undefined || definition.key === '--config';
  return definition?.type !== 'opaque' && (definition?.type !== 'list' || definition.key !== 'clusterDNS');
}

function strayFault(stray: Stray, minor: number | undefined): Fault {
  const definition = definitionOfFlag(stray.flag ?? '');
  const key = definitionOfFlag(definition?.successor ?? '')?.key ?? definition?.key;
  const isStrict = minor !== undefined && minor >= STRICT_FROM;
  const stops = stray.kind === 'quoted-value' ? refusesQuotes(definition) : stray.kind === 'one-dash' || isStrict;
  const { text, advice } = wording(stray);
  const fate =
    minor === undefined
      ? '; kubelets up to 1.10 ignore it, and later ones will not start'
      : ', and is silently ignored';
  const isSilent = !stops && stray.kind !== 'quoted-value';
  return {
    code: 'ignored-argument',
    fields: key ? [key] : [],
    source: stray.source,
    text: isSilent ? text + fate : text,
    advice,
    stops,
  };
}

function unknownFlag(name: string, source: string, { minor }: Kubelet, isRunning: boolean): Fault {
  const current = definitions().filter(({ flag, removed }) => flag && !removed);
  const asField = definitions().find(({ field }) => field?.toLowerCase() === name.replaceAll('-', '').toLowerCase());
  const [near] = asField?.flag
    ? [asField.flag]
    : nearNames(
        name,
        current.map(({ flag = '' }) => flag),
        1,
      );
  const intended = asField ?? definitionOfFlag(near ?? '');
  const isCovered = minor !== undefined && minor >= OLDEST && minor <= NEWEST;
  // A vendor's build, or one older or newer than the table, may have flags of its own.
  const stops = !isRunning && (isCovered || intended !== undefined);
  return {
    code: 'unknown-flag',
    fields: intended ? [intended.key] : [],
    source,
    text: `--${name} is not a flag of ${isCovered ? `kubelet 1.${minor}` : 'any kubelet that this plugin knows'}`,
    advice:
      asField && !asField.flag
        ? `Remove --${name}, and set ${asField.key} in the config file`
        : near
          ? `Write --${near} in place of --${name}`
          : `Remove --${name}`,
    stops,
    severity: stops || intended ? 'blocker' : 'warning',
    likely: !isCovered || isRunning,
  };
}

function versionFault(definition: Definition, source: string, { minor, likelyMinor, platform }: Kubelet): Fault[] {
  const { key, flag = '', removed = Infinity, flagSince = 0, successor } = definition;
  if (minor !== undefined && minor < flagSince) {
    const text = `--${flag} came with kubelet 1.${flagSince}, and 1.${minor} does not have it`;
    return [{ code: 'unknown-flag', fields: [key], source, text, advice: `Remove --${flag}`, stops: true }];
  }
  if (removed > (minor ?? (platform === 'openshift-3' ? likelyMinor : Number.MAX_VALUE))) return [];
  const instead = hasField(definition, removed) ? `, and set ${key} in the config file` : '';
  return [
    {
      code: 'removed-flag',
      fields: [definitionOfFlag(successor ?? '')?.key ?? key],
      source,
      text: `--${flag} was removed in 1.${removed}`,
      advice: successor ? `Write --${successor} in place of --${flag}` : `Remove --${flag}${instead}`,
      ...(minor === undefined ? { severity: 'note' } : { stops: true }),
    },
  ];
}

function invalidFault({ definition, text, expected, source }: KubeletArguments['invalid'][number]): Fault {
  const { key, flag = '' } = definition;
  return {
    code: /^eviction(Hard|Soft|MinimumReclaim)/.test(key) ? 'eviction-invalid' : 'invalid-value',
    fields: [key],
    source,
    text: `--${flag} takes ${expected}, ${text === undefined ? 'and has none' : `not "${text}"`}`,
    advice: `Give --${flag} ${expected}`,
    stops: true,
  };
}

export function checkArguments(kubelet: Kubelet): Fault[] {
  const { declared, process, logged, minor } = kubelet;
  return [process, declared, logged?.line].flatMap((line) => {
    if (!line) return [];
    const isRunning = line === process && kubelet.version === undefined;
    return [
      ...line.strays.map((stray) => strayFault(stray, minor)),
      ...[...line.unknown].map(([text, source]) => unknownFlag(text, source, kubelet, isRunning)),
      ...[...line.given].flatMap(([definition, source]) => versionFault(definition, source, kubelet)),
      ...line.invalid.map(invalidFault),
    ];
  });
}
