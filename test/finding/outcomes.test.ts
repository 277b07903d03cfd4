import { describe, expect, test } from 'vitest';
import { testServices } from '../support/services.ts';
import { indexFiles, withoutModels } from './library.ts';

const POLICIES = {
  'repositories.md':
    '# Repositories\n\nA fork may leave the network of its parent repository.\n\n## Deletion\n\n## Backups\n\nBackups are kept for 90 days.',
  'billing.md': '# Billing\n\nRefunds are issued to the original payment method.',
};

describe('a topic', () => {
  test('is answered, with the place of each quote', async () => {
    const { facts } = await (await indexFiles(POLICIES)).research('How long are backups kept?');
    const quote = 'Backups are kept for 90 days.';
    expect(facts).toEqual([
      {
        text: quote,
        citations: [{ source: 'repositories.md', quote, start: POLICIES['repositories.md'].indexOf(quote) }],
      },
    ]);
  });

  test.each([
    ['3. Grant of Patent License. ', 'Each party may use the inventions of the other, '.repeat(12)],
    ['3. Grant of Patent License.\n\n', 'Each party may use the inventions of the other'],
    ['3. Grant of patent license\n\n3.1 ', 'Each party may use the inventions of the other'],
  ])('is not answered by the title %j alone', async (title, clause) => {
    const index = await indexFiles({ 'terms.txt': `These terms bind both parties.\n\n${title}${clause}.` });
    const [first] = await index.quotes('grant of patent license');
    expect(first).toContain(`${title}Each party may use`);
  });

  test('keeps apart the same price in two declared currencies', async () => {
    const list = (name: string) => `All prices are in ${name} dollars.\n\nA backup costs $20 a month.`;
    const index = await indexFiles({ 'a.txt': list('US'), 'b.txt': list('Canadian') });
    const { facts } = await index.research('What does a backup cost?');
    const priced = facts.filter(({ text }) => text.includes('$20'));
    expect(priced.map(({ citations }) => citations?.length)).toEqual([1, 1]);
  });

  test('is answered by its name where its brief asks for more', async () => {
    const brief = 'Find the retention, encryption, storage region, restore time and testing schedule.';
    const index = await indexFiles(POLICIES);
    expect(await index.quotes('backups', { brief })).toEqual(['Backups are kept for 90 days.']);
  });

  test('that asks how many it employs finds its employees', async () => {
    const index = await indexFiles({
      'a.txt': `${'Many people buy our shoes.\n\n'.repeat(40)}We have 7,300 employees.`,
    });
    expect(await index.quotes('How many people does it employ?')).toContain('We have 7,300 employees.');
  });

  test('has no plain answer, and shows what is near', async () => {
    expect(await (await indexFiles(POLICIES)).research('What is the fee for international refunds?')).toMatchObject({
      facts: [],
      unanswered: { reason: 'no plain answer in the 2 documents', nearest: [{ source: 'billing.md' }] },
    });
  });

  test('has nothing on it', async () => {
    expect((await (await indexFiles(POLICIES)).research('dental insurance')).unanswered).toEqual({
      reason: 'nothing on it in the 2 documents',
      nearest: [],
    });
  });

  test.each(['parental leave', 'deletion', 'How long are backups kept on an iPhone?'])(
    '"%s" is not answered by its words in another sense, by a heading, or for another thing',
    async (topic) => {
      expect(await (await indexFiles(POLICIES)).quotes(topic)).toEqual([]);
    },
  );

  test('is answered by words alone with no model, and says so', async () => {
    const finding = await (await indexFiles(POLICIES, withoutModels())).research('How long are backups kept?');
    expect(finding).toMatchObject({
      facts: [{ text: 'Backups are kept for 90 days.' }],
      notes: [expect.stringContaining('matched words only')],
    });
  });

  test('in German is found in another inflection', async () => {
    const index = await indexFiles({
      'de.txt': 'Zum Löschen ganzer Zeilen dient der Befehl dd.\n\nDas ist der Anfang.',
    });
    expect(await index.quotes('Wie löscht man eine ganze Zeile?')).toEqual([expect.stringContaining('dd')]);
  });

  test('in German, and a labelled row, ask for no model', async () => {
    const services = { ...testServices(), localModels: { ranker: () => expect.unreachable() } as any };
    const index = await indexFiles(
      { 'de.txt': 'Die Fähre ist für 12 Euro zu haben.', 'v.csv': 'Name,Price,Town\nAcme,$5,\nBolt,$6,Ely' },
      services,
    );
    expect(await index.quotes('Was ist für die Fähre in Euro zu zahlen?')).toHaveLength(1);
    const fields = [
      { name: 'price', type: 'money' },
      { name: 'town', type: 'name' },
    ];
    expect((await index.research('Acme', { fields })).facts.map(({ value }) => value)).toEqual(['$5']);
  });
});

describe("one company's documents", () => {
  const FILINGS = {
    'BRIGHTMOOR_2022.txt': 'Brightmoor annual report\n\nIn 2022, we spent $900 million on capital expenditures.',
    'NORVALE_2022.txt': 'Norvale annual report\n\nWe sell anvils.',
  };

  test.each([testServices, withoutModels])('do not answer for another, case %#', async (services) => {
    const index = await indexFiles(FILINGS, services());
    expect(await index.quotes("What were Brightmoor's capital expenditures in 2022?")).toHaveLength(1);
    expect(await index.quotes("What were Norvale's capital expenditures in 2022?")).toEqual([]);
    expect(await index.quotes("What were Tessel's capital expenditures in 2022?")).toEqual([]);
    expect(await index.quotes('Tessel capital expenditures 2022')).toEqual([]);
  });

  test("are joined by what nobody's documents say of it", async () => {
    const index = await indexFiles({
      'acme.md': '# Acme\n\nThe Pro plan costs $25.',
      'bolt.md': '# Bolt\n\nThe Pro plan costs $25.',
      'notes.txt': 'The Pro plan of Acme costs $30.\n\nThe Pro plan of Cedar costs $8.',
    });
    expect((await index.quotes('Acme Pro plan cost')).sort()).toEqual([
      'The Pro plan costs $25.',
      'The Pro plan of Acme costs $30.',
    ]);
    expect(await index.quotes('What does the Acme Pro plan cost in Lisbon?')).toEqual([]);
    // The same words about two owners are two facts.
    expect((await index.quotes('Pro plan cost')).filter((text) => text.includes('$25'))).toHaveLength(2);
  });
});

test("a changed passage brings the other version's, though that lacks the topic's words", async () => {
  const version = (date: string, basis: string) =>
    `# Privacy statement\n\nEffective date: ${date}\n\nWe rely on ${basis} for transfers of data from the EU.`;
  const index = await indexFiles({
    'new.md': version('March 1, 2024', 'standard clauses'),
    'old.md': version('May 4, 2020', 'the Harbour Shield'),
  });
  const { facts, sources } = await index.research('Harbour Shield');
  expect(facts.map(({ text }) => text)).toEqual([
    expect.stringContaining('Harbour'),
    expect.stringContaining('standard'),
  ]);
  expect(sources.map(({ url, supersededBy }) => [url, supersededBy])).toEqual([
    ['old.md', 'new.md'],
    ['new.md', undefined],
  ]);
});

describe('a cell', () => {
  const row = async (files: Record<string, string>, entity: string, name: string, type = 'text') => {
    const { facts, leads } = await (await indexFiles(files)).research(entity, { fields: [{ name, type }] });
    return { values: facts.map(({ value }) => value), leads: leads?.[name]?.map(({ quote }) => quote) };
  };

  test.each([
    ['v.md', '| Vendor | Sales (in millions) |\n|---|---|\n| Acme | $40 |', 'sales', 'money', '$40 million'],
    ['v.md', '| | Acme | Bolt |\n|---|---|---|\n| Seats | 4 | 9 |\n| Town | Ely | Rye |', 'seats', 'number', '4'],
    ['v.csv', 'Vendor;Seats;Rate\nAcme;15.000;1,5\nBolt;2.500;2,25', 'seats', 'number', '15000'],
    ['v.csv', 'Vendor,Employees\nAcme,250', 'How many employees does it have?', 'number', '250'],
    ['acme/LICENSE', 'The MIT License (MIT)\n\nPermission is granted.', 'licence', 'name', 'MIT'],
    ['acme/LICENSE', '  Apache License\n  Version 2.0, January 2004', 'licence', 'name', 'Apache 2.0'],
    ['acme/LICENSE', 'Apache License\n\nVersion 2.0, January 2004', 'licence', 'name', 'Apache 2.0'],
    ['acme/README.md', '# acme\n\nUse it.\n\n## License\n\n[ISC](LICENSE) © Ann Lee', 'licence', 'name', 'ISC'],
    ['acme/README.md', '# acme\n\nUse it:\n\n## License\n\nMIT\n', 'licence', 'name', 'MIT'],
  ])('is filled from %s, case %#', async (file, content, field, type, value) => {
    expect(await row({ [file]: content }, 'Acme', field, type)).toEqual({ values: [value], leads: undefined });
  });

  test.each([
    '## License\n\nSee [LICENSE](LICENSE).',
    '[![License: MIT](https://img.example/mit.svg)](https://example.org)',
    '## License\n\nMIT\n\nThe fonts are not.',
  ])('takes no guess from %j', async (text) => {
    expect((await row({ 'acme/README.md': `# acme\n\n${text}` }, 'Acme', 'licence')).values).toEqual([]);
  });

  test('of a document is filled from under its first heading, and not from under a later one', async () => {
    const page = '<h2>Northpay service contract</h2><p>Fee: $195</p><h2>Rivals</h2><p>Fee: $9</p>';
    expect((await row({ 'a.html': `<title>Scan</title>${page}` }, 'a.html', 'fee', 'money')).values).toEqual(['$195']);
  });

  test('shows a sentence without its neighbours, and no date line', async () => {
    const page =
      '# Bolt\n\nUpdated: 2026-03-02\n\nBolt sells desks.\n\nThe trial lasts 14 days.\n\nSupport is by mail.';
    const { leads } = await row({ 'bolt.md': page }, 'bolt.md', 'How long is the trial?');
    expect(leads?.[0]).toBe('The trial lasts 14 days.');
    expect(leads?.join()).not.toContain('Updated');
  });

  test('that code cannot fill shows the passage with the value, from its own document alone', async () => {
    const report = (count: string) =>
      `${'Each employee may join the employee plan for employees.\n\n'.repeat(40)}At the end of the year we employed about ${count} people.\n\n/s/ Quill LLP\n\nWe have been the auditor since 1990.`;
    const files = { 'a.txt': report('4,100'), 'b.txt': report('7,300') };
    const staff = await row(files, 'b.txt', 'How many employees?', 'number');
    expect(staff.values).toEqual([]);
    expect(staff.leads?.join()).toContain('7,300');
    expect(staff.leads?.join()).not.toContain('4,100');
    expect((await row(files, 'b.txt', 'auditor')).leads?.[0]).toContain('Quill LLP');
  });
});
