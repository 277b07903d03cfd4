import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { median, rounded } from '../measure.ts';
import { installPeers } from './peers.ts';
import { type Job, type System, type Trial, trial } from './system.ts';

/** A system, and anything in which its job differs from the others'. */
export type Entrant = System & { job?: Partial<Job> };

export const variant = (system: System, name: string, job: Partial<Job>): Entrant => ({
  ...system,
  name: `${system.name} ${name}`,
  job,
});

type Time = 'seconds' | 'firstAnswerSeconds';

interface Contest {
  job: Omit<Job, 'seed'>;
  seed: number;
  seeds: number;
  entrants: Entrant[];
}

/** Trials mostly wait, so they run side by side. fanmerge parses pages and runs local models, and needs a core. */
const AT_ONCE = { busy: Math.max(1, Math.floor(availableParallelism() / 2)), idle: 9 };

const BUSIEST_MS = 20_000;

function summary(trials: Trial[]) {
  const middle = (figure: (trial: Trial) => number) => rounded(median(trials.map(figure)));
  const total = (name: keyof Trial) => trials.reduce((sum, trial) => sum + trial[name], 0);
  return {
    seconds: middle(({ seconds }) => seconds),
    firstAnswerSeconds: middle(({ firstAnswerSeconds }) => firstAnswerSeconds),
    meanAnswerSeconds: middle(({ meanAnswerSeconds }) => meanAnswerSeconds),
    startupSeconds: middle(({ startupSeconds }) => startupSeconds),
    boundSeconds: middle(({ boundSeconds }) => boundSeconds),
    overBound: middle(({ seconds, boundSeconds }) => seconds / boundSeconds),
    lost: total('lost'),
    unanswered: total('unanswered'),
    answerWords: middle(({ answerWords }) => answerWords),
    dollars: rounded(total('dollars') / trials.length),
    reportedOverBilled: rounded(total('reportedDollars') / total('dollars')),
    inputTokens: middle(({ inputTokens }) => inputTokens),
    outputTokens: middle(({ outputTokens }) => outputTokens),
    pageRequests: middle(({ pageRequests }) => pageRequests),
    requestsInOutage: total('requestsInOutage'),
    modelRequests: total('modelRequests'),
    modelCallsNeeded: total('modelCallsNeeded'),
    /** Hedges and retries, as a share of the calls needed. */
    extraModelCalls: rounded(total('modelRequests') / total('modelCallsNeeded') - 1),
    extraSearches: rounded(total('searchRequests') / total('searchesNeeded') - 1),
    refusalsPerAnswer: rounded(total('refusals') / total('modelRequests')),
    secondsBySeed: trials.map(({ seconds }) => rounded(seconds)),
  };
}
export type Summary = ReturnType<typeof summary>;

/** Runs every entrant on the same seeds. Two values of `seed` share none. */
export async function contest({ job, seed, seeds, entrants }: Contest) {
  if (entrants.some(({ isBusy }) => !isBusy)) await installPeers();
  // A quota or a thinking model leaves every system waiting.
  const [busy, idle] = [pLimit(AT_ONCE.busy * (job.quota || job.thinking ? 3 : 1)), pLimit(AT_ONCE.idle)];
  const inTurn = pLimit(AT_ONCE.busy);
  const trials = new Map(entrants.map(({ name }) => [name, [] as Trial[]]));
  // The first entrant goes last, when the peers have started up and no longer take the processor from it.
  await Promise.all(
    entrants.toReversed().flatMap((entrant) =>
      Array.from({ length: seeds }, (_, index) =>
        (entrant.isBusy ? busy : idle)(async () => {
          // A run's first seconds, when it parses pages and loads models, take the most of the processor.
          if (entrant.isBusy && job.thinking) await inTurn(() => sleep(BUSIEST_MS));
          const results = trials.get(entrant.name) ?? [];
          results[index] = await trial(entrant, { ...job, ...entrant.job, seed: seed * 100 + index });
        }),
      ),
    ),
  );

  const systems = Object.fromEntries([...trials].map(([name, results]) => [name, summary(results)]));
  const of = ({ name }: System) => systems[name] as Summary;
  const quickest = (others: System[], figure: Time = 'seconds') =>
    others.reduce((best, other) => (of(other)[figure] < of(best)[figure] ? other : best));
  return {
    systems,
    of,
    quickest,
    /** How many times sooner `ours` is than the quickest of `others`, by medians. */
    speedup: (ours: System, others: System[], figure: Time = 'seconds') =>
      rounded(of(quickest(others, figure))[figure] / of(ours)[figure]),
  };
}
