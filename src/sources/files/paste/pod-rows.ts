import { tightened } from './clean';
import { AGE } from './times';

/** One row of `oc get pods`. */
export interface PodRow {
  namespace?: string;
  name: string;
  status: string;
  restarts: number;
  age?: string;
  node?: string;
}

const ROW = new RegExp(
  String.raw`^(?:(?<namespace>[a-z0-9-]+) +)?(?:(?:pods?|po)/)?(?<name>[a-z0-9][a-z0-9.-]*) +\d+/\d+ +(?<status>[A-Z][\w:/.-]*)` +
    String.raw` +(?<restarts>\d+)(?: +\(${AGE} ago\))? +(?<age>${AGE})(?: +(?:<none>|[\d.]+|[\da-f]*:[\da-f:]+) +(?<node>[a-z0-9][\w.-]*))?(?: |$)`,
);

export function podRow(line: string): PodRow | undefined {
  const cells = ROW.exec(tightened(line))?.groups;
  if (!cells) return undefined;
  const { namespace, name = '', status = '', restarts, age, node } = cells;
  return { namespace, name, status, restarts: Number(restarts), age, node };
}

export const isTableHeader = (line: string): boolean =>
  /^(NAMESPACE +)?(NAME|LAST ?SEEN|FIRST ?SEEN) +[A-Z]{2}/.test(tightened(line));
