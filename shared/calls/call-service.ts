import { setMaxListeners } from 'node:events';
import { RateLimited, Transient } from '../contracts/errors.ts';
import type { Work } from '../contracts/work.ts';
import type { Table } from '../store/table.ts';
import { Unavailable } from './http-errors.ts';
import type { Ticket } from './pacing/limiter.ts';
import { OutageWatch } from './pacing/outage-watch.ts';
import { Race, Stalled } from './pacing/race.ts';
import { type ServiceCall, serviceFor } from './pacing/service.ts';
import { sleep } from './sleep.ts';

export type { Attempt, ServiceCall } from './pacing/service.ts';

/** Tries after a transient failure, and the longest wait. Past either, the state machine takes over. */
const PATIENCE: Record<ServiceCall<unknown>['kind'], { retries: number; waitMs: number }> = {
  model: { retries: 3, waitMs: 30_000 },
  search: { retries: 2, waitMs: 30_000 },
  // There are other pages to read.
  read: { retries: 1, waitMs: 5_000 },
  // Each try is a whole agent's work.
  researcher: { retries: 1, waitMs: 30_000 },
};
/** Full jitter, below 50 ms, 250 ms, then 1.25 s. One failure is mostly bad luck, and more are an outage. */
const BACKOFF = { firstMs: 50, growth: 5 };
/** A call that is refused again and again steps aside, since the others may be welcome. */
const STEP_ASIDE = { afterRefusals: 2, firstMs: 250, mostMs: 5_000 };

/** The one owner of waiting, retrying and hedging. Without a `table`, what it learns stays in this process. */
export async function callService<T>(call: ServiceCall<T>, work: Work, table?: Table): Promise<T> {
  const service = serviceFor(call.key, table);
  const { retries, waitMs } = PATIENCE[call.kind];
  const { signal, runStartedAt } = work;
  // Parallel tool calls all listen to one signal.
  setMaxListeners(0, signal);
  const ticket: Ticket = { runStartedAt, queuedAt: Date.now(), tokens: call.tokens || 1, giveUpAt: 0 };
  // A site that is down costs one page, so nothing waits for it.
  const watch = call.kind === 'read' ? undefined : new OutageWatch(service.outage, call.kind, work, waitMs);
  let [failures, stalls, refusals, waitedMs] = [0, 0, 0, 0];
  service.latency.earnHedge();
  for (;;) {
    signal.throwIfAborted();
    await service.record.refresh();
    await watch?.waitWhileDown();
    const askedAt = Date.now();
    ticket.giveUpAt = askedAt + waitMs - waitedMs;
    const sent =
      service.limiter.admitNow(ticket) ?? (await work.pause('rate-limit', service.limiter.wait(ticket, signal)));
    const neutral = call.sendNeutral && watch?.takeNeutralProbe() ? { ...call, send: call.sendNeutral } : undefined;
    const onAnswer = (sentAt: number) => watch?.answered(sentAt, neutral !== undefined);
    const terms = { work, service, ticket, stalls, isRetry: failures > 0, onAnswer };
    try {
      if (!neutral) return await new Race({ ...terms, call }).run(sent);
      await new Race({ ...terms, call: neutral }).run(sent);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Unavailable && (await watch?.isOutage(error, sent.at, failures >= retries))) continue;
      // Whatever else a neutral request meets, the call's own next request meets too, if it matters.
      if (neutral) continue;
      if (error instanceof Stalled) stalls++;
      if (error instanceof RateLimited) {
        const excess = ++refusals - STEP_ASIDE.afterRefusals;
        if (excess > 0 && !error.retryAfterMs) {
          const mostMs = Math.min(STEP_ASIDE.firstMs * 2 ** excess, STEP_ASIDE.mostMs);
          await work.pause('rate-limit', sleep(Math.random() * mostMs, signal));
        }
        if (excess >= 0) ticket.queuedAt = Date.now();
        waitedMs += Date.now() - askedAt;
        if (waitedMs + (error.retryAfterMs ?? 0) >= waitMs) throw error;
      } else if (error instanceof Transient && failures < retries) {
        await work.pause('backoff', sleep(Math.random() * BACKOFF.firstMs * BACKOFF.growth ** failures++, signal));
      } else {
        throw error;
      }
    }
  }
}
