import { compareText, distinct, groupBy, least } from '../collections.ts';
import type { CheckedFact, CheckedFinding } from '../contracts/checked-finding.ts';
import type { Plan } from '../contracts/plan.ts';
import type { Correction, Decision, Matches, Missing, Rejected, ReportBody, Skipped } from '../contracts/report.ts';
import { corrected } from './corrections.ts';
import { markEarlierYears } from './earlier-years.ts';
import { gatherEntries } from './entries.ts';
import { gapNotes } from './notes.ts';
import { matchedIn } from './paraphrases/comparisons.ts';
import { reconcile } from './reconcile.ts';
import { buildTable, fullest } from './table.ts';

/** The one reason for a missing topic that leaves a run complete. */
export const NOT_NEEDED = 'not needed';

interface ReportRules {
  /** Domains and document paths whose word settles a conflict. */
  primary?: string[] | undefined;
  prefer?: 'recent' | undefined;
  /** Of two for one conflict, the later counts. */
  decisions?: Decision[] | undefined;
  corrections?: Correction[] | undefined;
  /** The ids of plain sentences that a hosted model proposed to compare. */
  groups?: string[][] | undefined;
  /** Local models' verdicts on which wordings say the same. */
  matches?: Matches | undefined;
  /** In epoch milliseconds. A date after it wins nothing. */
  now?: number | undefined;
}

export interface ReportInput {
  runId: string;
  question: string;
  plan?: Plan | undefined;
  findings: CheckedFinding[];
  missing: Missing[];
  skipped?: Skipped[] | undefined;
  /** What the report must say beside its findings' own notes. */
  notes?: string[] | undefined;
  rules: ReportRules;
}

function whyMissing(own: CheckedFinding[], given: Missing[]): string {
  const stated = given.length > 0 ? given : own.flatMap(({ unanswered }) => unanswered ?? []);
  if (stated.length > 0)
    return least(
      stated.map(({ reason }) => reason),
      compareText,
    );
  if (own.length === 0) return 'no finding';
  const allRejected = own.some(({ rejected }) => rejected.length > 0);
  return `no evidence: ${allRejected ? 'every fact was rejected' : 'its finding has no facts'}`;
}

function missingTopics(topics: string[], { findings, missing }: ReportInput): Missing[] {
  const found = groupBy(findings, ({ topic }) => topic);
  const given = groupBy(missing, ({ topic }) => topic);
  return topics.flatMap((topic) => {
    const own = found.get(topic) ?? [];
    // A topic that was cut short has its facts, and is missing too.
    if (!given.has(topic) && own.some(({ facts }) => facts.length > 0)) return [];
    const nearest = fullest(own.map(({ unanswered }) => unanswered?.nearest ?? []));
    return { topic, reason: whyMissing(own, given.get(topic) ?? []), ...(nearest.length > 0 && { nearest }) };
  });
}

const statusOf = (missing: Missing[]) =>
  missing.every(({ reason }) => reason === NOT_NEEDED) ? 'complete' : 'partial';

/** The rows in which a person's corrections have left no gap. */
function filledByHand(table: ReportBody['table']): Set<string> {
  const rows = table?.rows.filter(
    ({ cells }) => cells.some(({ earlier }) => earlier) && cells.every(({ status }) => status === 'value'),
  );
  return new Set(rows?.map(({ entity }) => entity));
}

function rejectedFacts(findings: CheckedFinding[]): Rejected[] {
  const order = (a: Rejected, b: Rejected) =>
    compareText(a.topic, b.topic) || compareText(a.text, b.text) || compareText(a.reason, b.reason);
  const sorted = findings
    .flatMap(({ rejected }) => rejected.map(({ topic, text, reason }) => ({ topic, text, reason })))
    .sort(order);
  return sorted.filter((item, index) => index === 0 || order(sorted[index - 1] ?? item, item) !== 0);
}

/** The facts that stand in conflicts, as far as code alone can tell. */
export function contestedFacts(findings: CheckedFinding[], plan: Plan | undefined): CheckedFact[] {
  const { entries } = gatherEntries(findings, [], undefined);
  const setting = { question: '', plan, groups: [], matched: matchedIn(findings, plan, undefined) };
  return reconcile(entries, setting, { decisions: new Map(), preferRecent: false }).contested.map(({ fact }) => fact);
}

/** Works out all of a report but its prose. The result does not depend on the order of the findings. */
export function buildReportBody(input: ReportInput): ReportBody {
  const { runId, question, plan, findings, skipped = [], rules } = input;
  const { primary = [], decisions = [], corrections = [], groups = [], matches, now } = rules;
  const { entries, sources } = gatherEntries(findings, primary, now);
  markEarlierYears(entries, sources, plan, question);
  const settleRules = {
    decisions: new Map(decisions.map((decision) => [decision.conflict, decision])),
    preferRecent: rules.prefer === 'recent',
  };
  const matched = matchedIn(findings, plan, matches);
  const { claims, conflicts, outcomes } = reconcile(entries, { question, plan, groups, matched }, settleRules);

  const unplanned = [...findings, ...input.missing].map(({ topic }) => topic).sort();
  const topics = distinct([...(plan?.topics.map(({ name }) => name) ?? []), ...unplanned]);
  const missing = missingTopics(topics, input);
  const status = statusOf(missing);
  const rejected = rejectedFacts(findings);
  const body: ReportBody = { runId, question, status, topics, claims, conflicts, missing, rejected, sources, skipped };
  if (plan?.fields) body.table = corrected(buildTable(plan, outcomes, findings, body), corrections);
  const filled = filledByHand(body.table);
  if (filled.size > 0) {
    body.missing = missing.filter(({ topic }) => !filled.has(topic));
    body.status = statusOf(body.missing);
  }
  // A table of passages is still something to read.
  const hasCells = body.table?.rows.some(({ cells }) => cells.some((cell) => cell.status !== 'missing'));
  if (entries.length === 0 && !hasCells) body.status = 'failed';
  const given = [...findings, input, matches ?? {}].flatMap(
    (noted: { notes?: string[] | undefined }) => noted.notes ?? [],
  );
  const notes = [...distinct(given).sort(), ...gapNotes(entries, body.table)];
  if (notes.length > 0) body.notes = notes;
  if (matches) body.matches = matches;
  if (groups.length > 0) body.groups = groups;
  return body;
}
