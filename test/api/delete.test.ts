import { chmodSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { compactDatabase } from '../../local/compaction.ts';
import { dataFolder } from '../../local/data-folder.ts';
import { contentId } from '../../shared/contracts/hash.ts';
import { sweepExpired } from '../../shared/runs/sweep.ts';
import { loadSourceText, releaseSourceTexts, saveSourceText } from '../../shared/store/source-texts.ts';
import { OFFLINE } from '../infra/offline.ts';
import { testApi, topicsNamed } from '../support/api.ts';
import { fanmerge, fanmergeJson } from '../support/cli.ts';
import { loopback } from '../support/loopback.ts';
import { fakeResearcher, findingFor, HANG, numberedTopics, topicFlags } from '../support/researcher.ts';
import { scratch } from '../support/scratch.ts';
import { startServe, until } from '../support/serve.ts';
import { testServices } from '../support/services.ts';
import { filesWith } from '../support/traces.ts';

/** With no repeats in it, the database's compression leaves it as it is. */
const SECRET = 'qzj7xkv3wpb9';

test('runs share one copy of a text, and deleting the last of them leaves no trace, not even in the database', async () => {
  const home = scratch();
  const { args } = await fakeResearcher(({ topic }) => {
    const finding = findingFor(topic);
    finding.sources[0].text += ' Unquoted words.';
    return finding;
  });
  const research = async (topic: string) =>
    (await fanmergeJson(['research', topic, '--topic', topic, ...args], { home })).json.runId;
  const [first, second, other] = [await research(SECRET), await research(SECRET), await research('rice')];
  expect(filesWith(home, `${SECRET} is $10. That is all. Unquoted`)).toHaveLength(1);

  expect((await fanmerge(['delete', first], { home })).stdout).toBe(`Run ${first} is deleted.`);
  expect((await fanmergeJson(['verify', second], { home })).json).toMatchObject({ verified: 1, failed: [] });
  expect(filesWith(home, SECRET)).toContainEqual(expect.stringMatching(/^database/));
  await fanmerge(['delete', second], { home });
  expect(filesWith(home, SECRET)).toEqual([]);

  expect((await fanmergeJson(['runs'], { home })).json).toMatchObject([{ runId: other }]);
  expect((await fanmergeJson(['verify', other], { home })).json).toMatchObject({ verified: 1, failed: [] });
  expect(await fanmerge(['delete', first], { home })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`There is no run ${first}`),
  });
});

test('only its caller deletes a run, only once it has ended, and its key is not used again', async () => {
  const { url } = await fakeResearcher(({ topic }) => (topic === 'slow' ? HANG : undefined));
  const { clientOf, ended, services } = testApi({ researcher: url });
  const [ada, bo] = [clientOf('ada'), clientOf('bo')];
  const request = { question: 'Q', topics: topicsNamed('rice', 'slow') };
  const { runId } = await ada.start(request, 'key');
  await expect(ada.delete(runId)).rejects.toThrow('still running');
  await vi.waitUntil(async () => (await ada.progress(runId)).topics[0]?.state === 'done', 20_000);
  await ada.cancel(runId);
  await ended(runId);
  const { textId } = (await ada.report(runId)).claims[0].citations[0];

  const own = await bo.start({ question: 'Q', topics: topicsNamed('salt') });
  await ended(own.runId);
  await expect(bo.sourceText(own.runId, textId)).rejects.toThrow('no such source text');
  await expect(bo.delete(runId)).rejects.toThrow('There is no run');

  await ada.delete(runId);
  await expect(ada.report(runId)).rejects.toThrow('There is no run');
  expect([(await ada.list()).items, (await clientOf().list()).items]).toMatchObject([[], [{ runId: own.runId }]]);
  for (const part of ['work', 'report']) expect(await services.table.all({ pk: `run#${runId}#${part}` })).toEqual([]);
  await expect(ada.start(request, 'key')).rejects.toThrow('belongs to a run that was deleted');
});

test('a text that one run cites while another is being deleted stays', async () => {
  const { blobs } = testServices();
  await saveSourceText(blobs, 'leaving', 'shared');
  const remove = async (key: string) => {
    if (key.endsWith('.txt')) await saveSourceText(blobs, 'arriving', 'shared');
    await blobs.remove(key);
  };
  await releaseSourceTexts({ ...blobs, remove }, 'leaving');
  expect(await loadSourceText(blobs, 'arriving', contentId('shared'))).toBe('shared');
});

test('the texts of expired runs go, and those of the others stay', async () => {
  const { url } = await fakeResearcher();
  const { client, ended, services } = testApi({ researcher: url });
  const { runId } = await client.start({ question: 'rice' });
  await ended(runId);
  const { textId } = (await client.report(runId)).claims[0].citations[0];
  const kept = await client.sourceText(runId, textId);
  for (const text of [kept, 'only in an expired run']) await saveSourceText(services.blobs, 'expired', text);
  await sweepExpired(services);
  expect(await client.sourceText(runId, textId)).toBe(kept);
  expect(await services.blobs.has(`texts/${contentId('only in an expired run')}.txt`)).toBe(false);
});

test('a data folder that was open to others is closed, and a shared one is left as it is', async () => {
  const modes = async (mode: number) => {
    const home = scratch();
    chmodSync(home, mode);
    await fanmerge(['runs'], { home });
    return ['', 'blobs', 'database'].map((part) => statSync(join(home, part)).mode & 0o7777);
  };
  expect(await modes(0o755)).toEqual([0o700, 0o700, 0o700]);
  expect(await modes(0o1777)).toEqual([0o1777, 0o700, 0o700]);
});

test('a deletion, which restarts the database, costs a run under way nothing', async () => {
  const home = scratch();
  const { args, asked } = await fakeResearcher();
  const { runId } = (await fanmergeJson(['research', 'rice', ...args], { home })).json;
  const topics = topicFlags(numberedTopics(150));
  const running = fanmergeJson(['research', 'Q', ...topics, ...args, '--concurrency', '2', '--local-models', 'off'], {
    home,
  });
  await vi.waitUntil(() => asked.length > 3, 30_000);
  await compactDatabase(dataFolder(home));
  expect((await fanmerge(['delete', runId], { home })).exitCode).toBe(0);
  expect((await running).json).toMatchObject({ status: 'complete', claims: { length: 150 } });
});

test("a follow-up that is refused leaves no copy of the earlier run's findings", async () => {
  const { url } = await fakeResearcher(({ topic }) => (topic === 'slow' ? HANG : undefined));
  const { client, ended, services } = testApi({ researcher: url }, { spendLimits: { runsAtOnce: 1 } });
  const { runId } = await client.start({ question: 'rice' });
  await ended(runId);
  const slow = await client.start({ question: 'slow' });
  await expect(client.start({ question: 'And?', follows: runId })).rejects.toThrow('runs at once');
  await client.cancel(slow.runId);
  await ended(slow.runId);

  const folders = new Set();
  for await (const { key } of services.blobs.list('runs')) folders.add(key.split('/')[1]);
  expect(folders).toEqual(new Set([runId, slow.runId]));
});

const NOTES = { 'ferry.md': 'The ferry costs $14.', 'private.md': `The door code is ${SECRET}.` };
const WORDS_ONLY = ['--local-models', 'off'];

test('deleting a watch leaves no trace of it, not even in the database', async () => {
  const home = scratch();
  const flags = ['--docs', scratch({ 'ferry.md': NOTES['ferry.md'] }), '--schedule', '@daily'];
  const { watchId } = (await fanmergeJson(['watch', 'add', SECRET, ...flags], { home })).json;
  expect(filesWith(home, SECRET)).toContainEqual(expect.stringMatching(/^database/));
  await fanmerge(['watch', 'delete', watchId], { home });
  expect(filesWith(home, SECRET)).toEqual([]);
});

test('deleting a watch removes the text of a file that is gone, and that its runs do not cite', async () => {
  const [home, docs] = [scratch(), scratch(NOTES)];
  const flags = ['--docs', docs, '--schedule', '@daily', ...WORDS_ONLY];
  const { watchId } = (await fanmergeJson(['watch', 'add', 'ferry cost', ...flags], { home })).json;
  await fanmerge(['watch', 'run', watchId], { home });
  rmSync(join(docs, 'private.md'));
  expect(filesWith(home, SECRET)).toContainEqual(expect.stringMatching(/^blobs\/cache/));
  await fanmerge(['watch', 'delete', watchId], { home });
  expect(filesWith(home, SECRET)).toEqual([]);
});

async function runOverUploads(home: string) {
  const { client } = await startServe(WORDS_ONLY, { home });
  for (const [path, text] of Object.entries(NOTES)) await client.upload('some-files', path, Buffer.from(text));
  const { runId } = await client.start({ question: 'ferry cost', uploads: 'some-files' });
  await until(async () => (await client.summary(runId)).status === 'complete');
  expect(filesWith(home, SECRET)).toContainEqual(expect.stringMatching(/^blobs\/cache/));
  return { client, runId };
}

test('deleting uploads removes their cached text, and a run keeps what it cites', async () => {
  const home = scratch();
  const { client, runId } = await runOverUploads(home);
  await client.deleteUploads('some-files');
  expect(filesWith(home, SECRET)).toEqual([]);
  const { textId } = (await client.report(runId)).claims[0].citations[0];
  expect(await client.sourceText(runId, textId)).toContain('$14');
});

test('what a deletion spared for a run under way goes when that run ends', async () => {
  const home = scratch();
  const { args, asked } = await fakeResearcher(() => HANG);
  const slow = fanmerge(['research', 'slow', ...args, ...WORDS_ONLY], { home });
  await until(() => asked.length > 0);
  const [{ runId: slowId }] = (await fanmergeJson(['runs'], { home })).json;
  const { client, runId } = await runOverUploads(home);
  await client.delete(runId);
  await fanmerge(['cancel', slowId], { home });
  await slow;
  expect(filesWith(home, SECRET)).toEqual([]);
});

test('a bucket that is down holds up no deletion', async () => {
  let isDown = false;
  const text = NOTES['private.md'];
  const listing = `<ListBucketResult><Contents><Key>door.md</Key><ETag>"1"</ETag><Size>${text.length}</Size></Contents></ListBucketResult>`;
  const url = await loopback((request, response) =>
    isDown ? response.writeHead(503).end() : response.end(request.url.includes('list-type') ? listing : text),
  );
  const options = { home: scratch(), env: { ...OFFLINE, AWS_ENDPOINT_URL: url } };
  const { json } = await fanmergeJson(['research', 'door code', '--docs', 's3://notes', ...WORDS_ONLY], options);
  expect(json.claims[0].text).toContain(SECRET);
  isDown = true;
  expect((await fanmerge(['delete', json.runId], options)).exitCode).toBe(0);
  expect(filesWith(options.home, SECRET)).toEqual([]);
});

test('the text of a file that is gone, and that no run cites, goes with the next run', async () => {
  const [home, docs] = [scratch(), scratch({ 'a.md': 'The ferry costs $14.', 'b.md': `The code is ${SECRET}.` })];
  // A file that was written a moment ago is read again by every run.
  await sleep(2_100);
  const research = () => fanmerge(['research', 'ferry', '--docs', docs, '--local-models', 'off'], { home });
  await research();
  expect(filesWith(home, `The code is ${SECRET}`)).toHaveLength(1);
  rmSync(join(docs, 'b.md'));
  await research();
  expect(filesWith(home, `The code is ${SECRET}`)).toEqual([]);
});
