import { groupBy } from '../../../../kube';
import type { Raw } from '../../objects';
import type { DescribeOutput } from './output';

const rowsOf = (lines: readonly string[], pattern: RegExp): string[][] =>
  lines.filter((line) => pattern.test(line)).map((line) => line.split(/ +/));

export function quotaOf({ fields, lines }: DescribeOutput): Raw {
  const rows = rowsOf(lines, /^[a-z][\w./-]* +\d[\w.]* +\d[\w.]*$/);
  const [used, hard] = [1, 2].map((at) => Object.fromEntries(rows.map((row) => [row[0] ?? '', row[at]])));
  return { spec: { hard, scopes: fields.get('Scopes')?.split(/, */) }, status: { hard, used } };
}

export function clusterQuotaOf(output: DescribeOutput): Raw {
  const { spec, status } = quotaOf(output);
  const names = output.fields.get('Namespace Selector')?.match(/[a-z0-9-]+/g);
  return { spec: { quota: spec }, status: { total: status, namespaces: names?.map((namespace) => ({ namespace })) } };
}

const LIMIT_COLUMNS = ['min', 'max', 'defaultRequest', 'default', 'maxLimitRequestRatio'];

export function limitRangeOf({ lines }: DescribeOutput): Raw {
  const rows = rowsOf(lines, /^(Pod|Container|PersistentVolumeClaim)( +\S+){6}$/);
  const limits = [...groupBy(rows, ([type]) => type)].map(([type, own]) => {
    const column = (at: number): Raw =>
      Object.fromEntries(own.filter((row) => row[at] !== '-').map((row) => [row[1] ?? '', row[at]]));
    return { type, ...Object.fromEntries(LIMIT_COLUMNS.map((name, at) => [name, column(at + 2)])) };
  });
  return { spec: { limits } };
}
