import { compareText, least } from '../../collections.ts';
import type { ValueGroup } from '../../values/group-values.ts';
import type { Dispute, Stance } from '../disputes.ts';
import { type Doubt, withDeclared } from '../doubts.ts';
import type { FoundFact } from '../entries.ts';
import type { Naming } from '../owners.ts';
import type { Assertion } from './frame.ts';

export interface SentenceStance extends Stance, Naming {
  reading: Assertion;
}

export function stanceOf(entry: FoundFact, reading: Assertion): SentenceStance {
  const { clause = '', kind } = reading;
  const { value, shown } = withDeclared(reading.value, reading.shown, entry);
  // "The CEO is Ann Lee" does not say whose.
  return { entry, reading, value, shown, words: kind === 'holder' ? clause.replace(shown, 'one') : clause };
}

export function disputeAmong(
  key: string,
  groups: ValueGroup<SentenceStance>[],
  doubt?: Doubt,
): Dispute<SentenceStance> {
  return {
    key,
    doubt,
    groups,
    changes: groups.every(({ items }) => items.some(({ reading }) => reading.changes)),
    // The fuller subject, so that the heading stays the same whichever value wins.
    heading(best) {
      // Each heading costs a reading, and sentences that give a figure or a holder name their matter alike.
      const isAlike = best.every(({ reading }) => reading.kind === 'figure' || reading.kind === 'holder');
      const named = isAlike ? [least(best, (a, b) => compareText(a.entry.fact.text, b.entry.fact.text))] : best;
      const heading = least(
        named.map(({ reading }) => reading.heading()),
        (a, b) =>
          b.subject.length - a.subject.length ||
          a.attribute.length - b.attribute.length ||
          compareText(a.subject + a.attribute, b.subject + b.attribute),
      );
      return { ...heading, subject: heading.subject || heading.attribute };
    },
  };
}
