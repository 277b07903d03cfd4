// Names, as paths, cover pages and questions write them.
import { wordSet } from '../../collections.ts';
import { ANY_MONTH } from '../../values/months.ts';
import { nameKey } from '../../values/names.ts';

const JOINERS = wordSet('and the co');
/** A firm's name is often written without one of these. */
const TAIL = / (?:group|holdings|international|platforms|systems|technologies)$/;

/** Equal through spacing, case, "&" and legal suffixes: COCACOLA is The Coca-Cola Company. */
export const subjectKey = (name: string): string =>
  nameKey(name.replace(/[_.-]/g, ' '))
    .replace(TAIL, '')
    .split(' ')
    .filter((word) => !JOINERS.has(word))
    .join('');

/** Words that tell what kind of document or section something is, and not whom it is about. */
const KIND_WORDS = wordSet(`about overview summary profile vendor supplier company product key quick facts fact sheet
  factsheet details data info information notes pricing price prices costs security compliance certifications background
  history general basics at a glance and the of us contract agreement terms proposal quote offer datasheet specification
  spec license licence copyright copying metadata manifest index readme changelog manual guide handbook policy privacy
  statement annual quarterly report form invoice minutes faq docs doc documents package`);
const VERSION_WORD = new RegExp(
  `^(?:v?\\d+|(?:fy)?\\d{4}[qh]\\d|fy\\d+|[qh]\\d|rev\\d*|version|old|new|older|newer|previous|current|latest|draft|final|copy|archived?|dated|updated|revised|${ANY_MONTH})$`,
  'i',
);

export const isKindWord = (word: string) => KIND_WORDS.has(word.toLowerCase());
/** A date, a number or a word such as "draft": what two versions' names differ by. */
export const isVersionWord = (word: string) => VERSION_WORD.test(word);

export const plainWords = (text: string): string[] => text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

/** The folders of a path, then its file's name without the extension. */
export const pathParts = (path: string): string[] => path.replace(/(?:\.[a-z][a-z\d]{0,5})?(?:\.gz)?$/i, '').split('/');

/** The words of a file's or folder's name that may be somebody's: NIKE in NIKE_2019_10K, acme in contract-acme-v2. */
export function nameInPath(part: string): string[] {
  const words = plainWords(part);
  const isOther = (word: string) => isKindWord(word) || isVersionWord(word);
  const first = words.findIndex((word) => !isOther(word));
  if (first < 0) return [];
  const length = words.slice(first).findIndex((word) => isOther(word) && !/^(?:and|of)$/i.test(word));
  return words.slice(first, length < 0 ? undefined : first + length);
}

/** Whether `short` is made of the beginnings of a name's words, as AMEX, JnJ and GE are. */
export function abbreviates(short: string, name: string): boolean {
  const words = nameKey(name.replace(/(?<=\p{L})(?=\p{Lu}\p{Ll})|-/gu, ' '))
    .split(' ')
    .filter((word) => word !== 'the' && word !== 'co');
  const spells = (rest: string, at: number): boolean => {
    const word = words[at];
    if (!rest) return at > 1 && (at === words.length || short.length > 2);
    if (!word) return false;
    if (word === 'and' || word === 'of') return spells(rest, at + 1) || spells(rest.replace(/^[&no]/, ''), at + 1);
    return [1, 2, 3].some((length) => rest.startsWith(word.slice(0, length)) && spells(rest.slice(length), at + 1));
  };
  return spells(short.toLowerCase(), 0);
}
