// A topic's three outcomes: answered, no plain answer, or nothing on it.
import { groupBy } from '../../collections.ts';
import type { LocalModels } from '../../contracts/local-models.ts';
import { currenciesDeclared } from '../../evidence/scales.ts';
import type { Corpus } from '../../sources/documents/corpus.ts';
import type { Hit } from '../../sources/documents/passage.ts';
import { type Ranked, rankPassages } from '../../sources/documents/rank.ts';
import { describeScope, documentsIn, scopeOf } from '../../sources/documents/scope.ts';
import type { Assignment } from '../assignment.ts';
import { byAgreement } from './agreement.ts';
import { answersAmong, nearAmong } from './answers.ts';
import { counterparts } from './counterparts.ts';
import { citationOf, type Evidence } from './evidence.ts';

const MAX_PASSAGES = 6;
const MAX_CITATIONS = 10;

/** The same "$20" is another price in a document that declares another currency. */
const currenciesOf = ({ source, passage }: Pick<Hit, 'source' | 'passage'>) =>
  /[$¥]/.test(passage.text) ? currenciesDeclared(source.text) : [];

/** A passage that several documents about one subject hold is one fact that cites them all. */
const withCopies = <T extends Hit>(hits: T[]): T[][] =>
  [
    ...groupBy(
      hits,
      ({ source, passage }) => `${source.about}\n${currenciesOf({ source, passage })}\n${passage.text}`,
    ).values(),
  ].map((copies) =>
    [...groupBy(copies, ({ document }) => document).values()].map(([first]) => first as T).slice(0, MAX_CITATIONS),
  );

/** Leads are for a person to open, so each page is shown once before any is shown twice. */
function overPages(passages: Ranked[]): Ranked[] {
  const firsts = [...groupBy(passages, ({ document, page }) => `${document} ${page}`).values()].map(([first]) => first);
  return [...new Set([...(firsts as Ranked[]), ...passages])];
}

export async function topicEvidence(
  corpus: Corpus,
  { question, topic: { name, brief } }: Assignment,
  models: LocalModels,
  signal: AbortSignal,
): Promise<Evidence> {
  const wording = brief.includes(name) ? brief : `${name}: ${brief}`;
  const scope = scopeOf(corpus.catalogue, wording, question);
  const unread = await corpus.ensureRead(() => documentsIn(corpus.catalogue, scope), signal);
  const ask = { wording, scope, question };
  const { passages, notes } = await rankPassages(corpus, ask, models, signal);
  notes.push(...unread);

  const near = nearAmong(passages, ask);
  let { answers, confidence } = answersAmong(passages, ask);
  // A brief may ask for more than any one passage has. What is near it, and answers the topic's name, still counts.
  if (answers.length === 0 && near.length > 0 && brief !== name) {
    const byName = { ...ask, wording: name };
    const named = answersAmong((await rankPassages(corpus, byName, models, signal)).passages, byName).answers;
    const isNear = (hit: Hit) =>
      near.some((one) => one.document === hit.document && one.passage.start === hit.passage.start);
    [answers, confidence] = [named.filter(isNear), 'low'];
  }
  if (answers.length > 0) {
    const best = withCopies(byAgreement(answers, wording)).slice(0, MAX_PASSAGES).flat();
    const groups = withCopies([...best, ...(await counterparts(corpus, best, scope))]);
    const facts = groups.map((copies) => ({ text: copies[0]?.passage.text ?? '', citations: copies.map(citationOf) }));
    return { facts, hits: groups.flat(), confidence, notes };
  }
  const nearest = overPages(withCopies(near).map(([first]) => first as Ranked)).slice(0, MAX_PASSAGES);
  const searched = describeScope(corpus.catalogue, scope);
  const reason = nearest.length > 0 ? `no plain answer in ${searched}` : `nothing on it in ${searched}`;
  return {
    facts: [],
    hits: nearest,
    confidence: 'low',
    unanswered: { reason, nearest: nearest.map(citationOf) },
    notes,
  };
}
