import { compareText, distinct, gather, groupBy, least, remembered, Unions, wordSet } from '../collections.ts';
import type { CheckedFact } from '../contracts/checked-finding.ts';
import type { Field, Plan } from '../contracts/plan.ts';
import { sameValue, subjectKey } from '../values/index.ts';
import { headingKey, nameKey } from '../values/names.ts';
import { areForDifferentCases } from './cases.ts';
import type { Doubt } from './doubts.ts';
import type { FoundFact } from './entries.ts';
import { isRole, tiersIn } from './names-in.ts';
import { isOwnerUnknown, partByOwner } from './owners.ts';
import { type Part, partBy, split } from './parts.ts';
import { MAY_HAVE_PERIOD, periodIn, type StatedPeriod } from './periods.ts';
import { type Matter, valueIn } from './typed-facts.ts';
import { termsKey, wordingOf } from './wording.ts';

/** Two typed facts whose different wordings name one attribute. */
export interface AttributeMatch {
  facts: [FoundFact, FoundFact];
  sure: boolean;
}

interface Filed {
  entry: FoundFact;
  /** Its subject. In a table, a row's own topic may spell its entity more or less fully. */
  words: string;
  /** Its subject, attribute and scope as written. */
  key: string;
  field: Field | undefined;
}

const RATES = wordSet('hour day week month year');

export const cellKey = (entity: string, field: string): string => subjectKey({ subject: entity, attribute: field });

function filer(plan: Plan | undefined): (entry: FoundFact) => Filed {
  const { fields = [] } = plan ?? {};
  const entities = new Set(plan?.fields ? plan.topics.map(({ name }) => nameKey(name)) : []);
  const sense = (name: string) => {
    const { key, period, rate } = wordingOf(name);
    return `${key}|${period?.key}|${rate}`;
  };
  const fieldFor = remembered(
    (attribute) =>
      fields.find(({ name }) => headingKey(name) === headingKey(attribute)) ??
      fields.find(({ name }) => sense(name) === sense(attribute)),
  );
  return (entry) => {
    const { fact, topic } = entry;
    const { subject = '', attribute = '', scope } = fact;
    if (entities.size === 0) return { entry, words: subject, key: subjectKey(fact), field: undefined };
    const isRow = entities.has(nameKey(topic)) && !entities.has(nameKey(subject)) && sameValue(subject, topic);
    const [words, field] = [isRow ? topic : subject, fieldFor(attribute)];
    return { entry, words, key: subjectKey({ subject: words, attribute: field?.name ?? attribute, scope }), field };
  };
}

/** Most subjects are one name, which holds no period and no rate. */
const ONE_NAME = /^[A-Z][a-z]+(?<!ly|Annual)$/;

/** Equal wherever a word stands, in the subject, the attribute or the scope. Periods and rates are left for later. */
function looseKey({ entry: { fact }, words, field }: Filed): string {
  const [attribute, scope] = [wordingOf(fact.attribute ?? ''), wordingOf(fact.scope ?? '')];
  if (field) return `${headingKey(words)}|${field.name}|${scope.key}`;
  if (!fact.scope && ONE_NAME.test(words)) return `${headingKey(words)}|${attribute.key}`;
  // The subject's first word stays first: Canada's exports to Mexico are not Mexico's to Canada.
  const { lead, terms } = wordingOf(words);
  return `${lead}|${termsKey([...terms.slice(1), ...attribute.terms, ...scope.terms])}`;
}

/** A fact that has rivals, with what may set it apart from them. */
interface Rival extends Filed {
  period: Pick<StatedPeriod, 'key' | 'shown'> | undefined;
  /** Its period is in its heading or in the future, and not only in its sentence. */
  isSetApart: boolean;
  /** The rate that its heading names. */
  rate: string | undefined;
}

function asRival({ entry, words, key, field }: Filed): Rival {
  const { text, attribute = '', scope = '', value = '', asOf } = entry.fact;
  // A table's row and field are the same for all of a cell's facts.
  const heading = (field ? [scope] : ONE_NAME.test(words) ? [scope, attribute] : [scope, attribute, words]).map(
    wordingOf,
  );
  const own = entry.startsLater
    ? { key: `from ${asOf}`, shown: `from ${asOf}` }
    : (heading.find(({ period }) => period)?.period ?? periodIn(entry.forYear ?? ''));
  const period = own ?? (MAY_HAVE_PERIOD.test(text) ? periodIn(text.replace(value, '')) : undefined);
  return {
    entry,
    words,
    key,
    field,
    period,
    isSetApart: !!own || (!!period && /\b(?:will|next)\b/i.test(text)),
    rate: heading.find(({ rate }) => rate)?.rate,
  };
}

function partByPeriod(part: Part<Rival>): Part<Rival>[] {
  if (!part.items.some(({ period }) => period)) return [part];
  if (part.items.some(({ isSetApart }) => isSetApart)) return split(part, ({ period }) => period?.key);
  // A fact that gives no period may be for the one that another's sentence mentions.
  return partBy([part], ({ period, entry: { asOf } }) => (period ?? (asOf && periodIn(asOf.label.slice(0, 4))))?.key);
}

function rateOf({ rate, entry }: Rival): string | undefined {
  const value = valueIn(entry.fact.value ?? '', undefined);
  return rate ?? (value.kind === 'amount' ? value.qualifiers.find((word) => RATES.has(word)) : undefined);
}

/** A source that gives two values under two wordings means two things by them. */
function partByOwnWording(part: Part<Rival>): Part<Rival>[] {
  if (part.items.every(({ key }) => key === part.items[0]?.key)) return [part];
  const bySource = groupBy(part.items, ({ entry }) => entry.evidence.sources[0]?.url);
  const isMeant = [...bySource.values()].some(
    (own) =>
      distinct(own.map(({ key }) => key)).length > 1 && distinct(own.map(({ entry }) => entry.fact.value)).length > 1,
  );
  return isMeant ? split(part, ({ key }) => key) : [part];
}

function partsOf(items: Rival[]): Part<Rival>[] {
  let parts = partByPeriod({ name: '', items });
  if (items.some(({ rate }) => rate)) parts = partBy(parts, rateOf);
  parts = gather(parts, partByOwnWording);
  return items[0]?.field ? parts : partByOwner(parts);
}

function doubtAbout(items: Rival[], unsure: Set<CheckedFact>, question: string): Doubt | undefined {
  if (items.some(({ period }) => period) && !items.every(({ period, entry }) => period ?? entry.asOf)) return 'period';
  if (items.some(({ rate }) => rate) && !items.every(rateOf)) return 'basis';
  const [first] = items;
  if (items.some(({ key }) => key !== first?.key)) {
    if (items.some(({ entry }) => unsure.has(entry.fact))) return 'wording';
  }
  if (areForDifferentCases(items.map(({ entry }) => entry.fact))) return 'scope';
  const isAnyones =
    !first?.field && items.every(({ words }) => isRole(words) || (!ONE_NAME.test(words) && tiersIn(words).length > 0));
  return isAnyones && isOwnerUnknown(items, question) ? 'owner' : undefined;
}

const byKey = (a: Filed, b: Filed) => compareText(a.key, b.key);
const bySpelling = ({ entry: { fact: a } }: Filed, { entry: { fact: b } }: Filed) =>
  compareText(a.subject, b.subject) || compareText(a.attribute, b.attribute) || compareText(a.scope, b.scope);

function matterOf(key: string, items: Filed[], doubt?: Doubt, period?: string): Matter {
  const { words = '', field } = items.find((filed) => filed.field) ?? {};
  const cell = field && cellKey(words, field.name);
  return { key, entries: items.map(({ entry }) => entry), type: field?.type, cell, doubt, period };
}

/** Gathers typed facts into matters: those with one owner, attribute, scope and period, however they are worded. */
export function mattersOf(
  entries: FoundFact[],
  plan: Plan | undefined,
  matches: AttributeMatch[] = [],
  question = '',
): Matter[] {
  const file = filer(plan);
  const joined = new Unions<string>();
  for (const { facts } of matches) joined.join(looseKey(file(facts[0])), looseKey(file(facts[1])));
  const unsure = new Set(matches.flatMap(({ facts, sure }) => (sure ? [] : facts.map(({ fact }) => fact))));

  const written = groupBy(entries.map(file), ({ key }) => key);
  // Spellings of one key may differ in their terms, so the least speaks for all in any order.
  const alike = groupBy(written.values(), (same) => joined.find(looseKey(least(same, bySpelling))));
  return gather(alike.values(), (spellings) => {
    const all = gather(spellings, (same) => same);
    if (all[0] && all.length === 1) return [matterOf(all[0].key, all)];
    const parts = partsOf(all.map(asRival));
    // A matter keeps its written key where it can, since a person's decision is stored under it.
    return gather(
      groupBy(parts, ({ items }) => least(items, byKey).key),
      ([key, sharing]) =>
        sharing.map(({ name, items }) => {
          const periods = parts.length > 1 ? gather(items, ({ period }) => (period ? [period.shown] : [])).sort() : [];
          return matterOf(
            sharing.length > 1 ? key + name : key,
            items,
            doubtAbout(items, unsure, question),
            periods[0],
          );
        }),
    );
  });
}
