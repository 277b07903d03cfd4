// Whom a document is about, and when, from its path, its title and its first page.
import type { LaidOut } from '../../documents/parsed.ts';
import { yearsIn } from '../../text/years.ts';
import { isKindWord, isVersionWord, nameInPath, pathParts, plainWords, subjectKey } from './name-keys.ts';

const OPENING_CHARACTERS = 6_000;
/** A cover may be a picture, with the name behind it. */
const OPENING_PAGES = 3;
const COVER_CHARACTERS = 1_500;
const TITLE_CHARACTERS = 120;
const MOST_NAME_WORDS = 6;

export interface Identity {
  /** Whom it is about, as it writes the name. */
  about?: string;
  /** `about` is plainly an organisation: it has a legal suffix or a ticker. */
  firm?: true;
  /** The short forms that the document itself gives for it. */
  aliases?: string[];
  /** The year that it covers. */
  year?: number;
  /** `of` is equal for the versions of one document. `date` is its own, or as much of one as its path gives. */
  version?: { of: string; date: string };
}

const SUFFIXES = 'Inc Incorporated Corp Corporation Company Co Ltd Limited LLC LLP plc GmbH AG SE S\\.A N\\.V B\\.V';
const SUFFIX = `(?:${SUFFIXES.split(' ')
  .flatMap((suffix) => [suffix, suffix.toUpperCase()])
  .join('|')})\\b\\.?`;
const NAME_WORD = String.raw`(?:\d*\p{Lu}[\p{L}\d.'’&-]{0,30}|&)`;
const TICKER = String.raw`\((?:NYSE|NASDAQ|Nasdaq|LSE|TSX|ASX)[^:)]{0,12}: ?([A-Z.]{1,6})\)`;
/** What follows an organisation's name, perhaps after the rest of it. */
const FIRM_ENDING = new RegExp(`^(?:(?: ${NAME_WORD}){0,3},? ${SUFFIX}|\\s*${TICKER}|\\s*\\(Exact name)`, 'u');
/** A legal name on a line of its own, as on a cover page. */
const COVER_NAME = new RegExp(
  `^(?:#+ )?((?:${NAME_WORD},? ){1,5}${SUFFIX})[ \\t]*(?:$|\\()|^(?:#+ )?((?:${NAME_WORD},? ){0,5}${NAME_WORD})\\s*\\(Exact name`,
  'mu',
);
const ALIAS = new RegExp(`^[^(\\n]{0,40}(?:${TICKER}|\\((?:the |or )?["“](\\p{Lu}[^"”]{1,30}?),?["”])`, 'u');
const NOBODYS_ALIAS = /^(?:Company|Corporation|Group|Registrant|Customer|Supplier|Vendor|Client|Provider)$/;
const COMMON_NOUN_ENDING = /(?:ing|tion|ment|ity|[^su]s)$/i;
/** What tells of one occasion, and so is never replaced by the next of its kind. */
const RECORD =
  /\b(?:reports?|minutes|meeting|invoice|receipt|notes|results|release|newsletter|log|order|eml|mbox|msg|q[1-4])\b/i;
const PERIODIC = /\b(?:annual|quarterly|interim|current) report\b|\b(?:year|quarter|period|months) ended\b/i;
/** Of a firm's many dated papers, only these stand until they are replaced. */
const STANDING = /\b(?:policy|terms|agreement|contract|privacy|manual|guide|handbook|specification|pric\w+)\b/i;
const PERIOD = /\b(?:ended|fiscal|annual report|date of report)\b[^\f]{0,50}?\b(?:19|20)\d\d\b/i;
const PATH_DATE = /(?<!\d)((?:19|20)\d\d)(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?([0-3]\d))?)?(?!\d)/;

/** Where the opening writes the name that the path gives, or its first words, with capitals. */
function spelledOut(pathName: string[], opening: string): { name: string; after: string }[] {
  const words = [...opening.matchAll(/[\p{L}\p{N}\p{M}]+/gu)];
  for (let length = Math.min(pathName.length, MOST_NAME_WORDS); length > 0; length--) {
    const key = subjectKey(pathName.slice(0, length).join(' '));
    const found = words.flatMap(({ 0: word, index }, first) => {
      if (!key.startsWith(word.toLowerCase()) || !/\p{Lu}/u.test(word)) return [];
      const ends = words.slice(first, first + MOST_NAME_WORDS).map((last) => last.index + last[0].length);
      const end = ends.find((at) => subjectKey(opening.slice(index, at)) === key);
      return end
        ? [{ name: opening.slice(index, end).replace(/\s+/g, ' '), after: opening.slice(end, end + 120) }]
        : [];
    });
    if (found.length > 0) return found;
  }
  return [];
}

/** "Acme" is a name, unless it looks or is used like a common noun, as "Hotels" does. */
const isCommon = (name: string, opening: string) =>
  COMMON_NOUN_ENDING.test(name) || opening.includes(` ${name.toLowerCase()} `);

function ownerOf(path: string, title: string, pages: string[]): Pick<Identity, 'about' | 'firm' | 'aliases'> {
  const opening = [title, ...pages].join('\n');
  const pathNames = pathParts(path).slice(-2).reverse().map(nameInPath);
  const mentions = pathNames.flatMap((pathName) => spelledOut(pathName, opening));
  const firm = mentions.find(({ after }) => FIRM_ENDING.test(after))?.name;
  if (firm) {
    const aliases = mentions
      .flatMap(({ name, after }) => (subjectKey(name) === subjectKey(firm) && ALIAS.exec(after)?.slice(1)) || [])
      .filter((alias) => alias && !NOBODYS_ALIAS.test(alias));
    return { about: firm, firm: true, ...(aliases.length > 0 && { aliases: [...new Set(aliases)] }) };
  }
  const [, legal, registered] = COVER_NAME.exec(pages.join('\n').slice(0, COVER_CHARACTERS)) ?? [];
  const cover = legal ?? registered;
  const [pathName = []] = pathNames;
  const reporter = PERIODIC.test(opening) && spelledOut(pathName, opening).find(({ name }) => !isCommon(name, opening));
  if (reporter && subjectKey(reporter.name) === subjectKey(pathName.join(' ')))
    return { about: reporter.name, firm: true };
  if (cover && subjectKey(cover) && !plainWords(cover).every(isKindWord)) return { about: cover, firm: true };

  const name = spelledOut(pathName, title)[0]?.name;
  const isTitle = name && pathName.length <= 2 && subjectKey(name) === subjectKey(nameInPath(title).join(' '));
  return isTitle && !isCommon(name, opening) ? { about: name } : {};
}

/** With no `content`, it is what the path alone tells. */
export function identify(path: string, content?: Pick<LaidOut, 'text' | 'title' | 'published'>): Identity {
  const pages = (content?.text ?? '').slice(0, OPENING_CHARACTERS).split('\f', OPENING_PAGES);
  const start = pages.join('\n').trimStart();
  const firstLine = (start.split('\n', 1)[0] ?? '').replace(/^#+ /, '');
  const title =
    content?.title ?? (firstLine.length <= TITLE_CHARACTERS && !/[.!?…。]$/.test(firstLine) ? firstLine : '');
  const owner = ownerOf(path, title, pages);

  const parts = pathParts(path);
  const stated = owner.firm ? (PERIOD.exec(start)?.[0] ?? '') : '';
  const [year] = [...parts.toReversed(), stated, title].flatMap(yearsIn);
  const date = content?.published ?? PATH_DATE.exec(path)?.slice(1).filter(Boolean).join('-');

  const naming = `${plainWords(path).join(' ')} ${title}`;
  const isRecord = RECORD.test(naming) || PERIODIC.test(start) || (owner.firm && !STANDING.test(naming));
  const lasting = (text: string) => plainWords(text.toLowerCase()).filter((word) => !isVersionWord(word));
  const ownWords = parts.flatMap(lasting).filter((word) => !title || !isKindWord(word));
  const lineage = [...new Set([...lasting(title), ...ownWords])].sort().join(' ');
  return {
    ...owner,
    ...(year && { year }),
    ...(date && lineage && !isRecord && { version: { of: lineage, date } }),
  };
}
