import { expect, test } from 'vitest';
import { ApiClient } from '../../shared/api/client.ts';
import { accessSchema } from '../../shared/contracts/access.ts';
import { settleRun } from '../../shared/runs/allowance.ts';
import { followRun } from '../../shared/runs/follow.ts';
import { readRun } from '../../shared/store/run-records.ts';
import { fireWatch } from '../../shared/watches/fire.ts';
import { testApi, topicsNamed } from '../support/api.ts';
import { fakeModel } from '../support/fake-model.ts';
import { fakeResearcher, HANG, numberedTopics } from '../support/researcher.ts';
import { scratch } from '../support/scratch.ts';
import { until } from '../support/serve.ts';

/** Each run, and each plan, makes one call to a planner, which costs $0.40. The topic "slow" never ends. */
async function priced(spendLimits: object) {
  const { url } = await fakeResearcher(({ topic }) => (topic === 'slow' ? HANG : undefined));
  const model = await fakeModel([{ json: { topics: topicsNamed('rice') }, usage: { input: 400_000, output: 0 } }]);
  const planner = { ...model.settings, price: { input: 1, output: 0 } };
  const api = testApi(
    { researcher: url, models: { planner }, maxCost: 1 },
    { spendLimits, access: accessSchema.parse({ admins: ['root'] }) },
  );
  const start = (caller: string, body: object = {}) =>
    api.post('/runs', { question: 'Q', ...body }, { authorization: `Bearer ${caller}` });
  const finish = async (caller: string, body?: object) => api.ended((await start(caller, body)).json.runId);
  const cancel = (runId: string) => api.client.cancel(runId).then(() => api.ended(runId));
  return { ...api, start, finish, cancel };
}
const SLOW = { topics: topicsNamed('slow') };

test("a caller's day and the stack's day end at their budgets, and each caller's cost is told", async () => {
  const { start, finish, clientOf, services } = await priced({ callerDailyBudget: 1.5, dailyBudget: 2 });
  const { runId } = await finish('ada');
  await finish('ada');
  const refused = await start('ada');
  expect(refused).toMatchObject({ status: 429, json: { code: 'rate-limited' } });
  expect(refused.json.error).toContain('Your daily budget is $1.5, of which $0.8 is spent');
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
  await clientOf('bo').proposePlan({ question: 'Q' });
  expect((await start('bo')).json.error).toContain("The stack's daily budget is $2, of which $1.2 is spent");

  await settleRun(services.table, await readRun(services.table, runId));
  const own = { name: 'bo', spent: 0.4, held: 0, budget: 1.5 };
  expect(await clientOf('root').spend()).toMatchObject({
    stack: { spent: 1.2, held: 0, budget: 2 },
    callers: [{ name: 'ada', spent: 0.8 }, own],
  });
  expect(await clientOf('bo').spend()).toEqual({ day: expect.any(String), callers: [{ ...own, owner: 'bo' }] });
  expect((await clientOf('root').spend('2001-01-01')).callers).toEqual([]);
  expect((await finish('bo', { options: { maxCost: 0.8 } })).status).toBe('complete');
});

test('requests at once cannot pass a budget together, and deleting a run does not refund it', async () => {
  const { start, finish, cancel, client, clientOf } = await priced({ callerDailyBudget: 3.5 });
  await client.delete((await finish('ada')).runId);
  const answers = await Promise.all(Array.from({ length: 10 }, () => start('ada', SLOW)));
  const started = answers.filter(({ status }) => status === 202).map(({ json }) => json.runId);
  expect([started.length, (await client.list()).items.length]).toEqual([3, 3]);
  expect((await clientOf('ada').spend()).callers).toMatchObject([{ spent: 0.4, held: 3 }]);
  await Promise.all(started.map(cancel));
});

test('runs at once are limited, for a resume too, and a repeated request is not refused', async () => {
  const { start, cancel, clientOf, ended, client } = await priced({ runsAtOnce: 1 });
  const request = { question: 'Q', ...SLOW };
  const first = await clientOf('ada').start(request, 'key');
  expect(await clientOf('ada').start(request, 'key')).toEqual(first);
  expect((await start('bo')).json.error).toContain('The limit of runs at once, 1, is reached');
  await cancel(first.runId);

  const second = (await start('bo', SLOW)).json;
  await expect(clientOf('ada').resume(first.runId)).rejects.toThrow('runs at once');
  await cancel(second.runId);
  await client.resume(first.runId);
  await until(async () => (await client.progress(first.runId)).topics[0].state === 'working');
  await client.cancel(first.runId);
  expect((await ended(first.runId, 2)).status).toBe('cancelled');
});

test('a run that cannot fit its deadline says so when it is started', async () => {
  const { url } = await fakeResearcher();
  const { client, ended } = testApi({ researcher: url, concurrency: 2 });
  const warning = async (deadline: number) => {
    const started = await client.start({
      question: 'Q',
      topics: topicsNamed(...numberedTopics(6)),
      options: { deadline },
    });
    await ended(started.runId);
    return started.warning;
  };
  expect(await warning(30)).toContain('6 topics, 2 at a time, leave 9.0 s for each');
  expect(await warning(300)).toBeUndefined();
});

test('a client cancels and follows a run through a gateway that keeps answering 503', async () => {
  const { url } = await fakeResearcher(() => HANG);
  const { app, client } = testApi({ researcher: url });
  const { runId } = await client.start({ question: 'Q' });
  const starved = () => {
    let refusals = 4;
    const fetch = (request) =>
      refusals-- > 0 ? Response.json({ message: 'Service Unavailable' }, { status: 503 }) : app.fetch(request);
    return new ApiClient({ endpoint: 'http://api.test', fetch });
  };
  const [summary] = await Promise.all([followRun(starved(), runId), starved().cancel(runId)]);
  expect(summary.status).toBe('cancelled');
});

test('a watch that is run by hand counts among the runs at once, and one that its schedule fires does not', async () => {
  const { start, cancel, client, services, orchestrator, settings } = await priced({ runsAtOnce: 1 });
  const { runId } = (await start('ada', SLOW)).json;
  const { watchId } = await client.watches.create({ question: 'Q', ...SLOW, schedule: '@daily' });
  await expect(client.watches.run(watchId)).rejects.toThrow('runs at once');
  const fired = await fireWatch(
    { services, orchestrator, settings },
    { watchId, scheduledTime: '2099-01-01T00:00:00Z' },
  );
  await Promise.all([runId, fired.runId].map(cancel));
});

test('a cancelled run is charged for the calls that had ended, and for those in flight', async () => {
  let hung = 0;
  const model = await fakeModel(({ body }) => {
    if (!body.messages.some(({ role }) => role === 'tool'))
      return { toolCalls: [{ name: 'search', input: { queries: ['ferry'] } }], usage: { input: 3_000, output: 200 } };
    hung++;
    return undefined;
  });
  const researcher = { ...model.settings, price: { input: 10, output: 50 } };
  const docs = [scratch({ 'ferry.md': 'The ferry costs $14.' })];
  const { clientOf, ended, services } = testApi(
    { docs, localModels: 'off', models: { researcher }, maxCost: 20 },
    { spendLimits: { callerDailyBudget: 50 } },
  );
  const ada = clientOf('ada');
  const { runId } = await ada.start({ question: 'ferry', topics: topicsNamed('ferry fares', 'ferry times') });
  await until(() => hung === 2);
  await ada.cancel(runId);
  await ended(runId);
  await settleRun(services.table, await readRun(services.table, runId));
  const { usage } = await ada.report(runId);
  expect(usage.modelCalls).toBe(4);
  expect(usage.cost).toBeGreaterThan(0.08);
  expect((await ada.spend()).callers[0].spent).toBeCloseTo(usage.cost, 5);
});
