import { Samples } from './samples.ts';
import type { SharedRecord } from './shared-record.ts';

/** A wait for the first sign of life is late when it is past all three. */
const LATE = { leastMs: 1_500, medians: 2.5, upperQuartiles: 1.6 };
/** Beside a thinking model's long replies, a second or two saved is not worth a request. */
const LATER_IF_IT_THINKS = 3;
/** Where a hedge has lately won, the next go sooner: most of all for a call that holds up its run. */
const SOONER = { forCalls: 100, hedgesKeptBack: 4, usual: 0.8, urgent: 0.55 };
/** A much longer one is presumed hung. */
const HUNG = { leastMs: 10_000, timesLate: 4, unknownMs: 30_000 };
/** Each call earns a share of a hedge, so that a service that is slow for everyone does not get twice the load. */
const HEDGES = { atFirst: 9, earnedByACall: 0.12, mostSaved: 10, borrowedIfUrgent: 5 };
const SHARED = { everyMs: 10_000, leastSamples: 2, keptMs: 3_600_000 };

interface CallTraits {
  promptTokens?: number | undefined;
  isUrgent?: boolean | undefined;
}

/** How long one service takes to show a first sign of life, and how many hedges its calls have earned. */
export class Latency {
  readonly #record: SharedRecord;
  readonly #samples = new Samples<{ waitMs: number; promptTokens: number }>();
  #allowance = HEDGES.atFirst;
  #callsSinceWin = Number.POSITIVE_INFINITY;
  /** Whether a request has been seen to think. */
  thinks = false;

  constructor(record: SharedRecord) {
    this.#record = record;
  }

  /** The waits at which a request is late, and presumed hung. With too little to judge by, it is never late. */
  limits({ promptTokens = 0, isUrgent }: CallTraits, isBehind: boolean): { lateMs: number; hungMs: number } {
    const { areEnough, all } = this.#samples;
    // A Lambda sees too few calls to judge by, so it goes by what others have seen.
    if (!areEnough) void this.#record.refresh();
    const { lateMs: shared, sampledAt = 0 } = this.#record.value;
    const usualMs = areEnough ? this.#lateMs : Date.now() < sampledAt + SHARED.keptMs ? shared : undefined;
    // A prompt longer than any on record takes longer to read, which is up to half of the wait.
    const longest = Math.max(0, ...all.map((sample) => sample.promptTokens));
    const stretch = longest ? Math.max(1, (1 + promptTokens / longest) / 2) : 1;
    // Early hedges mostly lose, and must leave some for the requests that really are late.
    const isEager = this.#callsSinceWin < SOONER.forCalls && this.#hedgesFor(isUrgent) > SOONER.hedgesKeptBack;
    const sooner = isEager ? SOONER[isUrgent || isBehind ? 'urgent' : 'usual'] : 1;
    const patience = this.thinks ? LATER_IF_IT_THINKS : sooner;
    const leastHungMs = usualMs || all.length > 0 ? HUNG.leastMs : HUNG.unknownMs;
    return {
      lateMs: Math.max(LATE.leastMs, stretch * patience * (usualMs ?? Number.POSITIVE_INFINITY)),
      hungMs: Math.max(leastHungMs, HUNG.timesLate * stretch * (usualMs ?? this.#lateMs)),
    };
  }

  get #lateMs(): number {
    const wait = (share: number) => this.#samples.quantile(share, ({ waitMs }) => waitMs);
    return Math.max(LATE.leastMs, LATE.medians * wait(0.5), LATE.upperQuartiles * wait(0.75));
  }

  add(waitMs: number, promptTokens: number): void {
    this.#samples.add({ waitMs, promptTokens });
    const now = Date.now();
    const isDue = now >= (this.#record.value.sampledAt ?? 0) + SHARED.everyMs;
    if (this.#record.isShared && isDue && this.#samples.all.length >= SHARED.leastSamples)
      void this.#record.tell({ set: { lateMs: Math.round(this.#lateMs), sampledAt: now } });
  }

  hedgeWon(): void {
    this.#callsSinceWin = 0;
  }

  earnHedge(): void {
    this.#callsSinceWin++;
    this.#allowance = Math.min(this.#allowance + HEDGES.earnedByACall, HEDGES.mostSaved);
  }

  /** The few calls that end a run come when its topics have used the allowance, so they may borrow. */
  #hedgesFor(isUrgent: boolean | undefined): number {
    return Math.floor(this.#allowance) + (isUrgent ? HEDGES.borrowedIfUrgent : 0);
  }

  takeHedge({ isUrgent }: CallTraits): boolean {
    if (this.#hedgesFor(isUrgent) < 1) return false;
    this.#allowance--;
    return true;
  }
}
