import { moveToNodes } from '../../fixes/move-pod';
import type { Fix } from '../../model/report';
import { keepOffNode, type Node, type PodContext } from '../authoring';
import { legacyFixes } from './change-pod';

export const legacyKeepOff = (ctx: PodContext, node: string): Fix[] => legacyFixes(ctx, keepOffNode(ctx, node));
export const legacyMoveTo = (ctx: PodContext, nodes: Node[], why: string): Fix[] =>
  legacyFixes(ctx, moveToNodes(ctx, nodes, why));
