import { stem } from '../../text/terms.ts';

/** Measures and parties that go together so often that a small model takes one for another. Within a line, commas part them. */
const CONTRASTS = [
  'revenue sales turnover, profit earnings income, cost expense spending, budget',
  'hour hourly, day daily, week weekly, month monthly, year yearly annual annually',
  'valuation valued, funding raised',
  'announced, released launched',
  'users, subscribers, customers clients, visitors',
  'tenant lessee renter, landlord lessor',
  'buyer purchaser, seller',
  'employer, employee',
  'licensor, licensee',
  'lender creditor, borrower debtor',
  'plaintiff claimant, defendant',
].map((line) => line.split(', ').map((words) => words.split(' ').map(stem)));

/** Whether two sets of stems name different measures of one family, such as revenue and profit. */
export function contrast(a: Set<string>, b: Set<string>): boolean {
  return CONTRASTS.some((family) => {
    const [one, other] = [a, b].map((stems) => family.map((words) => words.some((word) => stems.has(word))));
    return !!one?.includes(true) && !!other?.includes(true) && `${one}` !== `${other}`;
  });
}
