import { expect, it } from 'vitest';
import { DEMO_SOURCES } from '../../cli/demo/sources.ts';
import { type LocalModels, NO_LOCAL_MODELS } from '../../shared/contracts/local-models.ts';
import { reconcileFindings } from '../../shared/pipeline/reconcile-findings.ts';
import { testModels } from '../support/services.ts';
import { judgedReport, said, stated } from './support.ts';

const SLOW = 60_000;
const REWORDED = [
  said('a', 'Kestrel keeps its logs for 90 days.', '2025-01-01'),
  said('b', 'Kestrel retains logs for 30 days.', '2026-01-01'),
  said('c', 'Kestrel keeps its logs for 90 days.'),
  stated('d', '5 kg', { attribute: 'weight' }),
  stated('e', '6 kg', { attribute: 'mass' }, { primary: true }),
  stated('f', '$5m', { attribute: 'revenue' }),
  stated('g', '$1m', { attribute: 'profit' }),
];

const refuse = () => Promise.reject(new Error('a model was asked for'));
const FAILING: LocalModels = { ...NO_LOCAL_MODELS, embedder: refuse, entailer: refuse };

it(
  'finds conflicts in other words, in any order, and rebuilds them without the models',
  async () => {
    const report = await judgedReport(REWORDED, testModels);
    expect(
      report.conflicts.map(({ rule, values }) => [rule, ...values.map(({ value, origins }) => `${value}×${origins}`)]),
    ).toEqual([
      ['primary', '6 kg×1', '5 kg×1'],
      [null, '90 days×2', '30 days×1'],
    ]);
    expect(report.matches?.model).toContain((await testModels.entailer())?.digest);
    expect(await judgedReport(REWORDED.toReversed(), testModels)).toEqual(report);
    expect(await reconcileFindings(REWORDED, { matches: report.matches, localModels: FAILING })).toEqual(report);
  },
  SLOW,
);

it(
  'lets no rule settle a match that the model is not sure of',
  async () => {
    const { matches } = await judgedReport(REWORDED, testModels);
    const unsure = { model: 'm', pairs: matches?.pairs.map((pair) => ({ ...pair, sure: false })) ?? [] };
    const { conflicts } = await reconcileFindings(REWORDED, { matches: unsure });
    expect(conflicts).toMatchObject(
      Array(2).fill({ rule: null, reason: expect.stringContaining('worded differently') }),
    );
  },
  SLOW,
);

it(
  "keeps two owners' paraphrases apart",
  async () => {
    const findings = [said('Acme', 'Logs are kept for 90 days.'), said('Bolt', 'Logs are retained for 30 days.')];
    const { matches, conflicts } = await judgedReport(findings, testModels);
    expect([matches?.pairs.length, conflicts]).toEqual([1, []]);
  },
  SLOW,
);

it('says what was not compared when the models are off, or fail', async () => {
  expect((await judgedReport(REWORDED, NO_LOCAL_MODELS)).notes).toEqual([NO_LOCAL_MODELS.absence()]);
  expect((await judgedReport(REWORDED, FAILING)).notes).toEqual([expect.stringContaining('a model was asked for')]);
});

it('says so when there are more facts than it searches', async () => {
  const facts = Array.from({ length: 2_001 }, (_, at) => `Shelf ${at} is full.`);
  const { notes } = await judgedReport([{ ...said('a', ''), facts }], FAILING);
  expect(notes).toEqual([expect.stringContaining('2,000 best-ranked facts')]);
});

it('asks for no model in the demo, in a table, or where the names or the language differ', async () => {
  const demo = Object.entries(DEMO_SOURCES).map(([topic, sources]) => ({
    topic,
    sources,
    facts: sources.flatMap(({ url, text = '' }) =>
      text.split('\n').map((quote) => ({ text: quote, citations: [{ source: url, quote }] })),
    ),
  }));
  const others = [
    said('a', 'Acme keeps its logs for 90 days.'),
    said('b', 'Bolt retains logs for 30 days.'),
    said('c', 'Der Eintritt in den Zoo kostet für die Gäste 18 €.'),
    said('d', 'Der Zoo verlangt für den Eintritt von den Gästen 22 €.'),
  ];
  const fields = ['weight', 'mass'].map((name) => ({ name, type: 'quantity' as const }));
  const row = REWORDED.slice(3, 5).map((finding) => ({ ...finding, topic: 'Acme' }));
  const reports = await Promise.all([
    judgedReport(demo, FAILING),
    judgedReport(others, FAILING),
    reconcileFindings(row, { plan: { entities: ['Acme'], fields }, localModels: FAILING }),
  ]);
  expect(reports.map(({ matches }) => matches)).toEqual([undefined, undefined, undefined]);
  expect(reports[0].conflicts).toMatchObject([{ subject: 'Baga beach shacks', rule: 'recency' }]);
});

it.each([
  ['tenants', 'landlords'],
  ['buyers', 'sellers'],
  ['borrowers', 'lenders'],
])('keeps apart what %s and %s must do', async (one, other) => {
  const findings = [
    said('one', `Dalby ${one} must give 30 days of notice.`),
    said('two', `Dalby ${other} must give 60 days of notice.`),
  ];
  expect((await judgedReport(findings, testModels)).conflicts).toEqual([]);
});
