import { PluginCommand } from '../cli/plugin-command';
import { Session, type Invocation, type Plan } from '../cli/session';
import { parseNodes } from '../cli/targets';
import { nodeConditions } from '../diagnose/node-conditions';
import type { NodeReport } from '../model/report';

const plan: Plan<NodeReport> = {
  analyse: nodeConditions,
};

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

  protected readonly parseTargets = parseNodes;

  protected answer(invocation: Invocation): Promise<number> {
    return Session.open(invocation, (session) => session.run(plan));
  }
}
