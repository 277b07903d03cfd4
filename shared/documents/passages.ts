import type { DocumentBlock, Layout } from '../contracts/layout.ts';
import { type Stretch, sentencesOf } from '../text/sentences.ts';
import { layoutOf } from './layout-of.ts';

export const MAX_PASSAGE_CHARACTERS = 400;
/** A row is kept whole up to here, as its figures mean little apart. */
const MAX_ROW_CHARACTERS = 800;
/** A line this short says little without its neighbours. */
const SHORT_LINE_CHARACTERS = 60;

export interface Cut extends Stretch {
  /** The position of the block that it starts in. */
  block: number;
}

const CUTS = [
  /^[\s\S]{150,}(?:\n|[;；]\s)/,
  /^[\s\S]{150,}(?:[,:]\s|[，、；])/,
  /^[\s\S]+\s/,
  /^[\s\S]+[^\ud800-\udbff]/,
];

const NUMBER =
  '(?:(?:Section|SECTION|Article|ARTICLE|Clause|§) ?[\\dIVX.]+|\\d{1,3}(?:\\.\\d{1,3})+\\.?|\\d{1,3}[.)]|[IVX]+\\.|\\([a-z]\\))';
/** "3. Grant of Patent License.", or two such: a clause's number, and a few words that give no figure. */
const NUMBERED_TITLE = new RegExp(`^(?:${NUMBER}(?:\\s[^\\d.!?:\\n]{0,70}[^\\d.!?:\\s]\\.?)?\\s*){1,2}$`);
const MAX_TITLE_CHARACTERS = 100;
const OPENING_NUMBER = /^(?:\d+(?:\.\d+)*(?=[.)]?\s)|\([a-z]\))/;

const isTitle = (text: string, { start, end }: Stretch) =>
  end - start <= MAX_TITLE_CHARACTERS && NUMBERED_TITLE.test(text.slice(start, end));

/** Whether what follows a numbered title is its text, and not the next in its list. */
function isUnder(title: string, next: string): boolean {
  const [own = '', other] = [OPENING_NUMBER.exec(title)?.[0], OPENING_NUMBER.exec(next)?.[0]];
  return !other || other.startsWith(`${own}.`) || (other === '(a)' && !own.startsWith('('));
}

/** Whole sentences while they fit. A longer sentence is cut at a line, a clause or a word. */
function pack(text: string, most: number): Stretch[] {
  if (text.length <= most) return [{ start: 0, end: text.length }];
  const packed: Stretch[] = [];
  for (let { start, end } of sentencesOf(text)) {
    const last = packed.at(-1);
    if (last && end - last.start <= most) {
      last.end = end;
      continue;
    }
    while (end - start > most) {
      const room = text.slice(start, start + most);
      const length = CUTS.find((cut) => cut.test(room))?.exec(room)?.[0].length ?? room.length;
      packed.push({ start, end: start + length });
      start += length;
    }
    packed.push({ start, end });
  }
  return packed;
}

const isProse = ({ kind }: DocumentBlock) => kind === 'paragraph' || kind === 'item';
const mayJoin = (a: DocumentBlock, b: DocumentBlock) =>
  isProse(a) && isProse(b) && a.page === b.page && a.slide === b.slide && a.part === b.part;

/** Whether a block goes on from the one before: a short item of a list, or what a colon announces. */
function continues(text: string, before: DocumentBlock, block: DocumentBlock): boolean {
  const isShortItem = ({ kind, start, end }: DocumentBlock) => kind === 'item' && end - start <= SHORT_LINE_CHARACTERS;
  return text[before.end - 1] === ':' || (isShortItem(before) && isShortItem(block));
}

/** Cuts a document into the passages that are indexed and quoted: whole sentences, or a row. */
export function passagesOf(text: string, { blocks }: Layout = layoutOf(text)): Cut[] {
  const passages: Cut[] = [];
  blocks.forEach((block, position) => {
    const [last, before] = [passages.at(-1), blocks[position - 1]];
    const fits = last && last.end === before?.end && block.end - last.start <= MAX_PASSAGE_CHARACTERS;
    if (fits && mayJoin(before, block) && continues(text, before, block)) {
      last.end = block.end;
      return;
    }
    const body = text.slice(block.start, block.end);
    for (const stretch of pack(body, block.kind === 'row' ? MAX_ROW_CHARACTERS : MAX_PASSAGE_CHARACTERS)) {
      const raw = body.slice(stretch.start, stretch.end);
      const [start, trimmed] = [block.start + stretch.end - raw.trimStart().length, raw.trim()];
      if (!/[\p{L}\p{N}]/u.test(trimmed)) continue;
      const [title, end] = [passages.at(-1), start + trimmed.length];
      // A title states nothing alone, so it opens the passage after it.
      const isTitled =
        title &&
        isTitle(text, title) &&
        (title.end > block.start || (before && title.end === before.end && mayJoin(before, block))) &&
        isUnder(text.slice(title.start, title.end), trimmed);
      if (isTitled) title.end = end;
      else passages.push({ start, end, block: position });
    }
  });
  return passages;
}
