// A topic that asks about an earlier year is answered from the version then in force, which no later one overrules.
import { gather, groupBy } from '../collections.ts';
import type { Plan } from '../contracts/plan.ts';
import type { ReportSource } from '../contracts/report.ts';
import { yearsAskedIn, yearsIn } from '../text/years.ts';
import type { FoundFact } from './entries.ts';
import { periodIn } from './periods.ts';

const sourcesOf = (entries: FoundFact[]) => gather(entries, ({ evidence }) => evidence.sources);

/** Gives a topic's year to its facts, where it rests on a version whose successor only other topics bring. */
export function markEarlierYears(
  entries: FoundFact[],
  sources: ReportSource[],
  plan: Plan | undefined,
  question: string,
): void {
  if (!sources.some(({ supersededBy }) => supersededBy)) return;
  const dated = new Map(sources.map(({ url, published }) => [url, yearsIn(published ?? url).at(-1)]));
  const briefs = new Map(plan?.topics.map(({ name, brief }) => [name, brief]));
  const cited = new Set(sourcesOf(entries).map(({ url }) => url));
  for (const [topic, own] of groupBy(entries, (entry) => entry.topic)) {
    const asked = yearsAskedIn(`${topic}\n${briefs.get(topic) ?? ''}`, question);
    const used = sourcesOf(own);
    const successors = gather(used, ({ later }) => later.filter((url) => cited.has(url)));
    const ownUrls = new Set(used.map(({ url }) => url));
    const isLater = (url: string) => !ownUrls.has(url) && asked.every((year) => year < (dated.get(url) ?? year));
    if (asked.length === 0 || successors.length === 0 || !successors.every(isLater)) continue;
    for (const entry of own) {
      const { text, scope = '' } = entry.fact;
      if (!periodIn(`${scope} ${text}`)) entry.forYear = asked.join(', ');
    }
  }
}
