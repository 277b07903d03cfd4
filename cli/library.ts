import { InputError, messageOf } from '../shared/contracts/errors.ts';
import { parseInput } from '../shared/contracts/parse.ts';
import type { Report } from '../shared/contracts/report.ts';
import type { RunProgress, RunRequest } from '../shared/contracts/run.ts';
import { forOwnQuestion } from '../shared/runs/own-question.ts';
import { openLocal } from './backend.ts';
import { type Config, configSchema } from './config/config.ts';
import { settingsFrom } from './config/settings.ts';
import type { Environment } from './environment.ts';

export interface ResearchOptions extends Config {
  /** Where keys, addresses and FANMERGE_HOME are read from. The process's own by default. */
  env?: Environment;
  /** Cancels the run, which still gives a report of what was found. */
  signal?: AbortSignal;
  onProgress?(progress: RunProgress): void;
}

export async function researchWith(
  request: RunRequest,
  { env, signal, onProgress, ...config }: ResearchOptions & { env: Environment },
): Promise<Report> {
  const settings = forOwnQuestion(
    String(request?.question),
    settingsFrom(parseInput(configSchema, config, 'Bad options'), env),
  );
  signal?.throwIfAborted();
  const { runs, follow, close } = await openLocal(env, settings);
  try {
    const { runId } = await runs.start(request);
    // A cancel that cannot be stored means that the store is down, which `follow` reports.
    const cancel = () => void runs.cancel(runId).catch(() => {});
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel, { once: true });
    const ending = await follow(runId, onProgress).finally(() => signal?.removeEventListener('abort', cancel));
    if (ending.badInput) throw new InputError(ending.badInput);
    if (ending.error) throw new Error(`Run ${runId} has no report: ${messageOf(ending.error)}`);
    return await runs.report(runId);
  } finally {
    close();
  }
}
