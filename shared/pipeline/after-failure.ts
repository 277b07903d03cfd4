import { Unavailable } from '../calls/http-errors.ts';
import {
  GaveWay,
  messageOf,
  NoEvidence,
  Permanent,
  RateLimited,
  RunStopped,
  ServiceDown,
  Transient,
} from '../contracts/errors.ts';
import {
  type Branch,
  type BranchOutcome,
  MOST_WAITS,
  THROTTLE_RETRIES,
  TRANSIENT_ATTEMPTS,
} from '../contracts/states.ts';
import { type Attempt, TimedOut } from './attempt.ts';
import { stopOnce } from './job.ts';
import type { OpenRun } from './open-run.ts';
import type { StepServices } from './series.ts';

/** The longest that the state machine's Retry may sleep. */
const LONGEST_RETRY_MS = 2 ** (THROTTLE_RETRIES - 1) * 1000;
/** Each Wait in an outage is this much longer than the last, and they end in time for one more attempt. */
const OUTAGE_WAITS = { growth: 1.5, lastAttemptMs: 20_000 };

/** Decides what becomes of a topic whose attempt failed. It throws what the state machine should retry. */
export async function afterFailure(
  services: StepServices,
  open: OpenRun,
  branch: Branch,
  attempt: Attempt,
  thrown: unknown,
): Promise<BranchOutcome> {
  // The only answers that a run's one topic has seen were its own, and they do not show that the service is still up.
  const isAlone = open.plan.topics.length === 1 && thrown instanceof Unavailable && thrown.suspect === 'request';
  const error = isAlone ? new ServiceDown(thrown.message, Date.now()) : thrown;
  const { counts } = attempt;
  const isPaused = error instanceof ServiceDown || (error as Error | undefined)?.cause instanceof ServiceDown;
  const reason = `${isPaused && !counts.asked ? 'not asked: ' : ''}${messageOf(error)}`;
  const leftMs = open.run.researchEndsAt - Date.now();
  const giveUp = async (why: string, generation = attempt.generation): Promise<BranchOutcome> => {
    await attempt.close({ state: 'missing', reason: why, generation, endedAt: Date.now() });
    return { next: 'end' };
  };
  const setAside = async (): Promise<BranchOutcome> => {
    counts.setAsideAt = attempt.number;
    await attempt.close({ state: 'waiting', reason: `set aside after: ${reason}` });
    return { next: 'end' };
  };

  if (error instanceof GaveWay) return setAside();
  if (error instanceof RunStopped) {
    const closed = isPaused ? giveUp(reason) : attempt.close({ state: 'waiting', reason: undefined });
    await Promise.all([stopOnce(services, open, error), closed]);
    return { next: 'stop' };
  }
  if (error instanceof TimedOut) return giveUp(reason);
  if (error instanceof Permanent) {
    const wasCutShort = counts.cutShort && error instanceof NoEvidence;
    return giveUp(
      wasCutShort ? 'the budget ran short before it had found any evidence' : reason,
      attempt.generation + 1,
    );
  }

  // Any other error is the store's, or a fault of ours, and gets the same few tries as a transient one.
  const throttle = error instanceof RateLimited ? error : undefined;
  if (!throttle && ++counts.failures >= TRANSIENT_ATTEMPTS) {
    if (!shouldStepAside(open, branch, attempt, error))
      return giveUp(`${reason} (tried ${TRANSIENT_ATTEMPTS} times or more)`);
    return setAside();
  }
  const why = isPaused ? reason : throttle ? 'rate limited' : `retrying after: ${reason}`;
  const waiting = { state: 'waiting', reason: why } as const;
  const retryServes = !throttle || (throttle.retryAfterMs === undefined && ++counts.throttles <= THROTTLE_RETRIES);
  if (retryServes && leftMs > LONGEST_RETRY_MS) {
    await attempt.close(waiting);
    throw throttle ?? new Transient(reason, { cause: error });
  }

  const seconds = Math.max(1, Math.floor(waitMs(throttle, leftMs, MOST_WAITS - branch.waits) / 1000));
  if (seconds * 1000 >= leftMs) return giveUp(`${reason}; the run's deadline leaves no time to wait`);
  const start = Date.now();
  attempt.record({ kind: throttle && !isPaused ? 'rate-limit' : 'backoff', start, end: start + seconds * 1000 });
  await attempt.close(waiting);
  return { next: 'wait', seconds };
}

/** A topic that fails alone may be the first to meet an outage. The other topics will show which it is. */
function shouldStepAside(open: OpenRun, branch: Branch, attempt: Attempt, error: unknown): boolean {
  if (!(error instanceof Unavailable) || attempt.counts.setAsideAt || !mayBeSetAside(branch)) return false;
  return error.suspect === 'unclear' || (error.suspect === 'request' && othersMayBeQueued(open));
}

/** A second branch counts its Waits from nothing, and the history has no room for both. */
export const mayBeSetAside = ({ waits }: Branch) => waits <= TRANSIENT_ATTEMPTS;

export const othersMayBeQueued = ({ plan, settings }: OpenRun) => plan.topics.length > settings.concurrency;

/** The Waits grow, so that the few that a topic has span the time to the deadline. */
function waitMs(throttle: RateLimited | undefined, leftMs: number, waitsLeft: number): number {
  if (throttle instanceof ServiceDown && waitsLeft > 0) {
    const { growth, lastAttemptMs } = OUTAGE_WAITS;
    return ((leftMs - lastAttemptMs) * (growth - 1)) / (growth ** waitsLeft - 1);
  }
  return Math.max(Math.ceil((throttle?.retryAfterMs ?? 0) / 1000) * 1000, leftMs / 2 ** waitsLeft);
}
