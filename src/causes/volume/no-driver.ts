import type { VolumeError } from '../../facts/volume-errors';
import { captured } from '../../messages/match';
import { defineCause, fix, getObjects, listed, nearNames, nodeNoun, nodeRefs, observed } from '../authoring';
import type { Draft, PodContext } from '../authoring';
import { explainEachError, VOLUME_DETAIL } from './shared/errors';

function explainError(ctx: PodContext, { text, volume }: VolumeError): Draft {
  const where = nodeNoun(ctx);
  const driver = captured(/driver name (\S+) not found|(?:does not contain|not supported by) driver (\S+)/, text);
  const csiNode = ctx.node ? ctx.view.optional.get('CSINode', ctx.node).value : undefined;
  const names = csiNode?.spec.drivers?.map(({ name }) => name) ?? [];
  const [near] = nearNames(driver ?? '', names, 1);
  const isRegistered = driver !== undefined && !text.includes('no CSIDriver object') && names.includes(driver);
  const rename = near && !isRegistered ? [fix('cluster', `Name the driver ${near} in the volume`)] : [];
  const culprits = [...(driver ? [{ kind: 'CSIDriver', name: driver }] : []), ...nodeRefs(ctx)];
  const onNode = ctx.node ? ['--field-selector', `spec.nodeName=${ctx.node}`] : ['-o', 'wide'];
  const look = getObjects("Look for the driver's pod on the node", { resource: 'pods' }, '-A', ...onNode);
  const run = `Run the driver's node plugin on ${where}: its DaemonSet must tolerate the node's taints, and use the kubelet's real root folder`;
  return {
    summary: `${driver ? `The CSI driver ${driver}` : 'The driver of its volume'} ${isRegistered ? 'was' : 'is'} not registered on ${where}.`,
    state: isRegistered ? 'waiting' : 'blocking',
    blockedBy: culprits,
    details: { volume, driver },
    culprits,
    evidence: csiNode && [observed(`csinode/${where}`, `${where} has ${listed(names) || 'no CSI driver'} now.`)],
    fixes: [...rename, fix('cluster', run, look)],
  };
}

export default defineCause({
  code: 'volume/no-driver',
  title: "The volume's CSI driver is not registered on the node.",
  explain:
    "A driver's node plugin registers with the kubelet through a socket under the kubelet's root folder. It is " +
    "not installed, its DaemonSet does not tolerate this node's taints, its pod is down, or it assumes " +
    '/var/lib/kubelet on a distribution that uses another folder. A new node shows this for a short while.',
  details: { volume: VOLUME_DETAIL, driver: "The driver's name." },
  stage: 'volumes',
  detect: (ctx, code) => explainEachError(ctx, code, explainError),
});
