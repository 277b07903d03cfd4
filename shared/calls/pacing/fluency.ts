import { Samples } from './samples.ts';

/** A pause is out of the ordinary when it is this many times those of nine replies in ten, and of the reply's own. */
const PAUSE = { leastMs: 1_000, times: 3, share: 0.9 };
/** After a remark shorter than this, a server may be holding back a tool call until it is whole. */
const REMARK_CHARACTERS = 200;
/** A reply in fewer pieces, or less time, came in a burst, which says nothing of the model's speed. */
const STREAMED = { pieces: 5, ms: 300 };
/** A reply trickles when it has come this many times more slowly than usual, for two such pauses' time. */
const TRICKLE = { timesSlower: 5, pauses: 2 };
/** Starting again costs more, the older a reply is. */
export const SHARE_OF_AGE = 1 / 4;

/** How a reply has come, from its first piece to its latest. */
export class Writing {
  readonly beganAt: number;
  latestAt: number;
  characters = 0;
  pieces = 0;
  longestPauseMs = 0;

  constructor(now: number) {
    this.beganAt = now;
    this.latestAt = now;
  }

  add(characters: number, now: number): void {
    this.longestPauseMs = Math.max(this.longestPauseMs, now - this.latestAt);
    this.latestAt = now;
    this.characters += characters;
    if (characters > 0) this.pieces++;
  }

  /** The time that it has taken, but for its longest pause. */
  get flowMs(): number {
    return this.latestAt - this.beganAt - this.longestPauseMs;
  }

  get hasStreamed(): boolean {
    return this.pieces >= STREAMED.pieces && this.flowMs >= STREAMED.ms;
  }
}

/** How evenly and how fast one service writes, by its whole replies. */
export class Fluency {
  /** Those that streamed. */
  readonly #replies = new Samples<Writing>();
  readonly #pauses = new Samples<number>();

  /** The longest pause in any recent reply that went on to its end. Unknown until there have been a few. */
  get longestPauseMs(): number | undefined {
    return this.#pauses.areEnough ? Math.max(...this.#pauses.all) : undefined;
  }

  add(whole: Writing): void {
    this.#pauses.add(whole.longestPauseMs);
    if (whole.hasStreamed) this.#replies.add(whole);
  }

  /** Whether a reply that was written beside this one came far faster, so that the service as a whole is not slow. */
  isOutpaced({ beganAt, characters, flowMs }: Writing): boolean {
    const isFaster = (other: Writing) => (TRICKLE.timesSlower * other.flowMs) / other.characters < flowMs / characters;
    return this.#replies.all.some((other) => other.latestAt > beganAt && isFaster(other));
  }

  /** Whether a reply is so far behind the usual that a new request would end sooner. */
  lags(reply: Writing, now: number): boolean {
    if (!this.#replies.areEnough || !reply.hasStreamed) return false;
    const { beganAt, latestAt, characters, longestPauseMs, flowMs } = reply;
    const usualPauseMs = this.#replies.quantile(PAUSE.share, (other) => other.longestPauseMs);
    const pauseMs = Math.max(PAUSE.leastMs, PAUSE.times * usualPauseMs);
    const allowedMs = Math.max(pauseMs, PAUSE.times * longestPauseMs, SHARE_OF_AGE * (latestAt - beganAt));
    if (characters >= REMARK_CHARACTERS && now - latestAt > allowedMs) return true;
    const usualMs = characters * this.#replies.quantile(0.75, (other) => other.flowMs / other.characters);
    return flowMs > Math.max(TRICKLE.pauses * pauseMs, TRICKLE.timesSlower * usualMs);
  }
}
