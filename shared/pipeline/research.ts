import type { Branch, BranchOutcome } from '../contracts/states.ts';
import { changeRun, readRun, recentRun, researchIsOver } from '../store/run-records.ts';
import { beginAttempt } from '../store/work-records.ts';
import { afterFailure, mayBeSetAside, othersMayBeQueued } from './after-failure.ts';
import { Attempt, deadlinePassed } from './attempt.ts';
import { stopOnce } from './job.ts';
import { stopIfJoined } from './join.ts';
import { keepFinding } from './keep-finding.ts';
import { openRun } from './open-run.ts';
import { withOtherCells } from './redone-cell.ts';
import { research } from './researcher.ts';
import type { StepServices } from './series.ts';

/** One attempt at one topic. It throws RateLimited or Transient for the state machine to retry. */
export async function researchTopic(services: StepServices, branch: Branch): Promise<BranchOutcome> {
  const { table } = services;
  const recent = await recentRun(table, branch.runId);
  const isBehind = recent.epoch < branch.epoch || (recent.topicCount ?? 0) <= branch.topic;
  const run = isBehind ? await readRun(table, branch.runId) : recent;
  if (researchIsOver(run, branch)) return { next: 'stop' };
  const open = await openRun(services, run);
  const { settings } = open;
  if (Date.now() >= run.researchEndsAt) {
    await stopOnce(services, open, deadlinePassed(settings));
    return { next: 'stop' };
  }

  const record = await beginAttempt(table, branch, branch.topic);
  if (!record) return { next: 'end' };
  const attempt = new Attempt(services, record, {
    run,
    settings,
    budget: 'research',
    limitSeconds: settings.topicTimeout,
    endsAt: run.researchEndsAt,
    mayGiveWay: mayBeSetAside(branch) && othersMayBeQueued(open),
    isOver: (now) => researchIsOver(now, branch),
  });

  let ending: Awaited<ReturnType<typeof keepFinding>>;
  try {
    ending = await keepFinding(
      { ...services, localModels: open.localModels },
      attempt,
      await attempt.run(() => research(services, open, branch.topic, attempt)),
    );
    const [field, earlier] = [run.only?.field, record.finding];
    if (field && earlier) ending = await withOtherCells(services.blobs, { runId: run.runId, field, earlier }, ending);
  } catch (error) {
    return afterFailure(services, open, branch, attempt, error);
  }
  if (attempt.counts.cutShort) {
    // Its facts are kept. Replaying its saved calls would pass them off as whole, so a resume starts afresh.
    const reason = 'the budget cut its research short';
    ending = { ...ending, state: 'missing', reason, generation: attempt.generation + 1 };
  }
  await attempt.close({ ...ending, endedAt: Date.now() });
  if (ending.state !== 'done' || settings.join === 'all') return { next: 'end' };
  const counted = await changeRun(table, run, { add: { joined: new Set([String(branch.topic)]) } });
  return { next: (await stopIfJoined(table, open, counted?.joined?.size ?? 0)) ? 'stop' : 'end' };
}
