import { podNames, portsAt } from '../../evidence/obstacles';
import { isSibling } from '../../facts/scheduling/rollout';
import { detectFilterFailure, type FilterContext, type FindingDraft } from '../../fixes/filter-failure';
import { defineCause, fix, listed, observed, refTo } from '../authoring';

function explain({ ctx, pod, failure, holders, places }: FilterContext): FindingDraft {
  const ports = portsAt(pod, failure);
  const areOwn = holders.length > 0 && holders.every((other) => isSibling(ctx, other));
  const which = listed(ports, 3, failure.results.length > 0 ? 'and' : 'or');
  const byWhom = holders.length > 0 ? `, by ${podNames(holders)}` : '';
  return {
    summary: `${which ? `Host port ${which}` : 'A host port that it needs'} is taken on ${places}${byWhom}.`,
    details: { ports },
    culprits: holders.map(refTo),
    evidence: [
      ...(pod.spec.hostNetwork ? [observed('pod', 'With hostNetwork, every containerPort is a host port.')] : []),
      ...(areOwn ? [observed('replay', 'Those are its own replicas: a host port allows one to a node.')] : []),
    ],
    fixes: [
      areOwn
        ? fix('namespace', 'Run no more replicas than there are nodes')
        : fix('namespace', 'Use another port, or a Service in place of the host port'),
      fix('cluster', areOwn ? 'Add a node' : 'Move the pod that holds the port, or add a node'),
    ],
  };
}

export default defineCause({
  code: 'scheduling/host-port',
  title: 'A host port that the pod needs is taken on every node that it could use.',
  explain:
    'Two pods cannot have the same host port and protocol on one node, unless both bind different addresses. With `hostNetwork`, each `containerPort` is a host port. A terminating pod holds its ports until it is gone.',
  details: { ports: 'The ports that are taken; all of its host ports where that is unknown.' },
  stage: 'scheduling',
  detect: (ctx) => detectFilterFailure(ctx, 'scheduling/host-port', explain),
});
