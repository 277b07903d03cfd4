import { distinct } from '../collections.ts';
import { currenciesAgree } from '../values/fit.ts';
import { signOf } from '../values/units.ts';
import type { Value } from '../values/value.ts';
import type { FoundFact } from './entries.ts';

/** Why the values of a conflict may all be true. While there is such a doubt, only a person settles it. */
export const DOUBTS = {
  owner: 'Nothing shows that these are about the same owner, so none overrules another.',
  period: 'Not all of these say which period they are for, so none overrules another.',
  scope: 'Their sentences give these for different cases, so none overrules another.',
  basis: 'These may be in different currencies or for different units, so none overrules another.',
  wording: 'These are worded differently and may not measure the same thing, so none overrules another.',
};
export type Doubt = keyof typeof DOUBTS;

/** Whether two prices are in different currencies, or charged by different things. Neither is ever converted. */
export function differInBasis(a: Value, b: Value): boolean {
  if (a.kind !== 'amount' || b.kind !== 'amount' || a.type !== 'money' || b.type !== 'money') return false;
  return (
    (!!a.unit && !!b.unit && !currenciesAgree(a, b)) ||
    (a.qualifiers.length > 0 && b.qualifiers.length > 0 && `${a.qualifiers}` !== `${b.qualifiers}`)
  );
}

/** A bare "$20" is in Canadian dollars where its source says that all its prices are. */
export function asDeclared(value: Value, { evidence }: FoundFact): Value {
  if (value.kind !== 'amount' || !value.sign) return value;
  const [currency, another] = distinct(evidence.sources.map((source) => source.currency));
  return currency && !another && signOf(currency) === value.sign
    ? { ...value, unit: currency, sign: undefined }
    : value;
}

/** A value in the currency that its source declares, and spelled so that this shows: "$20 (CAD)". */
export function withDeclared(written: Value, shown: string, entry: FoundFact): { value: Value; shown: string } {
  const value = asDeclared(written, entry);
  const isOther = value !== written && value.kind === 'amount' && value.unit !== 'USD';
  return { value, shown: isOther ? `${shown} (${value.unit})` : shown };
}
