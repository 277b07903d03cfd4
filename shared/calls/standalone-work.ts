import type { Work } from '../contracts/work.ts';

/** Work for a call that belongs to no run: nothing is saved, and only `signal` bounds it. */
export function standaloneWork(signal: AbortSignal = new AbortController().signal): Work {
  return {
    runId: 'none',
    runStartedAt: Date.now(),
    signal,
    step: (_key, call) => call(),
    pause: (_kind, wait) => wait,
    record() {},
    spend() {},
  };
}

/** The same work, with its steps saved another way. */
export function withStep(work: Work, step: Work['step']): Work {
  const { runId, runStartedAt, signal, budget, failingSince, outagePolicy, mayGiveWay } = work;
  return {
    runId,
    runStartedAt,
    signal,
    budget,
    failingSince,
    outagePolicy,
    mayGiveWay,
    step,
    pause: (kind, wait, reason) => work.pause(kind, wait, reason),
    record: (span) => work.record(span),
    spend: (usage) => work.spend(usage),
    cutShort: () => work.cutShort?.(),
  };
}
