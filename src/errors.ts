/** Bad usage, or a file that cannot be understood: one line on stderr, and exit 2. */
export class UsageError extends Error {}

/** The question was fine but cannot be answered, as with no kubeconfig: one line on stderr, and exit 3. */
export class NoAnswerError extends Error {}

/** The message of anything that was thrown. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The result, or undefined if it throws. */
export function ifPossible<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
