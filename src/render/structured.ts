import { escapeControls, formatYaml } from '../kube/yaml';

const TIMES = new Set(['observedAt', 'since', 'first', 'last']);

/** @param dated false where the input gave ages but no date, so that the report's times are not real ones */
export const toJson = (report: object, dated = true): string =>
  escapeControls(
    JSON.stringify(report, dated ? undefined : (key, value: unknown) => (TIMES.has(key) ? undefined : value), 2),
  );

export const toYaml = (report: object, dated = true): string => formatYaml(JSON.parse(toJson(report, dated))).trimEnd();
