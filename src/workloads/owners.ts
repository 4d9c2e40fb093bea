import { controllerOf, isControlledBy, isWorkloadKind, type Pod, type Workload } from '../kube';
import type { View } from '../snapshot/view';

/** The longest real chain has two links; a file can hold a loop. */
const MAX_OWNERS = 4;

/** The owners that can be read, nearest first. */
export function ownersOf(view: View, object: Pod | Workload): Workload[] {
  const owners: Workload[] = [];
  for (let owned = object; owners.length < MAX_OWNERS;) {
    const reference = controllerOf(owned);
    if (!reference || !isWorkloadKind(reference.kind)) break;
    const owner = view.get(reference.kind, reference.name, owned.metadata.namespace).value;
    if (!owner || !isControlledBy(owned, owner)) break;
    owners.push((owned = owner));
  }
  return owners;
}
