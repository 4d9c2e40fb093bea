import { containerPatch } from '../../fixes/containers';
import { toFixes } from '../../fixes/to-fixes';
import type { Resources } from '../../kube/objects/pod';
import type { PodPatch } from '../../model/action';
import type { Fix, Step } from '../../model/report';
import {
  deletePod,
  editTemplate,
  fix,
  replacePod,
  resync,
  type Action,
  type FixPlan,
  type PodContext,
} from '../authoring';

export const legacyFixes = (ctx: PodContext, plans: FixPlan[]): Fix[] => toFixes(plans, ctx, ctx.cli);
const steps = (ctx: PodContext, action: Action): Step[] =>
  legacyFixes(ctx, [fix('namespace', '', action)])[0]?.steps ?? [];
export const legacyContainerPatch = (
  ctx: PodContext,
  changes: ({ name: string } & Record<string, unknown>)[],
): PodPatch => containerPatch(ctx, changes);
export const legacyChangePod = (ctx: PodContext, summary: string, patch: object): Fix =>
  legacyFixes(ctx, [editTemplate(summary, patch)])[0] as Fix;
export const legacyReplacePod = (ctx: PodContext): Step[] => steps(ctx, replacePod);
export const legacyResync = (ctx: PodContext): Step[] => steps(ctx, resync);
export const legacyDeletePod = (ctx: PodContext): Step => steps(ctx, deletePod)[0] as Step;
export const legacySetResources = (
  ctx: PodContext,
  summary: string,
  changes: { name: string; resources: Resources }[],
): Fix => legacyChangePod(ctx, summary, containerPatch(ctx, changes));
