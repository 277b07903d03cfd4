// What a source says only to take it back.
import { splitSentences } from '../text/sentences.ts';
import { contentOf, lacking, shared } from './words.ts';

const ASSERTION =
  '(?:claim|statement|assertion|figure|number|date|report|finding|result|study|paper|article|story|belief|idea|notion|information|estimate|announcement|advice|account)s?';
const SAID = `(?:(?:this|that|these|those|the|such an?) (?:\\w+ )?${ASSERTION}|(?:all of )?(?:this|that|it|these|those|which|the above))`;
const ADVERBS = '(?:,? (?:\\w+ly|however|though|later|since|now|soon|then|just|quite|all|in fact),?){0,3}';
const WITHDRAWN = '(?:retracted|corrected|debunked|disprove[dn]|refuted|discredited|recanted)';
const UNTRUE = `(?:false|untrue|incorrect|wrong|inaccurate|mistaken|erroneous|outdated|out of date|an? (?:\\w+ )?(?:myth|mistake|error|misprint|typo|hoax|lie|misconception)|${WITHDRAWN})`;
const TRUE = '(?:true|correct|accurate|so(?! \\w)|the case)';
const IS = `(?:['’]s| is| are| was| were| ha(?:s|ve|d)${ADVERBS} been|${ADVERBS} (?:turned out|turns out|proved)(?: to be)?)`;
const NOTICE = '(?:corrections?|erratum|corrigendum|retraction)';

/** How a sentence opens when it takes back the one before. */
const TAKES_BACK = new RegExp(
  `^[\\s*_>([—–-]*(?:(?:but|yet|however|except|no|sorry|unfortunately|in fact),? )?(?:${[
    // "It is wrong to say…" and "it is false that…" point ahead.
    `${SAID}${ADVERBS}${IS}${ADVERBS}(?: (?:shown|found|proven) to be)?(?: ${UNTRUE}|(?: not|n['’]t| no longer| never)${ADVERBS} ${TRUE})\\b(?! (?:to|that|if|when|unless)\\b)`,
    `(?:this|that|these|those|the) (?:\\w+ )?${ASSERTION}${ADVERBS}${IS}${ADVERBS} withdrawn\\b`,
    `none of (?:this|that) (?:is|was) ${TRUE}\\b`,
    `(?:[\\w'’]+ ){1,5}(?:(?:${WITHDRAWN}|retracts?) ${SAID}|withdr[ae]wn? (?:this|that|the) ${ASSERTION})\\b`,
    `(?:${NOTICE}|${WITHDRAWN}|withdrawn)(?: \\([^()]*\\)|,? [\\w ,]{0,12}\\d{4})?[*_]*(?:[:.\\])]| [—–-])`,
    '(?:(?:fact check|verdict|rating):[*_]* )?(?:false|wrong|untrue|not true|not so)[*_]*[.!\\]]',
    '(?:in (?:reality|truth)|scratch that|or rather)\\b',
  ].join('|')})`,
  'i',
);
/** These may only add to the sentence before. They take it back when they give another figure for the same. */
const AMENDS = /^[\s*_>([]*(?:actually\b|(?:update|edit)\b[^:\n]{0,24}:)/i;
const NOTICE_LINE = new RegExp(`^[ *_>([]*${NOTICE}\\b[^:\\n]{0,24}:.{1,600}`, 'gim');
/** After such a notice, the text above it is the corrected one. */
const ALREADY_MENDED = /\b(?:earlier|previous|original) version\b|\b(?:has|have) been (?:updated|corrected|amended)\b/i;
const MAX_NOTICES = 20;
/** How much of the text after a passage can hold the opening of its next sentence. */
export const FOLLOWING_CHARACTERS = 300;

export interface Notice {
  start: number;
  text: string;
}

/** The corrections that stand on lines of their own, as at the foot of an article. */
export const noticesIn = (text: string): Notice[] =>
  Array.from(text.matchAll(NOTICE_LINE), ({ 0: line, index }) => ({ start: index, text: line }))
    .filter((notice) => !ALREADY_MENDED.test(notice.text))
    .slice(0, MAX_NOTICES);

const numbersIn = (text: string): string[] => text.match(/\d+(?:[.,]\d+)*/g) ?? [];
const wordsIn = (text: string) => [...contentOf(text), ...numbersIn(text)];

function isAbout(later: string, sentence: string): boolean {
  const terms = contentOf(sentence);
  return terms.length > 0 && shared(terms, contentOf(later)).length * 2 >= terms.length;
}

function takesBack(next: string, sentence: string): boolean {
  if (TAKES_BACK.test(next)) return !ALREADY_MENDED.test(next);
  if (!AMENDS.test(next)) return false;
  const [before, after] = [numbersIn(sentence), numbersIn(next.replace(AMENDS, ''))];
  return before.length > 0 && lacking(after, before).length > 0 && (/\bit\b/i.test(next) || isAbout(next, sentence));
}

/** Whether a statement rests on a sentence of a passage that the next sentence, or a later notice, takes back. */
export function restsOnRetracted(statement: string, passage: string, following: string, notices: Notice[]): boolean {
  const isOneSentence = !/[.!?]\W{0,4}\s|\n/.test(passage);
  if (isOneSentence && notices.length === 0 && !TAKES_BACK.test(following) && !AMENDS.test(following)) return false;
  const sentences = splitSentences(passage);
  const retracted = sentences.flatMap((sentence, at) => {
    const next = sentences[at + 1] ?? following;
    if (takesBack(next, sentence)) return { sentence, retraction: sentences[at + 1] ?? '' };
    return notices.some(({ text }) => isAbout(text, sentence)) ? { sentence, retraction: '' } : [];
  });
  if (retracted.length === 0) return false;
  const said = new Set(wordsIn(statement));
  const worth = (words: string[]) => words.filter((word) => said.has(word)).length;
  const most = sentences.reduce((best, sentence) => Math.max(best, worth(wordsIn(sentence))), 0);
  return retracted.some(({ sentence, retraction }) => {
    const own = wordsIn(sentence);
    // A statement that has the retraction's own words reports it.
    return worth(lacking(wordsIn(retraction), own)) === 0 && worth(own) >= Math.min(most, own.length);
  });
}
