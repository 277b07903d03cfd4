import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Permanent, RateLimited, RunStopped, ServiceDown } from '../contracts/errors.ts';
import { contentId } from '../contracts/hash.ts';
import type { Settings } from '../contracts/settings.ts';
import { addUsage, combineUsage, NO_USAGE, type Usage } from '../contracts/usage.ts';
import type { Span, Work } from '../contracts/work.ts';
import { readJson, writeJson } from '../store/blobs.ts';
import { type RunRecord, recentRun } from '../store/run-records.ts';
import type { Services } from '../store/services.ts';
import { saveAttempt, totalWorkedMs, type WorkRecord } from '../store/work-records.ts';
import { WorkClock } from './work-clock.ts';

const LOOK_EVERY_MS = 250;
const SAVE_EVERY_MS = 1_500;
/** Ends an attempt before Lambda would. The next one goes on from the saved calls. */
const LONGEST_ATTEMPT_MS = 870_000;
const MOST_SPANS = 120;
const WAIT_REASONS = { 'rate-limit': 'rate limited', backoff: 'retrying', budget: 'waiting for the budget' };

export class TimedOut extends Permanent {}

export interface AttemptTerms {
  run: RunRecord;
  settings: Settings;
  budget: 'research' | 'answer';
  /** Working time allowed, over all attempts. */
  limitSeconds: number;
  endsAt: number;
  mayGiveWay?: boolean;
  isOver(run: RunRecord): boolean;
}

/** One invocation's work on one piece of a run: it keeps the time, watches for a stop, and saves progress. */
export class Attempt implements Work {
  readonly runId: string;
  readonly runStartedAt: number;
  readonly signal: AbortSignal;
  readonly budget: Work['budget'];
  readonly counts: NonNullable<WorkRecord['counts']>;
  readonly generation: number;
  readonly failingSince: Record<string, number>;
  readonly outagePolicy: Work['outagePolicy'];
  readonly mayGiveWay: boolean;

  readonly #services: Services;
  readonly #terms: AttemptTerms;
  readonly #record: WorkRecord;
  readonly #ending = new AbortController();
  readonly #clock: WorkClock;
  readonly #timers: NodeJS.Timeout[];
  readonly #spans: Span[];
  #usage: Usage;
  /** Why each of the waits under way is waiting. */
  readonly #waits = new Set<() => string | ServiceDown>();
  #shownReason: string | undefined;
  #changed = false;
  #savedAt = Date.now();
  #saving: Promise<void> = Promise.resolve();

  constructor(services: Services, record: WorkRecord, terms: AttemptTerms) {
    const { run, settings } = terms;
    this.#services = services;
    this.#record = record;
    this.#terms = terms;
    this.runId = run.runId;
    this.runStartedAt = run.createdAt;
    this.signal = this.#ending.signal;
    setMaxListeners(0, this.signal);
    this.budget = settings.maxTokens || settings.maxCost ? terms.budget : undefined;
    this.generation = record.generation ?? 0;
    this.#spans = [...(record.spans ?? [])];
    this.#usage = record.usage ?? NO_USAGE;
    this.counts =
      record.counts?.epoch === run.epoch
        ? { ...record.counts }
        : { epoch: run.epoch, earlierMs: totalWorkedMs(record), workedMs: 0, failures: 0, throttles: 0 };
    this.failingSince = this.counts.failingSince = { ...this.counts.failingSince };
    const isTopic = typeof record.piece === 'number';
    this.outagePolicy = !isTopic ? 'wait-here' : this.counts.setAsideAt ? 'wait' : 'step-aside';
    this.mayGiveWay = Boolean(terms.mayGiveWay) && !this.counts.setAsideAt;

    const endWith = (error: () => Error) => () => this.#ending.abort(error());
    this.#clock = new WorkClock(this.counts.workedMs);
    this.#timers = [
      setTimeout(
        endWith(() => deadlinePassed(settings, this.#outage)),
        Math.max(0, terms.endsAt - Date.now()),
      ),
      setTimeout(
        endWith(() => this.#outage ?? new RateLimited('kept waiting by a rate limit', { retryAfterMs: 0 })),
        LONGEST_ATTEMPT_MS,
      ),
      setInterval(() => this.#lookAround(), LOOK_EVERY_MS),
    ];
  }

  /** From 1. */
  get number(): number | undefined {
    return this.#record.attempts;
  }

  get usage(): Usage {
    return this.#usage;
  }

  /** The outage that this attempt is waiting out, if any. */
  get #outage(): ServiceDown | undefined {
    return [...this.#waits].map((reason) => reason()).find((reason) => reason instanceof ServiceDown);
  }

  cutShort(): void {
    this.counts.cutShort = true;
  }

  /** Runs `job`, but gives up on it the moment that the attempt ends. Calls in flight are abandoned. */
  run<T>(job: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.signal.addEventListener('abort', () => reject(this.signal.reason), { once: true });
      job().then(resolve, reject);
    });
  }

  async step<T>(key: string, call: () => Promise<T>): Promise<T> {
    const { blobs } = this.#services;
    const blob = `runs/${this.runId}/calls/${this.#record.piece}-${this.generation}-${contentId(`${this.#terms.run.settingsChanges ?? ''}${key}`, 16)}.json`;
    const saved = this.#record.attempts === 1 ? undefined : await readJson<{ result: T; usage: Usage }>(blobs, blob);
    if (saved) {
      // A process that was killed may have saved the call, and not yet what it had spent.
      this.#usage = combineUsage(this.#usage, saved.usage, Math.max);
      return saved.result;
    }
    this.signal.throwIfAborted();
    const result = await call();
    await writeJson(blobs, blob, { result, usage: this.#usage });
    return result;
  }

  async pause<T>(kind: keyof typeof WAIT_REASONS, wait: Promise<T>, reason?: () => string | ServiceDown): Promise<T> {
    const start = Date.now();
    this.#clock.hold();
    const why = reason ?? (() => WAIT_REASONS[kind]);
    this.#waits.add(why);
    this.#changed = true;
    try {
      return await wait;
    } finally {
      this.#clock.release();
      this.#waits.delete(why);
      this.record({ kind, start, end: Date.now() });
    }
  }

  record(span: Span): void {
    if (!Object.hasOwn(WAIT_REASONS, span.kind)) this.counts.asked = true;
    this.#spans.push({ ...span, error: span.error?.slice(0, 120) });
    if (this.#spans.length > MOST_SPANS) this.#spans.shift();
    this.#changed = true;
  }

  spend(usage: Partial<Usage>): void {
    this.#usage = addUsage(this.#usage, usage);
  }

  /** Ends the attempt, and saves how it went. */
  async close(outcome: Pick<WorkRecord, 'state' | 'reason' | 'finding' | 'generation' | 'endedAt'>): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#clock.hold();
    this.#ending.abort(new Permanent('the attempt is over'));
    // Abandoned calls report their usage as they unwind.
    await nextTurn();
    await this.#saving;
    await this.#save({ ...outcome, isOpen: undefined });
  }

  #save(outcome: Partial<WorkRecord>): Promise<void> {
    return saveAttempt(this.#services.table, this.#terms.run, this.#record.piece, {
      startedAt: this.#record.startedAt ?? this.#record.attemptStartedAt,
      counts: { ...this.counts, workedMs: this.#clock.read() },
      spans: [...this.#spans],
      usage: this.#usage,
      ...outcome,
    });
  }

  /** A failed look or save is harmless: the next one makes up for it, and `close` reports a store that stays down. */
  #lookAround(): void {
    const { limitSeconds } = this.#terms;
    if (this.#clock.read() >= limitSeconds * 1000)
      this.#ending.abort(new TimedOut(`timed out after ${limitSeconds} s`));
    recentRun(this.#services.table, this.runId).then(
      (run) => {
        if (this.#terms.isOver(run))
          this.#ending.abort(new RunStopped(run.stopReason ?? 'cancelled', run.stopMessage ?? RUN_ENDED));
      },
      () => {},
    );
    const reason = this.#outage?.message ?? [...this.#waits].at(-1)?.().toString();
    this.#changed ||= reason !== this.#shownReason;
    if (!this.#changed || Date.now() - this.#savedAt < SAVE_EVERY_MS) return;
    this.#changed = false;
    this.#savedAt = Date.now();
    this.#shownReason = reason;
    const now = { state: reason ? 'waiting' : 'working', reason } as const;
    this.#saving = this.#saving.then(() => this.#save(now)).catch(() => {});
  }
}

export const RUN_ENDED = 'the run ended before this topic did';

export function deadlinePassed(settings: Settings, outage?: ServiceDown): RunStopped {
  const passed = `the run reached its deadline of ${settings.deadline} s`;
  return new RunStopped('deadline', outage ? `${outage.message}; ${passed}` : passed, { cause: outage });
}
