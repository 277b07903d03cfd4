import { addTo, compareText, gather, groupBy, Unions } from '../../collections.ts';
import { groupValues } from '../../values/group-values.ts';
import { sameValue } from '../../values/index.ts';
import { nameKey } from '../../values/names.ts';
import type { Dispute } from '../disputes.ts';
import type { Doubt } from '../doubts.ts';
import { type FoundFact, isPassage, isTyped } from '../entries.ts';
import { isOwnerUnknown, partByOwner } from '../owners.ts';
import { partBy } from '../parts.ts';
import type { Matter } from '../typed-facts.ts';
import type { Assertion } from './frame.ts';
import { atSameTime, joinGeneralStates } from './general-states.ts';
import { readingsOf } from './readings.ts';
import { disputeAmong, type SentenceStance, stanceOf } from './sentence-stance.ts';
import { NO } from './state-readings.ts';

const ORDER: Assertion['kind'][] = ['state', 'figure', 'holder', 'claim'];

/** Two readings that are about one matter in other words. The second may be one that code alone would not make. */
export interface SentenceMatch {
  sides: [{ text: string; reading: Assertion }, { text: string; reading: Assertion }];
  sure: boolean;
}

interface Context {
  question: string;
  isTable: boolean;
  matches: SentenceMatch[];
}

type Groups = Map<string, SentenceStance[]>;
type Aspect = (stance: SentenceStance) => string | undefined;

/** The topics that are named after a thing, as "Acme" is and "hotels" is not. Their sentences may leave it unsaid. */
function entityTopics(entries: FoundFact[]): Set<string> {
  const topics = new Set<string>();
  for (const { topic, fact } of entries) {
    const name = topic.charAt(0).toUpperCase() + topic.slice(1);
    const at = topics.has(topic) || name === name.toLowerCase() ? -1 : fact.text.indexOf(name);
    const isWhole = at >= 0 && topic.length > 1 && !/[\p{L}\p{N}]/u.test(fact.text.charAt(at + name.length));
    if (isWhole && (at > 0 || name === topic || !name.endsWith('s'))) topics.add(topic);
  }
  return topics;
}

/** Few headings are ever wanted, and reading a text again is cheaper than keeping every text's tokens. */
const rereadHeading = (text: string, index: number) => () => (readingsOf(text)[index] as Assertion).heading();

function groupReadings(entries: FoundFact[], { isTable, matches }: Context): Groups {
  const matched = new Unions<string>();
  const added = new Map<string, Assertion>();
  for (const { sides } of matches) {
    matched.join(sides[0].reading.key, sides[1].reading.key);
    const { text, reading } = sides[1];
    if (!readingsOf(text).some(({ key }) => key === reading.key)) added.set(text, reading);
  }
  const groups: Groups = new Map();
  const file = (reading: Assertion, heading: Assertion['heading'], same: FoundFact[]) => {
    reading.heading = heading;
    for (const entry of same) {
      const { scope, many } = entry.fact;
      let key = matched.find(reading.key);
      if (entry.startsLater) key += `\nfrom ${entry.fact.asOf}`;
      if (entry.forYear) key += `\nfor ${entry.forYear}`;
      if (scope && !isTyped(entry)) key += `\nscope ${nameKey(scope)}`;
      if (reading.local) key += `\ntopic ${entry.topic}`;
      // A passage that names no subject is about whatever its own document is about.
      if (reading.local && isPassage(entry)) key += `\nin ${entry.evidence.citations[0]?.source}`;
      if (!many) addTo(groups, key, stanceOf(entry, reading));
    }
  };
  // Nearly every clause affirms something, which matters only where another denies it. Those few are read again.
  const affirmed: { key: string; text: string; index: number; same: FoundFact[] }[] = [];
  const denied = new Set<string>();
  for (const [text, same] of groupBy(entries, ({ fact }) => fact.text)) {
    const extra = added.get(text);
    if (extra) file(extra, extra.heading, same);
    readingsOf(text).forEach((reading, index) => {
      if (reading.value === NO) denied.add(matched.find(reading.key));
      if (reading.kind === 'claim' && reading.value !== NO) affirmed.push({ key: reading.key, text, index, same });
      else file(reading, rereadHeading(text, index), same);
    });
  }
  for (const { key, text, index, same } of denied.size > 0 ? affirmed : []) {
    if (denied.has(matched.find(key))) file(readingsOf(text)[index] as Assertion, rereadHeading(text, index), same);
  }
  for (const [key, stances] of groups) if (stances.length < 2 && !stances[0]?.reading.state) groups.delete(key);

  const entities = entityTopics(entries);
  const aboutOf = ({ entry: { topic, fact }, reading }: SentenceStance) => {
    const isUnsaid = (isTable || entities.has(topic)) && !fact.text.toLowerCase().includes(topic.toLowerCase());
    return reading.about ?? (isUnsaid ? topic : undefined);
  };
  const aspects: Aspect[] = [
    aboutOf,
    ({ reading }) => reading.actor,
    ({ reading }) => reading.basis,
    // Prices that are written in two currencies may both be right.
    ({ reading: { value } }) => (value.kind === 'amount' && value.unit) || undefined,
  ];
  const parts = Array.from(groups, ([name, items]) => ({ name, items }));
  return new Map(partByOwner(aspects.reduce(partBy<SentenceStance>, parts)).map(({ name, items }) => [name, items]));
}

/** A document that gives two figures in the same words is listing them, not contradicting itself. */
function isOneDocument(stances: SentenceStance[]): boolean {
  const source = stances[0]?.entry.evidence.citations[0]?.source;
  const cites = ({ entry }: SentenceStance) => entry.evidence.citations.every((citation) => citation.source === source);
  return stances.every((stance) => isPassage(stance.entry) && cites(stance));
}

/**
 * Finds the plain sentences that disagree. Where a typed fact's text reads the same way as a sentence,
 * the sentence is added to that fact's matter, so that one matter has one conflict.
 */
export function sentenceDisputes(plain: FoundFact[], matters: Matter[], context: Context): Dispute<SentenceStance>[] {
  const matterOf = new Map(matters.flatMap((matter) => matter.entries.map((entry) => [entry, matter] as const)));
  const groups = [...groupReadings([...plain, ...matterOf.keys()], context)];
  const unsure = new Set(gather(context.matches, ({ sides, sure }) => (sure ? [] : [sides[1].reading.key])));
  const isUnsure = (stances: SentenceStance[]) =>
    stances.some(({ reading }) => unsure.has(reading.key)) && stances.some(({ reading }) => !unsure.has(reading.key));
  const doubtAbout = (stances: SentenceStance[]): Doubt | undefined => {
    if (isUnsure(stances)) return 'wording';
    if (stances.some(({ reading, entry }) => reading.undated && !entry.fact.scope && !entry.asOf)) return 'period';
    return isOwnerUnknown(stances, context.question) ? 'owner' : undefined;
  };
  const isState = ([, stances]: (typeof groups)[number]) => !!stances[0]?.reading.state;
  const states = [...joinGeneralStates(new Map(groups.filter(isState)))];

  const disputes: { order: number; dispute: Dispute<SentenceStance> }[] = [];
  for (const [key, all] of [...states, ...groups.filter((group) => !isState(group))]) {
    const kind = all[0]?.reading.kind ?? 'claim';
    const stances = kind === 'state' ? atSameTime(all) : all;
    const typed = stances.filter(({ entry }) => isTyped(entry));
    if (typed.length === stances.length || isOneDocument(stances)) continue;
    const sentences = stances.filter(({ entry }) => !isTyped(entry));
    const [matter, otherMatter] = new Set(typed.map(({ entry }) => matterOf.get(entry)));
    if (
      matter &&
      !otherMatter &&
      kind !== 'claim' &&
      typed.every(({ entry, reading }) => sameValue(reading.shown, entry.fact.value ?? ''))
    ) {
      matter.sentences = (matter.sentences ?? []).concat(sentences);
      if (isUnsure(stances)) matter.doubt ??= 'wording';
      continue;
    }
    // Typed facts that their own subjects or scopes keep apart are not brought together by their wording.
    const values = groupValues(otherMatter ? sentences : stances);
    if (values.length < 2) continue;
    disputes.push({ order: ORDER.indexOf(kind), dispute: disputeAmong(key, values, doubtAbout(stances)) });
  }
  return disputes
    .sort((a, b) => a.order - b.order || compareText(a.dispute.key, b.dispute.key))
    .map(({ dispute }) => dispute);
}
