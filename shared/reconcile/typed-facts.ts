import { compareText, groupBy, least, remembered } from '../collections.ts';
import type { ValueType } from '../contracts/finding.ts';
import type { Conflict } from '../contracts/report.ts';
import { groupValues, type ValueGroup } from '../values/group-values.ts';
import { type Hint, hintFor, isOfType, readValue } from '../values/read-value.ts';
import type { Value } from '../values/value.ts';
import { byVoice, entriesOf, resolve, type SettleRules, type Stance, scopeFor, voiceOf } from './disputes.ts';
import { type Doubt, withDeclared } from './doubts.ts';
import { type DraftClaim, type FoundFact, isTyped } from './entries.ts';
import { oneOfSeveral } from './many-values.ts';

/** The facts about one owner, attribute, scope and period. */
export interface Matter {
  key: string;
  entries: FoundFact[];
  /** Set where a table's field declares it. */
  type?: ValueType | undefined;
  /** The table's cell that it may fill. */
  cell?: string | undefined;
  /** Set where the period alone tells it from another matter. */
  period?: string | undefined;
  doubt?: Doubt | undefined;
  /** Plain sentences that give a value for the same matter. */
  sentences?: Stance[];
}

const hintOf = remembered(hintFor);
const readers = new Map<Hint, (text: string) => Value>();

export function valueIn(text: string, hint: Hint): Value {
  const read = readers.get(hint) ?? remembered((written) => readValue(written, hint));
  readers.set(hint, read);
  return read(text);
}

function stanceOf(entry: FoundFact, hint: Hint): Stance {
  const shown = entry.fact.value ?? '';
  return { entry, ...withDeclared(valueIn(shown, hint), shown, entry) };
}

function stancesOf({ entries, type }: Matter): Stance[] {
  const read = (hint: Hint) => entries.map((entry) => stanceOf(entry, hint));
  const hint =
    type && type !== 'text'
      ? type
      : hintOf(least(entries, (a, b) => compareText(a.fact.attribute, b.fact.attribute)).fact.attribute ?? '');
  const stances = read(hint);
  // Beside "v1.2", a bare 1.2 is a version too.
  const isMarked = ({ value, shown }: Stance) => value.kind === 'version' && !/^[\d.]+$/.test(shown);
  // Beside "yes", "supported" is a yes too.
  if (!hint && stances.some(({ value }) => value.kind === 'boolean')) return read('boolean');
  return hint !== 'version' && !type && stances.some(isMarked) ? read('version') : stances;
}

function draftOf(matter: Matter, group: ValueGroup<Stance>, conflict?: string): DraftClaim {
  const typed = group.finest.filter(({ entry }) => isTyped(entry));
  const finest = typed.length > 0 ? typed : group.items.filter(({ entry }) => isTyped(entry));
  const voice = voiceOf(finest.length > 0 ? finest : group.finest);
  const entries = entriesOf(group).filter((entry) => isTyped(entry));
  return { key: `${matter.key}\n${voice.shown}`, voice: voice.entry, entries, conflict, period: matter.period };
}

export interface MatterResult {
  matter: Matter;
  drafts: DraftClaim[];
  conflict?: Conflict;
  /** The facts that the conflict lists, and those of them that it upheld. */
  listed?: FoundFact[];
  upheld?: FoundFact[];
}

export function reconcileMatter(matter: Matter, rules: SettleRules): MatterResult {
  const { key, entries, sentences = [], period, doubt } = matter;
  const value = entries[0]?.fact.value;
  const currency = entries[0]?.evidence.sources[0]?.currency;
  const isSame = ({ fact, evidence }: FoundFact) => fact.value === value && evidence.sources[0]?.currency === currency;
  if (sentences.length === 0 && entries.every(isSame)) {
    const voice = least(entries, byVoice);
    return { matter, drafts: [{ key: `${key}\n${value}`, voice, entries, conflict: undefined, period }] };
  }
  // "Unknown", or a value that is not of its field's type, contradicts nothing.
  const byUse = groupBy(stancesOf(matter), ({ value }) => isOfType(value, matter.type ?? 'text'));
  const aside = groupValues(byUse.get(false) ?? []).map((group) => draftOf(matter, group));
  const stances = byUse.get(true) ?? [];
  const several = oneOfSeveral(stances, !!matter.cell);
  const all = groupValues(several.size === stances.length ? stances : [...stances, ...sentences]);
  // A value that holds beside others contests none, and does not stop the rest from contesting each other.
  const contests = groupBy(all, ({ items }) => items.some((stance) => !several.has(stance)));
  const groups = contests.get(true) ?? [];
  const claimed = (kept: ValueGroup<Stance>[], conflict?: string) =>
    [...aside, ...kept.map((group) => draftOf(matter, group, groups.includes(group) ? conflict : undefined))].filter(
      (draft) => draft.entries.length > 0,
    );
  if (groups.length < 2) return { matter, drafts: claimed(all) };

  const heading = (best: Stance[]) => {
    const {
      subject = '',
      attribute = '',
      scope,
    } = (best.find(({ entry }) => isTyped(entry)) ?? voiceOf(stances)).entry.fact;
    return { subject, attribute, scope: scopeFor(scope, period) };
  };
  const { conflict, listed, winner } = resolve({ key, groups, changes: false, doubt, heading }, rules);
  return {
    matter,
    drafts: claimed([...(contests.get(false) ?? []), ...(winner ? [winner] : [])], conflict.id),
    conflict,
    listed,
    upheld: winner ? entriesOf(winner) : [],
  };
}
