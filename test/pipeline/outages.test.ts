import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { fanmerge, fanmergeJson } from '../support/cli.ts';
import { loopback, sendJson } from '../support/loopback.ts';
import { modelWorld } from '../support/model-world.ts';
import { fakeResearcher, findingFor, HANG, numberedTopics, topicFlags } from '../support/researcher.ts';
import { scratch } from '../support/scratch.ts';

const args = (service, topics: string[], more: string[] = []) => [
  'research',
  'What do things cost?',
  ...service.args,
  ...topicFlags(topics),
  '--local-models',
  'off',
  ...more,
];
const research = (service, topics: string[], more: string[] = [], options = {}) =>
  fanmergeJson(args(service, topics, more), { env: service.env, ...options });

/** Down for `ms`, from its request number `from`. */
function outage(from: number, ms: number) {
  let [count, endsAt] = [0, 0];
  const state = {
    refused: 0,
    isDown() {
      if (++count === from) endsAt = Date.now() + ms;
      if (Date.now() < endsAt) state.refused++;
      return Date.now() < endsAt;
    },
  };
  return state;
}

test.each([
  { status: 503, from: 1, count: 20, concurrency: 16 },
  { status: 500, from: 3, count: 8, concurrency: 1 },
])(
  'a researcher that answers $status for a while, $concurrency at a time, loses no topic',
  async ({ status, from, count, concurrency }) => {
    const down = outage(from, 9_000);
    const researcher = await fakeResearcher(() => (down.isDown() ? status : undefined));
    const { json } = await research(researcher, numberedTopics(count), ['--concurrency', String(concurrency)]);
    expect([json.status, json.missing, json.claims.length]).toEqual(['complete', [], count]);
    expect(down.refused).toBeLessThan(50);
  },
);

test.each([
  ['planner', 529],
  ['researcher', 500],
])("a model that goes down at the %s's call with %i loses no topic", async (firstRole, status) => {
  const topics = numberedTopics(6);
  const down = outage(1, 7_000);
  const world = await modelWorld(topics, ({ role }) => (role === firstRole && down.isDown() ? { status } : undefined));
  const { json } = await research(world, []);
  expect([json.status, json.missing, json.topics]).toEqual(['complete', [], topics]);
  expect(down.refused).toBeLessThan(35);
});

test('a search service that is down for longer than a call waits is waited for in the state machine', async () => {
  const topics = numberedTopics(4);
  const [down, world] = [outage(1, 36_000), await modelWorld(topics)];
  const SEARXNG_URL = await loopback(async ({ url }, response) =>
    down.isDown()
      ? sendJson(response, {}, 503)
      : sendJson(response, await (await fetch(world.env.SEARXNG_URL + url)).json()),
  );
  const { json } = await research({ ...world, env: { ...world.env, SEARXNG_URL } }, topics);
  expect([json.status, json.claims.length]).toEqual(['complete', 4]);
  expect(down.refused).toBeLessThan(35);
});

test("a run's only topic outlasts an outage that begins between its turns", async () => {
  const down = outage(2, 8_000);
  const world = await modelWorld(['tea'], () => (down.isDown() ? { status: 500 } : undefined));
  expect((await research(world, ['tea'])).json.status).toBe('complete');
});

test('a researcher that has answered, and then refuses connections, is waited for', async () => {
  let restarted: Promise<unknown> | undefined;
  const server = createServer(async (request, response) => {
    sendJson(response, findingFor(JSON.parse(await text(request)).topic.name), 200, { connection: 'close' });
    if (restarted) return;
    server.close();
    restarted = sleep(6_000).then(() => server.listen(port, '127.0.0.1'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as { port: number };
  onTestFinished(() => void server.close());
  const { json } = await research(
    { args: ['--researcher', `http://127.0.0.1:${port}`] },
    ['a', 'b'],
    ['--concurrency', '1'],
  );
  expect([json.status, json.claims.length]).toEqual(['complete', 2]);
});

test('an address that has never answered is not waited for', async () => {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  await once(server.close(), 'close');
  const { json } = await research({ args: ['--researcher', url] }, numberedTopics(5));
  expect(json.missing.map(({ reason }) => reason)).toEqual(
    Array(5).fill(expect.stringMatching(/ECONNREFUSED \(tried 3/)),
  );
});

test.each([
  { bad: ['item0'], concurrency: 1 },
  { bad: ['item1', 'item3', 'item5', 'item7'], concurrency: 16 },
])('topics $bad fail alone while the others succeed, $concurrency at a time', async ({ bad, concurrency }) => {
  const researcher = await fakeResearcher(({ topic }) => (bad.includes(topic) ? 503 : undefined));
  const { json } = await research(researcher, numberedTopics(10), ['--concurrency', String(concurrency)]);
  expect(json.missing).toEqual(
    bad.map((topic) => ({ topic, reason: expect.stringMatching(/^the researcher answered HTTP 503 \(tried/) })),
  );
});

test('bad topics that fill every place, and so look like an outage, cost no other topic', async () => {
  const bad = ['item3', 'item4', 'item5', 'item6'];
  const researcher = await fakeResearcher(({ topic }) => (bad.includes(topic) ? 500 : undefined));
  const { json } = await research(researcher, numberedTopics(12), ['--concurrency', '3', '--deadline', '110']);
  expect(json.missing).toEqual(
    bad.map((topic) => ({ topic, reason: expect.stringMatching(/^the researcher answered HTTP 500 \(tried/) })),
  );
});

test('a model that fails every researcher, and serves other requests, is still waited for', async () => {
  const [topics, down] = [numberedTopics(8), outage(1, 20_000)];
  const world = await modelWorld(topics, ({ role }) =>
    role === 'researcher' && down.isDown() ? { status: 503 } : undefined,
  );
  const { json } = await research(world, topics, ['--concurrency', '4']);
  expect([json.status, json.claims.length]).toEqual(['complete', 8]);
});

test("a last call that the model keeps failing, while it serves any other, is its topic's fault", async () => {
  const topics = numberedTopics(3);
  const world = await modelWorld(topics, async ({ topic, request }) => {
    if (topic !== 'item1') return undefined;
    if (request.body.messages.some(({ role }) => role === 'tool')) return { status: 502 };
    // The other topics end meanwhile, so no later request of theirs can show that the model is up.
    return sleep(3_000).then(() => undefined);
  });
  const { json } = await research(world, topics, ['--deadline', '110']);
  expect(json.missing).toEqual([{ topic: 'item1', reason: expect.stringMatching(/502.*\(tried 3 times/) }]);
});

test('an outage that outlasts the deadline is named, in progress and for each topic', async () => {
  const researcher = await fakeResearcher(() => 503);
  const { json, stderr } = await research(researcher, numberedTopics(8), ['--concurrency', '4', '--deadline', '12']);
  const paused = 'paused until \\d\\d:\\d\\d:\\d\\d UTC: the researcher answered HTTP 503';
  expect(stderr).toMatch(/paused until/);
  for (const { topic, reason } of json.missing) {
    expect(reason).toMatch(new RegExp(`^${researcher.attempts.has(topic) ? '' : 'not asked: '}${paused}`));
  }
  expect([json.missing.length, researcher.attempts.size]).toEqual([8, 4]);
});

test.skipIf(process.platform === 'win32')("a laptop's sleep is not working time", async () => {
  const researcher = await fakeResearcher(async () => {
    command.kill('SIGSTOP');
    await sleep(6_000);
    command.kill('SIGCONT');
    await sleep(600);
  });
  const command = fanmerge([...args(researcher, ['tea'], ['--topic-timeout', '5']), '--json']);
  expect(JSON.parse((await command).stdout).status).toBe('complete');
});

test('a token that the researcher echoes, from its header or its URL, is in neither the report nor the store', async () => {
  const [home, token] = [scratch(), 'hush/hush+0123'];
  const researcher = await fakeResearcher(({ topic, headers, response }) => {
    const echo = `${headers.authorization} at ${response.req.url}`;
    if (topic === 'reported') return { error: `refused ${echo}` };
    if (topic === 'quoted') return findingFor(topic, echo);
    const escaped = JSON.stringify(findingFor(topic, token)).replaceAll('/', '\\/').replaceAll('+', '\\u002B');
    response.end(topic === 'escaped' ? escaped : `${token} is not JSON`);
    return HANG;
  });
  const service = { args: ['--researcher', `${researcher.url}/?code={token}`], env: { RESEARCHER_TOKEN: token } };
  const { json, stderr } = await research(service, ['reported', 'quoted', 'broken', 'escaped'], [], { home });
  expect(researcher.asked[0].response.req.url).toBe(`/?code=${encodeURIComponent(token)}`);
  expect(json.missing[0].reason).toBe('the researcher reported: refused Bearer [key] at /?code=[key]');
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map((file) => readFileSync(`${file.parentPath}/${file.name}`, 'latin1'));
  expect([JSON.stringify(json), stderr, ...stored].filter((written) => written.includes('hush'))).toEqual([]);
});
