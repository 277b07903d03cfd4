import { setTimeout as sleep } from 'node:timers/promises';
import { Transient } from '../contracts/errors.ts';
import type { RunProgress, RunService, RunSummary } from '../contracts/run.ts';

/** Looks are close together at first, since a run over documents that were read before ends in a moment. */
const POLL = { leastMs: 30, mostMs: 250, shareOfAge: 1 / 4 };
/** Reading a large run's progress takes a while, so watching it gets a fixed share of the time. */
const REST_PER_READ = 10;

/** A run's own Lambdas can use up an account's quota, and the API then answers 5xx for as long as a topic takes. */
const OUTAGE_MS = 15 * 60_000;

export interface Following {
  onProgress?: ((progress: RunProgress) => void) | undefined;
  /** Ends the wait early, with the run as it then is. */
  signal?: AbortSignal | undefined;
  /** Settles when there is reason to look at once. */
  wake?: (() => Promise<void> | undefined) | undefined;
}

/** Waits until a run is no longer running. */
export async function followRun(
  runs: RunService,
  runId: string,
  { onProgress, wake, signal }: Following = {},
): Promise<RunSummary> {
  const beganAt = Date.now();
  for (let seenAt = beganAt; ; ) {
    const woken = wake?.();
    const started = Date.now();
    try {
      const progress = onProgress && (await runs.progress(runId));
      if (progress) onProgress?.(progress);
      const summary = progress ?? (await runs.summary(runId));
      if (summary.status !== 'running' || signal?.aborted) return summary;
      seenAt = Date.now();
    } catch (error) {
      if (!(error instanceof Transient) || signal?.aborted || Date.now() - seenAt > OUTAGE_MS) throw error;
    }
    const resting = new AbortController();
    const pollMs = Math.min(POLL.mostMs, Math.max(POLL.leastMs, (Date.now() - beganAt) * POLL.shareOfAge));
    const restMs = Math.min(3_000, Math.max(pollMs, (Date.now() - started) * REST_PER_READ));
    await Promise.race([sleep(restMs, undefined, resting).catch(() => {}), ...(woken ? [woken] : [])]);
    resting.abort();
  }
}
