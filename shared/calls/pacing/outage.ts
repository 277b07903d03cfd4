import { ServiceDown } from '../../contracts/errors.ts';
import type { SharedRecord } from './shared-record.ts';

/** This many pieces of work, failing with no answer between them, mean that the service is down. */
const FAILING_WHEN_DOWN = 3;
/** The time between probes is a share of the outage so far. */
const PROBE_GAP = { share: 1 / 4, leastMs: 1_000, mostMs: 5_000 };
/** A probe that has not ended by then may have died with its process, and another may go. */
const PROBE_LEASE_MS = 15_000;
/** An outage that nobody had probed for this long when a run began says nothing about that run. */
const FORGOTTEN_AFTER_MS = 60_000;
const SHARE_ANSWER_EVERY_MS = 1_000;

/** Whether one service is down, as all the processes that call it see it. */
export class Outage {
  readonly #record: SharedRecord;
  #answeredAt = 0;
  #acceptedAt = 0;
  #doubtfulProbes = 0;
  /** Kept for those who still wait when the record has been cleared. */
  #reason = 'the service is down';

  constructor(record: SharedRecord) {
    this.#record = record;
  }

  get id(): string {
    return this.#record.id;
  }

  /** When the service last answered, or 0 if it never has. */
  get answeredAt(): number {
    return Math.max(this.#answeredAt, this.#record.value.answeredAt ?? 0);
  }

  /** When the latest request that got an answer was sent. */
  get acceptedAt(): number {
    return Math.max(this.#acceptedAt, this.#record.value.acceptedAt ?? 0);
  }

  refresh(): Promise<void> | undefined {
    return this.#record.refresh();
  }

  isDown(runStartedAt: number): boolean {
    return (this.#record.value.probeAt ?? 0) > Math.max(0, runStartedAt - FORGOTTEN_AFTER_MS);
  }

  /** How many pieces of work were seen to fail before the pause began. */
  get failing(): number {
    return this.#record.value.failing ?? 0;
  }

  /** How long requests have been failing. */
  get ageMs(): number {
    return Date.now() - (this.#record.value.failingSince ?? Date.now());
  }

  describe(Kind = ServiceDown): ServiceDown {
    const { probeAt = 0, downReason = this.#reason } = this.#record.value;
    this.#reason = downReason;
    return new Kind(downReason, Math.max(probeAt, Date.now()));
  }

  /** True for the one caller, in any process, that may now find out whether the service is back. */
  async claimProbe(othersFirstMs: number): Promise<boolean> {
    const now = Date.now();
    if ((this.#record.value.probeAt ?? 0) + othersFirstMs > now) return false;
    return this.#record.tell({ set: { probeAt: now + PROBE_LEASE_MS }, when: '#probeAt <= :now', values: { now } });
  }

  /** Neutral probes and the calls' own take turns. */
  isNeutralsTurn(): boolean {
    return this.#doubtfulProbes++ % 2 === 0;
  }

  async answered(sentAt: number): Promise<void> {
    this.#answeredAt = Date.now();
    this.#acceptedAt = Math.max(this.#acceptedAt, sentAt);
    await this.#record.refresh();
    const { failingSince = Number.POSITIVE_INFINITY, answeredAt = 0 } = this.#record.value;
    // An answer to a request from before the failures began does not show that they are over.
    const isBack = sentAt >= failingSince;
    if (!isBack && this.#answeredAt < answeredAt + SHARE_ANSWER_EVERY_MS) return;
    const over = { failing: undefined, failingSince: undefined, probeAt: undefined, downReason: undefined };
    await this.#record.tell({
      set: { answeredAt: this.answeredAt, acceptedAt: this.acceptedAt, ...(isBack && over) },
    });
  }

  /** Counts one more piece of work that is failing. True when there are enough for an outage. */
  async countFailing(since: number, runStartedAt: number): Promise<boolean> {
    const { failingSince = 0 } = this.#record.value;
    const isFirst = failingSince < runStartedAt - FORGOTTEN_AFTER_MS;
    await this.#record.tell(isFirst ? { set: { failing: 1, failingSince: since } } : { add: { failing: 1 } });
    return this.failing >= FAILING_WHEN_DOWN;
  }

  /** Holds every request back until the next probe. */
  async pause(reason: string, retryAfterMs = 0): Promise<void> {
    const now = Date.now();
    const { failingSince = now } = this.#record.value;
    const gapMs = Math.min(Math.max((now - failingSince) * PROBE_GAP.share, PROBE_GAP.leastMs), PROBE_GAP.mostMs);
    const probeAt = Math.round(now + Math.max(gapMs, Math.min(retryAfterMs, FORGOTTEN_AFTER_MS)));
    await this.#record.tell({ set: { failingSince, probeAt, downReason: reason } });
  }
}
