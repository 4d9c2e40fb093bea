import { groupBy, isRecord } from '../../kube';
import { SEVERITIES, type Finding, type KubeletReport, type Setting } from '../../model/report';
import { listed, plural } from '../../text/prose';
import type { Table } from '../blocks';

const labelOf = ({ node, sources = [] }: KubeletReport): string => node ?? sources[0] ?? 'kubelet';
const keyOf = ({ field, flag = '' }: Setting): string => field ?? flag;

/** One part for each entry of a list or a map. */
function partsOf({ field }: Setting, value: unknown): string[] {
  const plain = (item: unknown): string => (typeof item === 'string' ? item : JSON.stringify(item));
  const separator = field === 'evictionHard' || field === 'evictionSoft' ? '<' : '=';
  if (isRecord(value))
    return Object.keys(value)
      .sort()
      .map((name) => `${name}${separator}${plain(value[name])}`);
  return Array.isArray(value) ? value.map(plain) : value == null || value === '' ? [] : [plain(value)];
}

/** OpenShift lists over a hundred feature gates. */
const MAX_PARTS = 6;

function shown(setting: Setting, value: unknown, inFull: boolean): string {
  const parts = partsOf(setting, value);
  const isCut = !inFull && parts.length > MAX_PARTS;
  return (isCut ? [...parts.slice(0, 2), `and ${parts.length - 2} more (--all)`] : parts).join(', ') || 'none';
}

const isChanged = (setting: Setting): boolean =>
  partsOf(setting, setting.value).join() !== partsOf(setting, setting.default).join();

export interface SettingRow {
  name: string;
  flag: string;
  value: string;
  /** Empty where the value is the default. */
  default: string;
  from: string;
  decisive: boolean;
}

/** By default, the settings that decide whether pods start, and those that were changed. */
export function settingRows({ settings }: KubeletReport, all: boolean, withPaths: boolean): SettingRow[] {
  const sources = groupBy(settings, ({ origin }) => origin);
  /** The title names the files, so a row names its own only where there are several of that kind. */
  const isAmbiguous = ({ origin, source }: Setting): boolean =>
    sources.get(origin)?.some((other) => other.source !== source) === true;
  const rows = settings
    .filter((setting) => all || setting.decisive === true || isChanged(setting))
    .map((setting) => {
      const { field, flag = '', origin, source = '', decisive = false } = setting;
      const file = withPaths
        ? source
        : source.replace(/^(machineconfig\/[^:]*):.*|^(?!kubeletconfig\/|\/(flag|config)z$).*[/\\]/, '$1');
      return {
        name: keyOf(setting),
        flag: field ? flag : '',
        value: shown(setting, setting.value, all),
        default: isChanged(setting) && (flag || 'default' in setting) ? shown(setting, setting.default, all) : '',
        from:
          origin === 'set' || origin === 'default'
            ? origin
            : `${origin} ${withPaths || isAmbiguous(setting) ? file : ''}`.trim(),
        decisive,
      };
    });
  return rows.sort((a, b) => Number(b.decisive) - Number(a.decisive));
}

interface PoolComparison extends Table {
  title: string;
  /** One node of each group that agrees. */
  samples: KubeletReport[];
}

function comparePool(pool: string | undefined, items: KubeletReport[], inFull: boolean): PoolComparison {
  const keys = items.find(({ differs }) => differs)?.differs ?? [];
  const valueOf = ({ settings }: KubeletReport, key: string): string => {
    const setting = settings.find((other) => keyOf(other) === key);
    return setting ? shown(setting, setting.value, true) : 'not known';
  };
  const names = (group: KubeletReport[]): string => listed(group.map(labelOf).sort(), inFull ? Infinity : 2);
  const rows = keys.flatMap((key) =>
    [...groupBy(items, (item) => valueOf(item, key))]
      .sort(([, a], [, b]) => b.length - a.length || (names(a) < names(b) ? -1 : 1))
      .map(([value, group], index) => [index === 0 ? key : '', names(group), value]),
  );
  const groups = [...groupBy(items, (item) => JSON.stringify(keys.map((key) => valueOf(item, key)))).values()];
  const count = plural(items.length, items.every(({ node }) => node) ? 'node' : 'kubelet');
  const state =
    keys.length > 0
      ? `${count} in ${groups.length} groups, which differ in:`
      : `${count}${items.length > 1 ? ' that agree' : ''}: ${names(items)}`;
  const title = pool === undefined ? state : `${pool}: ${state}`;
  return { title, head: ['SETTING', 'NODES', 'VALUE'], rows, samples: groups.flatMap((group) => group.slice(0, 1)) };
}

export function comparePools(items: KubeletReport[], inFull: boolean): PoolComparison[] {
  const pools = groupBy(
    items.filter(({ settings }) => settings.length > 0),
    ({ pool }) => pool,
  );
  return [...pools].map(([pool, own]) => comparePool(pool, own, inFull));
}

/** Each finding once, after the names of the nodes that have it. Drift is left to the comparison. */
export function sharedFindings(items: KubeletReport[]): { finding: Finding; prefix: string }[] {
  const all = items.flatMap((item) =>
    item.findings.filter(({ code }) => code !== 'kubelet/drift').map((finding) => ({ label: labelOf(item), finding })),
  );
  const groups = groupBy(all, ({ finding }) =>
    JSON.stringify([finding.summary, finding.evidence.map(({ text }) => text)]),
  );
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  return [...groups.values()]
    .map((group) => {
      const labels = group.map(({ label }) => label);
      return { finding: group[0].finding, prefix: `${listed(labels, 3)}: ` };
    })
    .sort((a, b) => rank(a.finding) - rank(b.finding));
}
