// Which documents a topic is searched in.
import { distinct, wordSet } from '../../collections.ts';
import { yearsAskedIn, yearsIn } from '../../text/years.ts';
import { type Catalogue, isLongPdf, type Subject } from './catalogue.ts';
import { abbreviates, subjectKey } from './name-keys.ts';

const MOST_NAME_WORDS = 6;
/** After one of these, a word in lower case may be a name: "the licence of express". */
const BEFORE_A_NAME = wordSet('of for at by from does did do is was has can and or with vs versus');
const WORD = /[\p{L}\p{N}\p{M}]+(?:&[\p{L}\p{N}]+)*/gu;

export interface Scope {
  /** The positions of the documents that are searched whole, or undefined for all. */
  whole: number[] | undefined;
  /** The documents in which only a passage that holds one of `names` counts. */
  naming: number[];
  /** The subjects, as the topic writes them. */
  names: string[];
  /** The years that `whole` was narrowed to. */
  years: number[];
}

export const EVERYTHING: Scope = { whole: undefined, naming: [], names: [], years: [] };

interface Mention {
  written: string;
  documents: number[];
  firm: boolean;
}

const hasCapital = (word = '') => /\p{Lu}/u.test(word);

function mentionsIn(text: string, catalogue: Catalogue): Mention[] {
  const words = [...text.matchAll(WORD)];
  const firms = distinct(catalogue.subjects.values()).filter(({ firm }) => firm);
  const [sure, likely, possible]: [Mention[], Mention[], Mention[]] = [[], [], []];
  const of = (written: string, subjects: Subject[], more: number[] = []): Mention => ({
    written,
    documents: [...subjects.flatMap(({ documents }) => documents), ...more],
    firm: subjects.some(({ firm }) => firm) || more.some((position) => catalogue.ownerOf(position)?.firm),
  });

  /** Files the longest name that starts at a word, and returns its length. */
  const readAt = (first: number): number => {
    const { 0: word, index } = words[first] as RegExpExecArray;
    for (let length = Math.min(MOST_NAME_WORDS, words.length - first); length > 0; length--) {
      const last = words[first + length - 1] as RegExpExecArray;
      const end = last.index + last[0].length;
      const written = text.slice(index, end);
      const key = subjectKey(written);
      if (!key || /^(?:the|and)$/i.test(word) || /^(?:the|and|s)$/i.test(last[0])) continue;
      const owns = /^['’]/.test(text.slice(end));
      const subject = catalogue.subjects.get(key);
      const mention = of(written, subject ? [subject] : [], catalogue.labelled.get(key));
      // A capital proves nothing at the start, so there a mere file name is not taken for somebody's.
      const isName = subject || mention.firm || owns || (first > 0 && hasCapital(word) && hasCapital(last[0]));
      if (isName && mention.documents.length > 0) {
        if (hasCapital(written) || owns) sure.push(mention);
        else if (first === 0 || BEFORE_A_NAME.has(words[first - 1]?.[0].toLowerCase() ?? '')) likely.push(mention);
        else continue;
        return length;
      }
      if (!hasCapital(word) || !hasCapital(last[0])) continue;
      const isShortForm = length === 1 && /\p{Lu}.*\p{Lu}/u.test(word);
      const starts = ({ name }: Subject) => subjectKey((name.match(WORD) ?? []).slice(0, length).join(' ')) === key;
      const alone = owns || isShortForm || !hasCapital(words[first + length]?.[0]);
      const meant = firms.filter((firm) => (alone && starts(firm)) || (isShortForm && abbreviates(word, firm.name)));
      if (meant.length === 0) continue;
      (owns || length > 1 || (isShortForm && word.length > 2) ? sure : possible).push(of(written, meant));
      return length;
    }
    return 1;
  };
  for (let first = 0; first < words.length; ) first += readAt(first);
  // Beside a firm's name, "block" and "General" are just words.
  return sure.some(({ firm }) => firm) ? sure : [...sure, ...likely, ...possible];
}

/** The reports that cover the years, or else the next after them, which look back; and the versions then in force. */
function ofYears(catalogue: Catalogue, documents: number[], asked: number[]): number[] {
  if (asked.length === 0) return documents;
  const isVersion = (position: number) => catalogue.versionsOf(position).length > 0;
  const yearOf = (position: number) => (isVersion(position) ? undefined : catalogue.at(position).identity.year);
  const covered = distinct(documents.flatMap((position) => yearOf(position) ?? [])).sort((a, b) => a - b);
  const wanted = asked.map((year) => covered.find((other) => other >= year) ?? covered.at(-1));
  return documents.filter((at) =>
    isVersion(at) ? asked.some((year) => catalogue.wasInForce(at, year)) : !yearOf(at) || wanted.includes(yearOf(at)),
  );
}

function scopeFor(catalogue: Catalogue, mentions: Mention[], years: number[]): Scope {
  const named = new Set(mentions.flatMap(({ documents }) => documents));
  const whole = distinct(mentions.flatMap(({ documents }) => ofYears(catalogue, distinct(documents), years)));
  // Another firm's long PDF is left out, so that nobody waits for it to be read.
  const isAnothers = (position: number) => catalogue.ownerOf(position)?.firm && isLongPdf(catalogue.at(position));
  return {
    whole: whole.sort((a, b) => a - b),
    naming: [...catalogue.documents.keys()].filter((position) => !named.has(position) && !isAnothers(position)),
    names: distinct(mentions.map(({ written }) => written)),
    years: whole.length < named.size ? years : [],
  };
}

/**
 * The scope of `wording`. Where it names nobody, that of the first of `settings` that names a firm holds: its topic's,
 * or its run's question's.
 */
export function scopeOf(catalogue: Catalogue, wording: string, ...settings: string[]): Scope {
  const years = yearsAskedIn(wording, ...settings);
  let mentions = mentionsIn(wording, catalogue);
  for (const setting of settings)
    if (mentions.length === 0) mentions = mentionsIn(setting, catalogue).filter(({ firm }) => firm);
  if (mentions.length > 0) return scopeFor(catalogue, mentions, years);

  if (years.length === 0) return EVERYTHING;
  const firms = distinct(catalogue.subjects.values()).filter(({ firm }) => firm);
  const versions = [...catalogue.documents.keys()].filter((position) => catalogue.versionsOf(position).length > 0);
  const otherYears = new Set(
    [versions, ...firms.map(({ documents }) => documents)].flatMap((documents) => {
      const kept = new Set(ofYears(catalogue, documents, years));
      return documents.filter((position) => !kept.has(position));
    }),
  );
  if (otherYears.size === 0) return EVERYTHING;
  return { ...EVERYTHING, years, whole: [...catalogue.documents.keys()].filter((at) => !otherYears.has(at)) };
}

/** The scope of a table's row: the one document of that path, or those of that name and the passages that hold it. */
export function rowScope(catalogue: Catalogue, entity: string): Scope {
  const position = catalogue.positionOf(entity);
  if (position !== undefined) return { ...EVERYTHING, whole: [position] };
  const key = subjectKey(entity);
  const exact = [...(catalogue.subjects.get(key)?.documents ?? []), ...(catalogue.labelled.get(key) ?? [])];
  // "Acme Labs" is not Acme, but "Nike 2023" and "AMEX" are the firms.
  const bare = subjectKey(entity.replace(/\b(?:FY ?)?(?:19|20)\d\d\b/gi, ''));
  const loose = exact.length > 0 ? [] : mentionsIn(entity, catalogue);
  const firms = loose.filter(({ written, firm }) => firm && subjectKey(written) === bare);
  if (firms.length > 0) return scopeFor(catalogue, firms, yearsIn(entity));
  return scopeFor(catalogue, [{ written: entity, documents: exact, firm: false }], []);
}

/** The scope of a query that is made for a topic, which may be a table's row. */
export function searchScope(catalogue: Catalogue, query: string, topic: string): Scope {
  const [name = ''] = topic.split('\n');
  return catalogue.positionOf(name) === undefined ? scopeOf(catalogue, query, topic) : rowScope(catalogue, name);
}

export const documentsIn = (catalogue: Catalogue, { whole, naming }: Scope): number[] =>
  whole ? [...whole, ...naming] : [...catalogue.documents.keys()];

const counted = (count: number) => `${count} document${count === 1 ? '' : 's'}`;

/** What was searched, in words that follow "in". */
export function describeScope(catalogue: Catalogue, { whole, naming, names, years }: Scope): string {
  const all = catalogue.documents.length;
  if (!whole || whole.length === all) return all === 1 ? catalogue.at(0).name : `the ${counted(all)}`;
  const subjects = names.join(' or ');
  if (whole.length === 0) return `${counted(naming.length)}, searched for ${subjects}`;
  const which =
    whole.length <= 2
      ? whole.map((position) => catalogue.at(position).name).join(' and ')
      : `the ${counted(whole.length)}${subjects && ` about ${subjects}`}${years.length > 0 ? ` for ${years.join(' or ')}` : ''}`;
  return naming.length > 0 ? `${which}, or where the others name ${subjects}` : `${which} (of ${counted(all)})`;
}
