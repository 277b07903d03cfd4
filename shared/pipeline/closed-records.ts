import { setTimeout as sleep } from 'node:timers/promises';
import type { RunRecord } from '../store/run-records.ts';
import type { Table } from '../store/table.ts';
import { type Piece, readWorkRecord, type WorkRecord } from '../store/work-records.ts';

/** An attempt sees a stop within a second. One that takes this long has died. */
const CLOSING_MS = 3_000;
const LOOK_EVERY_MS = 100;

/** A run's records, once the attempts that a cancel has ended have saved what they spent. */
export async function closedRecords(
  table: Table,
  { runId, epoch }: RunRecord,
  seen: Map<Piece, WorkRecord>,
): Promise<Map<Piece, WorkRecord>> {
  const records = new Map(seen);
  const open = () => [...records.values()].filter((record) => record.isOpen && record.epoch === epoch);
  for (const giveUpAt = Date.now() + CLOSING_MS; open().length > 0 && Date.now() < giveUpAt; ) {
    await sleep(LOOK_EVERY_MS);
    const fresh = await Promise.all(open().map(({ piece }) => readWorkRecord(table, runId, piece)));
    for (const record of fresh) if (record) records.set(record.piece, record);
  }
  return records;
}
