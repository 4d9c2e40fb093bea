import { commonFlags } from '../cli/flags';
import { PluginCommand } from '../cli/plugin-command';
import type { Client, Scope } from '../index';

export class PodEvents extends PluginCommand {
  static override id = 'pod-events';
  static override summary = 'Show one timeline of a pod, its owners, its claims and its node.';
  static override description =
    'The oldest event comes first, and repeats are folded into one line. Warnings are marked with "!".';
  static override usage = ['[pod] NAME', 'TYPE/NAME'];
  static override examples = [
    { description: 'What happened to this pod, and around it?', command: '$0 checkout-7d9f' },
    {
      description: 'The same for a Deployment, its ReplicaSet and its pods',
      command: '$0 deployment/checkout -n shop',
    },
  ];
  /** It is parsed only to be refused with advice. */
  static override flags = { selector: { ...commonFlags.selector, hidden: true } };

  protected answer(client: Client, scope: Scope): Promise<number> {
    return this.report(() => client.podEvents(scope));
  }
}
