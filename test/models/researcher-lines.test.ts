import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFactLine } from '../../shared/researchers/model-researcher/fact-line.ts';
import { urlsIn } from '../../shared/text/given-urls.ts';

test('a line is read back as it was written, however it is dressed', () => {
  const words = fc.stringMatching(/^[A-Z][a-z]{0,5} [a-z$€\d,]{1,9}$/);
  const typing = fc.record({ subject: words, attribute: words, value: words });
  const facts = fc.record({
    labels: fc.uniqueArray(fc.integer({ min: 1, max: 5_000 }), { minLength: 1, maxLength: 4 }),
    text: fc.option(words, { nil: undefined }),
    typed: fc.option(typing, { nil: undefined }),
    scope: fc.option(words, { nil: undefined }),
    changes: fc.constantFrom(true, undefined),
  });
  const dress = fc.constantFrom('@', '[@]', '- @', '12. **@**', '`@`', '| @');
  const property = fc.property(facts, dress, fc.constantFrom(' ', ', ', ']['), ({ typed, ...fact }, form, joint) => {
    const labels = form.replace('@', fact.labels.map((label) => `s${label}`).join(joint));
    const parts = [labels, fact.text, ...Object.values(typed ?? {}), fact.scope && `scope: ${fact.scope}`];
    const line = [...parts, fact.changes && 'changes'].filter(Boolean).join(' | ');
    expect(readFactLine(line)).toEqual({ ...fact, ...typed, isExact: true });
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['s3-s5', undefined, { labels: [3, 4, 5], isExact: true }],
  ['s3: It is shut.', undefined, { labels: [3], text: 'It is shut.', isExact: false }],
  ['s3 | price | $5', undefined, { labels: [3], isExact: true }],
  ['s3 | price | $5', 'Acme', { labels: [3], subject: 'Acme', attribute: 'price', value: '$5', isExact: true }],
  ['s3 | Acme | price | $5', 'Acme', { labels: [3], subject: 'Acme', attribute: 'price', value: '$5', isExact: true }],
  ['S3 buckets cost $5. [s7]', undefined, { labels: [7], text: 'S3 buckets cost $5.', isExact: false }],
  ['2024 was a good year.', undefined, undefined],
])('%j', (line, entity, fact) => expect(readFactLine(line, entity)).toEqual(fact));

test("a question's addresses are taken without its punctuation", () => {
  expect(
    urlsIn('Is https://a.example/x?y=1, or (https://b.example/Goa_(state)) right? See https://c.example.'),
  ).toEqual(['https://a.example/x?y=1', 'https://b.example/Goa_(state)', 'https://c.example/']);
});
