/** An error's name is its retry contract: the state machine matches on these. */
export const ErrorName = {
  rateLimited: 'RateLimited',
  transient: 'Transient',
  permanent: 'Permanent',
  stopped: 'RunStopped',
} as const;

/** The service asked us to slow down. Waiting will help. */
export class RateLimited extends Error {
  override readonly name = ErrorName.rateLimited;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: ErrorOptions & { retryAfterMs?: number | undefined } = {}) {
    super(message, options);
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** The service is down, and every request to it is held back. It is waited for as a rate limit is. */
export class ServiceDown extends RateLimited {
  constructor(reason: string, until: number) {
    super(`paused until ${new Date(until).toISOString().slice(11, 19)} UTC: ${reason}`, {
      retryAfterMs: Math.max(0, until - Date.now()),
    });
  }
}

/** The service seems down, but may only be failing the topics that it has been sent. Another should try. */
export class GaveWay extends ServiceDown {}

/** The same call may well work next time: a 5xx, a dropped connection, a stalled or cut-off reply. */
export class Transient extends Error {
  override readonly name = ErrorName.transient;
}

/** Trying again cannot help. The message becomes the reason that the topic is missing. */
export class Permanent extends Error {
  override readonly name = ErrorName.permanent;
}

/** The sources were searched, and nothing in them answers the topic. */
export class NoEvidence extends Permanent {}

export const STOP_REASONS = ['joined', 'cancelled', 'deadline', 'budget', 'refused'] as const;
/** `refused` is a provider that will serve no topic at all: spent credit, or a rejected key. */
export type StopReason = (typeof STOP_REASONS)[number];

/** Ends the whole run's research, and sends it on to Merge. */
export class RunStopped extends Error {
  override readonly name = ErrorName.stopped;
  readonly reason: StopReason;

  constructor(reason: StopReason, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

/** The caller's mistake: exit status 2, or a 4xx. The message is one line that names the cause and the fix. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

export class NotFound extends InputError {
  override readonly name = 'NotFound';
}

/** The request is well formed, but the run is not in a state that allows it. */
export class WrongState extends InputError {
  override readonly name = 'WrongState';
}

const MAX_MESSAGE_CHARACTERS = 500;

/** One bounded line, so that no error can overflow a state's payload or a record. */
export function messageOf(error: unknown): string {
  const message = (error instanceof Error ? error.message || error.name : String(error)).slice(0, 10_000);
  const line = message.replace(/\s+/g, ' ').trim();
  return line.length > MAX_MESSAGE_CHARACTERS ? `${line.slice(0, MAX_MESSAGE_CHARACTERS - 1)}…` : line;
}
