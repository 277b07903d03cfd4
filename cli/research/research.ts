import type { Started } from '../../shared/contracts/run.ts';
import { terminalText } from '../../shared/report/terminal-text.ts';
import { forOwnQuestion } from '../../shared/runs/own-question.ts';
import { openLocal } from '../backend.ts';
import { refuseOverwritingDocuments } from '../config/among-documents.ts';
import { configPath } from '../config/config-file.ts';
import { findEndpoint, type PlaceFlags } from '../config/endpoint.ts';
import { callerOptionsFromFlags, configFromFlags, type SettingFlags } from '../config/flags.ts';
import { settingsFrom } from '../config/settings.ts';
import type { Environment } from '../environment.ts';
import { checkOutFiles } from '../output.ts';
import { driveRun, type ReportFlags } from './drive.ts';
import { requestFromFlags, type TopicFlags } from './request.ts';

export async function research(
  question: string,
  flags: TopicFlags & SettingFlags & PlaceFlags & ReportFlags & { planOnly?: boolean },
  env: Environment,
): Promise<void> {
  const request = await requestFromFlags(question, flags);
  const endpoint = await findEndpoint(flags, env);
  const inputs = [flags.plan, flags.entities, configPath(flags.config, env)];
  if (!flags.planOnly) await checkOutFiles(flags.out, inputs);
  if (endpoint) {
    const asked = { ...request, options: callerOptionsFromFlags(flags) };
    const remote = (await import('../remote.ts')).openRemote(endpoint, env);
    if (flags.planOnly)
      return (await import('./plan-only.ts')).planOnly(() => remote.runs.proposePlan(asked), flags, inputs);
    return driveRun(remote, async () => heeded(await remote.runs.start(asked)), flags);
  }
  const settings = settingsFrom(await configFromFlags(flags, env), env);
  await refuseOverwritingDocuments(flags.out, settings.docs);
  if (flags.planOnly) {
    const [{ planOnly }, { proposePlan }] = await Promise.all([
      import('./plan-only.ts'),
      import('../../shared/runs/propose-plan.ts'),
    ]);
    return planOnly(async () => proposePlan((await openLocal(env)).services, request, settings), flags, inputs);
  }
  const backend = await openLocal(env, forOwnQuestion(request.question, settings));
  await driveRun(backend, async () => heeded(await backend.runs.start(request)), flags);
}

function heeded({ runId, warning }: Started): string {
  if (warning) console.error(terminalText(warning));
  return runId;
}
