import { expect, test } from 'vitest';
import { replyKey } from '../../shared/contracts/today.ts';
import { recordingWork } from '../support/work.ts';

test.each([
  ['What does Acme charge?', true],
  ['When is the next filing deadline?', false],
  ['Which contracts have expired?', false],
  ['What was announced in the last two weeks?', false],
])('a reply to %j serves the day after: %s, and never the month after', (question, serves) => {
  const keyOn = (day: string) => replyKey('model', 'input', recordingWork({ runStartedAt: Date.parse(day) }), question);
  expect(keyOn('2027-01-04T01:00Z')).toBe(keyOn('2027-01-04T23:00Z'));
  expect(keyOn('2027-01-04') === keyOn('2027-01-05')).toBe(serves);
  expect(keyOn('2027-01-04')).not.toBe(keyOn('2027-02-04'));
});
