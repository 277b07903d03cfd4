import { randomUUID } from 'node:crypto';
import type { CallerOptions } from '../contracts/api.ts';
import type { KnownValues } from '../contracts/diff.ts';
import { NotFound, Transient } from '../contracts/errors.ts';
import { FORMAT, newerFormat } from '../contracts/format.ts';
import type { Correction, Decision } from '../contracts/report.ts';
import type { RunRequest } from '../contracts/run.ts';
import type { Settings } from '../contracts/settings.ts';
import { WATCH_ID, type Watch, type WatchRun } from '../contracts/watch.ts';
import type { Series } from '../pipeline/series.ts';
import type { Blobs } from '../store/blobs.ts';
import { type DocumentKey, loadDocument, saveDocumentIn } from '../store/documents.ts';
import type { RunRecord } from '../store/run-records.ts';
import type { Services } from '../store/services.ts';
import type { Table } from '../store/table.ts';
import { type WatchProgress, watchKey } from '../store/watch-progress.ts';
import type { Snapshot } from './documents/snapshot.ts';

/** What came of one ending of a run. A resume or a decision ends it again. */
export interface Notice extends Omit<WatchRun, 'outcome' | 'summary'> {
  epoch: number;
  outcome: 'baseline' | 'compared' | 'failed';
  /** The run before it failed, and this one did not. */
  recovered: boolean;
}

export interface Letter {
  notice: DocumentKey<Notice>;
  /** The targets that have yet to take it: `history`, `event` and `webhook:NAME`. */
  to: string[];
  /** How many older announcements gave way to it, unsent. */
  dropped?: number | undefined;
}

export interface WatchRecord extends Omit<Watch, 'undelivered'>, WatchProgress {
  format: number;
  version: number;
  owner?: string | undefined;
  /** Tells a repeat of the same definition from another. */
  definitionId: string;
  /** The first plan that a model makes is written into it, so that every run has the same topics. */
  request: DocumentKey<RunRequest>;
  /** Names the request as it was given, before any plan was written into it. */
  requestId: string;
  options?: CallerOptions | undefined;
  settings: DocumentKey<Settings>;
  lastRunAt?: number | undefined;
  /** One caller at a time may start a run, and has until then to do it. */
  startingUntil?: number | undefined;
  known?: DocumentKey<KnownValues> | undefined;
  /** Its documents as they last were. Absent in stored format 1. */
  snapshot?: DocumentKey<Snapshot> | undefined;
  decisions?: DocumentKey<Decision[]> | undefined;
  corrections?: DocumentKey<Correction[]> | undefined;
  /** Written together with the known values, so that no difference is found without being announced. */
  outbox: Letter[];
  sendingUntil?: number | undefined;
  deliveryError?: string | undefined;
}

const CHANGE_TRIES = 50;

const listOf = (owner: string | undefined) => (owner === undefined ? 'watches' : `watches#${owner}`);

/** Outside `runs/`, because what a watch knows must outlive the expiry of its runs. */
export const watchFolder = (watchId: string) => `watches/${watchId}`;

export function saveForWatch<T>(blobs: Blobs, watchId: string, value: T): Promise<DocumentKey<T>> {
  return saveDocumentIn(blobs, watchFolder(watchId), value);
}

export async function removeWatchBlobs(blobs: Blobs, watchId: string): Promise<void> {
  await blobs.removeFolder(watchFolder(watchId));
}

export const noSuchWatch = (watchId: string) =>
  new NotFound(`There is no watch ${watchId.slice(0, 80)}; \`fanmerge watch list\` lists them.`);

/** False when a watch with this id exists. */
export function createWatch(table: Table, watch: Omit<WatchRecord, 'format' | 'version'>): Promise<boolean> {
  const listed = { listPk: listOf(watch.owner), listSk: `${new Date(watch.createdAt).toISOString()}#${watch.watchId}` };
  const item = { ...watchKey(watch.watchId), ...listed, ...watch, format: FORMAT, version: 1 };
  return table.put(item, { when: 'attribute_not_exists(#pk)' });
}

export async function findWatch(table: Table, watchId: string): Promise<WatchRecord | undefined> {
  const watch = WATCH_ID.test(watchId) ? await table.get<WatchRecord>(watchKey(watchId)) : undefined;
  if (watch && watch.format > FORMAT) throw newerFormat(`Watch ${watchId}`, watch.format);
  return watch;
}

export function listWatches(table: Table, owner: string | undefined): Promise<WatchRecord[]> {
  return table.all<WatchRecord>({ pk: listOf(owner), listed: true, descending: true });
}

export function deleteWatch(table: Table, watchId: string): Promise<void> {
  return table.delete(watchKey(watchId));
}

type Change = Partial<WatchRecord> | undefined;

/** Sets what `change` makes of the watch, asking again if another writer came between. Nothing, if the watch is gone. */
export async function changeWatch(
  table: Table,
  watchId: string,
  change: (watch: WatchRecord) => Change | Promise<Change>,
): Promise<WatchRecord | undefined> {
  for (let tries = 0; tries < CHANGE_TRIES; tries++) {
    const watch = await findWatch(table, watchId);
    const set = watch && (await change(watch));
    if (!watch || !set) return watch;
    const lastWrite = randomUUID();
    const changed = await table.update<WatchRecord>(watchKey(watchId), {
      set: { ...set, lastWrite },
      add: { version: 1 },
      // The second clause passes the client's own retry of a write that went through.
      when: '#version = :version OR #lastWrite = :lastWrite',
      values: { version: watch.version, lastWrite },
    });
    if (changed) return changed;
  }
  throw new Transient(`watch ${watchId} kept changing`);
}

/** A watch's runs are a series: they share replies, decisions and corrections. */
export function seriesOf({ table, blobs }: Services, { watchId }: RunRecord): Series | undefined {
  if (!watchId) return undefined;
  return {
    folder: watchFolder(watchId),
    async decisions() {
      const key = (await findWatch(table, watchId))?.decisions;
      return key ? loadDocument(blobs, key) : [];
    },
    async corrections() {
      const key = (await findWatch(table, watchId))?.corrections;
      return key ? loadDocument(blobs, key) : [];
    },
  };
}

export function watchView(watch: WatchRecord): Watch {
  const { watchId, question, schedule, timeZone, webhooks, paused, declared, createdAt, lastRunId, failing } = watch;
  const { nextRunAt, outbox, deliveryError } = watch;
  return {
    ...{ watchId, question, schedule, timeZone, webhooks, paused, declared, createdAt, lastRunId, failing },
    nextRunAt: paused ? undefined : nextRunAt,
    undelivered: deliveryError ? { count: outbox.length, error: deliveryError } : undefined,
  };
}
