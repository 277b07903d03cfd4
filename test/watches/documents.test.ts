import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { sweepStore } from '../../shared/runs/sweep.ts';
import { openCorpus } from '../../shared/sources/documents/corpus.ts';
import { readJson } from '../../shared/store/blobs.ts';
import { readRun } from '../../shared/store/run-records.ts';
import { diffRuns } from '../../shared/watches/diff-runs.ts';
import { loadCopy, saveCopy } from '../../shared/watches/documents/snapshot.ts';
import { changeWatch, findWatch, saveForWatch } from '../../shared/watches/records.ts';
import { pdfFile, text } from '../documents/pdf-files.ts';
import { topicsNamed } from '../support/api.ts';
import { fanmerge, fanmergeJson } from '../support/cli.ts';
import { modelWorld } from '../support/model-world.ts';
import { topicFlags } from '../support/researcher.ts';
import { scratch } from '../support/scratch.ts';
import { brief, watchFolder } from './support.ts';

const vendor = (name: string, price: string, more = '') => `# ${name}\n\nThe price is ${price}.\n${more}`;
const VENDORS = { 'acme.md': vendor('Acme', '$10 a month'), 'bolt.md': vendor('Bolt', '$25 a month') };
const PRICES = { topics: topicsNamed('Acme price', 'Bolt price') };
const hosts = (names: string[]) => ['Host,Country', ...names.map((name) => `${name},Ireland`)].join('\n');
const HOSTS = Array.from({ length: 400 }, (_, at) => `Host ${at}`);

test('a weekly watch on documents, with a model, finds a change and never hides a gap', async () => {
  const { calls, env } = await modelWorld([]);
  const docs = scratch({ 'tea.md': 'The price of tea is $10.', 'rice.md': 'The price of rice is $3.' });
  const options = { home: scratch(), env };
  const flags = ['--docs', docs, '--model', 'openai-compatible:fake', '--schedule', '0 9 * * MON'];
  const { json } = await fanmergeJson(['watch', 'add', 'Groceries', ...topicFlags(['tea', 'rice']), ...flags], options);
  const run = async () => {
    const { stdout } = await fanmerge(['watch', 'run', json.watchId], options);
    return { stdout, asked: [...new Set(calls.splice(0).flatMap(({ topic }) => topic ?? []))].sort() };
  };

  expect(await run()).toEqual({ stdout: expect.stringContaining('fanmerge show'), asked: ['rice', 'tea'] });
  expect(await run()).toEqual({ stdout: expect.stringContaining('No differences'), asked: [] });
  writeFileSync(join(docs, 'tea.md'), 'The price of tea is $12.');
  expect(await run()).toEqual({ stdout: expect.stringMatching(/was: \$10[\s\S]*now: \$12/), asked: ['tea'] });
  rmSync(join(docs, 'rice.md'));
  expect((await run()).stdout).toMatch(/No longer found \(1\)\W+Rice \(the file is gone\)/);
  expect((await run()).stdout).toMatch(/No differences\.\nSome topics have no finding/);
});

test('a period, a price in a table and two swapped prices are all differences', async () => {
  const { run } = await watchFolder(VENDORS, PRICES);
  expect(brief(await run({ 'acme.md': vendor('Acme', '$10 a year') }))).toEqual([
    'changed [Acme price] The price is $10 a month. → The price is $10 a year.',
  ]);
  const table = (price: string) => `\n| Plan | Price |\n|---|---|\n| Basic | $5 |\n| Pro | ${price} |`;
  await run({ 'acme.md': vendor('Acme', '$10 a year', table('$20')) });
  expect(brief(await run({ 'acme.md': vendor('Acme', '$10 a year', table('$22')) }))).toEqual([
    expect.stringMatching(/^changed \[Acme price\] .*Pro.*\$20 → .*Pro.*\$22$/),
  ]);
  await run(VENDORS);
  expect(
    brief(await run({ 'acme.md': vendor('Acme', '$25 a month'), 'bolt.md': vendor('Bolt', '$10 a month') })),
  ).toEqual([
    'changed [Acme price] The price is $10 a month. → The price is $25 a month.',
    'changed [Bolt price] The price is $25 a month. → The price is $10 a month.',
  ]);
});

test('prices swapped under two headings are found even if the title changes too, and a move is one difference', async () => {
  const page = (year: number, acme: string, bolt: string) =>
    `# Prices ${year}\n\n## Acme\n\nIt costs ${acme}.\n\n## Bolt\n\nIt costs ${bolt}.`;
  const steps = (...order: string[]) => order.map((step) => `Then do step ${step}.`).join('\n\n');
  const files = { 'list.md': page(2025, '$10', '$25'), 'steps.txt': steps(...'ABCDEF') };
  const { run } = await watchFolder(files, { topics: topicsNamed('costs') });
  const { differences } = await run({ 'list.md': page(2026, '$25', '$10') });
  expect(differences.map(({ section, after }) => [section, after[0].text])).toEqual([
    [undefined, 'Prices 2026'],
    ['Acme', 'It costs $25.'],
    ['Bolt', 'It costs $10.'],
  ]);
  expect(brief(await run({ 'steps.txt': steps(...'EFABCD') }))).toEqual([
    'changed [costs] moved, with the 1 passage after it',
  ]);
});

test('a row that joins or leaves a long table is found with its place, and sorting the table changes no topic', async () => {
  const { run, events } = await watchFolder({ 'hosts.csv': hosts(HOSTS) }, { topics: topicsNamed('Host country') });
  const edited = HOSTS.toSpliced(300, 1).toSpliced(200, 0, 'Northwind');
  expect((await run({ 'hosts.csv': hosts(edited) })).differences).toMatchObject([
    {
      kind: 'new',
      after: [{ citations: [{ source: 'hosts.csv', row: 202, quote: expect.stringContaining('Northwind') }] }],
    },
    { kind: 'no longer found', before: [{ text: expect.stringContaining('Host 300') }] },
  ]);
  expect(await run({ 'hosts.csv': hosts(edited.toReversed()) })).toMatchObject({
    summary: 'No topic changed, but 1 other file did',
    otherFiles: [{ source: 'hosts.csv' }],
  });
  expect(events).toHaveLength(1);
});

test('an edit deep in a long paragraph is shown with its sentence and its words', async () => {
  const clauses = Array.from(
    { length: 60 },
    (_, at) => `Under clause ${at}, refunds are paid within thirty days of a request in writing.`,
  );
  const { run } = await watchFolder({ 'terms.txt': clauses.join(' ') }, { topics: topicsNamed('refunds') });
  const later = clauses[41].replace('thirty', 'ninety');
  expect((await run({ 'terms.txt': clauses.with(41, later).join(' ') })).differences).toMatchObject([
    { before: [{ text: clauses[41] }], after: [{ text: later }], edits: [{ from: 'thirty', to: 'ninety' }] },
  ]);
});

test("a file that goes, is renamed or is somebody else's changes no other topic", async () => {
  const files = { ...VENDORS, 'lunch.md': 'Soup is served at noon.' };
  const { run } = await watchFolder(files, PRICES);
  expect(await run({ 'lunch.md': 'Soup is served at one.' })).toMatchObject({
    differences: [],
    otherFiles: [{ source: 'lunch.md', change: 'changed' }],
  });
  expect(brief(await run({ 'lunch.md': 'Soup is served at one.\n\nAcme pays for it.' }))).toEqual([
    'new [Acme price] Acme pays for it.',
  ]);
  expect(await run({ 'acme.md': null, 'vendors/acme.md': VENDORS['acme.md'] })).toMatchObject({
    differences: [],
    otherFiles: [{ source: 'vendors/acme.md', change: 'renamed from acme.md' }],
  });
  expect(brief(await run({ 'bolt.md': null }))).toEqual(['no longer found [Bolt price] the file is gone']);
  expect(brief(await run({ 'bolt.md': vendor('Bolt', '$25', 'That is more than Acme asks.') }))).toEqual([
    'new [Bolt price, Acme price] a new file',
  ]);
  expect(brief(await run({ 'bolt.md': null }))).toEqual(['no longer found [Bolt price] the file is gone']);
  expect(await run()).toMatchObject({ differences: [] });
});

test('a damaged file is no change, is never "Nothing changed", and is compared again once it is mended', async () => {
  const page = (price: string) => gzipSync(vendor('Acme', price));
  const { run, events } = await watchFolder({ 'acme.md.gz': page('$10'), 'bolt.md': VENDORS['bolt.md'] }, PRICES);
  const unchecked = [{ name: 'acme.md.gz', reason: expect.any(String) }];
  expect(await run({ 'acme.md.gz': page('$10').subarray(0, 20) })).toMatchObject({
    summary: 'Not all was checked',
    differences: [{ kind: 'not checked', topics: ['Acme price'], document: 'acme.md.gz' }],
  });
  expect(await run()).toMatchObject({ summary: 'Not all was checked', differences: [], unchecked });
  expect(events).toMatchObject([{ type: 'watch.incomplete', subject: 'Not all was checked: Vendors' }]);
  expect(await run({ 'acme.md.gz': page('$10') })).toMatchObject({ summary: 'Nothing changed' });
  await run({ 'acme.md.gz': page('$10').subarray(0, 20) });
  expect(brief(await run({ 'acme.md.gz': page('$12') }))).toEqual([
    'changed [Acme price] The price is $10. → The price is $12.',
  ]);
});

test('a file that holds no text is listed when it comes, changes or goes, and leaves no run incomplete', async () => {
  const noise = (size: number) => Buffer.alloc(200 * size, 1);
  const { run, events } = await watchFolder({ ...VENDORS, 'demo.mp4': noise(1), 'model.bin': noise(1) }, PRICES);
  const listed = async (edits = {}) => {
    const { summary, differences, unchecked, otherFiles } = await run(edits);
    expect([differences, unchecked]).toEqual([[], []]);
    return otherFiles.length > 0
      ? otherFiles.map(({ source, change }) => `${source} ${change.split(';')[0]}`)
      : summary;
  };
  expect(await listed()).toBe('Nothing changed');
  expect(await listed({ 'demo.mp4': noise(2), 'model.bin': noise(2), 'tour.mov': noise(1) })).toEqual([
    'demo.mp4 changed',
    'model.bin changed',
    'tour.mov added',
  ]);
  expect(await listed({ 'demo.mp4': null })).toEqual(['demo.mp4 removed']);
  expect(events).toEqual([]);
  expect(brief(await run({ 'acme.md': noise(1) }))).toEqual(['not checked [Acme price] not a text file']);
  expect((await run()).summary).toBe('Not all was checked');
});

test('a picture that is not read is a gap only when its file has changed', async () => {
  const page = (alt: string) => `<h1>Acme</h1><p>The price is $10.</p><img src="${alt}.png" width="900" height="600">`;
  const { run, first } = await watchFolder({ 'acme.html': page('old') }, PRICES);
  expect(first.unchecked).toEqual([{ name: 'acme.html', reason: expect.stringContaining('picture') }]);
  expect((await run()).summary).toBe('Nothing changed');
  expect((await run({ 'acme.html': page('new') })).summary).toBe('Not all was checked');
});

test('the pages that a cut-short PDF lacks are not gone, and are not new when it is whole again', async () => {
  const pages = (last: string) =>
    ['Acme charges $10 a month.', 'Backups are made daily.', last].map((words) => text(72, 300, words));
  const whole = Buffer.from(pdfFile(pages('Support is by email.')));
  const { run } = await watchFolder({ 'terms.pdf': whole }, { topics: topicsNamed('charges') });
  const cut = await run({ 'terms.pdf': whole.subarray(0, whole.lastIndexOf('/Length')) });
  expect([cut.status, ...brief(cut)]).toEqual(['complete', expect.stringMatching(/^not checked .*damaged/)]);
  expect((await run({ 'terms.pdf': pdfFile(pages('Support is by phone.')) })).differences).toMatchObject([
    { kind: 'changed', after: [{ text: 'Support is by phone.', citations: [{ page: 3 }] }] },
  ]);
});

test('`diff` finds an edit that neither run quotes, in a document that both cite', async () => {
  const { first, run, client } = await watchFolder(
    { 'hosts.csv': hosts(HOSTS) },
    { topics: topicsNamed('Host 7 country') },
  );
  const second = await run({ 'hosts.csv': hosts(HOSTS.toSpliced(300, 1)) });
  const [before, after] = await Promise.all([first, second].map(({ runId }) => client.report(runId)));
  expect(JSON.stringify([before, after])).not.toContain('Host 300');
  expect(brief(await diffRuns(client, before, after))).toEqual([
    expect.stringMatching(/^no longer found \[Host 7 country\] .*Host 300/),
  ]);
});

test('documents that answer no topic are compared all the same', async () => {
  const { first, run } = await watchFolder({ 'notes.md': 'Soup is at noon.' }, { topics: topicsNamed('penalties') });
  expect(first).toMatchObject({ status: 'failed', outcome: 'baseline' });
  expect(brief(await run({ 'notes.md': 'Soup is at one.' }))).toEqual([
    'changed [penalties] Soup is at noon. → Soup is at one.',
  ]);
});

test('what a watch compares with outlives its runs and the cache, is kept once, and goes with the watch', async () => {
  const { first, run, client, services, watchId, stored } = await watchFolder(VENDORS, PRICES);
  const copies = await stored('/documents');
  const second = await run(VENDORS);
  expect([copies.length, await stored('/documents')]).toEqual([2, copies]);
  for (const { runId } of [first, second]) await client.delete(runId);
  await services.blobs.removeFolder('cache');
  expect(brief(await run({ 'acme.md': vendor('Acme', '$12 a month') }))).toHaveLength(1);
  const later = await stored('/documents');
  expect([later.length, later.filter((key) => copies.includes(key)).length]).toEqual([2, 1]);
  await client.watches.remove(watchId);
  expect(await stored()).toEqual([]);
});

test("a sweep spares the documents of a watch's run until the watch has compared them", async () => {
  const { first, services, docs, watchId } = await watchFolder(VENDORS, PRICES);
  writeFileSync(join(docs, 'acme.md'), vendor('Acme', '$99 a month'));
  const { corpus } = await readRun(services.table, first.runId);
  const { compared } = await findWatch(services.table, watchId);
  const textAfterSweep = async (progress: object) => {
    await changeWatch(services.table, watchId, () => progress);
    await sweepStore(services);
    return (await (await openCorpus(corpus, { ...services.blobs })).source(0)).text;
  };
  expect(await textAfterSweep({ compared: undefined })).toContain('$10');
  await expect(textAfterSweep({ compared })).rejects.toThrow('no longer in the cache');
});

test('each new document is a new row, and a correction carries over while the cell finds the same', async () => {
  const sheet = (price: string) => `Price: ${price}\n`;
  const request = { eachDocument: true, fields: [{ name: 'Price', type: 'money' }] };
  const { first, run, client, ended, events, entry } = await watchFolder({ 'acme.md': sheet('$10') }, request);
  const cells = async ({ runId }) => (await client.report(runId)).table.rows.map(({ cells }) => cells[0].value);
  const correct = async ({ runId }, value: string) => {
    await client.correct(runId, { entity: 'acme.md', field: 'Price', value });
    await ended(runId, 2);
  };
  await correct(first, '$11');
  expect([events, (await entry(first.runId)).outcome]).toEqual([[], 'baseline']);
  const second = await run({ 'bolt.md': sheet('$25') });
  expect([brief(second), await cells(second)]).toEqual([['new [bolt.md] a new file'], ['$11', '$25']]);
  await correct(second, '');
  const third = await run();
  expect([await cells(second), await cells(third)]).toEqual([
    ['$10', '$25'],
    ['$10', '$25'],
  ]);
  await correct(third, '$11');
  const fourth = await run({ 'acme.md': sheet('$15') });
  expect([fourth.differences.length, await cells(fourth), events.length]).toEqual([1, ['$15', '$25'], 2]);
});

test('a watch that kept no documents, as in format 1, reports only the quotes that are gone', async () => {
  const table = '\n| Plan | Price |\n|---|---|\n| Basic | $5 |\n| Pro | $20 |';
  const files = { ...VENDORS, 'acme.md': vendor('Acme', '$10 a month', table) };
  const { run, services, watchId } = await watchFolder(files, PRICES);
  const quoted = (topic: string, source: string, text: string) => ({
    topics: [topic],
    values: [{ text, citations: [{ source, quote: text, check: 'verified' }] }],
  });
  const facts = [
    quoted('Acme price', 'acme.md', '| Plan | Price |\n|---|---|\n| Pro | $20 |'),
    quoted('Acme price', 'acme.md', '# Acme\n\nThe price is $10 a month.'),
    quoted('Acme price', 'acme.md', 'The price is $10 a month. þ ¨'),
    quoted('Bolt price', 'bolt.md', 'The price is $25 a year.'),
  ];
  const known = await saveForWatch<any>(services.blobs, watchId, { facts, disputes: [], missing: [] });
  await changeWatch(services.table, watchId, () => ({ known, snapshot: undefined }));
  const upgraded = await run();
  expect(brief(upgraded)).toEqual(['changed [Bolt price] The price is $25 a year. → The price is $25 a month.']);
  expect(upgraded.unchecked).toMatchObject([{ name: 'The documents' }]);
  expect(await run()).toMatchObject({ summary: 'Nothing changed' });
});

test('a new reader makes no difference of its own, and hides no edit', async () => {
  const terms = '\nBackups are daily.\n\nSupport is by email.';
  const files = { 'acme.md': vendor('Acme', '$10', terms), 'bolt.md': vendor('Bolt', '$25', terms) };
  const { run, services, watchId } = await watchFolder(files, PRICES);
  const { blobs, table } = services;
  const snapshot = await readJson<any>(blobs, (await findWatch(table, watchId)).snapshot);
  for (const file of snapshot.files) {
    const marked = (await loadCopy(blobs, file)).map((block) => ({ ...block, text: `**${block.text}**` }));
    Object.assign(file, { reader: 'an earlier one', copy: await saveCopy(blobs, `watches/${watchId}`, marked) });
  }
  await changeWatch(table, watchId, async () => ({ snapshot: await saveForWatch(blobs, watchId, snapshot) }));
  expect(brief(await run({ 'bolt.md': vendor('Bolt', '$30', terms) }))).toEqual([
    'changed [Bolt price] **The price is $25.** → The price is $30.',
  ]);
  expect(brief(await run({ 'acme.md': vendor('Acme', '$12', terms) }))).toEqual([
    'changed [Acme price] The price is $10. → The price is $12.',
  ]);
});

test('`watch run` and `diff` save what they show, and among the documents it is no source', async () => {
  const [docs, out, options] = [scratch(VENDORS), scratch(), { home: scratch() }];
  const flags = [...topicFlags(['Acme price']), '--docs', docs, '--local-models', 'off', '--schedule', '@daily'];
  const { watchId } = (await fanmergeJson(['watch', 'add', 'Vendors', ...flags], options)).json;
  const first = (await fanmergeJson(['watch', 'run', watchId], options)).json;
  expect((await fanmerge(['watch', 'run', watchId, '--out', join(out, 'a.pdf')], options)).stderr).toContain(
    'no known format',
  );

  writeFileSync(join(docs, 'acme.md'), vendor('Acme', '$10 a year'));
  const names = ['a.md', 'a.html', 'a.csv', 'a.xlsx', 'a.docx', 'a.json'];
  const second = (
    await fanmergeJson(['watch', 'run', watchId, ...names.flatMap((name) => ['--out', join(out, name)])], options)
  ).json;
  expect(JSON.parse(readFileSync(join(out, 'a.json'), 'utf8'))).toEqual(second);
  await fanmerge(
    ['diff', first.runId, second.runId, '--out', join(out, 'b.md'), '--out', join(out, 'b.json')],
    options,
  );
  for (const name of [...names, 'b.md', 'b.json']) {
    const bytes = readFileSync(join(out, name));
    const parts = /x$/.test(name) ? Object.values(unzipSync(bytes)) : [bytes];
    expect(Buffer.concat(parts).toString()).toMatch(/10 a month[\s\S]*10 a year/);
    writeFileSync(join(docs, name), bytes);
  }
  const onto = (name: string) => ['watch', 'run', watchId, '--out', join(docs, name)];
  expect((await fanmerge(onto('acme.md'), options)).stderr).toContain('is among the --docs');
  const third = (await fanmergeJson(onto('a.xlsx'), options)).json;
  expect(third).toMatchObject({ summary: 'Nothing changed', otherFiles: [] });
  expect((await fanmerge(['diff', second.runId, third.runId], options)).stdout).toBe('No differences.');
});
