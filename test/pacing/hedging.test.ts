import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { draw, logNormal } from '../../bench/world/random.ts';
import { type Attempt, callService, type ServiceCall } from '../../shared/calls/call-service.ts';
import { NotSent } from '../../shared/calls/pacing/service.ts';
import { RateLimited, RunStopped, Transient } from '../../shared/contracts/errors.ts';
import { recordingWork } from '../support/work.ts';
import { never, simulate, sleep, virtualStore } from './simulation.ts';

type Send = (attempt: Attempt) => Promise<unknown>;

function service(kind: ServiceCall<unknown>['kind'] = 'model', table = virtualStore().connect()) {
  const work = recordingWork();
  /** A call whose requests behave as `sends` say, in turn; the last repeats. */
  const call = (...sends: Send[]) => {
    const send: Send = (attempt) => ((sends.length > 1 ? sends.shift() : sends[0]) as Send)(attempt);
    return callService({ key: 'service', kind, send }, work, table);
  };
  const many = (count: number, send: Send) => Promise.all(Array.from({ length: count }, () => call(send)));
  return { call, many, work, hedges: () => work.spans.filter((span) => span.hedge).length };
}

/** A first token after `firstMs`, and then 60 a second. */
const stream =
  (firstMs: number, tokens = 60): Send =>
  async ({ progress, signal }) => {
    await sleep(firstMs);
    for (let sent = 0; sent < tokens && !signal.aborted; sent += 6) await sleep(100).then(() => progress());
  };
const quick = stream(1_000, 6);
const stalls: Send = (attempt) => stream(1_000)(attempt).then(never);

test.each([
  ['a late first token is hedged', never, 1],
  ['a stalled stream is cut off and sent again', stalls, 0],
])('%s, in the first calls of the first run', (_name, fault, hedged) =>
  simulate(async (seconds) => {
    const { call, many, hedges } = service();
    let loser: AbortSignal | undefined;
    const faulty: Send = (attempt) => {
      loser = attempt.signal;
      return fault(attempt);
    };
    await Promise.all([call(faulty, quick), many(15, quick)]);
    expect(seconds()).toBeLessThan(hedged ? 4.5 : 7);
    expect([hedges(), loser?.aborted]).toEqual([hedged, true]);
  }),
);

test('a hedge is dropped as soon as the first request shows life', () =>
  simulate(async () => {
    const { call, many, work } = service();
    await many(16, quick);
    await call(stream(3_200, 600), stream(1_000, 600));
    const hedge = work.spans.find((span) => span.hedge);
    expect(hedge.end - hedge.start).toBeLessThan(1_000);
  }));

test.each<[string, Send]>([
  ['is long', stream(1_000, 6_000)],
  [
    'thinks for 90 s in an open block',
    ({ progress }) =>
      sleep(1_000)
        .then(() => progress('thinking'))
        .then(() => sleep(90_000)),
  ],
  [
    'thinks for 90 s with a ping every 15',
    async ({ progress }) => {
      for (const gap of [1_000, ...Array(6).fill(15_000)]) await sleep(gap).then(() => progress('ping'));
    },
  ],
])('sends one request for a reply that %s, however quick the others are', (_name, slow) =>
  simulate(async () => {
    const { call, many, work } = service();
    await Promise.all([call(slow), many(30, quick)]);
    expect(work.spans.filter(({ kind }) => kind === 'model')).toHaveLength(31);
  }),
);

test('a slow first sign from a model that thinks is waited for, and a hang is still hedged', () =>
  simulate(async () => {
    const { call, many, hedges } = service();
    await many(16, ({ progress }) => sleep(1_000).then(() => progress('thinking')));
    await call(stream(5_000));
    expect(hedges()).toBe(0);
    await call(never, quick);
    expect(hedges()).toBe(1);
  }));

test('a request whose pings have stopped is sent again', () =>
  simulate(async (seconds) => {
    await service().call(
      ({ progress }) =>
        sleep(1_000)
          .then(() => progress('ping'))
          .then(never),
      quick,
    );
    expect(seconds()).toBeLessThan(65);
  }));

test.each([20_000, 120_000])('sends hardly any hedges when a first token takes about %i ms', (medianMs) =>
  simulate(async () => {
    const { many, hedges } = service();
    let request = 0;
    for (const _round of [1, 2, 3, 4]) await many(16, () => sleep(logNormal({ medianMs, sigma: 0.25 }, request++)));
    expect(hedges()).toBeLessThanOrEqual(4);
  }),
);

test.each([1, 4])('at a server with %i slots, the queue is neither lateness nor working time', (slots) =>
  simulate(async () => {
    const table = virtualStore().connect();
    const slot = pLimit(slots);
    const send: Send = (attempt) => slot(() => stream(20_000, 2_400)(attempt));
    const topic = async () => {
      const [start, { call, work, hedges }] = [Date.now(), service('model', table)];
      let waitedMs = 0;
      work.pause = async (_kind, wait) => {
        const since = Date.now();
        await wait;
        waitedMs += Date.now() - since;
        return wait;
      };
      for (const _turn of [1, 2]) await call(send);
      return [hedges(), Date.now() - start - waitedMs];
    };
    for (const [hedges, workedMs] of await Promise.all(Array.from({ length: 12 }, topic))) {
      expect(hedges).toBe(0);
      expect(workedMs).toBeLessThan(2.5 * 60_000);
    }
  }),
);

test('adds at most 15% to the calls', () =>
  simulate(async () => {
    const { many, hedges } = service();
    let request = 0;
    for (let round = 0; round < 20; round++) await many(16, () => sleep(draw(request++) < 0.22 ? 8_000 : 1_000));
    expect(hedges()).toBeGreaterThan(20);
    expect(hedges()).toBeLessThanOrEqual(0.15 * 320);
  }));

test.each([
  ['with one call on record', 1, 14],
  ['with no record at all', 0, 35],
])('recovers a hung call %s', (_name, earlierCalls, most) =>
  simulate(async (seconds) => {
    const { call, many } = service();
    await many(earlierCalls, quick);
    await call(never, quick);
    expect(seconds()).toBeGreaterThan(5);
    expect(seconds()).toBeLessThan(most);
  }),
);

test('recovers when every call in flight has hung', () =>
  simulate(async (seconds) => {
    const { call, many } = service();
    await many(8, quick);
    await Promise.all(Array.from({ length: 8 }, () => call(never, quick)));
    expect(seconds()).toBeLessThan(20);
  }));

test('a hung request is cut off when no hedge can be paid for', () =>
  simulate(async (seconds) => {
    const { call, many } = service();
    await many(8, quick);
    await call(never, () => Promise.reject(new NotSent('waiting for the budget')), quick);
    expect(seconds()).toBeLessThan(15);
  }));

test('sends no hedge for a late call while throttled', () =>
  simulate(async () => {
    const { call, many, hedges } = service();
    await many(30, quick);
    await call(
      () => Promise.reject(new RateLimited('slow down')),
      () => sleep(4_000),
    );
    expect(hedges()).toBe(0);
  }));

test.each(['researcher', 'read'] as const)('never hedges a %s', (kind) =>
  simulate(async () => {
    const { call, many, work } = service(kind);
    await Promise.all([call(() => sleep(200_000)), many(30, quick)]);
    expect(work.spans).toHaveLength(31);
  }),
);

test.each([new Transient('500'), new RunStopped('budget', 'spent')])('outlives a hedge that fails with %s', (error) =>
  simulate(async () => {
    const { call, many } = service();
    await many(30, quick);
    const slow = () => sleep(5_000).then(() => 'first');
    expect(await call(slow, () => Promise.reject(error))).toBe('first');
  }),
);

test("hedges by other processes' record when this one has seen no call", () =>
  simulate(async (seconds) => {
    const { connect } = virtualStore();
    await service('model', connect()).many(3, quick);
    await service('model', connect()).call(never, quick);
    expect(seconds()).toBeLessThan(6);
  }));

/** A first token after a second, and then a piece of `characters` after each of `gaps`. */
const writes =
  (gaps: number[], characters = 24): Send =>
  async ({ progress, signal }) => {
    for (const gap of [1_000, ...gaps])
      if (!signal.aborted) await sleep(gap).then(() => progress('writing', characters));
  };
const evenly = (pieces: number) => Array(pieces).fill(100);
const fluent = writes(evenly(20));

test.each<[string, Send, number]>([
  ['trickles', writes(evenly(200), 2), 6.5],
  ['stops', (attempt) => writes(evenly(10))(attempt).then(never), 6.5],
])('a reply that %s, where the others flow, is sent again', (_name, lagging, most) =>
  simulate(async (seconds) => {
    const { call, many, work } = service();
    await many(8, fluent);
    const before = seconds();
    await call(lagging, fluent);
    expect(seconds() - before).toBeLessThan(most);
    expect(work.spans.filter(({ error }) => error).map(({ error }) => error)).toEqual([
      'the model replied far more slowly than it usually does',
    ]);
  }),
);

test.each<[string, Send, Send]>([
  ['pauses as the others do', writes([...evenly(10), 900, 100]), writes([...evenly(10), 2_000, 100])],
  ['pauses after a remark', fluent, writes([...evenly(6), 2_200, ...evenly(10)], 8)],
  ['flows, where the others come in a burst', writes([5, 5, 5, 5, 5], 100), writes(evenly(200), 10)],
  ['is long, where the others come in one piece', writes([], 100), writes(evenly(200), 2)],
  ['is half as fast as the others', fluent, writes(evenly(200), 12)],
  [
    'trickles after thinking',
    fluent,
    (attempt) =>
      sleep(0)
        .then(() => attempt.progress('ping'))
        .then(() => writes(evenly(200), 2)(attempt)),
  ],
])('a reply that %s is left alone', (_name, usual, send) =>
  simulate(async () => {
    const { call, many, work } = service();
    await many(8, usual);
    await call(send);
    expect(work.spans.filter(({ kind }) => kind === 'model')).toHaveLength(9);
  }),
);

test('early hedges leave some of the allowance for a request that hangs', () =>
  simulate(async (seconds) => {
    const { call, many } = service();
    await many(40, stream(1_000));
    await call(never, quick);
    await many(12, stream(2_400, 6));
    const before = seconds();
    await call(never, quick);
    expect(seconds() - before).toBeLessThan(7);
  }));

test('a short reply that stops is given up sooner once others have shown that the service never pauses', () =>
  simulate(async (seconds) => {
    const { call, many } = service();
    await many(8, stream(2_000, 12));
    const before = seconds();
    await call((attempt) => stream(2_000, 12)(attempt).then(never), quick);
    expect(seconds() - before).toBeLessThan(6.5);
  }));

test('a reply that trickles while others flow beside it is sent again, even with no hedge left', () =>
  simulate(async (seconds) => {
    const { call, many } = service();
    await many(40, fluent);
    await many(20, stream(4_000, 6));
    const before = seconds();
    await Promise.all([call(writes(evenly(200), 2), fluent), call(fluent)]);
    expect(seconds() - before).toBeLessThan(8);
  }));

test('a call that the whole run waits for is hedged, even when the others have used the allowance', () =>
  simulate(async (seconds) => {
    const table = virtualStore().connect();
    const { many, work } = service('model', table);
    await many(40, stream(1_000));
    await many(15, stream(4_000, 6));
    const secondsToRecover = async (isUrgent: boolean) => {
      const [before, sends] = [seconds(), [never, quick]];
      const send: Send = (attempt) => (sends.shift() as Send)(attempt);
      await callService({ key: 'service', kind: 'model', send, isUrgent }, work, table);
      return seconds() - before;
    };
    expect(await secondsToRecover(true)).toBeLessThan(9);
    expect(await secondsToRecover(false)).toBeGreaterThan(10);
  }));

test('when the whole service slows down, few replies are sent again and none is lost', () =>
  simulate(async () => {
    const { many, work } = service();
    await many(8, fluent);
    await many(40, writes(evenly(200), 2));
    expect(work.spans.filter(({ kind }) => kind === 'model').length).toBeLessThanOrEqual(48 + 10);
  }));

test('hedges go sooner only where one has lately won, and soonest for a call that has lost time', () =>
  simulate(async () => {
    const { call, many, work } = service();
    const waitsBeforeHedges = async () => {
      const before = work.spans.length;
      await call(never, never, quick);
      const starts = work.spans.slice(before).map(({ start }) => start);
      const [first, second, third] = starts.sort((a, b) => a - b);
      return [second - first, third - second];
    };
    await many(16, stream(1_900, 6));
    expect(await waitsBeforeHedges()).toEqual([5_000, 5_000]);
    expect(await waitsBeforeHedges()).toEqual([4_000, 2_800]);
    await many(100, stream(1_900, 6));
    expect(await waitsBeforeHedges()).toEqual([5_000, 5_000]);
  }));
