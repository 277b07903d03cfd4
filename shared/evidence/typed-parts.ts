// Whether a typed fact's parts say what its sentence does. A true sentence may be filed under a wrong attribute.

import { mentionsIn } from '../values/mentions.ts';
import type { Checked } from './check-sentence.ts';
import { tellingTerms } from './labels.ts';
import { blockAt, layoutIn, type Passage } from './passage.ts';
import { droppedLimit } from './qualifiers.ts';
import { ownWordsOf, type ReadPassage } from './read-passage.ts';
import { excerpt, type Statement, type Support, unproven } from './verdict.ts';
import { contentOf, lacking, NEGATION, shared } from './words.ts';

/** "Shall not exceed $5" and "not due until May" give their values. */
const DENIES_NEXT =
  /(?:\bnot|n['’]t|\bnever|\bno longer)(?: (?!(?:exceed|more|less|fewer|later|earlier|until|before|only|just|but|and)\b)\p{L}+){0,3} $/iu;
const NOT_THE_HOLDER = /\b(?:former|ex|previous|deputy|vice|assistant)[ -](\p{L}+)/giu;

const PRICE = /\b(?:pric(?:e[ds]?|ing)|costs?|fees?|fares?|charge[ds]?)\b/i;
const CHARGED = /\p{Sc}[\d.,]+ ?(?:\/|per |a )/u;
/** A short sentence is too little for a language detector. */
const ENGLISH = /\b(?:the|of|and|with|is|are|was|were|has|have|had|costs|employs|[a-z]{3,}ed)\b/i;

function namesAttribute(text: string, attribute: string): boolean {
  if (PRICE.test(attribute) && (PRICE.test(text) || CHARGED.test(text))) return true;
  return shared(tellingTerms(attribute), contentOf(text)).length > 0 || text.includes(attribute);
}

/** Whether a typed fact's text only spells out its parts, as "Acme price: $20" does. */
export function isSpelledOut({ text, subject, attribute, value, scope = '' }: Statement): boolean {
  if (text === `${subject} ${attribute}: ${value}`) return true;
  const parts = `${subject} ${attribute} ${value} ${scope}`;
  return text.endsWith(`: ${value}`) && lacking(contentOf(text), contentOf(parts)).length === 0;
}

/** A sentence that names a fact's subject, and whose one figure is the value as written, leaves nothing to mix up. */
export function hasOnlyItsValue({ text, subject, attribute = '', value, scope }: Statement, given: Passage[]): boolean {
  if (scope || given[0]?.text !== text || !text.startsWith(`${subject} `) || /\d/.test(attribute)) return false;
  const [only, another] = /^[^|:(\n]*\.$/.test(text) ? mentionsIn(text) : [];
  return !!only && !another && text.slice(only.start, only.end) === value && namesAttribute(text, attribute);
}

/** Nor does a row that opens with the subject, and has the value as written under the attribute's own name. */
export function copiesItsCell(statement: Statement, { text, at, headings }: Passage): boolean {
  const { subject, attribute, value, scope } = statement;
  if (scope || !attribute || !text.includes(' | ') || /[\n›(]/.test(text)) return false;
  const [owner, ...cells] = text.split(' | ').map((cell) => cell.split(': '));
  if (owner?.length !== 2 || owner[1] !== subject || cells.some((cell) => cell.length !== 2)) return false;
  const [cell, another] = cells.filter(([heading]) => heading?.toLowerCase() === attribute.toLowerCase());
  if (!cell || another || cell[1] !== value || !isSpelledOut(statement)) return false;
  if (droppedLimit(attribute, headings?.at(-1) ?? '')) return false;
  // A table's notes may change what its cells mean.
  const table = at && layoutIn(at.source)?.tables[blockAt(at.source, at.start)?.table ?? -1];
  return !table?.scale && !table?.caption && table?.decimalMark !== ',';
}

/** A value that the fact's own sentence denies, or gives for a former holder or a deputy. */
export function partsFault({ text, attribute = '', value, scope = '' }: Statement): Support | undefined {
  if (value === undefined) return undefined;
  const lead = text.slice(0, Math.max(0, text.lastIndexOf(value))).slice(-80);
  if (DENIES_NEXT.test(lead) && !NEGATION.test(`${attribute} ${value} ${scope}`)) {
    return unproven('meaning', `its text denies "${excerpt(value)}"`);
  }
  if (text.search(NOT_THE_HOLDER) < 0) return undefined;
  const terms = contentOf(`${attribute} ${scope}`);
  const isAnothers = ([whole, post = '']: string[]) =>
    shared(contentOf(post), terms).length > 0 &&
    lacking(contentOf(whole ?? ''), terms).length > 0 &&
    shared(contentOf(text.replace(NOT_THE_HOLDER, '')), contentOf(post)).length === 0;
  const [other] = [...text.matchAll(NOT_THE_HOLDER)].find(isAnothers) ?? [];
  return other ? unproven('meaning', `its text says "${other}"`) : undefined;
}

/** Whether a sentence gives its figure or date in words that are not the attribute's: "14 assists" for "goals". */
export function mayBeForAnother({ attribute = '' }: Statement, { reading }: Checked, passages: ReadPassage[]): boolean {
  const hasFigure = reading.figures.length + reading.periods.length > 0;
  if (!hasFigure || passages.some(({ rows }) => rows.length > 0)) return false;
  const words = passages.map((one) => [ownWordsOf(one), ...(one.passage.headings ?? [])].join('\n')).join('\n');
  return ENGLISH.test(words) && !namesAttribute(words, attribute);
}
