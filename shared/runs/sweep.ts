import { LRUCache } from 'lru-cache';
import { purgeDeleted } from '../store/deleted-runs.ts';
import { allRuns } from '../store/run-list.ts';
import { findRun, type RunRecord } from '../store/run-records.ts';
import type { Services } from '../store/services.ts';
import { releaseExpiredTexts } from '../store/source-texts.ts';
import type { Table } from '../store/table.ts';
import { isBorrowed, removeUnusedUploads, uploadFolder } from '../store/uploads.ts';
import { awaitsComparing } from '../store/watch-progress.ts';

/** S3 gives an object's time in whole seconds. */
const S3_TIME_STEP_MS = 1_000;
const DOWNLOAD_MS = 3_600_000;
/** A watch compares a run just after it has ended, unless its process dies first. */
const COMPARING_MS = 3_600_000;

/** Has what is left of a deleted run, watch or set of uploads removed. */
export type Sweep = (deletedRun?: string) => Promise<unknown>;

interface Swept {
  /** Nothing was spared for a run that is under way. */
  isFinal: boolean;
}

/** Removes all that no run needs any longer. */
export async function sweepStore(services: Services, deletedRun?: string): Promise<Swept> {
  await purgeDeleted(services, deletedRun);
  // Large answers that belong to no one run, such as lists, are copied here for a signed link.
  for await (const { key, modifiedAt } of services.blobs.list('runs/downloads'))
    if (Date.now() - modifiedAt > DOWNLOAD_MS) await services.blobs.remove(key);
  return sweepCache(services);
}

export const sweepWith = (
  { services, sweep }: { services: Services; sweep?: Sweep | undefined },
  deletedRun?: string,
) => (sweep ? sweep(deletedRun) : sweepStore(services, deletedRun));

/** An admin's run neither keeps nor removes another caller's set. */
const uploadsOf = ({ owner, chosen }: RunRecord) =>
  chosen?.uploads && !isBorrowed(chosen.uploads) ? uploadFolder(owner, chosen.uploads) : undefined;

/** A deleted run's uploads go with it, unless another run has them too. */
export async function removeUploadsOf({ table, blobs }: Services, deleted: RunRecord): Promise<void> {
  const folder = uploadsOf(deleted);
  if (!folder) return;
  for await (const run of allRuns(table, deleted.owner))
    if (run.runId !== deleted.runId && uploadsOf(run) === folder) return;
  await blobs.removeFolder(folder);
}

/** A run that has ended reads its documents afresh if it is researched again, and has its own hold on the texts that it cites. */
async function needsOfRuns(table: Table, latest: RunRecord | undefined) {
  const corpora = latest?.corpus ? [latest.corpus] : [];
  const uploads = new Set([latest && uploadsOf(latest)]);
  let sparedSince: number | undefined;
  for await (const run of allRuns(table)) {
    const { status, corpus, createdAt, deadlineAt, endedAt = 0 } = run;
    uploads.add(uploadsOf(run));
    const isRecent = Date.now() < endedAt + COMPARING_MS;
    if (corpus && (status === 'running' || (isRecent && (await awaitsComparing(table, run))))) corpora.push(corpus);
    if (status === 'running' && Date.now() < deadlineAt)
      sparedSince = Math.min(sparedSince ?? Number.POSITIVE_INFINITY, createdAt - S3_TIME_STEP_MS);
  }
  return { corpora, sparedSince, uploads };
}

/** What `latest` read is kept too. */
export async function sweepCache(services: Services, latest?: RunRecord): Promise<Swept> {
  const { dropUnneeded } = await import('../sources/documents/drop-unneeded.ts');
  let removingUploads: Promise<unknown> | undefined;
  const needsNow = async () => {
    const { uploads, ...needs } = await needsOfRuns(services.table, latest);
    // Once, and before the ledgers are checked, so that those uploads' text goes too.
    removingUploads ??= removeUnusedUploads(services.blobs, uploads);
    await removingUploads;
    return needs;
  };
  const { corpora, sparedSince } = await dropUnneeded(needsNow, services, new AbortController().signal);
  return { isFinal: corpora.length === 0 && sparedSince === undefined };
}

/** A lifecycle rule removes an expired run's own blobs, but cannot know which shared texts others still cite. */
export async function sweepExpired({ table, blobs }: Services): Promise<void> {
  const exists = new LRUCache<string, boolean>({
    max: 100_000,
    ignoreFetchAbort: true,
    fetchMethod: async (runId) => (await findRun(table, runId)) !== undefined,
  });
  await releaseExpiredTexts(blobs, (runId) => exists.forceFetch(runId));
}
