import * as z from 'zod';
import type { ServiceDown } from './errors.ts';
import type { Usage } from './usage.ts';

/** A stretch of a topic's time, for its lane in the timeline. Times are epoch milliseconds. */
export const spanSchema = z.object({
  kind: z.enum(['model', 'search', 'read', 'researcher', 'rate-limit', 'backoff', 'budget']),
  start: z.number(),
  end: z.number(),
  hedge: z.boolean().optional(),
  error: z.string().optional(),
});
export type Span = z.infer<typeof spanSchema>;

/** What one attempt at one piece of a run (its plan, a topic, its answer) lends to the code that calls services. */
export interface Work {
  readonly runId: string;
  /** When the run was created. Under a quota, older runs go first. */
  readonly runStartedAt: number;
  /** Aborts when the run stops or the topic's time is up. Its reason is the error to throw. */
  readonly signal: AbortSignal;
  /** Which budget model calls draw on: the share kept for the answer, or the rest. Absent without a cap. */
  readonly budget?: 'research' | 'answer' | undefined;
  /** For each service that has not answered this work since it failed it, when that was. Kept between attempts. */
  readonly failingSince?: Record<string, number> | undefined;
  /**
   * What to do when this work alone fails, and nothing shows whether the service is down. `step-aside` lets others
   * try first; the other two take it for an outage. `wait-here` is for work that has no Wait state to go back to.
   */
  readonly outagePolicy?: 'step-aside' | 'wait' | 'wait-here' | undefined;
  /** Whether it can leave its place to a topic that has not been sent, and be tried again later. */
  readonly mayGiveWay?: boolean | undefined;
  /**
   * Runs `call` and saves its JSON result under `key`; a later attempt or a resume gets the saved result instead.
   * Keys are unique within the piece of work, and the same on each attempt.
   */
  step<T>(key: string, call: () => Promise<T>): Promise<T>;
  /** Awaits `wait` with the topic's clock stopped, and shows the topic as waiting. */
  pause<T>(
    kind: 'rate-limit' | 'backoff' | 'budget',
    wait: Promise<T>,
    reason?: () => string | ServiceDown,
  ): Promise<T>;
  record(span: Span): void;
  spend(usage: Partial<Usage>): void;
  /** Says that the budget has closed a model's tools or withheld material, so the result may lack something. */
  cutShort?(): void;
}
