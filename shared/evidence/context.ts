// What a reader knows on reaching a passage: whom it is about, and when.
import { splitSentences } from '../text/sentences.ts';
import { blockAt, type Passage } from './passage.ts';
import { FOLLOWING_CHARACTERS, restsOnRetracted } from './retractions.ts';
import { sourceText } from './source-text.ts';
import { widen } from './widen.ts';

const OPENING_CHARACTERS = 200;
const LEAD_IN_CHARACTERS = 1_500;
const ITEM = /^\s*(?:[-*+•▪◦]|\(?\w{1,3}[.)])\s/;
const UNTRUE =
  /\b(?:(?:is|are) (?:false|untrue|not true|incorrect|wrong)|myths?|misconceptions?|rumou?rs?|allege[sd]?)\b/i;
const LEANS_BACK = /^(?:It|Its|He|His|She|Her|They|Their|This|These|That|Those|Both|Such|The \p{Ll}+)\b/u;

/** The first line of a source with no title serves as one, unless it is a sentence. */
function openingOf({ at }: Passage): string {
  if (!at?.start || at.source.about) return '';
  const [line = ''] = /\S.*/.exec(at.source.text?.slice(0, Math.min(at.start, OPENING_CHARACTERS)) ?? '') ?? [];
  return /\p{Ll}[.!?](?:\s|$)/u.test(line) && line.length > 60 ? '' : line;
}

/** The words that say whom and what a passage is about, outside it. */
export function contextOf(passage: Passage): string {
  const { about, headings = [], at } = passage;
  const address = at?.source.url.replace(/^\w+:\/\/(?:www\.)?/, '').replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
  return [about, at?.source.title, openingOf(passage), ...headings, address, at?.source.url].filter(Boolean).join('\n');
}

/** The line that a list hangs from: "The policy does not cover:". */
export function leadInOf({ at }: Passage): string {
  if (!at?.start) return '';
  const { source, start } = at;
  const lines = (source.text ?? '').slice(Math.max(0, start - LEAD_IN_CHARACTERS), start + 6).split('\n');
  if (!ITEM.test(lines.at(-1) ?? '') && blockAt(source, start)?.kind !== 'item') return '';
  const above =
    lines
      .slice(0, -1)
      .findLast((line) => line.trim() && !ITEM.test(line))
      ?.trim() ?? '';
  return above.endsWith(':') ? (splitSentences(above).at(-1) ?? '') : '';
}

/** Whether a passage is an item in a list of things that are not so: "Common myths:". */
export function isListedAsFalse(passage: Passage): boolean {
  const { at } = passage;
  return !!at && blockAt(at.source, at.start)?.kind === 'item' && UNTRUE.test(leadInOf(passage));
}

/** Whether a source goes on to take back what a statement has from a passage: "That is false.", "Correction: …". */
export function isTakenBack(statement: string, { text, at }: Passage): boolean {
  const whole = at?.source.text;
  if (!at || !whole || at.end === whole.length) return restsOnRetracted(statement, text, '', []);
  const notices = sourceText(whole)
    .notices()
    .filter(({ start }) => start >= at.end);
  return restsOnRetracted(statement, text, whole.slice(at.end, at.end + FOLLOWING_CHARACTERS), notices);
}

/** The sentence before a passage that starts by pointing back at it. */
export function antecedentOf({ text, at }: Passage): string {
  const whole = at?.source.text ?? '';
  const end = at && LEANS_BACK.test(text) ? whole.slice(Math.max(0, at.start - 20), at.start).search(/\S\s*$/) : -1;
  if (!at || end < 0) return '';
  const last = Math.max(0, at.start - 20) + end;
  const { start } = widen(whole, { start: last, end: last + 1 });
  return whole.slice(start, last + 1);
}

/** The currency that a source says its amounts are in, where it says one. */
export function declaredCurrency({ at }: Passage): string | undefined {
  return at?.source.text ? sourceText(at.source.text).currency() : undefined;
}
