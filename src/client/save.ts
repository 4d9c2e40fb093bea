import { realpath, stat } from 'node:fs/promises';
import { writeAtomically } from '../atomic-write';
import { messageOf, UsageError } from '../errors';

/** A snapshot holds less than the input that it came from, which would be lost. */
export async function checkNotAnInput(path: string, inputs: string[]): Promise<void> {
  const [target, ...sources] = await Promise.all(
    [path, ...inputs].map((file) => realpath(file).catch(() => undefined)),
  );
  if (target !== undefined && sources.includes(target))
    throw new UsageError(`--save would overwrite the input ${path}.`);
}

/** Writes a file that only its owner can read. */
export async function saveFile(path: string, content: string, inputs: string[] = []): Promise<void> {
  await checkNotAnInput(path, inputs);
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  if (existing && !existing.isFile()) throw new UsageError(`Cannot save to ${path}: it is not a regular file.`);
  try {
    writeAtomically(target, content);
  } catch (error) {
    throw new UsageError(`Cannot save to ${path}: ${messageOf(error).replace(/^\w+: |, \w+ '.*$/g, '')}.`);
  }
}
