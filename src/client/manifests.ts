import type { Subject } from '../diagnose/find-subject';
import { UsageError } from '../errors';
import { isWorkload, KINDS, templateOf, type KubeObject } from '../kube';
import { readManifests } from '../sources/files';

/** The pods and workloads, and the rest, which counts as present. */
type Manifests = { subjects: Subject[]; others: KubeObject[] };

const isSubject = (object: KubeObject): object is Subject => object.kind === 'Pod' || isWorkload(object);

/**
 * Reads what `-f` names, and puts each object into its namespace as `kubectl apply` would.
 * @param given the value of `-n`
 */
export async function loadManifests(paths: string[], given: string | undefined, fallback: string): Promise<Manifests> {
  const objects = (await readManifests(paths)).map((object): KubeObject => {
    const { name, generateName, namespace = given ?? fallback } = object.metadata;
    if (!KINDS[object.kind].namespaced) return object;
    if (given !== undefined && namespace !== given) {
      throw new UsageError(`${object.kind} ${name} is in namespace ${namespace}, but -n says ${given}.`);
    }
    return { ...object, metadata: { ...object.metadata, name: name || (generateName ?? ''), namespace } };
  });
  const subjects = objects.filter(isSubject);
  const files = paths.map((path) => (path === '-' ? 'standard input' : path));
  if (subjects.length === 0) throw new UsageError(`There is no pod or workload in ${files.join(', ')}.`);
  for (const subject of subjects) {
    const spec = subject.kind === 'Pod' ? subject.spec : templateOf(subject).spec;
    if (spec.containers.length === 0)
      throw new UsageError(`${subject.kind} ${subject.metadata.name} has no containers. Check its indentation.`);
  }
  return { subjects, others: objects.filter((object) => !isSubject(object)) };
}
