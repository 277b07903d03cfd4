import { hash } from 'node:crypto';
import { compareText, distinct, gather, groupBy } from '../collections.ts';
import type { CheckedFact, CheckedFinding, CheckedSource } from '../contracts/checked-finding.ts';
import type { Confidence } from '../contracts/finding.ts';
import type { CheckedCitation } from '../contracts/report.ts';
import { type Period, periodOf } from '../values/period.ts';
import { isFuture, type KnownSource, listSources } from './source-list.ts';

const ID_LENGTH = 12;
export const shortId = (key: string): string => hash('sha256', key).slice(0, ID_LENGTH);

/** What a fact rests on. The facts of a short-form finding share one. */
export interface Evidence {
  citations: CheckedCitation[];
  sources: KnownSource[];
  /** Those of the sources that a verified quote, or the operator, ties to the fact. */
  vouched: KnownSource[];
  /** The fact cites all of its finding's sources, so any one of them may be all that says it. */
  blanket: boolean;
}

/** A fact, with all that its finding says about it. */
export interface FoundFact {
  fact: CheckedFact;
  topic: string;
  confidence: Confidence;
  evidence: Evidence;
  /** Its as-of date, unless that is in the future. */
  asOf: Period | undefined;
  /** Its as-of date is in the future, so it is about another period than the present. */
  startsLater: boolean;
  /** The earlier year that its topic asks about, where that alone tells it from a later version's fact. */
  forYear?: string;
}

/** Facts that say the same, and the one that speaks for them. */
export interface DraftClaim {
  key: string;
  voice: FoundFact;
  entries: FoundFact[];
  conflict?: string | undefined;
  /** The period that alone tells it from another claim. */
  period?: string | undefined;
}

export const isTyped = ({ fact }: FoundFact): boolean => fact.value !== undefined;
export const isPassage = (entry: FoundFact): boolean =>
  !isTyped(entry) && entry.evidence.citations.some(({ quote }) => quote === entry.fact.text);

/** Equal for plain sentences that differ only in case, spacing or a last full stop. */
export const sentenceKey = ({ text, scope = '' }: CheckedFact): string =>
  `${text
    .toLowerCase()
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/\.$/, '')}\n${scope.toLowerCase()}`;

const CHECKS: CheckedCitation['check'][] = ['verified', 'quoted', 'unchecked'];

/** Each citation once, in a fixed order. A bare citation gives way to one that quotes the same source. */
export function mergeCitations(citations: CheckedCitation[]): CheckedCitation[] {
  if (citations.length < 2) return citations;
  const order = (a: CheckedCitation, b: CheckedCitation) =>
    compareText(a.source, b.source) ||
    compareText(b.quote, a.quote) ||
    CHECKS.indexOf(a.check) - CHECKS.indexOf(b.check) ||
    (a.start ?? 0) - (b.start ?? 0) ||
    compareText(a.textId, b.textId);
  return citations.toSorted(order).filter((citation, index, sorted) => {
    const before = sorted[index - 1];
    return before?.source !== citation.source || (!!citation.quote && before.quote !== citation.quote);
  });
}

export const evidenceOf = (entries: FoundFact[]): Evidence[] => distinct(entries.map(({ evidence }) => evidence));

export function citationsOf(entries: FoundFact[]): CheckedCitation[] {
  if (entries[0] && entries.length === 1) return entries[0].evidence.citations;
  return mergeCitations(gather(evidenceOf(entries), ({ citations }) => citations));
}

export function gatherEntries(findings: CheckedFinding[], primaryRules: string[], now: number | undefined) {
  const { listed, known } = listSources(findings, primaryRules, now);
  const entries: FoundFact[] = [];
  for (const { topic, confidence, facts, sources, fromOperator } of findings) {
    const byUrl = groupBy(sources, ({ url }) => url);
    const knownAs = (source: CheckedSource | undefined) => (source && known.get(source)) ?? [];
    const all = sources.flatMap(knownAs);
    const cited = mergeCitations(all.map(({ url }) => ({ source: url, check: 'unchecked' })));
    const blanket = { citations: cited, sources: all, vouched: fromOperator ? all : [], blanket: true };

    // Facts that cite one source without a quote share their evidence.
    const bare = new Map<string, Evidence>();
    const citing = (citations: CheckedCitation[]): Evidence => {
      const only = citations.length === 1 && !citations[0]?.quote ? citations[0]?.source : undefined;
      const shared = only && bare.get(only);
      if (shared) return shared;
      const evidence: Evidence = { citations: [], sources: [], vouched: [], blanket: false };
      for (const citation of citations) {
        const sightings = byUrl.get(citation.source) ?? [];
        const sighting = sightings.find(({ textId }) => textId === citation.textId) ?? sightings[0];
        const source = sighting && known.get(sighting);
        if (source) evidence.sources.push(source);
        if (source && (fromOperator || citation.check === 'verified')) evidence.vouched.push(source);
        evidence.citations.push(
          !source || source.url === citation.source ? citation : { ...citation, source: source.url },
        );
      }
      evidence.citations = mergeCitations(evidence.citations);
      if (only) bare.set(only, evidence);
      return evidence;
    };
    for (const fact of facts) {
      const evidence = fact.citations ? citing(fact.citations) : blanket;
      const asOf = fact.asOf ? periodOf(fact.asOf) : undefined;
      const startsLater = isFuture(asOf, now);
      entries.push({ fact, topic, confidence, evidence, asOf: startsLater ? undefined : asOf, startsLater });
    }
  }
  return { entries, sources: listed };
}
