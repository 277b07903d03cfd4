// The part of a watch's record that says which of its runs it has dealt with.
import { positionOf, type RunRecord } from './run-records.ts';
import type { Key, Table } from './table.ts';

export interface WatchProgress {
  /** The latest run that was compared. An earlier one that ends after it changes nothing. */
  compared?: { position: string; epoch: number } | undefined;
}

export const watchKey = (watchId: string): Key => ({ pk: `watch#${watchId}`, sk: 'watch' });

export function isUncompared({ compared }: WatchProgress, run: RunRecord): boolean {
  if (run.status === 'cancelled') return false;
  const position = positionOf(run);
  return !compared || position > compared.position || (position === compared.position && run.epoch > compared.epoch);
}

/** Whether a watch has yet to copy what it needs of this run's documents. */
export async function awaitsComparing(table: Table, run: RunRecord): Promise<boolean> {
  const watch = run.watchId && (await table.get<WatchProgress>(watchKey(run.watchId)));
  return Boolean(watch && isUncompared(watch, run));
}
