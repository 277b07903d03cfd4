import * as z from 'zod';
import type { Caller } from '../contracts/access.ts';
import type { ServerInfo } from '../contracts/api.ts';
import { NotFound, WrongState } from '../contracts/errors.ts';
import { runOptionsSchema, type Settings } from '../contracts/settings.ts';
import { mayBeListed } from '../contracts/settings-rules.ts';
import { withCallerOptions, withinCaps } from '../runs/caller-settings.ts';
import { isAdmin, isClosed, recallCaller, settingsFor } from '../runs/callers.ts';
import { StoredRuns } from '../runs/stored-runs.ts';
import { loadDocument } from '../store/documents.ts';
import type { RunRecord } from '../store/run-records.ts';
import { folderToRead, hasUploads, isBorrowed, setNameFor } from '../store/uploads.ts';
import { Refusal } from './errors.ts';
import type { ApiNeeds } from './needs.ts';

type Chosen = NonNullable<RunRecord['chosen']>;

const NO_SOURCE =
  'This server has no source to research in; its operator must name one with --docs, --search or --researcher.';

export function serverInfo({ settings, webhooks = {} }: ApiNeeds): ServerInfo {
  const { docs, search, researcher, models } = settings;
  const has = { documents: docs.length > 0, search, researcher };
  const sources = (['documents', 'search', 'researcher'] as const).filter((source) => has[source]);
  return {
    problem: sources.length === 0 ? NO_SOURCE : undefined,
    sources,
    planner: Boolean(models.planner),
    writer: Boolean(models.writer),
    priced: Object.values(models).every((model) => !model || model.price || mayBeListed(model)),
    options: z.object(runOptionsSchema.shape).parse(settings),
    webhooks: Object.keys(webhooks),
  };
}

/** What a caller's runs and watches are opened with. The settings are asked for only to start something. */
export function storeFor(needs: ApiNeeds, caller: Caller | undefined) {
  const { services, orchestrator, schedules, webhooks, access, sweep, keepWatchSettings: keepSettings } = needs;
  const settingsOf = (reader: Caller | undefined): Settings => {
    const { problem } = serverInfo(needs);
    if (problem) throw new WrongState(problem);
    return settingsFor(needs.settings, reader, access);
  };
  /** Uploads take the place of the operator's sources. */
  const settingsWith = async ({ options, uploads }: Chosen, owner: Caller | undefined) => {
    if (uploads === undefined) return withCallerOptions(settingsOf(owner), options);
    const folder = folderToRead(owner?.owner, uploads);
    if ((isBorrowed(uploads) && !isAdmin(owner, access)) || !(await hasUploads(services.blobs, folder)))
      throw new NotFound('Those uploads are not here; send the files again.');
    const own = { docs: [services.blobs.locate(folder)], search: undefined, researcher: undefined };
    return withCallerOptions({ ...needs.settings, ...own }, options);
  };
  // A run that a command or a watch started has sources and models of its own, which this server's must not replace.
  const settingsNow = async ({ chosen, owner }: RunRecord) =>
    chosen &&
    settingsWith(
      { ...chosen, options: withinCaps(needs.settings, chosen.options) },
      await ownerOf(needs, caller, owner),
    );
  const rewriteSettings = async ({ chosen, settings }: RunRecord) => {
    if (!chosen) return undefined;
    const { docs, search, researcher } = await loadDocument(services.blobs, settings);
    return withCallerOptions(
      { ...needs.settings, docs, search, researcher },
      withinCaps(needs.settings, chosen.options),
    );
  };
  const who = { owner: caller?.owner, isAdmin: isAdmin(caller, access) };
  return {
    services,
    orchestrator,
    schedules,
    webhooks,
    keepSettings,
    sweep,
    settings: () => settingsOf(caller),
    settingsWith: (chosen: Chosen) => settingsWith(chosen, caller),
    settingsNow,
    rewriteSettings,
    ...who,
  };
}

/** What a run finds is its owner's to read, so it sees the owner's documents even when an admin steers it. */
async function ownerOf({ services }: ApiNeeds, caller: Caller | undefined, owner: string | undefined) {
  if (owner === undefined) return undefined;
  return owner === caller?.owner ? caller : recallCaller(services.table, owner);
}

async function assertOpen(needs: ApiNeeds, run: RunRecord, reader: Caller | undefined, named: string): Promise<void> {
  const { docs } = await loadDocument(needs.services.blobs, run.settings);
  if (docs.some((root) => isClosed(root, reader, needs))) {
    throw new Refusal(
      'forbidden',
      `This run researches documents that are no longer open to ${named}; start a new one.`,
    );
  }
}

/** A run whose findings the caller may take into a new one. */
async function runToFollow(needs: ApiNeeds, caller: Caller | undefined, runId: string): Promise<RunRecord> {
  const run = await new StoredRuns(storeFor(needs, caller)).record(runId);
  await assertOpen(needs, run, caller, 'you');
  return run;
}

/** A run's uploads, by the name that this caller would use. */
export const uploadsFor = (caller: Caller | undefined, { owner, chosen }: RunRecord) =>
  chosen?.uploads && setNameFor(caller?.owner, owner, chosen.uploads);

/** A follow-up that names no uploads has those of the run that it follows. */
export async function chosenBy(
  needs: ApiNeeds,
  caller: Caller | undefined,
  { options, uploads }: Chosen,
  follows: string | undefined,
): Promise<Chosen> {
  const earlier = follows === undefined ? undefined : await runToFollow(needs, caller, follows);
  const own = uploads && setNameFor(caller?.owner, caller?.owner, uploads);
  return { options, uploads: own ?? (earlier && uploadsFor(caller, earlier)) };
}

/** For work that reads a run's documents again. */
export async function assertMayResearch(needs: ApiNeeds, caller: Caller | undefined, runId: string): Promise<void> {
  const run = await new StoredRuns(storeFor(needs, caller)).record(runId);
  const owner = await ownerOf(needs, caller, run.owner);
  await assertOpen(needs, run, owner, owner === caller ? 'you' : 'its owner');
}
