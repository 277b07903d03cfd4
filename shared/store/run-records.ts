import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { CallerOptions } from '../contracts/api.ts';
import type { CheckedFinding } from '../contracts/checked-finding.ts';
import { NotFound, type StopReason } from '../contracts/errors.ts';
import type { Finding } from '../contracts/finding.ts';
import { FORMAT, newerFormat } from '../contracts/format.ts';
import type { Plan } from '../contracts/plan.ts';
import type { Correction, Decision, Missing, Report, SkippedFile } from '../contracts/report.ts';
import type { RunStatus } from '../contracts/run.ts';
import type { Settings } from '../contracts/settings.ts';
import type { Execution } from '../contracts/states.ts';
import type { DocumentKey } from './documents.ts';
import type { Condition, Key, Table } from './table.ts';

/** What a report is built from. */
export interface Outcomes {
  findings: DocumentKey<CheckedFinding>[];
  missing: Missing[];
  /** When the list was fixed, in epoch milliseconds. A later date is in the future. Absent in stored format 1. */
  at?: number;
}

export interface RunRecord extends Execution {
  format: number;
  /** Counts changes, so that a slow read cannot replace a newer copy. */
  version: number;
  question: string;
  /** Tells a repeat of the same request from another under the same idempotency key. */
  requestId: string;
  createdAt: number;
  /** The caller who started it, on a stack. */
  owner?: string | undefined;
  /** The watch that started it. */
  watchId?: string | undefined;
  settings: DocumentKey<Settings>;
  /** Set when a server's caller started it: what they chose. The rest of `settings` was the operator's at the time. */
  chosen?: { options?: CallerOptions | undefined; uploads?: string | undefined } | undefined;
  /** How often `settings` have been replaced. Calls that were saved under earlier ones are not replayed. */
  settingsChanges?: number | undefined;
  /** The question and findings of the run that this one follows up. */
  follows?: { runId: string; question: string; findings: DocumentKey<Finding[]> } | undefined;
  status: Exclude<RunStatus, 'interrupted'>;
  /** Names what executes this epoch, in the orchestrator's own terms. */
  driver: string;
  deadlineAt: number;
  /** Earlier than the deadline, by the time set aside for Merge. */
  researchEndsAt: number;
  /** How many partitions its topics' records are spread over. One by default. */
  workPartitions?: number | undefined;
  /** Absent until the planner has run, if the caller gave no topics. */
  plan?: DocumentKey<Plan> | undefined;
  /** Set once the run is planned and its documents are read. Follow-ups add to it. */
  topicCount?: number | undefined;
  /** The number of topics before any follow-up, once there has been one. */
  plannedCount?: number | undefined;
  /** What the reading stage has to do. `changed` is whether any file is new, changed or gone. */
  reading?: { id: string; batches: number; files: number; changed?: boolean } | undefined;
  /** `BATCH:FILES` for each that is done, so that one read twice counts once. */
  batchesRead?: Set<string> | undefined;
  /** What the report must say of documents that were not read. */
  readingNotes?: string[] | undefined;
  corpus?: string | undefined;
  /** Where the PDFs are, so that a citation can open its page. */
  pdfs?: DocumentKey<{ name: string; location: string; content?: string | undefined }[]> | undefined;
  skipped?: DocumentKey<SkippedFile[]> | undefined;
  roundsDone?: number | undefined;
  /** The numbers of the topics that count toward a join. */
  joined?: Set<string> | undefined;
  stopReason?: StopReason | undefined;
  stopMessage?: string | undefined;
  /** It stopped while requests to a service were paused, so the topics that never began were not asked. */
  stoppedInOutage?: boolean | undefined;
  /** This epoch only writes the report. */
  mergeOnly?: boolean | undefined;
  /** Frozen by Merge, so that a late finding cannot change a report half written. */
  outcomes?: DocumentKey<Outcomes> | undefined;
  decisions?: DocumentKey<Decision[]> | undefined;
  corrections?: DocumentKey<Correction[]> | undefined;
  /** This epoch researches one topic, or one of its fields. */
  only?: { topic: number; field?: string | undefined } | undefined;
  /** How the run stood before this epoch, which a cancel goes back to. */
  before?: Pick<RunRecord, 'status' | 'outcomes'> | undefined;
  report?: DocumentKey<Report> | undefined;
  /** Why planning refused what the run was given. */
  badInput?: string | undefined;
  /** What this epoch took from the day's budgets, on a stack. */
  allowance?: { day: string; held: number; spentBefore: number } | undefined;
  endedAt?: number | undefined;
  error?: string | undefined;
}

const RUN_ID = /^[\w-]{1,60}$/;
/** How soon a researcher learns that another process stopped the run. */
const RECENT_MS = 500;
const KNOWN_MS = 2_000;

export const LISTED = 'listed';
/** Sorts that item just after its run's position, so that a cursor passes both kinds of item alike. */
export const LISTED_MARK = '~';
export const listOf = (owner: string | undefined) => (owner === undefined ? 'runs' : `runs#${owner}`);
export const runKey = (runId: string): Key => ({ pk: `run#${runId}`, sk: 'run' });

/** Sorts runs by when they were created. */
export const positionOf = ({ createdAt, runId }: Pick<RunRecord, 'createdAt' | 'runId'>) =>
  `${new Date(createdAt).toISOString()}#${runId}`;
export const POSITION = /^[\dT:.Z-]{24}#[\w-]{1,60}$/;

interface Copy {
  run: RunRecord;
  readAt: number;
  rereading?: Promise<RunRecord> | undefined;
}
const copiesByTable = new WeakMap<Table, LRUCache<string, Copy>>();

function copies(table: Table): LRUCache<string, Copy> {
  const cache = copiesByTable.get(table) ?? new LRUCache<string, Copy>({ max: 1_000 });
  copiesByTable.set(table, cache);
  return cache;
}

function remember(table: Table, run: RunRecord): RunRecord {
  const known = copies(table).get(run.runId)?.run;
  const newest = known && known.version > run.version ? known : run;
  copies(table).set(run.runId, { run: newest, readAt: Date.now() });
  return newest;
}

/** False when a run with this id exists. */
export async function createRun(table: Table, run: Omit<RunRecord, 'format' | 'version'>): Promise<boolean> {
  const { runId, owner } = run;
  const key = runKey(runId);
  const listSk = positionOf(run);
  const isNew = { when: 'attribute_not_exists(#pk)' };
  // An item is in one list only, so a second one puts a caller's run in the list of all.
  if (owner !== undefined)
    await table.put({ ...key, sk: LISTED, runId, listPk: listOf(undefined), listSk: listSk + LISTED_MARK }, isNew);
  return table.put({ ...key, listPk: listOf(owner), listSk, ...run, format: FORMAT, version: 1 }, isNew);
}

export const noSuchRun = (runId: string) =>
  new NotFound(`There is no run ${runId.slice(0, 80)}; \`fanmerge runs\` lists them.`);

export async function findRun(table: Table, runId: string): Promise<RunRecord | undefined> {
  const run = RUN_ID.test(runId) ? await table.get<RunRecord | { deletedAt: number }>(runKey(runId)) : undefined;
  if (!run || 'deletedAt' in run) return undefined;
  if (run.format > FORMAT) throw newerFormat(`Run ${runId}`, run.format);
  return remember(table, run);
}

export async function readRun(table: Table, runId: string): Promise<RunRecord> {
  const run = await findRun(table, runId);
  if (!run) throw noSuchRun(runId);
  return run;
}

/** A copy from the last moment. Every researcher in a process watches its run, and they share the read. */
export async function recentRun(table: Table, runId: string): Promise<RunRecord> {
  const copy = copies(table).get(runId);
  if (!copy) return readRun(table, runId);
  if (Date.now() - copy.readAt < RECENT_MS) return copy.run;
  copy.rereading ??= readRun(table, runId).finally(() => {
    copy.rereading = undefined;
  });
  return copy.rereading;
}

/** For the fields that never change, which a copy of any age has right. */
export async function anyCopyOfRun(table: Table, runId: string): Promise<RunRecord | undefined> {
  return copies(table).get(runId)?.run ?? findRun(table, runId);
}

/** The copy that this process has, if it is no more than a little stale. It is renewed in the background. */
export function knownRun(table: Table, runId: string): RunRecord | undefined {
  const copy = copies(table).get(runId);
  // While a read is under way, another would only lengthen the queue of a busy database.
  if (!copy || (!copy.rereading && Date.now() - copy.readAt > KNOWN_MS)) return undefined;
  recentRun(table, runId).catch(() => {});
  return copy.run;
}

export interface RunChange extends Condition {
  set?: Partial<RunRecord>;
  add?: { joined: Set<string> } | { batchesRead: Set<string> };
  /** The status that the run must have. `running` by default. */
  from?: RunRecord['status'];
}

/** Changes a run, unless it has moved on from this execution or the condition fails. */
export async function changeRun(
  table: Table,
  { runId, epoch }: Execution,
  change: RunChange,
): Promise<RunRecord | undefined> {
  const applies = `#epoch = :epoch AND #status = :from${change.when ? ` AND (${change.when})` : ''}`;
  // The client sends a write again when its answer is lost, and the first try must not make the second read as refused.
  const isOwnRetry = '#lastWrite = :lastWrite';
  const lastWrite = randomUUID();
  const run = await table.update<RunRecord>(runKey(runId), {
    set: { ...change.set, lastWrite },
    add: { ...change.add, version: 1 },
    when: `(${applies}) OR ${isOwnRetry}`,
    values: { ...change.values, epoch, from: change.from ?? 'running', lastWrite },
  });
  return run && remember(table, run);
}

/** The condition under which planning and reading may still change a run. */
export const UNPLANNED = 'attribute_not_exists(#topicCount) AND attribute_not_exists(#outcomes)';

/** The first reason stands. */
export async function stopRun(
  table: Table,
  execution: Execution,
  stopReason: StopReason,
  stopMessage: string,
  stoppedInOutage = false,
): Promise<void> {
  await changeRun(table, execution, {
    set: { stopReason, stopMessage, stoppedInOutage },
    when: 'attribute_not_exists(#stopReason)',
  });
}

export const isCurrent = (run: RunRecord, { epoch }: Execution): boolean =>
  run.epoch === epoch && run.status === 'running';

/** Whether this execution should start no more research. */
export function researchIsOver(run: RunRecord, execution: Execution): boolean {
  return !isCurrent(run, execution) || Boolean(run.stopReason || run.mergeOnly || run.outcomes);
}
