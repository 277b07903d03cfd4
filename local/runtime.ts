import { LRUCache } from 'lru-cache';
import { messageOf } from '../shared/contracts/errors.ts';
import type { LocalModels } from '../shared/contracts/local-models.ts';
import type { RunProgress, RunSummary } from '../shared/contracts/run.ts';
import type { Secrets, Settings } from '../shared/contracts/settings.ts';
import type { WatchEvent } from '../shared/contracts/watch.ts';
import { followRun } from '../shared/runs/follow.ts';
import { StoredRuns } from '../shared/runs/stored-runs.ts';
import { sweepCache } from '../shared/runs/sweep.ts';
import { recentRun } from '../shared/store/run-records.ts';
import type { DataFolder } from './data-folder.ts';
import { LocalOrchestrator } from './orchestrator.ts';
import { localServices } from './services.ts';
import { openSweeper } from './sweeper.ts';

export interface RuntimeOptions {
  folder: DataFolder;
  secrets: Secrets;
  localModels: LocalModels;
  /** The settings of new runs. */
  settings(): Settings;
  /** The operator's webhook targets, asked for when a watch has something to send. */
  webhooks(): Promise<Record<string, string>>;
  /** Stands where EventBridge does on AWS. */
  publish(event: WatchEvent): Promise<void>;
}

/** `badInput` is the fault in what was asked that made the run fail, such as documents past a limit. */
export type Ending = RunSummary & { badInput?: string | undefined };

/** The whole pipeline in this process, on one data folder. */
export function openRuntime({ folder, secrets, localModels, settings, webhooks, publish }: RuntimeOptions) {
  const services = localServices(folder, secrets, localModels);
  const announcements = new LRUCache<string, Promise<void>>({ max: 1_000 });
  const orchestrator = new LocalOrchestrator({ services, announce: notify });
  const { afterDeletion: sweep, finishDeletions } = openSweeper(folder, services);
  const runs = new StoredRuns({ services, orchestrator, settings, sweep });

  /** A stack sweeps once a day. Here, a run that found its documents changed may have outdated something. */
  async function notify(execution: { runId: string }): Promise<void> {
    await announce(execution);
    const run = await recentRun(services.table, execution.runId);
    if (run.reading?.changed && run.status !== 'running') await sweepCache(services, run);
    await finishDeletions(run);
  }

  /** Notify, a command that is about to exit and `serve` all ask for this, and share one go for each ending. */
  async function announce({ runId }: { runId: string }): Promise<void> {
    const { watchId, status, epoch } = await recentRun(services.table, runId);
    if (!watchId || status === 'running') return;
    const ending = `${runId}-${epoch}`;
    const send = async () => {
      const { announceRun } = await import('../shared/watches/announce.ts');
      await announceRun({ services, webhooks: await webhooks(), publish }, { runId });
    };
    const sending = announcements.get(ending) ?? send();
    announcements.set(ending, sending);
    await sending.catch((error) => {
      announcements.delete(ending);
      throw error;
    });
  }

  /** Settles when this process is in the middle of no announcement. */
  const announced = async () => void (await Promise.allSettled(announcements.values()));

  async function follow(runId: string, onProgress?: (progress: RunProgress) => void): Promise<Ending> {
    const summary = await followRun(runs, runId, { onProgress, wake: () => orchestrator.nextEnd(runId) });
    // A run ends one step before its execution does, and the command must not exit in between.
    if (orchestrator.nextEnd(runId)) await announce({ runId });
    await finishDeletions(summary);
    if (summary.status === 'failed') return { ...summary, badInput: (await runs.record(runId)).badInput };
    const failure = summary.status === 'interrupted' && orchestrator.failureOf(runId);
    return failure ? { ...summary, error: messageOf(failure) } : summary;
  }

  /** For a process that goes on to other things. */
  function close(): void {
    orchestrator.close();
    services.close();
  }

  return { services, orchestrator, runs, follow, settings, webhooks, publish, announce, announced, sweep, close };
}
export type Runtime = ReturnType<typeof openRuntime>;
