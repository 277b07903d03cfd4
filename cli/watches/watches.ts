import { setTimeout as sleep } from 'node:timers/promises';
import { TABLE_SCHEDULES } from '../../local/watch-clock.ts';
import { InputError } from '../../shared/contracts/errors.ts';
import type { Settings } from '../../shared/contracts/settings.ts';
import { WATCH_LIMITS, type WatchRun, type WatchService } from '../../shared/contracts/watch.ts';
import { forOwnQuestion } from '../../shared/runs/own-question.ts';
import { loadDocument } from '../../shared/store/documents.ts';
import { findWatch } from '../../shared/watches/records.ts';
import { StoredWatches } from '../../shared/watches/stored-watches.ts';
import { type Backend, openLocal } from '../backend.ts';
import { refuseOverwritingDocuments } from '../config/among-documents.ts';
import { findEndpoint, type PlaceFlags } from '../config/endpoint.ts';
import { callerOptionsFromFlags, configFromFlags, type SettingFlags } from '../config/flags.ts';
import { settingsFrom } from '../config/settings.ts';
import type { Environment } from '../environment.ts';
import { EXIT } from '../exit.ts';
import { localTime } from '../listing.ts';
import { checkOutFiles } from '../output.ts';
import { openRemote } from '../remote.ts';
import { awaitEnd, beginRun } from '../research/drive.ts';
import { requestFromFlags, type TopicFlags } from '../research/request.ts';
import { describeRun, describeWatch, save, show } from './display.ts';

type Flags = PlaceFlags & { json?: boolean };

interface WatchBackend extends Backend {
  watches: WatchService;
  /** Where a watch's documents are, if on this machine. */
  docsOf?: (watchId: string) => Promise<string[]>;
}

/** A run ends a moment before it is compared. */
const COMPARING_MS = 60_000;

async function open(flags: Flags, env: Environment, settings?: Settings): Promise<WatchBackend> {
  const endpoint = await findEndpoint(flags, env);
  if (endpoint) {
    const remote = openRemote(endpoint, env);
    return { ...remote, watches: remote.runs.watches };
  }
  const runtime = await openLocal(env, settings, flags);
  const webhooks = await runtime.webhooks();
  return {
    ...runtime,
    watches: new StoredWatches({ ...runtime, webhooks, schedules: TABLE_SCHEDULES, keepSettings: true }),
    docsOf: async (watchId) => {
      const watch = await findWatch(runtime.services.table, watchId);
      return watch ? (await loadDocument(runtime.services.blobs, watch.settings)).docs : [];
    },
  };
}

export async function add(
  question: string,
  flags: Flags & TopicFlags & SettingFlags & { schedule: string; timeZone?: string; webhook?: string[] },
  env: Environment,
): Promise<void> {
  const { schedule, timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone, webhook: webhooks } = flags;
  const request = { ...(await requestFromFlags(question, flags)), schedule, timeZone, webhooks };
  const options = (await findEndpoint(flags, env)) && callerOptionsFromFlags(flags);
  const settings = options
    ? undefined
    : forOwnQuestion(request.question, settingsFrom(await configFromFlags(flags, env), env));
  const watch = await (await open(flags, env, settings)).watches.create({ ...request, options });
  await show(flags, watch, () => describeWatch(watch));
  if (settings)
    console.error(`It fires while \`fanmerge serve\` is running. To run it now: fanmerge watch run ${watch.watchId}`);
}

export async function list(flags: Flags, env: Environment): Promise<void> {
  const all = await (await open(flags, env)).watches.list();
  await show(flags, all, () => all.map(describeWatch).join('\n') || 'No watches yet. See: fanmerge watch add --help');
}

export async function change(
  action: 'pause' | 'unpause',
  watchId: string,
  flags: Flags,
  env: Environment,
): Promise<void> {
  const watch = await (await open(flags, env)).watches[action](watchId);
  await show(flags, watch, () => describeWatch(watch));
}

export async function remove(watchId: string, flags: Flags, env: Environment): Promise<void> {
  await (await open(flags, env)).watches.remove(watchId);
  await show(flags, { watchId }, () => `Watch ${watchId} is deleted. Its runs are kept.`);
}

export async function run(watchId: string, flags: Flags & { out?: string[] }, env: Environment): Promise<void> {
  await checkOutFiles(flags.out);
  const backend = await open(flags, env);
  if (flags.out) await refuseOverwritingDocuments(flags.out, (await backend.docsOf?.(watchId)) ?? []);
  const runId = await beginRun(backend, async () => (await backend.watches.run(watchId)).runId);
  await awaitEnd(backend, runId);
  const entry = await compared(backend.watches, watchId, runId);
  process.exitCode =
    entry.status === 'complete' ? EXIT.complete : entry.outcome === 'failed' ? EXIT.failed : EXIT.partial;
  await show(flags, entry, () => describeRun(entry));
  if (!flags.out) return;
  const { question } = await backend.watches.get(watchId);
  const about = [entry.summary, entry.error, `run ${runId}`, localTime(entry.createdAt)];
  await save(flags, entry, { question, about, comparison: entry.outcome === 'compared' ? entry : undefined });
}

async function compared(watches: WatchService, watchId: string, runId: string): Promise<WatchRun> {
  for (const giveUpAt = Date.now() + COMPARING_MS; Date.now() < giveUpAt; await sleep(250)) {
    const entry = (await watches.history(watchId)).items.find((item) => item.runId === runId);
    if (entry && entry.outcome !== 'pending') return entry;
  }
  throw new Error(`Run ${runId} has ended, but has not been compared yet; see: fanmerge watch history ${watchId}`);
}

export async function history(watchId: string, flags: Flags & { limit: string }, env: Environment): Promise<void> {
  if (!/^[1-9]\d*$/.test(flags.limit)) throw new InputError('--limit must be a whole number above 0.');
  const { watches } = await open(flags, env);
  const entries: WatchRun[] = [];
  let cursor: string | undefined;
  do {
    const limit = Math.min(Number(flags.limit) - entries.length, WATCH_LIMITS.historyPage);
    const page = await watches.history(watchId, { cursor, limit });
    entries.push(...page.items);
    cursor = page.cursor;
  } while (cursor && entries.length < Number(flags.limit));
  await show(flags, entries, () => entries.map(describeRun).join('\n\n') || 'This watch has not run yet.');
}
