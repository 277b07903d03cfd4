import { expect, test } from 'vitest';
import { fanmerge, fanmergeJson } from '../support/cli.ts';
import { type FakeRequest, fakeModel } from '../support/fake-model.ts';
import { loopback } from '../support/loopback.ts';
import { firstSentences } from '../support/played-researcher.ts';
import { scratch } from '../support/scratch.ts';
import { startServe } from '../support/serve.ts';

const SIGHTS = ['ferry', 'museum', 'lighthouse', 'harbour', 'chapel', 'bakery', 'castle', 'garden'];
const topics = SIGHTS.flatMap((sight) => ['--topic', sight]);
const isResearcher = ({ system }: FakeRequest) => system.startsWith('You research');

function research(fake: Awaited<ReturnType<typeof fakeModel>>, ...flags: string[]) {
  const docs = scratch(
    Object.fromEntries(SIGHTS.map((sight, at) => [`${sight}.md`, `The ${sight} costs ${at + 2} euros.`])),
  );
  return [['research', 'Plan a day', '--docs', docs, ...fake.args, ...flags], { env: fake.env }] as [string[], object];
}

test('a question is planned, researched and followed up', async () => {
  const fake = await fakeModel((request) => {
    if (isResearcher(request)) return firstSentences(request.body.messages);
    if (request.system.startsWith('Split'))
      return { json: { topics: [{ name: 'ferry' }, { name: 'museum', dependsOn: ['ferry'] }] } };
    return request.system.startsWith('You review') ? { json: { topics: ['ferry', 'castle'] } } : { status: 400 };
  });
  const { json, exitCode } = await fanmergeJson(...research(fake, '--rounds', '2'));
  expect([exitCode, json.topics]).toEqual([0, ['ferry', 'museum', 'castle']]);
  expect(json.claims.map(({ citations }: any) => citations[0].check)).toEqual(['verified', 'verified', 'verified']);
  expect(fake.requests.find(({ user }) => user.includes('Topic: museum'))?.user).toContain('The ferry costs 2 euros');
});

test('a token cap holds across parallel researchers, and ends in a partial report', async () => {
  let used = 0;
  const fake = await fakeModel((request) => {
    const usage = { input: 900, output: 400 };
    used += usage.input + usage.output;
    return { text: isResearcher(request) ? firstSentences(request.body.messages) : 'Go early.', usage };
  });
  const { json, exitCode } = await fanmergeJson(...research(fake, ...topics, '--max-tokens', '9000'));
  expect([exitCode, json.status]).toEqual([3, 'partial']);
  expect(used).toBeLessThanOrEqual(9_000);
  expect(json.claims.length).toBeGreaterThan(1);
  for (const { reason } of json.missing) expect(reason).toMatch(/budget/);
});

test('spent credit is not retried, and the report says why the run ended', async () => {
  const fake = await fakeModel([
    { status: 429, error: { type: 'insufficient_quota', message: 'You exceeded your current quota' } },
  ]);
  const { json, exitCode } = await fanmergeJson(...research(fake, ...topics, '--concurrency', '1'));
  expect([exitCode, fake.requests.length, json.missing.length]).toEqual([1, 1, SIGHTS.length]);
  expect(json.missing[0].reason).toContain('exceeded your current quota');
});

test.each(['openai', 'openai-compatible'])(
  '--max-cost with no known price on %s exits 2 before any call',
  async (provider) => {
    const fake = await fakeModel([]);
    const { exitCode, stderr } = await fanmerge(
      ...research({ ...fake, args: ['--model', `${provider}:unheard-of`] }, '--max-cost', '1'),
    );
    expect([exitCode, fake.requests.length]).toEqual([2, 0]);
    expect(stderr).toMatch(/^error: --max-cost needs the price[^\n]*$/);
  },
);

async function siteAndModel() {
  const asked: string[] = [];
  const site = await loopback((request, response) => {
    if (request.url === '/robots.txt') return void response.writeHead(404).end();
    asked.push(request.url as string);
    response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Fares</title><p>The ferry costs 9 euros.</p>');
  });
  const fake = await fakeModel((request) => (isResearcher(request) ? firstSentences(request.body.messages) : 'Go.'));
  return { asked, site, fake, flags: [...fake.args, '--allow-host', '127.0.0.1'] };
}

test.each([
  ['no other source', () => []],
  ['documents', () => ['--docs', scratch({ 'notes.md': 'Bring a coat.' })]],
])('an address in the question is read with %s and no web search', async (_name, sources) => {
  const { site, fake, flags } = await siteAndModel();
  const args = ['research', `What does ${site}/fares say?`, '--topic', 'ferry', ...flags, ...sources()];
  const { json } = await fanmergeJson(args, { env: fake.env });
  expect(json.claims.map(({ citations }: any) => citations)).toMatchObject([
    [{ source: `${site}/fares`, quote: 'The ferry costs 9 euros.', check: 'verified' }],
  ]);
});

test("a run on documents alone does not fetch an address in a caller's question", async () => {
  const { asked, site, fake, flags } = await siteAndModel();
  const docs = scratch({ 'notes.md': 'Bring a coat.' });
  const { origin, token } = await startServe([...flags, '--docs', docs], { env: fake.env });
  const args = ['research', `What does ${site}/fares say?`, '--topic', 'ferry', '--endpoint', origin];
  const { json } = await fanmergeJson(args, { env: { FANMERGE_TOKEN: token } });
  expect([json.missing.length, asked]).toEqual([1, []]);
});
