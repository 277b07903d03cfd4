import { contentId } from './hash.ts';
import type { Work } from './work.ts';

/** The run's date, so that a prompt is the same on every attempt. */
const today = ({ runStartedAt }: Work) => new Date(runStartedAt).toISOString().slice(0, 10);

export const todayLine = (work: Work) => `Today is ${today(work)}.`;

/** A question in these words can have another answer tomorrow, from the same sources. */
const TURNS_ON_THE_DAY =
  /\b(?:today|tonight|tomorrow|yesterday|next|upcoming|overdue|due|expir\w+|ago|so far|(?:this|last|past) (?:\w+ )?(?:day|week|weekend)s?|(?:days|weeks|time) (?:left|remaining|until))\b/i;

/**
 * The key of the step that saves a model's reply to `input`. It names the month, so that a watch can reuse the reply
 * tomorrow, unless what is `asked` turns on the day.
 */
export function replyKey(name: string, input: unknown, work: Work, asked = ''): string {
  const period = TURNS_ON_THE_DAY.test(asked) ? today(work) : today(work).slice(0, 7);
  return `${name}:${contentId(JSON.stringify([period, input]), 16)}`;
}
