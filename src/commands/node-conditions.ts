import { PluginCommand } from '../cli/plugin-command';
import type { Client, Scope } from '../index';

export class NodeConditions extends PluginCommand {
  static override id = 'node-conditions';
  static override summary = 'Show whether a node can start pods, and how close it is to trouble.';
  static override description =
    'It shows conditions, taints, the room left before each eviction threshold, overcommitment, and image pulls in ' +
    'flight. It exits with 1 when a node is not ready or is under pressure.';
  static override usage = ['[node] [NAME...]'];
  static override examples = [
    { description: 'Why does this node take no pods?', command: '$0 node-b' },
    { description: 'One line for each worker', command: '$0 -l node-role.kubernetes.io/worker' },
  ];

  protected answer(client: Client, scope: Scope): Promise<number> {
    return this.report(() => client.nodeConditions(scope));
  }
}
