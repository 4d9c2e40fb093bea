import type { Exit } from '../facts/exits';

const MEANINGS = new Map([
  [126, 'a command could not be run'],
  [127, 'a command was not found'],
  [137, 'killed'],
  [139, 'a segmentation fault'],
  [143, 'told to stop'],
]);

/** `exited with code 3`, `ran out of memory (OOMKilled)` */
export function describeExit({ reason, exitCode }: Exit): string {
  if (reason === 'OOMKilled') return 'ran out of memory (OOMKilled)';
  if (exitCode === undefined) return 'exited';
  const meaning = MEANINGS.get(exitCode) ?? (reason === 'Completed' ? undefined : reason);
  return `exited with code ${exitCode}${meaning ? ` (${meaning})` : ''}`;
}
