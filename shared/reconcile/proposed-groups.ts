import { compareText, distinct } from '../collections.ts';
import { groupValues } from '../values/group-values.ts';
import { wording } from '../values/value.ts';
import { claimId } from './claims.ts';
import type { Dispute } from './disputes.ts';
import type { DraftClaim } from './entries.ts';
import { partByOwner } from './owners.ts';
import { split } from './parts.ts';
import { readingsOf } from './sentences/readings.ts';
import { disputeAmong, type SentenceStance, stanceOf } from './sentences/sentence-stance.ts';

/** Compares the figures where each sentence gives one of the same kind, and otherwise the sentences themselves. */
function stancesOf(drafts: DraftClaim[]): SentenceStance[] {
  const read = drafts.map((draft) => {
    const readings = readingsOf(draft.voice.fact.text);
    const figures = readings.filter(({ kind }) => kind === 'figure');
    return { draft, readings, figure: figures.length === 1 ? figures[0] : undefined };
  });
  const kinds = read.map(({ figure }) => (figure?.value.kind === 'amount' ? figure.value.unit : figure?.value.kind));
  const comparable = kinds[0] !== undefined && distinct(kinds).length === 1;
  return read.flatMap(({ draft, readings, figure }) => {
    const { text } = draft.voice.fact;
    const whole = {
      kind: 'claim' as const,
      key: '',
      clause: text,
      value: wording('name', [draft.key]),
      shown: text,
      changes: readings.some(({ changes }) => changes),
      heading: readings[0]?.heading ?? (() => ({ subject: text, attribute: text })),
    };
    const reading = comparable && figure ? figure : whole;
    return draft.entries.map((entry) => stanceOf(entry, reading));
  });
}

/** The groups of plain sentences that a model proposed. It only says what to compare: the rules do the rest. */
export function proposedDisputes(groups: string[][], sentences: DraftClaim[]): Dispute<SentenceStance>[] {
  if (groups.length === 0) return [];
  const byId = new Map(sentences.map((draft) => [claimId(draft.key), draft]));
  return distinct(groups.map((ids) => distinct(ids).sort().join()))
    .sort(compareText)
    .flatMap((key) => {
      const items = stancesOf(key.split(',').flatMap((id) => byId.get(id) ?? []));
      const all = { name: '', items };
      return partByOwner(
        items.some(({ entry }) => entry.forYear) ? split(all, ({ entry }) => entry.forYear) : [all],
      ).flatMap((part) => {
        const values = groupValues(part.items);
        return values.length > 1 ? disputeAmong(`proposed ${key}${part.name}`, values) : [];
      });
    });
}
