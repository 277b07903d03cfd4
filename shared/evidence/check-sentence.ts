import { termsOf } from '../text/terms.ts';
import { type Allowances, daysAsked } from './allowances.ts';
import { dateFaults } from './check-dates.ts';
import { checkFigures } from './check-figures.ts';
import { checkNames } from './check-names.ts';
import { checkTrend } from './check-trend.ts';
import { bareCount, readFigures, type TextWithFigures } from './figures.ts';
import { namesAnotherRow, restatesRow, tellingTerms, withoutIncidental } from './labels.ts';
import { renamesFigure } from './measures.ts';
import { namesIn } from './names.ts';
import { cellQualifierFault, proseQualifierFault } from './qualifiers.ts';
import { type Match, ownWordsOf, type ReadPassage } from './read-passage.ts';
import type { Cell, Row } from './rows.ts';
import { excerpt, type Statement, type Support, unproven } from './verdict.ts';
import { CHANGE, contentOf, FALLING, lacking, statesChange } from './words.ts';

/** One sentence that must hold, and what code has found of it. */
export interface Checked {
  reading: TextWithFigures;
  terms: string[];
  matches: Match[];
  /** The names that only the passages' context gives. */
  owners: string[];
  faults: Support[];
}

const IS_DATED = /\b(?:year|date|founded|born)\b/i;

/** "1500" would be read as a year, so it is spelled as the passages spell it: "1,500". */
function withCountsOf(passages: ReadPassage[], text: string): string {
  return (text.match(/\b[12]\d{3}\b/g) ?? []).reduce((spelled, digits) => {
    const grouped = `${digits[0]},${digits.slice(1)}`;
    const isCount = ({ passage }: ReadPassage) => passage.text.includes(grouped) && !passage.text.includes(digits);
    return passages.some(isCount) ? spelled.replace(bareCount(digits), grouped) : spelled;
  }, text);
}

/** The first limiting word that a statement leaves off one of its figures, or off the cell that is its value. */
function qualifierFault(
  wording: string,
  value: string | undefined,
  matches: Match[],
  passages: ReadPassage[],
): Support | undefined {
  const inProse = matches.map(({ given }) =>
    given.row ? undefined : proseQualifierFault(wording, given.prose.text.slice(0, given.figure.start)),
  );
  const inCells = passages.flatMap((passage) =>
    passage.rows.flatMap((row) => {
      const figured = matches.flatMap(({ given }) => (given.row === row ? given.cell : []));
      if (matches.length > 0) return figured.map((cell) => cellQualifierFault(wording, row, cell, passage));
      const faults = row.cells
        .filter((cell) => cell.text === value)
        .map((cell) => cellQualifierFault(wording, row, cell, passage));
      return faults.every(Boolean) ? faults : [];
    }),
  );
  return [...inProse, ...inCells].find(Boolean);
}

/** `about` is what a typed fact says of its value. */
export function checkSentence(
  text: string,
  about: string,
  isValue: boolean,
  statement: Statement,
  passages: ReadPassage[],
  allowances: Allowances,
): Checked {
  const isName = (written: string) =>
    !!statement.subject?.includes(written) ||
    passages.some(({ context }) => termsOf(context).includes(written.toLowerCase()));
  const reading = readFigures(isValue && IS_DATED.test(about) ? text : withCountsOf(passages, text), isName);
  const { matches, faults } = checkFigures(reading, about, passages, allowances);
  faults.push(...dateFaults(reading, passages, isValue, daysAsked(allowances)));
  const { subject = '' } = statement;
  const terms = contentOf(`${/\d/.test(about) ? readFigures(about, isName).words : about} ${reading.words}`);
  const subjects = namesIn(subject).map((name) => ({ ...name, isUnsure: false }));
  const named = checkNames(isValue ? subjects : namesIn(reading.words), isValue, terms, passages, allowances.asked);
  const trend = checkTrend(reading, matches, passages);
  if (typeof trend !== 'string') faults.push(trend);
  const settled = contentOf(`${named.owners.join(' ')} ${typeof trend === 'string' ? trend : ''}`);
  const ownTerms = withoutIncidental(lacking(terms, settled));
  // "Fell 13%" names the column "% change".
  if (trend && matches.some(({ given }) => given.row && CHANGE.test(given.cell.heading)))
    ownTerms.push(...contentOf('change'));
  for (const { given } of matches) {
    if (!given.row) continue;
    const { row, cell } = given;
    const label = [row.section, row.name].filter(Boolean).join(' › ');
    // "Deferred revenue" under "Changes in liabilities" is not the balance.
    const omitsChange =
      CHANGE.test(`${label} ${cell.heading}`.replace(/\([^()]*\)/g, '')) && !statesChange(`${about} ${text}`);
    const owner = lacking(
      passages.flatMap(({ passage }) => contentOf(passage.about ?? '')),
      contentOf(row.name),
    );
    if (omitsChange || namesAnotherRow(lacking(ownTerms, [...contentOf(cell.text), ...owner]), row, cell.heading)) {
      faults.push(unproven('figure', `its figure may be for something else: its quote's row is "${excerpt(label)}"`));
    }
  }
  const unqualified = qualifierFault(`${about} ${text}`, isValue ? text : undefined, matches, passages);
  if (unqualified) faults.push(unqualified);
  const known = () => contentOf(passages.map((passage) => `${ownWordsOf(passage)}\n${passage.context}`).join('\n'));
  const renamed = matches.find((match) => renamesFigure(reading, match, ownTerms, known));
  if (renamed) faults.push(unproven('meaning', `its quote calls ${excerpt(renamed.said.written)} something else`));
  return { reading, terms: ownTerms, matches, owners: named.owners, faults: [...faults, ...named.faults] };
}

/** Whether a sentence only reads out cells of one row. */
export function readsOutRow({ terms, matches, reading }: Checked, passages: ReadPassage[]): boolean {
  const isRepeated = ({ text }: Cell) => {
    const words = tellingTerms(text);
    if (words.length > 0) return lacking(words, contentOf(reading.words)).length === 0;
    // A date or a version. Amounts are among the matches.
    return reading.figures.length === 0 && reading.text.includes(text);
  };
  // A minus sign may be put in words.
  const isNegative = matches.some(({ given }) => given.figure.amount.low < 0);
  const signs = isNegative ? reading.words.split(' ').filter((word) => FALLING.test(word)) : [];
  const restates = (row: Row, { context }: ReadPassage) => {
    if (matches.some(({ given }) => given.row !== row)) return false;
    const figured = matches.flatMap(({ given }) => (given.row ? given.cell : []));
    // In a row with no name, the first cell says whom the others are about.
    const owner = !row.name && row.cells.length > 1 && !/\d/.test(row.cells[0]?.text ?? '') ? row.cells[0] : undefined;
    const worded = row.cells.filter((cell) => cell !== owner && !figured.includes(cell) && isRepeated(cell));
    const known = [context, row.table.caption, owner?.text, ...signs].flatMap((words) => contentOf(words ?? ''));
    return (
      figured.length + worded.length > 0 &&
      worded.length <= 1 &&
      restatesRow(terms, row, [...figured, ...worded], known)
    );
  };
  return passages.some((passage) => passage.rows.some((row) => restates(row, passage)));
}
