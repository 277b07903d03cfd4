import { compareText, gather, groupBy, least } from '../collections.ts';
import type { Plan } from '../contracts/plan.ts';
import type { Conflict } from '../contracts/report.ts';
import { toClaims } from './claims.ts';
import { byVoice, entriesOf, resolve, type SettleRules } from './disputes.ts';
import { type DraftClaim, type FoundFact, isPassage, isTyped, sentenceKey } from './entries.ts';
import { mattersOf } from './matters.ts';
import type { matchedIn } from './paraphrases/comparisons.ts';
import { proposedDisputes } from './proposed-groups.ts';
import { sentenceDisputes } from './sentences/sentence-disputes.ts';
import { reconcileMatter } from './typed-facts.ts';
import { versionDisputes } from './versions.ts';

/** Which conflict lists each fact, and whether it came out of all of them as the settled value. */
class Standing {
  readonly conflicts: Conflict[] = [];
  readonly marks = new Map<FoundFact, { conflict: string; upheld: boolean }>();

  record(conflict: Conflict, listed: FoundFact[], upheld: FoundFact[]): void {
    this.conflicts.push(conflict);
    const winners = new Set(upheld);
    const [won, lost] = [
      { conflict: conflict.id, upheld: true },
      { conflict: conflict.id, upheld: false },
    ];
    for (const entry of listed) {
      const before = this.marks.get(entry);
      const mark = winners.has(entry) ? won : lost;
      if (!before || (before.upheld && !mark.upheld)) this.marks.set(entry, mark);
    }
  }

  /** Two readings of the same sentences are one disagreement. */
  listsTogether(entries: FoundFact[]): boolean {
    const first = entries[0] && this.marks.get(entries[0])?.conflict;
    return !!first && entries.every((entry) => this.marks.get(entry)?.conflict === first);
  }

  /** Notes the conflict on a draft, and says whether the draft is still a claim. A passage always is. */
  keeps(draft: DraftClaim): boolean {
    const marks = draft.entries.map((entry) => this.marks.get(entry)).filter((mark) => mark !== undefined);
    if (marks.length === 0) return true;
    const mark = least(marks, (a, b) => Number(a.upheld) - Number(b.upheld) || compareText(a.conflict, b.conflict));
    draft.conflict = mark.conflict;
    if (mark.upheld) return true;
    const remaining = draft.entries.some(isPassage)
      ? draft.entries
      : draft.entries.filter((entry) => this.marks.get(entry)?.upheld !== false);
    if (remaining.length > 0 && !remaining.includes(draft.voice)) draft.voice = least(remaining, byVoice);
    draft.entries = remaining;
    return remaining.length > 0;
  }
}

/** What was asked, and which statements models proposed to compare. */
interface Setting {
  question: string;
  plan: Plan | undefined;
  groups: string[][];
  matched: ReturnType<typeof matchedIn>;
}

export function reconcile(entries: FoundFact[], { question, plan, groups, matched }: Setting, rules: SettleRules) {
  const [typed, plain] = [entries.filter(isTyped), entries.filter((entry) => !isTyped(entry))];
  const matters = mattersOf(typed, plan, matched.attributes, question);
  const context = { question, isTable: !!plan?.fields, matches: matched.sentences };
  const disputes = plain.length > 0 ? sentenceDisputes(plain, matters, context) : [];

  const standing = new Standing();
  const outcomes = matters.map((matter) => reconcileMatter(matter, rules));
  for (const { conflict, listed = [], upheld = [] } of outcomes)
    if (conflict) standing.record(conflict, listed, upheld);

  const sentences = Array.from(
    groupBy(plain, ({ fact, forYear = '' }) => sentenceKey(fact) + forYear),
    ([key, same]): DraftClaim => ({
      key,
      voice: least(same, byVoice),
      entries: same,
      period: same[0]?.forYear,
    }),
  );
  for (const dispute of [
    ...disputes,
    ...versionDisputes(plain.filter(({ forYear }) => !forYear)),
    ...proposedDisputes(groups, sentences),
  ]) {
    const listed = gather(dispute.groups, entriesOf);
    if (standing.listsTogether(listed)) continue;
    const { conflict, winner } = resolve(dispute, rules);
    standing.record(conflict, listed, winner ? entriesOf(winner) : []);
  }

  const drafts = gather(outcomes, (outcome) => outcome.drafts).concat(sentences);
  const conflicts = standing.conflicts.sort(
    (a, b) => compareText(a.subject, b.subject) || compareText(a.attribute, b.attribute) || compareText(a.id, b.id),
  );
  return {
    claims: toClaims(drafts.filter((draft) => standing.keeps(draft))),
    conflicts,
    outcomes,
    contested: [...standing.marks.keys()],
  };
}
