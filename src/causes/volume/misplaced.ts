import type { VolumeError } from '../../facts/volume-errors';
import { nodeNoun, nodeRefs, type Detection, type PodContext } from '../authoring';
import type { Cause } from '../cause';
import { legacyAdvise, legacyTryAnotherNode } from '../legacy/advice';
import { nodeConflict, volumeLimit } from '../scheduling';
import { explainEachError, volumeNoun } from './shared/errors';

function tellLimit(ctx: PodContext, { volume }: VolumeError): Detection {
  const node = nodeNoun(ctx);
  const look = { description: 'See what is attached where', command: ctx.cli.command('get', 'volumeattachments') };
  return {
    summary: `${node} cannot attach ${volumeNoun(ctx, volume)}: it has as many disks as it can take.`,
    fault: `volume limit ${node}`,
    culprits: nodeRefs(ctx),
    evidence: [],
    fixes: [
      ...legacyTryAnotherNode(ctx),
      legacyAdvise(
        'cluster',
        `Move pods with volumes off ${node}, and lower the limit that the driver tells the scheduler`,
        look,
      ),
    ],
  };
}

function tellConflict(ctx: PodContext, { volume }: VolumeError): Detection {
  const steps = volume ? [{ description: 'See where it is', command: ctx.cli.command('describe', 'pv', volume) }] : [];
  return {
    summary: `${nodeNoun(ctx)} is ruled out by the node affinity of ${volumeNoun(ctx, volume)}.`,
    evidence: [],
    fixes: [
      legacyAdvise(
        'namespace',
        'Run it where the volume is; spec.nodeName and some other schedulers ignore that',
        ...steps,
      ),
      legacyAdvise('cluster', "Give the node the labels that the volume's nodeAffinity names, if it has lost them"),
    ],
  };
}

/** What the scheduler would have prevented is met on the node, where it was bypassed or misinformed. */
const alsoOnNode = (wall: Cause, onNode: (ctx: PodContext) => Detection[]): Cause => ({
  ...wall,
  stage: 'volumes',
  detect: (subject) =>
    subject.exists && subject.pod.spec.nodeName
      ? onNode(subject)
      : [(wall.detect?.(subject) as Detection | undefined) ?? []]
          .flat()
          .map((found) => ({ stage: wall.stage, ...found })),
});

export const misplacedCauses: Cause[] = [
  alsoOnNode(nodeConflict, (ctx) => explainEachError(ctx, 'volume/node-conflict', tellConflict)),
  alsoOnNode(volumeLimit, (subject) =>
    explainEachError(subject, 'volume/limit', tellLimit).map((found) => ({ ...found, details: undefined })),
  ),
];
