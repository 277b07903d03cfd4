import { Samples } from './samples.ts';

/** A pause is out of the ordinary when it is this many times those of nine replies in ten, and of the reply's own. */
const PAUSE = { leastMs: 1_000, times: 3, share: 0.9 };
/** A reply trickles when it has come this many times more slowly than usual, for two such pauses' time. */
const TRICKLE = { timesSlower: 5, pauses: 2 };
/** Starting again costs more, the older a reply is. */
const SHARE_OF_AGE = 1 / 4;

/** How a reply has come, from its first piece to its latest. */
export class Writing {
  readonly beganAt: number;
  latestAt: number;
  characters = 0;
  longestPauseMs = 0;

  constructor(now: number) {
    this.beganAt = now;
    this.latestAt = now;
  }

  add(characters: number, now: number): void {
    this.longestPauseMs = Math.max(this.longestPauseMs, now - this.latestAt);
    this.latestAt = now;
    this.characters += characters;
  }
}

/** How evenly and how fast one service writes, by its whole replies. */
export class Fluency {
  readonly #replies = new Samples<Writing>();

  add(whole: Writing): void {
    if (whole.characters > 0) this.#replies.add(whole);
  }

  /** Whether a reply is so far behind the usual that a new request would end sooner. */
  lags({ beganAt, latestAt, characters, longestPauseMs }: Writing, now: number): boolean {
    if (!this.#replies.areEnough) return false;
    const usualPauseMs = this.#replies.quantile(PAUSE.share, (reply) => reply.longestPauseMs);
    const pauseMs = Math.max(PAUSE.leastMs, PAUSE.times * usualPauseMs);
    if (now - latestAt > Math.max(pauseMs, PAUSE.times * longestPauseMs, SHARE_OF_AGE * (latestAt - beganAt)))
      return true;
    // By the slower replies, since a short one may come all in one piece.
    const msForCharacter = this.#replies.quantile(0.75, (reply) => (reply.latestAt - reply.beganAt) / reply.characters);
    const usualMs = characters * msForCharacter;
    return msForCharacter > 0 && now - beganAt > Math.max(TRICKLE.pauses * pauseMs, TRICKLE.timesSlower * usualMs);
  }
}
