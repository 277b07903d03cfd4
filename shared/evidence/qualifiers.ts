// A figure that its source gives with a limiting word is not the plain thing: a maximum dose is not the dose.
import { termsOf } from '../text/terms.ts';
import { tellingTerms } from './labels.ts';
import type { ReadPassage } from './read-passage.ts';
import type { Cell, Row } from './rows.ts';
import { excerpt, type Support, unproven } from './verdict.ts';
import { contentOf, lacking, shared, unbracketed } from './words.ts';

/** Each kind of limit: as a label gives it, and the other words in which a statement may keep it. */
const LIMITS = [
  [
    'max(?:imum)?|limits?|ceiling|up to|highest|peak',
    'most|cap(?:s|ped)?|limited|exceeds?|(?:more|later|longer) than|within|allow\\w*|top',
  ],
  [
    'minimum|min(?=\\.? \\p{L})|at least|lowest|starting',
    'min|(?:less|fewer) than|starts?|from|initial\\w*|requir\\w+|needs?',
  ],
  ['average|avg|median', 'averag\\w+|mean|typical\\w*'],
  [
    'estimated|forecast|projected|expected|budgeted|planned|proposed|guidance|outlook',
    '(?:estimat|forecast|project|expect|budget|plan|propos|anticipat|guid)\\w*|will|would',
  ],
  ['pro forma|hypothetical', 'would|if'],
  ['adjusted|non-GAAP', 'excluding|underlying'],
  ['(?:as )?previously reported', 'previously|originally'],
  ['discontinued', 'sold'],
  ['(?:effects?|impacts?) o[fn]', '(?:effect|impact|affect|reduc|increas|decreas)\\w*'],
  ['impairments?', 'impaired|writ\\w+'],
  ['restructuring', 'restructured'],
  ['(?:share|stock)-based', 'compensation'],
].map(([given, kept]) => ({
  given: new RegExp(`\\b(?:${given})\\b`, 'iu'),
  kept: new RegExp(`\\b(?:${given}|${kept})\\b`, 'iu'),
}));

/** Words before a measure's name that do not make it another measure. */
const HARMLESS = termsOf(`current latest present overall annual yearly net full official actual own new exact firm group
  business`);
/** A caption in these words says what kind of table it is, and leaves each row to mean what it is named. */
const ANY_TABLE = termsOf(`following follows below table present summary summarize set forth provide consist include
  comprise information detail data selected key main highlight overview result performance metric statistic statement
  condensed comprehensive income loss earnings operation operating sheet position cash flow change equity stockholder
  shareholder shareowner analysis component exhibit statistical supplementary supplemental asset liability cost expense inc corp corporation ltd plc group annual quarterly monthly note
  item part continued except per share three six nine twelve respectively`);

const WHOLE_GROUP = /^.{1,60} and subsidiaries\b/i;
/** A text with no title may open with its owner's name. */
const OPENING_NAME = /^# ((?:\p{Lu}\S* ?){1,3})\n/u;

const leavesOut = (words: string) => unproven('meaning', `it leaves out its source's "${excerpt(words)}"`);

/** The limiting word of a label that a statement does not keep. */
export function droppedLimit(statement: string, label: string): string | undefined {
  return LIMITS.map(({ given, kept }) => (kept.test(statement) ? undefined : given.exec(label)?.[0])).find(Boolean);
}

/** Whether a statement names a column without the words that lead its heading: "dose" for "Paediatric dose". */
function shortensHeading(said: string[], heading: string, known: string[]): boolean {
  const terms = lacking(tellingTerms(unbracketed(heading)), HARMLESS);
  const first = terms.findIndex((term) => said.includes(term));
  return first > 0 && lacking(terms.slice(0, first), known).length > 0;
}

/** Under bare periods, only the caption may say what the figures are: "Goodwill", under "Amortisation by asset". */
function omitsCaption(said: string[], { name, table }: Row, { heading }: Cell, owner: string[]): boolean {
  if (!name || tellingTerms(heading).length > 0) return false;
  const terms = lacking(tellingTerms(unbracketed(table.caption ?? '').replace(WHOLE_GROUP, '')), [
    ...ANY_TABLE,
    ...owner,
  ]);
  return terms.length > 0 && shared(terms, said).length === 0;
}

/** What a statement leaves out of the words that say what a cell is. */
export function cellQualifierFault(
  statement: string,
  row: Row,
  cell: Cell,
  { passage, context }: ReadPassage,
): Support | undefined {
  const { corner, name, table } = row;
  const section = passage.headings?.at(-1);
  const label = [cell.heading, name, corner, table.caption, section].filter(Boolean).join('\n');
  const limit = droppedLimit(statement, label);
  if (limit) return leavesOut(limit);
  const said = contentOf(statement);
  if (shortensHeading(said, cell.heading, contentOf(context))) return leavesOut(cell.heading);
  const { text = '', title = OPENING_NAME.exec(text)?.[1] } = passage.at?.source ?? {};
  const owner = contentOf(`${passage.about ?? ''} ${title ?? ''}`);
  return omitsCaption(said, row, cell, owner) ? leavesOut(table.caption ?? '') : undefined;
}

const DETERMINER = "(?:\\b(?:[Tt]he|[Aa]n?|[Ii]ts|[Oo]ur|[Tt]heir)|['’]s)";
/** The words that name a figure, just before it: "the lethal dose of Zolvex is", "a starting dose of". */
const MEASURE = new RegExp(
  `(?:${DETERMINER} |^(?=\\p{Lu}\\p{Ll}+ \\p{Ll}))((?:(?!(?:of|for|in|at|has|had|have|with|and)\\b)[\\p{L}-]+ ){2,4}?)` +
    '(?:(?:(?:of|for|in|at) [^,;:]{1,40} )?(?:is|are|was|were)|of) (?:about |approximately |around )?$',
  'u',
);
const LOOK_BACK = 140;

/** What a statement leaves out of the name that a sentence gives its figure. `lead` is the text before the figure. */
export function proseQualifierFault(statement: string, lead: string): Support | undefined {
  const near = lead.slice(-LOOK_BACK);
  const measure = MEASURE.exec(near.slice(near.search(/[^.;]*$/)).trimStart())?.[1]?.trim();
  if (!measure) return undefined;
  const limit = droppedLimit(statement, measure);
  if (limit) return leavesOut(limit);
  const [modifier = '', noun = ''] = measure.split(' ');
  const said = contentOf(statement);
  // A name is checked as a name.
  if (/\p{Lu}/u.test(modifier) || LIMITS.some(({ given }) => given.test(modifier))) return undefined;
  const isDropped = lacking(tellingTerms(modifier), [...HARMLESS, ...said]).length > 0;
  if (!isDropped || shared(tellingTerms(noun), said).length === 0) return undefined;
  // Whether a word of the statement's own in that place means the same is left to the model.
  const own = new RegExp(`\\b(\\p{Ll}{3,}) ${noun}`, 'u').exec(statement)?.[1] ?? '';
  return lacking(tellingTerms(own), contentOf(lead)).length > 0 ? undefined : leavesOut(`${modifier} ${noun}`);
}
