import { conditionOf, lastSeen, nodeNamed, parseDuration, type Event } from '../kube';
import { kubeletOf } from '../kubelet/effective';
import type { View } from '../snapshot/view';
import { isCrossed, signalsOf, type Pressure, type Signal } from './signals';
import { usageOf, type Usage } from './usage';

/** What is known of one kind of pressure on one node. */
export interface PressureStatus {
  node: string;
  pressure: Pressure;
  /** `clearing`: there is room again, and the transition period keeps the condition. */
  state: 'active' | 'clearing' | 'ended' | 'unknown';
  /** Since the condition last changed. */
  age?: number;
  /** Those that are crossed, or else the one with least room. */
  signals: Signal[];
  transition?: { period: number; left: number };
  usage?: Usage;
  failedImageGc?: Event;
}

const freeShare = ({ available = 0, capacity = 1 }: Signal): number => available / capacity;

export function pressureStatus(view: View, node: string, pressure: Pressure): PressureStatus {
  const object = view.get('Node', node).value;
  const condition = object && conditionOf(object, pressure);
  const all = signalsOf(view, node).filter((signal) => signal.condition === pressure);
  const watched = all.filter(({ threshold }) => threshold !== undefined);
  const byRoom = (watched.length > 0 ? watched : all).toSorted((a, b) => freeShare(a) - freeShare(b));
  const events = view.optional.eventsOf(nodeNamed(node)).items;
  const status = { node, pressure, age: view.age(condition?.lastTransitionTime), signals: byRoom.slice(0, 1) };
  if (condition?.status === 'False') return { ...status, state: 'ended' };

  const crossed = watched.filter(isCrossed);
  const isMeasured = watched.length > 0 && watched.every(({ available }) => available !== undefined);
  if (condition?.status === 'True' && isMeasured && crossed.length === 0) {
    const period = parseDuration(kubeletOf(view, node).value?.evictionPressureTransitionPeriod ?? '5m') ?? 0;
    const lastCrossed = events.findLast(({ reason }) => reason === 'EvictionThresholdMet');
    const left = period - (view.age(lastCrossed && lastSeen(lastCrossed)) ?? period);
    return { ...status, state: 'clearing', transition: { period, left } };
  }
  // A signal that is not measured may be the one.
  const signals =
    crossed.length > 0 ? crossed : byRoom.filter(({ available }, i) => i === 0 || available === undefined);
  const failedImageGc = events.findLast(({ reason }) => /^(ImageGCFailed|FreeDiskSpaceFailed)$/.test(reason));
  return {
    ...status,
    state: condition ? 'active' : 'unknown',
    signals,
    usage: signals[0] && usageOf(view, node, signals[0]),
    failedImageGc: pressure === 'DiskPressure' ? failedImageGc : undefined,
  };
}
