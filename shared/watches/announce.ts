import type { Report } from '../contracts/report.ts';
import type { Execution } from '../contracts/states.ts';
import { compareRuns } from '../report/diff.ts';
import type { Blobs } from '../store/blobs.ts';
import { loadDocument } from '../store/documents.ts';
import { positionOf, type RunRecord, readRun } from '../store/run-records.ts';
import type { Services } from '../store/services.ts';
import { isUncompared } from '../store/watch-progress.ts';
import { carryChoices } from './carry-choices.ts';
import { compareRun } from './compare-run.ts';
import { dropSnapshot } from './documents/snapshot.ts';
import { isNews } from './event.ts';
import { noteSkipped } from './history.ts';
import { type AnnounceNeeds, sendOutbox, withLetter } from './outbox.ts';
import { changeWatch, type Notice, removeWatchBlobs, saveForWatch, type WatchRecord } from './records.ts';

export type { AnnounceNeeds };

/** The Notify step: compares a watch's run with the last known values, and announces what differs. Safe to run twice. */
export async function announceRun(needs: AnnounceNeeds, { runId }: Pick<Execution, 'runId'>): Promise<void> {
  const { table, blobs } = needs.services;
  const run = await readRun(table, runId);
  const { watchId } = run;
  if (!watchId || run.status === 'running') return;

  let replaced: WatchRecord['snapshot'];
  const watch = await changeWatch(table, watchId, async (now) => {
    replaced = now.snapshot;
    const set = {
      ...(await carryChoices(blobs, now, run)),
      ...(isUncompared(now, run) && (await compare(needs.services, now, run))),
    };
    return Object.keys(set).length > 0 ? set : undefined;
  });
  // The watch was deleted while this run went on saving replies for it.
  if (!watch) return removeWatchBlobs(blobs, watchId);
  if (replaced && watch.snapshot && watch.snapshot !== replaced) await dropSnapshot(blobs, replaced, watch.snapshot);
  await sendOutbox(needs, watchId);
  if (watch.compared?.position !== positionOf(run)) await noteSkipped(table, watchId, run);
}

async function compare(services: Services, watch: WatchRecord, run: RunRecord): Promise<Partial<WatchRecord>> {
  const { blobs } = services;
  const { watchId } = watch;
  const { runId, epoch, createdAt, status } = run;
  const compared = { position: positionOf(run), epoch };
  // When Merge fails, any report on record is an earlier epoch's.
  const report = run.report && !run.error ? await loadDocument(blobs, run.report) : undefined;
  // A decision, a correction or a new answer researches nothing, so it has no news.
  if (run.mergeOnly && watch.compared?.position === compared.position && watch.known && !watch.failing) {
    const known = report && compareRuns(await loadDocument(blobs, watch.known), report).known;
    return { compared, ...(known && { known: await saveForWatch(blobs, watchId, known) }) };
  }
  const found = report && (await isComparable(blobs, run)) ? await compareRun(services, watch, run, report) : undefined;
  const failing = found ? undefined : whyFailed(run, report);
  const notice: Notice = {
    ...{ runId, epoch, createdAt, status },
    outcome: failing ? 'failed' : watch.known ? 'compared' : 'baseline',
    error: failing,
    ...(found?.comparison ?? { differences: [] }),
    recovered: Boolean(watch.failing) && !failing,
  };
  return {
    compared,
    failing,
    outbox: withLetter(watch, await saveForWatch(blobs, watchId, notice), isNews(notice, Boolean(watch.failing))),
    ...found?.kept,
    ...(found && (await pinPlan(blobs, watch, run))),
  };
}

/** Documents that were searched can be compared, even if they answer no topic. */
async function isComparable(blobs: Blobs, { status, corpus, outcomes }: RunRecord): Promise<boolean> {
  return status !== 'failed' || Boolean(corpus && outcomes && (await loadDocument(blobs, outcomes)).findings.length);
}

function whyFailed(run: RunRecord, report: Report | undefined): string {
  const [first] = report?.missing ?? [];
  return run.error ?? `No topic has a finding${first ? ` (${first.topic.slice(0, 80)}: ${first.reason})` : ''}.`;
}

/** A planner would word the topics differently each time, and then nothing could be reused. */
async function pinPlan(blobs: Blobs, watch: WatchRecord, run: RunRecord): Promise<Partial<WatchRecord>> {
  const request = await loadDocument(blobs, watch.request);
  if (request.topics || request.fields || !run.plan || request.question !== run.question) return {};
  const topics = (await loadDocument(blobs, run.plan)).topics.slice(0, run.plannedCount);
  return { request: await saveForWatch(blobs, watch.watchId, { ...request, topics }) };
}
