import { subscribe } from 'node:diagnostics_channel';
import { expect, test } from 'vitest';
import { testModels } from '../support/services.ts';

const children = [];
subscribe('child_process', ({ process: child }: any) => children.push(child));

const passages = (count: number) => Array.from({ length: count }, (_, at) => `Plan ${at} costs $${at} a month.`);

test('jobs for different models, sent together, each get their own outputs', async () => {
  const [ranker, embedder] = [await testModels.ranker(), await testModels.embedder()];
  const jobs = [
    () => ranker.score('Plan 7', passages(60)),
    () => embedder.embed(passages(60)),
    () => ranker.score('Plan 2', passages(3)),
  ];
  const together = await Promise.all(jobs.map((job) => job()));
  for (const [at, job] of jobs.entries()) expect(await job()).toEqual(together[at]);
  expect(together.map(({ length }) => length)).toEqual([60, 60, 3]);
});

test('a cancelled job ends with its reason, and the next is served', async () => {
  const ranker = await testModels.ranker();
  const cancel = new AbortController();
  const scoring = ranker.score('Plan 7', passages(50_000), cancel.signal);
  setTimeout(() => cancel.abort(new Error('cancelled')), 100);
  await expect(scoring).rejects.toThrow('cancelled');
  expect(await ranker.score('Plan 7', passages(2))).toHaveLength(2);
});

test('a runner that dies fails its job, and another takes its place', async () => {
  const ranker = await testModels.ranker();
  const scoring = ranker.score('Plan 7', passages(80));
  await new Promise(setImmediate);
  for (const child of children) if (child.spawnargs.includes('fanmerge-inference')) child.kill('SIGKILL');
  await expect(scoring).rejects.toThrow("the local model's process ended (SIGKILL)");
  expect(await ranker.score('Plan 7', passages(20))).toHaveLength(20);
});
