// A laptop has no daily sweep, so what a deletion must spare for the runs under way is removed as they end.
import { rmSync, statSync, writeFileSync } from 'node:fs';
import pLimit from 'p-limit';
import { sweepCache, sweepStore } from '../shared/runs/sweep.ts';
import type { Services } from '../shared/store/services.ts';
import { compactDatabase } from './compaction.ts';
import type { DataFolder } from './data-folder.ts';

export function openSweeper(folder: DataFolder, services: Services) {
  const inTurn = pLimit(1);
  const markDue = () => writeFileSync(folder.sweepDue, '');
  const settle = ({ isFinal }: { isFinal: boolean }) =>
    isFinal ? rmSync(folder.sweepDue, { force: true }) : markDue();

  const afterDeletion = (deletedRun?: string) =>
    inTurn(async () => {
      markDue();
      try {
        settle(await sweepStore(services, deletedRun));
      } finally {
        await compactDatabase(folder);
      }
    });

  /** Nothing was spared for a run that began after the last sweep. */
  const finishDeletions = (ended: { createdAt: number }) =>
    inTurn(async () => {
      const sweptAt = statSync(folder.sweepDue, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (ended.createdAt <= sweptAt) settle(await sweepCache(services));
    });

  return { afterDeletion, finishDeletions };
}
