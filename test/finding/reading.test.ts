import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { dropUnneeded } from '../../shared/sources/documents/drop-unneeded.ts';
import { joinReading, planReading, readBatch } from '../../shared/sources/documents/reading.ts';
import { scratch } from '../support/scratch.ts';
import { testServices } from '../support/services.ts';
import { recordingWork } from '../support/work.ts';
import { annualReport, askCorpus, indexRoots } from './library.ts';

const work = recordingWork();
const REPORTS = {
  'BRIGHTMOOR_2022.pdf': annualReport('Brightmoor', 2022, 'We spent $900 million on research.'),
  'NORVALE_2021.pdf': annualReport('Norvale', 2021, 'We spent $120 million on research.'),
  'NORVALE_2022.pdf': annualReport('Norvale', 2022, 'We spent $140 million on research.'),
};

/** A file's stamp is trusted only once the file is a little old. */
function later() {
  const time = Date.now() + 60_000;
  vi.spyOn(Date, 'now').mockReturnValue(time);
}
afterEach(() => void vi.restoreAllMocks());

async function readFor(topic: string, folder: string, services) {
  const { reading, batches, files } = await planReading(
    { roots: [folder], plan: { topics: [{ name: topic }] } },
    services,
    work,
  );
  for (let batch = 0; batch < batches; batch++) await readBatch(reading, batch, services, work);
  const joined = await joinReading(reading, services);
  return { files, ...joined, ...askCorpus(joined.corpus, services) };
}

describe('the reading stage', () => {
  const topic = 'How much did Norvale spend on research in 2022?';

  test('reads only what a topic needs, once, and says so', async () => {
    const [folder, services] = [scratch(REPORTS), testServices()];
    later();
    const first = await readFor(topic, folder, services);
    expect(first).toMatchObject({
      files: 1,
      documents: 1,
      skipped: [],
      notes: [expect.stringMatching(/^Of 3 documents, 2 /)],
    });
    expect(await first.quotes(topic)).toEqual(['We spent $140 million on research.']);
    expect(await readFor(topic, folder, services)).toMatchObject({ files: 0, corpus: first.corpus });
    expect(await readFor('research spending', folder, services)).toMatchObject({ files: 2, documents: 3, notes: [] });
  });

  test('a later topic or search reads what it needs then, or says that it could not', async () => {
    const folder = scratch(REPORTS);
    const run = await readFor(topic, folder, testServices());
    expect(await run.quotes("Brightmoor's research spending")).toEqual(['We spent $900 million on research.']);
    rmSync(join(folder, 'NORVALE_2021.pdf'));
    expect(await run.find('Norvale research in 2021')).toMatchObject({
      excerpts: [],
      notes: [expect.stringMatching(/NORVALE_2021.pdf.*no such file/)],
    });
    await expect(run.read('NORVALE_2021.pdf')).rejects.toThrow(/no such file/);
    writeFileSync(join(folder, 'NORVALE_2021.pdf'), REPORTS['NORVALE_2021.pdf']);
    expect((await run.read('NORVALE_2021.pdf')).text).toContain('$120');
  });

  test('a file that was left unread and then changed is not served from an earlier run', async () => {
    const [folder, services] = [scratch(REPORTS), testServices()];
    later();
    await (await readFor(topic, folder, services)).read('BRIGHTMOOR_2022.pdf');
    writeFileSync(
      join(folder, 'BRIGHTMOOR_2022.pdf'),
      annualReport('Brightmoor', 2022, 'We spent $800 million on research.'),
    );
    expect((await (await readFor(topic, folder, services)).read('BRIGHTMOOR_2022.pdf')).text).toContain('$800');
  });

  test('batches run in any order and twice; one that fails is listed, and the next run reads it', async () => {
    const files = Array.from({ length: 2_100 }, (_, file) => [`${1000 + file}.txt`, `Crate ${file}.`]);
    const [roots, services] = [[scratch(Object.fromEntries(files))], testServices()];
    later();
    const { reading, batches } = await planReading({ roots }, services, work);
    expect(batches).toBe(3);
    await Promise.all([2, 0, 2].map((batch) => readBatch(reading, batch, services, work)));
    const { documents, skipped } = await joinReading(reading, services, { 1: 'out of memory' });
    expect([documents + skipped.length, skipped[0]?.reason]).toEqual([
      2_100,
      'its batch could not be read: out of memory',
    ]);
    expect(await planReading({ roots }, services, work)).toMatchObject({ batches: 1, files: skipped.length });
  });
});

describe('dropping what is not needed', () => {
  async function stored({ blobs }) {
    const all: string[] = [];
    for await (const { key } of blobs.list('cache')) all.push(`${key} ${await blobs.get(key)}`);
    return all.sort();
  }

  test("a deleted file's text stays while a run holds it, and then goes", async () => {
    const [folder, services] = [scratch({ 'a.txt': 'The code is heron.', 'b.txt': 'The bus is red.' }), testServices()];
    later();
    const first = await indexRoots([folder], services);
    rmSync(join(folder, 'a.txt'));
    await dropUnneeded(async () => ({ corpora: [first.corpus] }), services, work.signal);
    expect((await askCorpus(first.corpus, { ...services, blobs: { ...services.blobs } }).read('a.txt')).text).toMatch(
      /heron/,
    );
    await dropUnneeded(async () => ({ corpora: [] }), services, work.signal);
    expect((await stored(services)).join()).not.toMatch(/heron|a\.txt|\/segment\//);
    expect((await stored(services)).join()).toMatch(/bus is red/);
    expect(await (await indexRoots([folder], services)).quotes('bus')).toEqual(['The bus is red.']);
    rmSync(folder, { recursive: true });
    await dropUnneeded(async () => ({ corpora: [] }), services, work.signal);
    expect(await stored(services)).toEqual([]);
  });

  test('a run that is still reading loses nothing', async () => {
    const [roots, services] = [[scratch({ 'a.txt': 'The bus is red.' })], testServices()];
    const sparedSince = Date.now() - 1_000;
    const { reading } = await planReading({ roots }, services, work);
    await readBatch(reading, 0, services, work);
    await dropUnneeded(async () => ({ corpora: [], sparedSince }), services, work.signal);
    expect(await askCorpus((await joinReading(reading, services)).corpus, services).quotes('bus')).toHaveLength(1);
  });

  test.each(['is still under way', 'has begun too late to be seen'])(
    'a run that starts during a sweep, and %s, loses nothing',
    async (when) => {
      const [folder, services] = [
        scratch({ 'a.txt': 'The code is heron.', 'b.txt': 'The bus is red.' }),
        testServices(),
      ];
      // Until then the files are too new for the cache to vouch for.
      await sleep(2_100);
      await indexRoots([folder], services);
      rmSync(join(folder, 'a.txt'));
      let [looks, corpus] = [0, ''];
      const needsNow = async () => {
        if (++looks === 1) return { corpora: [] };
        const startedAt = Date.now();
        await sleep(20);
        ({ corpus } = await indexRoots([folder], services));
        return { corpora: [], sparedSince: when === 'is still under way' ? startedAt : undefined };
      };
      await dropUnneeded(needsNow, services, work.signal);
      const afresh = { ...services, blobs: { ...services.blobs } };
      expect(await askCorpus(corpus, afresh).quotes('bus')).toEqual(['The bus is red.']);
    },
  );

  test('unchanged runs add nothing, and a copy of a file adds no text', async () => {
    const [folder, services] = [scratch({ 'a.txt': 'The bus is red.' }), testServices()];
    later();
    for (let run = 0; run < 2; run++) await indexRoots([folder], services);
    const before = await stored(services);
    await indexRoots([folder], services);
    expect(await stored(services)).toEqual(before);
    writeFileSync(join(folder, 'b.txt'), readFileSync(join(folder, 'a.txt')));
    await indexRoots([folder], services);
    expect((await stored(services)).filter((blob) => blob.includes('bus is red'))).toHaveLength(1);
  });
});
