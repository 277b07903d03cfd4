import { LRUCache } from 'lru-cache';
import type { CheckedFinding } from '../contracts/checked-finding.ts';
import type { TopicProgress } from '../contracts/run.ts';
import type { Execution } from '../contracts/states.ts';
import type { Usage } from '../contracts/usage.ts';
import type { Span } from '../contracts/work.ts';
import type { DocumentKey } from './documents.ts';
import type { Key, Query, Table, Update } from './table.ts';
import { workPartition, workPartitions } from './work-partitions.ts';

/** A topic's number, or the name of one of the run's own jobs, such as planning. */
export type Piece = number | string;

/** What one piece of a run has done, over all its attempts. A queued topic has no record. */
export interface WorkRecord {
  piece: Piece;
  epoch: number;
  state: Exclude<TopicProgress['state'], 'queued'>;
  reason?: string | undefined;
  attempts?: number;
  attemptStartedAt?: number;
  /** The attempt has not closed, so it may have spent more than `usage` says. */
  isOpen?: true | undefined;
  startedAt?: number;
  endedAt?: number | undefined;
  /** A Wait resets the state machine's own counters, so these are kept here. They start again in each epoch. */
  counts?: {
    epoch: number;
    workedMs: number;
    /** Working time in earlier epochs. */
    earlierMs?: number;
    failures: number;
    throttles: number;
    failingSince?: Record<string, number>;
    /** Whether any request has been sent for it. */
    asked?: boolean;
    cutShort?: boolean;
    /** The attempt after which it was set aside. That happens once. */
    setAsideAt?: number | undefined;
  };
  spans?: Span[];
  usage?: Usage;
  /** Names the set of saved calls. It moves on when those calls led to a failure that replaying them would repeat. */
  generation?: number;
  /** A missing topic may have one too, which holds only rejected facts. */
  finding?: DocumentKey<CheckedFinding> | undefined;
}

const sortKeyOf = (piece: Piece) =>
  typeof piece === 'number' ? `topic#${String(piece).padStart(5, '0')}` : `job#${piece}`;
const keyOf = async (table: Table, runId: string, piece: Piece): Promise<Key> => ({
  pk: await workPartition(table, runId, piece),
  sk: sortKeyOf(piece),
});

const byPiece = (lists: WorkRecord[][]) => new Map(lists.flat().map((record) => [record.piece, record]));

const NEW = 'attribute_not_exists(#epoch)';
const UNFINISHED_EARLIER = '(#epoch < :epoch AND #state <> :done)';
const UNDER_WAY = '(#epoch = :epoch AND #state IN (:working, :waiting))';
const STATES = { done: 'done', working: 'working', waiting: 'waiting' };

interface Mirror {
  records: Map<Piece, WorkRecord>;
  loaded: Promise<void>;
}
const MIRRORED_RUNS = 200;
const mirrors = new WeakMap<Table, LRUCache<string, Mirror>>();
const mirrorName = ({ runId, epoch }: Execution) => `${runId}-${epoch}`;

/** The records of an execution that this process alone writes. They are read once, and then follow its writes. */
export async function mirroredRecords(table: Table, execution: Execution): Promise<Map<Piece, WorkRecord>> {
  const known = mirrors.get(table) ?? new LRUCache<string, Mirror>({ max: MIRRORED_RUNS });
  mirrors.set(table, known);
  const name = mirrorName(execution);
  let mirror = known.get(name);
  if (!mirror) {
    const records = new Map<Piece, WorkRecord>();
    const loaded = readWorkRecords(table, execution.runId).then((stored) => {
      // What was written during the read is newer.
      for (const [piece, record] of stored) if (!records.has(piece)) records.set(piece, record);
    });
    loaded.catch(() => known.delete(name));
    mirror = { records, loaded };
    known.set(name, mirror);
  }
  await mirror.loaded;
  return mirror.records;
}

async function write(
  table: Table,
  execution: Execution,
  piece: Piece,
  update: Update,
): Promise<WorkRecord | undefined> {
  const record = await table.update<WorkRecord>(await keyOf(table, execution.runId, piece), update);
  // A write that is refused may be the retry of one that went through.
  if (record) mirrors.get(table)?.peek(mirrorName(execution))?.records.set(piece, record);
  else mirrors.get(table)?.delete(mirrorName(execution));
  return record;
}

function changeUnlessEnded(
  table: Table,
  execution: Execution,
  piece: Piece,
  set: Partial<WorkRecord>,
  attempts: number,
) {
  const { epoch } = execution;
  return write(table, execution, piece, {
    set: { ...set, piece, epoch },
    add: { attempts },
    when: `${NEW} OR ${UNFINISHED_EARLIER} OR ${UNDER_WAY}`,
    values: { ...STATES, epoch },
  });
}

/** Counts an attempt. Gives nothing if the piece has ended, or a later execution has it. */
export function beginAttempt(table: Table, execution: Execution, piece: Piece): Promise<WorkRecord | undefined> {
  const set = {
    state: 'working',
    attemptStartedAt: Date.now(),
    isOpen: true,
    reason: undefined,
    endedAt: undefined,
  } as const;
  return changeUnlessEnded(table, execution, piece, set, 1);
}

export async function saveAttempt(
  table: Table,
  execution: Execution,
  piece: Piece,
  set: Partial<WorkRecord>,
): Promise<void> {
  await write(table, execution, piece, { set, when: UNDER_WAY, values: { ...STATES, epoch: execution.epoch } });
}

export async function markMissing(table: Table, execution: Execution, topic: number, reason: string): Promise<void> {
  await changeUnlessEnded(table, execution, topic, { state: 'missing', reason, endedAt: Date.now() }, 0);
}

/** Makes a topic that has ended one to research afresh. It keeps its finding until it has another. */
export async function reopenTopic(table: Table, execution: Execution, topic: number): Promise<void> {
  const set = { piece: topic, epoch: execution.epoch - 1, state: 'missing', reason: undefined } as const;
  await write(table, execution, topic, { set, add: { generation: 1 } });
}

export async function readWorkRecord(table: Table, runId: string, piece: Piece): Promise<WorkRecord | undefined> {
  return table.get(await keyOf(table, runId, piece));
}

export async function readWorkRecords(table: Table, runId: string): Promise<Map<Piece, WorkRecord>> {
  const partitions = await workPartitions(table, runId);
  return byPiece(await Promise.all(partitions.map((pk) => table.all<WorkRecord>({ pk }))));
}

const WITHOUT_SPANS = [
  'piece',
  'epoch',
  'state',
  'reason',
  'attempts',
  'attemptStartedAt',
  'startedAt',
  'endedAt',
  'counts',
  'usage',
];

/** The records of the `count` topics from number `first`, and perhaps of a few after them. */
export async function readTopicRecords(
  table: Table,
  runId: string,
  { first, count, spans }: { first: number; count: number; spans: boolean },
): Promise<Map<Piece, WorkRecord>> {
  if (count === 0) return new Map();
  const partitions = await workPartitions(table, runId);
  // Topics take turns, so no partition has more of a range than this.
  const share = Math.ceil(count / partitions.length);
  const read = async (pk: string) => {
    const records: WorkRecord[] = [];
    let after: Query['after'] = { pk, sk: first > 0 ? sortKeyOf(first - 1) : 'topic#' };
    while (after && records.length < share) {
      const query: Query = { pk, after, limit: share - records.length, ...(!spans && { attributes: WITHOUT_SPANS }) };
      const page = await table.page<WorkRecord>(query);
      records.push(...page.items);
      after = page.last;
    }
    return records;
  };
  return byPiece(await Promise.all(partitions.map(read)));
}

/** A topic that went missing in an earlier epoch is tried again. */
export function hasEnded(record: WorkRecord | undefined, { epoch }: Execution): boolean {
  return record?.state === 'done' || (record?.state === 'missing' && record.epoch === epoch);
}

/** A topic that left its wave unfinished, to be tried again once the others have shown whether the service is up. */
export function isSetAside(record: WorkRecord | undefined, { epoch }: Execution): boolean {
  const at = record?.counts?.setAsideAt;
  return record?.epoch === epoch && record.state === 'waiting' && at !== undefined && at === record.attempts;
}

export const totalWorkedMs = (record: WorkRecord | undefined) =>
  (record?.counts?.earlierMs ?? 0) + (record?.counts?.workedMs ?? 0);
