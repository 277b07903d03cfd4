import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CreateBucketCommand, GetObjectCommand, ListObjectsV2Command, PutObjectCommand } from '@aws-sdk/client-s3';
import { expect, test, vi } from 'vitest';
import { weightsId } from '../../shared/contracts/deployment.ts';
import { CATALOGUE, storedPath } from '../../shared/contracts/weights.ts';
import { ACCOUNT } from '../infra/offline.ts';
import { fakeResearcher } from '../support/researcher.ts';
import { WEIGHTS_ENV } from '../support/weights.ts';
import { BEDROCK_MODEL, fakeBedrock } from './support/fake-bedrock.ts';
import { CALLER, onMoto } from './support/on-moto.ts';

const role = (name: string) => `arn:aws:iam::${ACCOUNT}:role/${name}`;
const sessionOf = (name: string) => `arn:aws:sts::${ACCOUNT}:assumed-role/${name}/tuesday`;
const PATIENTLY = { timeout: 120_000, interval: 250 };

/** The objects of the stack's own bucket that hold the tests' marker. */
async function holders({ stack, s3 }: Awaited<ReturnType<typeof onMoto>>): Promise<string[]> {
  const Bucket = stack.one('S3::Bucket', 'FanmergeBucket').name;
  const { Contents = [] } = await s3.send(new ListObjectsV2Command({ Bucket }));
  const read = async (Key: string) => (await s3.send(new GetObjectCommand({ Bucket, Key }))).Body.transformToString();
  return (
    await Promise.all(Contents.map(async ({ Key }) => ((await read(Key)).includes('qzjxkv') ? [Key] : [])))
  ).flat();
}

test('several Lambdas read a bucket at once, and a batch that fails is listed as skipped', async () => {
  const aws = await onMoto(
    () => ({ model: false }),
    (handler, { batch, failure }) =>
      handler === 'read' && batch === 1 && !failure ? 'Runtime.OutOfMemory' : undefined,
  );
  const Bucket = aws.stack.one('S3::Bucket', 'Documents').name;
  // Each fills a batch, with little to index.
  const padding = `<!--${'x'.repeat(8 * 2 ** 20)}-->`;
  for (const place of ['castle', 'ferry', 'museum']) {
    const Body = `<html><body><p>The ${place} ticket costs $9.</p>${padding}</body></html>`;
    await aws.s3.send(new PutObjectCommand({ Bucket, Key: `${place}.html`, Body }));
  }
  const release = aws.gate.hold('read');
  const { runId } = (
    await aws.api('POST', '/runs', { question: 'Q', topics: [{ name: 'castle ticket' }, { name: 'museum ticket' }] })
  ).json;
  // No batch can end while it is held, so these are under way together.
  await vi.waitUntil(
    () => aws.host.busy.filter((name) => name === aws.stack.lambda('read').name).length >= 2,
    PATIENTLY,
  );
  expect((await aws.api('GET', `/runs/${runId}`)).json).toMatchObject({
    phase: 'reading',
    reading: { files: 3, read: 0 },
  });
  release();
  await aws.ended();

  const report = (await aws.api('GET', `/runs/${runId}/report`)).json;
  expect([aws.gate.refused, report.missing]).toEqual([[], []]);
  expect(report.skipped).toEqual([
    { source: 'ferry.html', reason: 'its batch could not be read: its Lambda ran out of memory' },
  ]);
});

test("under IAM a run is its caller's, is charged to them, sees only their documents, and can be deleted", async () => {
  const bedrock = await fakeBedrock(['ferry']);
  const aws = await onMoto((baseUrl) => ({
    model: { ...BEDROCK_MODEL, baseUrl },
    documents: ['s3://town/open', { url: 's3://town/board', groups: ['board'] }],
    admins: [role('Ops')],
    groups: { board: [role('Director')] },
    callerDailyBudget: 5,
  }));
  aws.gate.upstreams.bedrock = bedrock;
  await aws.s3.send(new CreateBucketCommand({ Bucket: 'town' }));
  const put = (Key: string, Body: string) => aws.s3.send(new PutObjectCommand({ Bucket: 'town', Key, Body }));
  await put('open/ferry.md', 'The ferry is open daily. Unquoted: qzjxkv.');
  await put('board/ferry.md', 'The ferry is to be sold.');

  const report = await aws.research('What of the ferry?');
  expect([report.status, JSON.stringify(report).includes('sold')]).toEqual(['complete', false]);
  const path = `/runs/${report.runId}`;
  const seenBy = async (who: string) => [
    (await aws.api('GET', path, undefined, who)).status,
    (await aws.api('GET', '/runs', undefined, who)).json.items.length,
  ];
  expect(await seenBy(sessionOf('Analyst'))).toEqual([200, 1]);
  expect(await seenBy(sessionOf('Director'))).toEqual([404, 0]);
  expect(await seenBy(sessionOf('Ops'))).toEqual([200, 1]);

  const spent = expect.closeTo(report.usage.cost, 5);
  expect(report.usage.cost).toBeGreaterThan(0);
  expect((await aws.api('GET', '/spend', undefined, sessionOf('Ops'))).json).toMatchObject({
    stack: { spent, held: 0, budget: 200 },
    callers: [{ name: role('Analyst'), spent }],
  });
  expect(await aws.api('POST', '/runs', { question: 'Again?' })).toMatchObject({ status: 429 });

  const checks = (await aws.api('POST', '/checks', undefined, sessionOf('Director'))).json;
  expect(checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(checks.map(({ name }) => name)).toEqual([
    'planner model',
    'documents in s3://town/open',
    'documents in s3://town/board',
    'model',
    'writer model',
  ]);

  expect(await holders(aws)).not.toEqual([]);
  await put('open/ferry.md', 'The ferry is closed.');
  expect((await aws.api('DELETE', path, undefined, sessionOf('Director'))).status).toBe(404);
  expect((await aws.api('DELETE', path, undefined, CALLER)).status).toBe(200);
  await vi.waitUntil(() => aws.host.invocations.some(({ event }) => event.deleted), PATIENTLY);
  expect([aws.gate.refused, await holders(aws), await seenBy(sessionOf('Ops'))]).toEqual([[], [], [404, 0]]);
});

test('deleting uploads has the sweep remove their cached text', async () => {
  const aws = await onMoto(() => ({ model: false }));
  await aws.api('POST', '/uploads/some-files?path=ferry.txt', 'The ferry costs $14.');
  await aws.api('POST', '/uploads/some-files?path=door.txt', 'The door code is qzjxkv.');
  await aws.api('POST', '/runs', { question: 'ferry cost', uploads: 'some-files' });
  await aws.ended();
  expect(await holders(aws)).toContainEqual(expect.stringMatching(/^cache\//));
  expect((await aws.api('DELETE', '/uploads/some-files')).status).toBe(200);
  await vi.waitUntil(() => aws.host.invocations.some(({ event }) => 'deleted' in event), PATIENTLY);
  expect([aws.gate.refused, await holders(aws)]).toEqual([[], []]);
});

test("a Lambda copies a local model from the deployment's assets, and only the one that it needs", async () => {
  const source = 'https://ferry.example';
  const quote = 'The ferry to Skerrow does not sail on Sundays.';
  const fact = { text: 'There is no Sunday ferry to Skerrow.', citations: [{ source, quote }] };
  const { url } = await fakeResearcher(({ topic }) => ({
    topic,
    confidence: 'high',
    facts: [fact],
    sources: [{ url: source, text: quote }],
  }));
  const aws = await onMoto(() => ({ researcher: url, model: false, localModels: 'on' }));
  const { bucket: Bucket, keys } = aws.stack.deploymentOf('research').weights;
  await aws.s3.send(new CreateBucketCommand({ Bucket }));
  for (const model of [CATALOGUE.entailer, CATALOGUE.embedder]) {
    for (const file of [model.tokenizer, model.weights]) {
      const Body = readFileSync(join(WEIGHTS_ENV.FANMERGE_WEIGHTS, storedPath(model, file)));
      await aws.s3.send(new PutObjectCommand({ Bucket, Key: keys[weightsId(file)], Body }));
    }
  }
  const report = await aws.research('Sunday ferries');
  expect([aws.gate.refused, report.notes ?? [], report.claims[0].citations[0].check]).toEqual([[], [], 'verified']);
  const copied = aws.gate.calls.filter(({ handler, resource }) => handler === 'research' && resource.includes(Bucket));
  expect(copied.map(({ resource }) => resource.split('/')[1])).toEqual(
    [CATALOGUE.entailer.tokenizer, CATALOGUE.entailer.weights].map((file) => keys[weightsId(file)]),
  );
});
