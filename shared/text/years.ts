import { distinct } from '../collections.ts';

/** As in "ISO 27001:2022", "Regulation 2016/679" and "the Act of 2002". */
const YEAR_IN_A_NAME = /\d:\d{4}|\d{4}\/\d{3}|\bAct,? (?:of )?\d{4}/g;

export const yearsIn = (text: string): number[] =>
  [...text.matchAll(/(?<![\d$€£.,])(?:19|20)\d\d(?![.,]?\d)|(?<=\bFY ?'?)\d\d\b/gi)].map(
    ([year]) => Number(year) + (year.length === 2 ? 2000 : 0),
  );

/** The years that the first of some wordings to name any asks about. */
export const yearsAskedIn = (...wordings: string[]): number[] =>
  distinct(wordings.map((text) => yearsIn(text.replace(YEAR_IN_A_NAME, ''))).find(({ length }) => length > 0) ?? []);
