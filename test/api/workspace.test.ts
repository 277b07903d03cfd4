import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accessSchema } from '../../shared/contracts/access.ts';
import { uploadFolder } from '../../shared/store/uploads.ts';
import { testApi, topicsNamed } from '../support/api.ts';
import { fanmergeJson } from '../support/cli.ts';
import { fakeResearcher, findingFor, HANG } from '../support/researcher.ts';
import { scratch } from '../support/scratch.ts';
import { until } from '../support/serve.ts';

const OFFERS = {
  'acme.md': '# Acme\n\nPrice: $25\n\nSeats: 10\n',
  'more/bolt.md': '# Bolt\n\nPrice: $19\n\nSeats: 5\n',
};
const GRID = {
  question: 'Compare',
  eachDocument: true,
  fields: [
    { name: 'price', type: 'money' },
    { name: 'seats', type: 'number' },
  ],
};
const valuesOf = ({ table }: any) =>
  table.rows.map(({ entity, cells }) => [entity, ...cells.map(({ value }) => value)]);
const bytesOf = (text: string) => new TextEncoder().encode(text);

test('the command line makes a row of each document, from saved columns, and corrects and redoes a cell', async () => {
  const [docs, home, cwd] = [scratch(OFFERS), scratch(), scratch()];
  const run = async (...args: string[]) => (await fanmergeJson(args, { home, cwd })).json;
  await run(
    'research',
    'Q',
    '--docs',
    docs,
    '--each-document',
    '--field',
    'price:money',
    '--field',
    'seats',
    '--plan-only',
    '--out',
    'columns.yaml',
  );

  const report = await run('research', 'Q', '--docs', docs, '--plan', 'columns.yaml');
  expect(valuesOf(report)).toEqual([
    ['acme.md', '$25', '10'],
    ['more/bolt.md', '$19', '5'],
  ]);

  const corrected = await run('correct', report.runId, 'ACME.md', 'price', '$24');
  expect(corrected.table.rows[0].cells[0]).toMatchObject({ value: '$24', earlier: { value: '$25' } });

  writeFileSync(join(docs, 'more/bolt.md'), '# Bolt\n\nPrice: $21\n\nSeats: 7\n');
  expect(valuesOf(await run('redo', report.runId, 'more/bolt.md', 'seats'))).toEqual([
    ['acme.md', '$24', '10'],
    ['more/bolt.md', '$19', '7'],
  ]);
  expect(valuesOf(await run('redo', report.runId, 'more/bolt.md'))[1]).toEqual(['more/bolt.md', '$21', '7']);
  expect(valuesOf(await run('correct', report.runId, 'acme.md', 'price', ''))[0]).toEqual(['acme.md', '$25', '10']);
});

test("uploads are their caller's alone, need no source of the operator's, and go with their last run", async () => {
  const { clientOf, ended, services } = testApi({});
  const [ann, bob] = [clientOf('ann'), clientOf('bob')];
  for (const [path, text] of Object.entries(OFFERS)) await ann.upload('the-offers', path, bytesOf(text));
  await expect(bob.start({ ...GRID, uploads: 'the-offers' })).rejects.toThrow('not here');

  const { runId } = await ann.start({ ...GRID, uploads: 'the-offers' });
  await ended(runId);
  expect(valuesOf(await ann.report(runId))).toEqual([
    ['acme.md', '$25', '10'],
    ['more/bolt.md', '$19', '5'],
  ]);
  expect(await ann.request(runId)).toEqual({ ...GRID, uploads: 'the-offers' });
  const csv = await (await ann.exportReport(runId, 'csv', { rows: ['more/bolt.md', 'acme.md'] })).text();
  expect(csv).toMatch(/bolt.*acme/s);
  expect(await (await ann.exportReport(runId, 'md', { rows: ['acme.md'] })).text()).toMatch(
    /^(?!.*\$19).*1 of the report's 2 rows/s,
  );

  await expect(bob.start({ question: 'And?', follows: runId })).rejects.toThrow('no run');
  const next = await ann.start({ ...GRID, follows: runId });
  expect(await ended(next.runId)).toMatchObject({ status: 'complete', follows: runId });
  const folder = services.blobs.locate(uploadFolder('ann', 'the-offers'));
  await ann.delete(runId);
  expect(existsSync(folder)).toBe(true);
  await ann.delete(next.runId);
  expect(existsSync(folder)).toBe(false);
});

async function annsGrid() {
  const api = testApi({ localModels: 'off' }, { access: accessSchema.parse({ admins: ['root'] }) });
  const ann = api.clientOf('ann');
  for (const [path, text] of Object.entries(OFFERS)) await ann.upload('the-offers', path, bytesOf(text));
  const { runId } = await ann.start({ ...GRID, uploads: 'the-offers' });
  await api.ended(runId);
  return { ...api, ann, runId };
}

test('an answer is written again after its uploads are deleted, and research on them says that they are gone', async () => {
  const { ann, runId, ended } = await annsGrid();
  const before = valuesOf(await ann.report(runId));
  await ann.deleteUploads('the-offers');
  await ann.rewrite(runId);
  expect(await ended(runId, 2)).toMatchObject({ status: 'complete' });
  expect(valuesOf(await ann.report(runId))).toEqual(before);
  await expect(ann.redo(runId, { topic: 'acme.md' })).rejects.toThrow('not here');
});

test("an admin who follows up or repeats a run reads its owner's uploads, which stay the owner's", async () => {
  const { ann, runId, ended, clientOf, services } = await annsGrid();
  const [root, bob] = [clientOf('root'), clientOf('bob')];
  await root.upload('the-offers', 'other.md', bytesOf('# Other\n\nPrice: $1\n'));
  const [again, anns] = [await root.request(runId), valuesOf(await ann.report(runId))];
  const started = [];
  for (const body of [{ ...GRID, follows: runId }, { ...again, follows: runId }, again]) {
    const next = (await root.start(body)).runId;
    await ended(next);
    expect(valuesOf(await root.report(next))).toEqual(anns);
    started.push(next);
  }
  await expect(bob.start(again)).rejects.toThrow('not here');
  await expect(root.deleteUploads(again.uploads)).rejects.toThrow('8 to 40');

  await root.delete(started[0]);
  const folder = services.blobs.locate(uploadFolder('ann', 'the-offers'));
  expect(existsSync(folder)).toBe(true);
  await ann.delete(runId);
  expect(existsSync(folder)).toBe(false);
});

test('a large upload arrives whole, and a path that leaves its folder is refused', async () => {
  const { client, services } = testApi({});
  const bytes = randomBytes(7 * 2 ** 20);
  await client.upload('some-files', 'a/big.bin', bytes);
  expect((await services.blobs.get(`${uploadFolder(undefined, 'some-files')}/a/big.bin`)).equals(bytes)).toBe(true);
  for (const path of ['../x', '/x', 'a//x', '.env', 'a\\..\\x', 'x'.repeat(300)]) {
    await expect(client.upload('some-files', path, bytesOf('x')), path).rejects.toThrow('cannot be uploaded');
  }
  await expect(client.upload('some-files', 'huge', new Uint8Array(49 * 2 ** 20))).rejects.toThrow('48 MB');
});

test("a retry uses the server's present set-up, and adds to a topic's working time", async () => {
  const [broken, mended] = [await fakeResearcher(() => HANG), await fakeResearcher()];
  const { client, ended, settings } = testApi({ researcher: broken.url, topicTimeout: 1 });
  const { runId } = await client.start({ question: 'Q', topics: topicsNamed('tea') });
  await ended(runId);

  Object.assign(settings, { researcher: mended.url, topicTimeout: 100 });
  await client.resume(runId);

  expect((await ended(runId, 2)).status).toBe('complete');
  expect((await client.progress(runId)).topics[0].workedMs).toBeGreaterThanOrEqual(990);
});

test('a cancelled retry leaves the earlier report, and a redo asks for one topic only', async () => {
  const researcher = await fakeResearcher(({ topic, attempt }) =>
    topic === 'tea' ? findingFor(topic, `$${attempt}`) : attempt === 1 ? 400 : HANG,
  );
  const { client, ended } = testApi({ researcher: researcher.url });
  const { runId } = await client.start({ question: 'Q', topics: topicsNamed('tea', 'milk') });
  await ended(runId);
  const earlier = await client.report(runId);

  await client.resume(runId);
  await until(() => researcher.attempts.get('milk') === 2);
  await client.cancel(runId);
  expect((await ended(runId, 2)).status).toBe('partial');
  expect(await client.report(runId)).toEqual(earlier);

  await client.redo(runId, { topic: 'tea' });
  await ended(runId, 3);
  expect(await client.report(runId)).toMatchObject({ claims: [{ value: '$2' }], missing: [{ topic: 'milk' }] });
  expect(researcher.attempts.get('milk')).toBe(2);
});

test("a follow-up's researchers get the earlier findings, and runs are found by their words", async () => {
  const researcher = await fakeResearcher();
  const { client, ended } = testApi({ researcher: researcher.url });
  const first = await client.start({ question: 'What does green tea cost?', topics: topicsNamed('tea') });
  await ended(first.runId);
  await ended((await client.start({ question: 'And milk?', topics: topicsNamed('milk'), follows: first.runId })).runId);

  expect(researcher.asked[1].body).toMatchObject({
    question: expect.stringContaining('green tea'),
    upstream: [{ topic: 'tea' }],
  });
  expect((await client.list({ q: 'TEA green' })).items).toMatchObject([{ runId: first.runId }]);
});

test('a follow-up to a long run gets the findings that it asks about, wherever they stood', async () => {
  const researcher = await fakeResearcher();
  const { client, ended } = testApi({ researcher: researcher.url });
  const names = [...Array.from({ length: 55 }, (_, index) => `item${index}`), 'saffron'];
  const first = await client.start({ question: 'Prices', topics: topicsNamed(...names) });
  await ended(first.runId);
  const next = await client.start({
    question: 'Why is saffron dear?',
    topics: topicsNamed('why'),
    follows: first.runId,
  });
  await ended(next.runId);

  const { upstream } = researcher.asked.at(-1).body;
  expect([upstream.length, upstream[0].topic]).toEqual([50, 'saffron']);
});

test.each([
  ['Vendor\tCountry\r\nAcme\tUS\r\nBolt, Inc.\tDE\r\n', ['Acme', 'Bolt, Inc.']],
  ['Vendors\nAcme\nBolt', ['Acme', 'Bolt']],
  ['- Acme, Inc.\n- Bolt', ['Acme, Inc.', 'Bolt']],
])('pasted rows %j are read', async (text, names) => {
  expect(await testApi({}).client.readRows(text)).toEqual(names);
});
