import { describe, expect, test } from 'vitest';
import { toCandidate } from '../../src/diagnose/findings';
import { awaitsRetry, currentFinding, rank } from '../../src/diagnose/rank';

const error = (text: string) => ({ source: 'event', text });

/** A blocker of that code and stage, with the defaults that a cause's detection gets. */
function found(code: string, stage, { generic = false, overdue = true, ...detection } = {}) {
  const cause = { code, stage, generic, title: '', explain: '' };
  return toCandidate(cause, { summary: '', evidence: [], fixes: [], ...detection }, overdue);
}

/** The order must not depend on the order in which the causes were asked. */
function ranked(...candidates) {
  const codes = rank(candidates).map(({ code }) => code);
  expect(rank(candidates.toReversed()).map(({ code }) => code)).toEqual(codes);
  return codes;
}

describe('a generic finding', () => {
  const generic = found('sandbox/runtime', 'sandbox', { generic: true, explains: error('a') });

  test('gives way to a blocker that explains the same error', () => {
    expect(ranked(generic, found('sandbox/memory-limit', 'sandbox', { explains: error('a') }))).toEqual([
      'sandbox/memory-limit',
    ]);
  });

  test('goes with its error, once that is resolved', () => {
    expect([rank([generic], 'a'), rank([generic], 'b')]).toEqual([[], [generic]]);
  });

  test('stays, and leads, beside one that was only derived', () => {
    expect(ranked(generic, found('sandbox/bandwidth', 'sandbox'))).toEqual(['sandbox/runtime', 'sandbox/bandwidth']);
  });

  test('stays beside one that explains another error', () => {
    expect(ranked(generic, found('sandbox/bandwidth', 'sandbox', { explains: error('b') }))).toContain(
      'sandbox/runtime',
    );
  });

  test('stays beside a mere warning', () => {
    const warning = found('sandbox/bandwidth', 'sandbox', { explains: error('a'), severity: 'warning' });
    expect(ranked(generic, warning)).toEqual(['sandbox/runtime', 'sandbox/bandwidth']);
  });
});

describe('a finding that is inferred from silence', () => {
  const inferred = found('image-pull/hung', 'image', { basis: 'inferred' });

  test.for(['volumes', 'image'])('gives way to a blocker at the stage %s', (stage) => {
    expect(ranked(inferred, found('volume/mount', stage))).toEqual(['volume/mount']);
  });

  test('stays beside a blocker of a later stage, and beside another inference', () => {
    const others = [
      found('container/non-root', 'containers'),
      found('node/not-ready', 'volumes', { basis: 'inferred' }),
    ];
    expect(ranked(inferred, ...others)).toEqual(['node/not-ready', 'image-pull/hung', 'container/non-root']);
  });
});

describe('the order', () => {
  const reported = { explains: error('a') };

  test.for([
    [
      'a blocker before a warning of an earlier stage',
      found('image-pull/denied', 'image'),
      found('scheduling/gated', 'scheduling', { severity: 'warning' }),
    ],
    [
      'an earlier stage before a reported later one',
      found('volume/mount', 'volumes'),
      found('image-pull/denied', 'image', reported),
    ],
    [
      "an outdated pod before its old template's error",
      found('workload/outdated-pod', 'image'),
      found('image-pull/not-found', 'image', reported),
    ],
    [
      'what was reported before what was derived',
      found('quota/exceeded', 'creation', reported),
      found('create/limit-range', 'creation'),
    ],
    [
      "the scheduler's filters as they were weighed",
      found('scheduling/taint', 'scheduling', { filterOrder: 0 }),
      found('node/not-ready', 'scheduling', { filterOrder: 1 }),
    ],
    ['else as Kubernetes checks', found('create/service-account', 'creation'), found('quota/exceeded', 'creation')],
    [
      'a code that no list names, in the place of its family',
      found('create/new', 'creation'),
      found('quota/exceeded', 'creation'),
    ],
  ])('%s', ([, first, second]) => expect(ranked(first, second)).toEqual([first.code, second.code]));
});

describe('a wait', () => {
  const waiting = (overdue: boolean) => found('quota/exceeded', 'creation', { state: 'waiting', overdue });

  test('is a note until the pod is overdue', () => {
    expect([waiting(false).severity, waiting(true).severity]).toEqual(['note', 'blocker']);
  });

  test('accounts for the pod all the same', () => {
    expect(currentFinding([waiting(false)], { stage: 'creation', predicted: false })?.code).toBe('quota/exceeded');
    expect(awaitsRetry([waiting(false)])).toBe(false);
  });
});

test('a blocker of a later stage does not account for where the pod is', () => {
  const later = [found('container/non-root', 'containers')];
  expect(currentFinding(later, { stage: 'creation', predicted: false })).toBeUndefined();
  expect(currentFinding(later, { stage: 'creation', predicted: true })).toBe(later[0]);
  expect(awaitsRetry(later)).toBe(true);
});
