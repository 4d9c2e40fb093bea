import { UsageError } from '../../errors';
import type { Source } from '../../snapshot/source';
import { labelOf } from './bytes';
import { Combined } from './combined';
import { Inputs } from './inputs';
import type { Contents } from './loose';

export { readManifests } from './manifests';

const ACCEPTED =
  '--from takes the output of describe, get pods, get events and get -o json or yaml; a must-gather, cluster-info dump ' +
  "or support bundle, as a folder, .tar, .tar.gz or .zip; a --save file; and a kubelet's config, flags or journal.";

const isUsable = ({ objects = [], paste, saved, collection }: Contents): boolean =>
  objects.length > 0 || (paste ?? saved ?? collection) !== undefined;

async function readAll(inputs: Inputs, paths: string[]): Promise<Contents[]> {
  const contents: Contents[][] = [];
  for (const path of new Set(paths)) {
    const own = await inputs.read(path);
    const isUnknown = !own.some((one) => isUsable(one) || one.damage?.length);
    const why = own.some(({ isUndecodable }) => isUndecodable)
      ? ': it is neither UTF-8 nor UTF-16 with a byte order mark'
      : '';
    contents.push(isUnknown ? [{ damage: [`${labelOf(path)} holds nothing that can be read${why}.`] }] : own);
  }
  const all = contents.flat();
  if (!all.some(isUsable)) throw new UsageError(`${all.flatMap(({ damage = [] }) => damage)[0] ?? ''} ${ACCEPTED}`);
  return all;
}

/**
 * Opens what `--from` names. `-` is standard input.
 * @param tool the program to name in advice on what else to paste
 */
export async function openFiles(paths: string[], tool = 'oc'): Promise<Source> {
  const inputs = new Inputs();
  try {
    const contents = await readAll(inputs, paths);
    const saved = contents.length === 1 ? contents[0]?.saved : undefined;
    return saved ?? new Combined(contents, tool, () => inputs.close());
  } catch (error) {
    inputs.close();
    throw error;
  }
}
