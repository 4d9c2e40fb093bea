import * as Flags from '@oclif/core/flags';
import type { Interfaces } from '@oclif/core';
import { PluginCommand } from '../cli/plugin-command';
import { Session, type Invocation } from '../cli/session';
import { parseNodes } from '../cli/targets';
import { UsageError } from '../errors';

const flags = {
  all: Flags.boolean({ description: 'Show every setting, not only the decisive and the changed ones' }),
  expect: Flags.string({
    description: 'Check that what this file asks for is in effect; repeatable, and - is standard input',
    helpValue: 'PATH',
    multiple: true,
    multipleNonGreedy: true,
  }),
  'kubelet-version': Flags.string({
    description: 'Judge the settings as this version would, such as 1.34',
    helpValue: 'VERSION',
  }),
};

function checkedVersion(version: string | undefined): string | undefined {
  if (version === undefined || /^v?1\.\d{1,2}([.+-][\w.+-]*)?$/.test(version)) return version;
  const hint = /^v?[34]\./.test(version) ? ' OpenShift 3.N has 1.N, and 4.N has 1.(N+13) from 4.3 on.' : '';
  throw new UsageError(`--kubelet-version takes a Kubernetes version such as 1.34, not "${version}".${hint}`);
}

export class NodeFlags extends PluginCommand<typeof flags> {
  static override id = 'node-flags';
  static override summary = 'Show what a kubelet really runs with, and what is wrong with that.';
  static override description =
    'With no name, all nodes are compared. Reading a live kubelet needs the right to get nodes/proxy; for a dead one, give its files, ps line or journal to --from.';
  static override usage = ['[node] [NAME...]', '--from PATH...'];
  static override flags = flags;
  static override examples = [
    { description: 'What does this kubelet run with?', command: '$0 node-a' },
    { description: 'Which workers differ from the rest?', command: '$0 -l node-role.kubernetes.io/worker' },
    { description: 'Did my change take effect?', command: '$0 node-a --expect kubeletconfig.yaml' },
    { description: 'Why does this kubelet not start?', command: 'journalctl -u kubelet -b | $0 --from -' },
    {
      description: 'Will these survive the upgrade?',
      command: '$0 --from config.yaml --from kubeadm-flags.env --kubelet-version 1.35',
    },
  ];

  protected readonly parseTargets = parseNodes;

  protected async answer(invocation: Invocation, own: Interfaces.InferredFlags<typeof flags>): Promise<number> {
    const { all, expect } = own;
    const version = checkedVersion(own['kubelet-version']);
    if (expect?.includes('-') && invocation.flags.from?.includes('-')) {
      throw new UsageError('Standard input can serve --from or --expect, not both.');
    }
    const expected = expect ? await (await import('../sources/files/kubelet/expected')).readExpected(expect) : [];
    const { nodeFlags } = await import('../diagnose/node-flags');
    return Session.open(invocation, (session) =>
      session.run({
        analyse(snapshot, { cli }, question) {
          snapshot.insert(expected);
          return nodeFlags(snapshot, cli, question, version);
        },
        show: { all },
      }),
    );
  }
}
