import { describe, expect, it } from 'vitest';
import { bodyOf, checked, said, stated } from './support.ts';

const [OLD, NEW] = ['2025-03-01', '2026-06-01'];

/** One fact under one topic, citing one source. */
function found(topic: string, fact: object | string, url: string, source: object = {}) {
  const written = typeof fact === 'string' ? { text: fact } : fact;
  return { topic, facts: [{ ...written, citations: [{ source: url }] }], sources: [{ url, ...source }] };
}
const rivals = (topics: string[], facts: (object | string)[], sources: object[] = []) =>
  topics.map((topic, at) =>
    found(topic, facts[at], `https://s${at}.example/`, { published: [OLD, NEW][at], ...sources[at] }),
  );
const typed = (subject: string, attribute: string, value: string, more = {}) => ({
  text: `${subject} ${attribute}: ${value}`,
  subject,
  attribute,
  value,
  ...more,
});
const rules = (findings: unknown[], given = {}) => bodyOf(findings, given).conflicts.map(({ rule }) => rule);
const PLANS = ['The Pro plan costs $25 a month.', 'The Pro plan costs $19 a month.'];

describe('an owner that the sentence leaves out', () => {
  it.each([
    ['Acme pricing', 'Bolt pricing', ...PLANS],
    ['What does Acme charge?', 'What does Bolt charge?', ...PLANS],
    ['Etsy', 'eBay', 'Shipping to Canada costs $5.', 'Shipping to Canada costs $8.'],
    ['california minimum wage', 'texas minimum wage', 'The minimum wage is $16.', 'The minimum wage is $7.25.'],
    ['West Virginia', 'Ohio', 'Marion has a population of 6,000.', 'Marion has a population of 36,000.'],
    ['Lyon', 'Paris', 'Bus fare is €2.', 'Bus fare is €2.50.'],
    ['Acme', 'Bolt', 'The CEO is Ann Lee.', 'The CEO is Bo Chen.'],
  ])('comes from the topic: "%s" and "%s"', (one, other, a, b) => {
    const { claims, conflicts } = bodyOf(rivals([one, other], [a, b]));
    expect([claims.length, conflicts]).toEqual([2, []]);
  });

  it('comes from the heading or the document, under one topic', () => {
    expect(rules(rivals(['price', 'price'], PLANS, [{ about: 'Acme' }, { about: 'Bolt' }]))).toEqual([]);
    expect(rules(rivals(['price', 'price'], PLANS, [{ about: 'Acme' }, { about: 'Acme Inc.' }]))).toEqual(['recency']);
    const headed = rivals(['price', 'price'], PLANS).map(checked);
    for (const [at, name] of ['Acme', 'Bolt'].entries()) headed[at].facts[0].headings = ['Vendors', name];
    expect(bodyOf([], {}, { findings: headed }).conflicts).toEqual([]);
  });

  it('comes from a topic in lower case that its source is named after', () => {
    const findings = ['acme', 'bolt'].map((name, at) => found(`${name} pricing`, PLANS[at], `https://${name}.com/p`));
    expect(rules(findings)).toEqual([]);
  });

  it('parts typed facts too', () => {
    const facts = ['$25', '$19'].map((value) => typed('Pro plan', 'price', value, { changes: true }));
    expect(rules(rivals(['Acme', 'Bolt'], facts))).toEqual([]);
    expect(rules(rivals(['Acme prices', 'Acme reviews'], facts))).toEqual(['recency']);
  });

  it("comes from a typed fact's sentence, and without one no plan's price overrules another", () => {
    const plan = (value: string, text: string) => typed('Pro plan', 'price', value, { changes: true, text });
    const named = [plan('$25', "Acme's Pro plan costs $25."), plan('$19', 'At Bolt, the Pro plan costs $19.')];
    expect(rules(rivals(['price', 'price'], named))).toEqual([]);
    expect(rules(rivals(['price', 'price'], [plan('$25', PLANS[0]), plan('$19', PLANS[1])]))).toEqual([null]);
  });

  it('leaves the conflict open when nothing names one, unless the question does', () => {
    const findings = rivals(['first', 'second'], PLANS);
    expect(bodyOf(findings).conflicts).toMatchObject([{ rule: null, reason: expect.stringContaining('same owner') }]);
    expect(bodyOf(findings, {}, { question: 'What does Acme cost?' }).conflicts).toMatchObject([{ rule: 'recency' }]);
  });

  it('is not needed when the sentence names one', () => {
    const facts = ['Acme costs $25 a month.', 'Acme costs $19 a month.'];
    expect(rules(rivals(['Bolt rivals', 'Crux rivals'], facts, [{ about: 'Bolt' }, { about: 'Crux' }]))).toEqual([
      'recency',
    ]);
  });
});

describe('a period', () => {
  const revenue = (site: string, value: string, when: string, more = {}) =>
    stated(
      site,
      value,
      { attribute: 'revenue', text: `Acme's revenue was ${value}${when}.`, changes: true, ...more },
      { published: site === 'a' ? OLD : NEW },
    );

  it.each([
    [' in fiscal 2023', ' in fiscal 2024'],
    [' for FY23', ' for FY24'],
    [' in Q1 2024', ' in Q2 2024'],
    [' in Q1', ' in the second quarter'],
    [' in March 2024', ' in 2024'],
  ])('keeps "%s" apart from "%s", and is shown as the scope', (one, other) => {
    const { claims, conflicts } = bodyOf([revenue('a', '$5m', one), revenue('b', '$6m', other)]);
    expect([conflicts, new Set(claims.map(({ scope }) => scope)).size]).toEqual([[], 2]);
  });

  it('keeps one figure for two years as two claims', () => {
    expect(bodyOf([revenue('a', '$5m', ' in 2023'), revenue('b', '$5m', ' in 2024')]).claims).toHaveLength(2);
  });

  it('is the same in the sentence, the scope or the attribute', () => {
    const findings = [
      revenue('a', '$5m', ' in 2024'),
      revenue('b', '$6m', '', { scope: 'FY2024' }),
      revenue('c', '$7m', '', { attribute: '2024 revenue' }),
    ];
    expect(bodyOf(findings).conflicts).toMatchObject([{ values: { length: 3 } }]);
  });

  it('that only one side states leaves the conflict open', () => {
    expect(rules([revenue('a', '$5m', ' in 2023'), revenue('b', '$6m', '')])).toEqual([null]);
    expect(
      rules([said('a', 'Bitcoin was $16,000.', OLD), said('b', 'Bitcoin was $69,000.', NEW)], { prefer: 'recent' }),
    ).toEqual([null]);
  });

  it('is not the date since which a value has held', () => {
    expect(rules([revenue('a', '$5m', ' as of 2023'), revenue('b', '$6m', ' as of 2024')])).toEqual(['recency']);
  });
});

describe('typed facts in other words', () => {
  it.each([
    [typed('Acme', 'employees', '80'), typed('Acme', 'number of employees', '70')],
    [typed('Acme', 'employee_count', '80'), typed('Acme', 'numberOfEmployees', '70')],
    [typed('US', 'founded', '1776'), typed('United States', 'year founded', '1789')],
    [typed('Acme', 'CFO', 'Ann Lee'), typed('Acme', 'Chief Financial Officer', 'Bo Chen')],
    [typed('Acme', 'date of launch', '2011'), typed('Acme', 'launch date', '2012')],
    [typed('Acme Team plan', 'price', '$25'), typed('Acme', 'price', '$20', { scope: 'Team' })],
    [typed("Acme's Team plan", 'price', '$25'), typed('Acme', 'Team price', '$20')],
    [typed('Acme', 'price', '$25 a month'), typed('Acme', 'monthly price', '$20')],
    [typed('Peru', 'population', '34m', { scope: '2024' }), typed('Peru', 'population', '31m', { scope: 'in 2024' })],
  ])('conflict, by code alone: %j', (a, b) => {
    expect(rules(rivals(['x', 'y'], [a, b]), { prefer: 'recent' })).toEqual(['recency']);
  });

  it.each([
    [typed('Acme', 'monthly price', '$25'), typed('Acme', 'annual price', '$250')],
    [typed('Acme', 'price', '$250 a year'), typed('Acme', 'monthly price', '$25')],
    [typed('Peru', 'exports', '$5m', { scope: 'to Chile' }), typed('Peru', 'exports', '$9m', { scope: 'from Chile' })],
    [typed('Peru', 'exports', '$5m', { scope: 'Chile' }), typed('Chile', 'exports', '$9m', { scope: 'Peru' })],
    [typed('Acme', 'order number', '17'), typed('Acme', 'order total', '90')],
    [typed('Acme', 'price', '$25'), typed('Acme', 'price', '$30', { text: 'Acme will cost $30 from next year.' })],
    [typed('Acme Plan A', 'price', '$5'), typed('Acme', 'price', '$9')],
  ])('stay apart: %j', (a, b) => {
    expect(rules(rivals(['x', 'y'], [a, b]))).toEqual([]);
  });

  it('stay apart when one source gives both', () => {
    expect(
      rules([stated('a', '$5m', { attribute: 'revenue' }), stated('a', '$9m', { attribute: 'total revenue' })]),
    ).toEqual([]);
  });
});

describe('an attribute with many values', () => {
  const outvoted = (attribute: string, most: string, one: string, more = {}) => [
    ...['a', 'b', 'c'].map((site) => stated(site, most, { attribute, ...more })),
    stated('d', one, { attribute, ...more }),
  ];

  it.each([
    ['side effect', 'nausea', 'rash'],
    ['co-founder', 'Ann Lee', 'Bo Chen'],
    ['office location', 'Leeds', 'York'],
    ['sponsors', 'Orbis', 'Veltro'],
    ['supported version', 'v1.2', 'v2.0'],
    ['payment method', 'card', 'cheque'],
  ])('keeps every %s', (attribute, most, one) => {
    const { claims, conflicts } = bodyOf(outvoted(attribute, most, one));
    expect([claims.length, conflicts]).toEqual([2, []]);
  });

  it.each([
    ['headquarters', 'Leeds', 'York', {}],
    ['customers', '900', '1,200', {}],
    ['largest customer', 'Orbis', 'Veltro', {}],
    ['founder', 'Ann Lee', 'Bo Chen', { many: false }],
  ])('is not "%s"', (attribute, most, one, more) => {
    expect(rules(outvoted(attribute, most, one, more))).toEqual(['corroboration']);
  });

  it('is known by a sentence that says so, or by a source that lists two', () => {
    expect(
      rules([
        stated('a', 'Orbis', { attribute: 'backer', text: 'Its backers include Orbis.' }),
        stated('b', 'Veltro', { attribute: 'backer' }),
      ]),
    ).toEqual([]);
    expect(rules(['Orbis', 'Veltro'].map((name) => stated('a', name, { attribute: 'backer' })))).toEqual([]);
  });

  it("does not erase the other facts' conflict", () => {
    const { claims, conflicts } = bodyOf([stated('a', '$10'), stated('b', '$20'), stated('c', '$30', { many: true })]);
    expect([claims.map(({ value }) => value), conflicts[0].values.map(({ value }) => value)]).toEqual([
      ['$30'],
      ['$10', '$20'],
    ]);
  });
});

describe('dates', () => {
  const now = Date.UTC(2026, 8, 1);
  const priced = (site: string, value: string, published: string) =>
    stated(site, value, { changes: true }, { published });

  it('in the future win nothing', () => {
    expect(rules([priced('a', '$25', NEW), priced('b', '$10', '2062-01-05')], { now })).toEqual([null]);
    expect(rules([priced('a', '$25', NEW), priced('b', '$10', '2026-09-02')], { now })).toEqual(['recency']);
  });

  it('make a price that starts next year another period', () => {
    const { claims, conflicts } = bodyOf(
      [stated('a', '$25', { asOf: NEW }), stated('b', '$30', { asOf: '2027-01-01' })],
      { now },
    );
    expect([conflicts, claims.map(({ scope }) => scope).sort()]).toEqual([[], ['from 2027-01-01', undefined]]);
  });

  it('let no page beat more origins that are about as recent', () => {
    const four = ['a', 'b', 'c', 'd'].map((site) => priced(site, '$25', '2026-03-02'));
    const first = (others: unknown[], date: string) => {
      const [{ rule, values }] = bodyOf([...others, priced('e', '$9', date)]).conflicts;
      return [rule, values[0].value];
    };
    expect(first(four, '2026-03-03')).toEqual(['corroboration', '$25']);
    expect(first(four.slice(2), '2026-03-03')).toEqual([null, '$25']);
    expect(first(four, NEW)).toEqual(['recency', '$9']);
  });
});

it.each([
  ['$10 a month', '$100 a year'],
  ['$10', '€12'],
])('lets no rule choose between %s and %s', (a, b) => {
  expect(rules([stated('a', a, {}, { primary: true }), stated('b', b)])).toEqual([null]);
});

it.each([
  [['bbc.com', 'bbc.co.uk', 'news.bbc.in'], 1],
  [['twitter.com', 'x.com', 't.co'], 1],
  [['health.gov.au', 'health.gov.il', 'a.github.io'], 3],
])('counts %j as %i origins', (hosts, origins) => {
  const [{ values }] = bodyOf([
    ...hosts.map((host) => stated(`https://${host}/p`, '$10')),
    stated('z', '$99'),
  ]).conflicts;
  expect(values.find(({ value }) => value === '$10')?.origins).toBe(origins);
});

describe('typed facts that a primary source must not overrule', () => {
  const against = (facts: object[], topics = ['t', 't'], source = {}) =>
    rules(rivals(topics, facts, [{ primary: true }, source]));
  const worded = (attribute: string, pattern: string, cases: string[], more = {}) =>
    ['20', '10'].map((value, at) =>
      typed('Zolvex', attribute, value, { text: pattern.replace('#', value).replace('@', cases[at]), ...more }),
    );

  it.each([
    ['dose', 'The dose of Zolvex for @ is #.', 'adults', 'children'],
    ['dose', "Zolvex's @ dose is #.", 'maximum', 'starting'],
    ['price', 'Zolvex costs # in @.', 'Canada', 'Mexico'],
    ['sales', 'Zolvex sold # in @.', 'March', 'April'],
    ['goals', 'Zolvex scored # on @.', '3 May 2025', '9 May 2025'],
    ['Node version', 'Zolvex @ requires Node #.', '3', '4'],
  ])('%s: "%s" with %s and %s', (attribute, pattern, one, other) => {
    expect(against(worded(attribute, pattern, [one, other]))).toEqual([null]);
    expect(against(worded(attribute, pattern, [one, one]))).toEqual(['primary']);
  });

  it('still settles a value that changes, whatever day it was seen', () => {
    const seen = worded('price', 'Zolvex cost # on @.', ['3 May 2025', '9 May 2025'], { changes: true });
    expect(against(seen)).toEqual(['primary']);
  });

  it.each([
    ['adverse event', 'nausea', 'rash'],
    ['party', 'Norvik Ltd', 'Halden Ltd'],
    ['vulnerability', 'CVE-2024-1111', 'CVE-2024-2222'],
    ['title won', '1998', '2004'],
  ])('keeps every %s', (attribute, ...values) => {
    expect(against(values.map((value) => typed('Zolvex', attribute, value)))).toEqual([]);
  });

  it.each(['agreement', 'The Tenant'])('does not take "%s" for a name', (subject) => {
    const terms = ['30 days', '45 days'].map((value) => typed(subject, 'notice period', value));
    expect(against(terms, ['office lease', 'depot lease'])).toEqual([null]);
    expect(against(terms)).toEqual(['primary']);
  });

  it('takes "$" for the currency that its source declares', () => {
    const alike = [typed('Zolvex', 'price', 'US$20'), typed('Zolvex', 'price', '$20')];
    const { conflicts } = bodyOf(rivals(['t', 't'], alike, [{}, { text: 'All prices are in Canadian dollars.' }]));
    expect(conflicts[0].values.map(({ value }) => value).sort()).toEqual(['$20 (CAD)', 'US$20']);
    const prices = [typed('Zolvex', 'price', 'US$15'), typed('Zolvex', 'price', '$20')];
    expect(against(prices, undefined, { text: 'All prices are in Canadian dollars.' })).toEqual([null]);
    expect(against(prices, undefined, { text: 'All prices are in US dollars.' })).toEqual(['primary']);
  });

  it('takes it so in a plain sentence too', () => {
    const declared = (names: string[]) => names.map((name) => ({ text: `All prices are in ${name} dollars.` }));
    const same = ['Zolvex costs $20 a month.', 'Zolvex costs $20 a month.'];
    const { claims, conflicts } = bodyOf(rivals(['t', 't'], same, declared(['US', 'Canadian'])));
    expect([claims, conflicts.map(({ rule }) => rule)]).toEqual([[], [null]]);
    expect(conflicts[0].values.map(({ value }) => value).sort()).toEqual(['$20', '$20 (CAD)']);
    expect(rules(rivals(['t', 't'], same, declared(['Canadian', 'Canadian'])))).toEqual([]);
    expect(rules(rivals(['t', 't'], same, declared(['Canadian'])))).toEqual([]);
  });
});

describe('an answer for an earlier year', () => {
  const versions = (topics: string[], facts: (object | string)[]) => [
    found(topics[0], facts[0], 'old.md', { published: '2023-01-01', supersededBy: 'new.md' }),
    found(topics[1], facts[1], 'new.md', { published: '2025-01-01' }),
  ];
  const LIMITS = ['The hotel limit at Acme is $150 a night.', 'The hotel limit at Acme is $190 a night.'];

  it.each([
    [LIMITS],
    [['Trips are booked by the travel desk staff.', 'Trips are booked by the front desk staff.']],
    [[typed('Acme', 'hotel limit', '$150'), typed('Acme', 'hotel limit', '$190')]],
  ])('is not overruled by the later version that another topic brings: %j', (facts) => {
    const { claims, conflicts } = bodyOf(versions(['the rule in 2024', 'the rule'], facts));
    expect(conflicts).toEqual([]);
    expect(claims.map(({ topics, scope }) => [topics[0], scope]).sort()).toEqual([
      ['the rule in 2024', '2024'],
      ['the rule', undefined],
    ]);
    expect(rules(versions(['the old rule', 'the rule'], facts))).toEqual(['recency']);
    expect(rules(versions(['the rule in 2025', 'the rule'], facts))).toEqual(['recency']);
  });

  it('is overruled only under a topic that names no year', () => {
    const findings = [...versions(['limit', 'limit'], LIMITS), versions(['limit in 2023', ''], LIMITS)[0]];
    const { claims, conflicts } = bodyOf(findings);
    expect(conflicts.map(({ topics }) => topics)).toEqual([['limit']]);
    expect(claims.filter(({ conflict }) => !conflict)).toMatchObject([{ text: LIMITS[0], scope: '2023' }]);
  });

  it('still meets another account of that year', () => {
    const memo = found('limit in 2023', 'The hotel limit at Acme is $160 a night.', 'memo.md');
    const { conflicts } = bodyOf([...versions(['limit in 2023', 'limit'], LIMITS), memo]);
    expect(conflicts.map(({ values }) => values.map(({ value }) => value).sort())).toEqual([['$150', '$160']]);
  });
});

describe('what was not compared', () => {
  it('notes a fact that is read only in part', () => {
    expect(bodyOf([said('Terms', 'It goes on. '.repeat(200))]).notes).toEqual([
      'Only the first 2,000 characters of a longer fact were compared, in "Terms".',
    ]);
  });

  it.each([
    [200, undefined],
    [201, ['Only the 200 best-ranked facts of v2.md were compared with its earlier versions.']],
  ])('notes a later version of %i facts: %j', (length, notes) => {
    const facts = Array.from({ length }, (_, at) => `Clause ${at} applies.`);
    const earlier = found('t', 'Rent is due monthly.', 'v1.md', { supersededBy: 'v2.md' });
    expect(bodyOf([earlier, { topic: 't', facts, sources: ['v2.md'] }]).notes).toEqual(notes);
  });
});
