import { describe, expect, it } from 'vitest';
import { FORBIDDEN_MODELS, markOf, typed } from './support.ts';

describe('a quote that its source takes back', () => {
  const QUOTE = 'The bridge opened in 1931.';
  const marks = async (text: string, quote = QUOTE) => [
    await markOf(QUOTE, quote, { text }),
    await markOf('The bridge was opened in 1931.', quote, { text }),
  ];

  it.each([
    ' That is false.',
    " But that's not true.",
    ' This claim, however, has since been debunked.',
    ' This statement was later retracted.',
    ' That date turned out to be wrong.',
    ' The council later withdrew this claim.',
    ' [Retracted]',
    ' False.',
    ' Correction: it opened in 1932.',
    ' Actually, it opened in 1932.',
    ' In reality, work had hardly begun.',
    '\n\n**Update:** the bridge opened in 1932.',
    ' It is made of steel.\n\nCorrection, 4 May 2026: the bridge opened in 1932.',
  ])('is only quoted before %j', async (rest) => {
    expect(await marks(QUOTE + rest)).toEqual(['quoted', 'quoted']);
  });

  it('is only quoted when the retraction is quoted with it', async () => {
    const text = `${QUOTE} That is false.`;
    expect(await marks(text, text)).toEqual(['quoted', 'quoted']);
  });

  it.each([
    ' That is true.',
    ' It is wrong to call it old.',
    ' It is not so long as the tunnel.',
    ' The ferry was withdrawn.',
    ' False alarms have closed it twice.',
    ' Actually, it is the oldest in town.',
    ' It is made of steel.\n\nCorrection: the mayor is Ann Roe.',
    '\n\nCorrection: an earlier version said that the bridge opened in 1930.',
  ])('is verified before %j', async (rest) => {
    expect(await marks(QUOTE + rest)).toEqual(['verified', 'verified']);
  });

  it('verifies the sentence before it, the correction, and the two together', async () => {
    const text = `The tunnel is long. ${QUOTE} Correction: it opened in 1932.`;
    for (const fact of ['The tunnel is long.', 'Correction: it opened in 1932.', text])
      expect(await markOf(fact, text, { text }, FORBIDDEN_MODELS)).toBe('verified');
  });
});

describe('a figure with a limiting word', () => {
  const marks = (quote: string, measure: string) => {
    const fact = typed('Zolvex', measure, '40 mg');
    const facts = [`The ${measure} of Zolvex is 40 mg.`, fact, { ...fact, text: quote }];
    return Promise.all(facts.map((one) => markOf(one, quote, { text: `# Zolvex\n\n${quote}` })));
  };

  it.each([
    ['Maximum dose: 40 mg', 'maximum dose'],
    ['Drug: Zolvex | Dose: 20 mg | Maximum dose: 40 mg', 'maximum dose'],
    ['Drug: Zolvex | Dose (maximum): 40 mg', 'maximum dose'],
    ['Drug: Zolvex | Dose limit: 40 mg', 'dose limit'],
    ['Zolvex | Starting dose: 40 mg', 'starting dose'],
    ['Drug: Zolvex | Paediatric dose: 40 mg', 'paediatric dose'],
    ['The average dose of Zolvex is 40 mg.', 'average dose'],
    ['The lethal dose of Zolvex is 40 mg.', 'lethal dose'],
    ['Zolvex has a maximum dose of 40 mg.', 'maximum dose'],
  ])('in %j verifies the %s, and not the dose', async (quote, measure) => {
    expect(await marks(quote, 'dose')).toEqual(['quoted', 'quoted', 'quoted']);
    expect(await marks(quote, measure)).toEqual(['verified', 'verified', 'verified']);
  });

  it.each(['Current dose: 40 mg', 'Zolvex dose: 40 mg', 'The current dose of Zolvex is 40 mg.'])(
    'is not in %j',
    async (quote) => expect(await marks(quote, 'dose')).toEqual(['verified', 'verified', 'verified']),
  );

  it('may be a date', async () => {
    const row = 'Project: Kiln | Planned opening: 2027-05-04';
    expect(await markOf(typed('Kiln', 'opening', '2027-05-04'), row)).toBe('quoted');
    expect(await markOf(typed('Kiln', 'planned opening', '2027-05-04'), row)).toBe('verified');
  });
});

describe('a row under a caption', () => {
  const markUnder = (caption: string, name: string, said: string) => {
    const row = `| ${name} | $40 | $30 |`;
    const text = `${caption}\n\n| | 2024 | 2023 |\n|---|---|---|\n${row}\n| Other | $7 | $6 |\n`;
    return markOf(`${said} was $40 in 2024.`, row, { text });
  };

  it.each([
    ['Amortisation by asset was as follows:', 'Goodwill', 'Amortisation of goodwill'],
    ['Deferred tax assets consist of the following:', 'Inventory', 'The deferred tax asset for inventory'],
    ['Revenue and profit of discontinued operations:', 'Revenue', 'Revenue of discontinued operations'],
    ['## Pro forma results', 'Revenue', 'Pro forma revenue'],
    ['GREATER CHINA', 'Revenue', 'Greater China revenue'],
  ])('needs %j', async (caption, name, inFull) => {
    expect(await markUnder(caption, name, name)).toBe('quoted');
    expect(await markUnder(caption, name, inFull)).toBe('verified');
  });

  it.each(['Consolidated Statements of Income', 'Selected financial data', 'Revenue was as follows:'])(
    'does not need %j',
    async (caption) => expect(await markUnder(caption, 'Revenue', 'Revenue')).toBe('verified'),
  );

  it('needs a limit that the caption or the heading sets on a named column', async () => {
    const row = 'Drug: Zolvex | Dose: 40 mg';
    for (const above of ['# Maximum doses', '# Maximum doses\n\nAsk a doctor first.']) {
      const source = { text: `${above}\n\n${row}\n` };
      expect(await markOf(typed('Zolvex', 'dose', '40 mg'), row, source)).toBe('quoted');
      expect(await markOf(typed('Zolvex', 'maximum dose', '40 mg'), row, source)).toBe('verified');
    }
  });
});
