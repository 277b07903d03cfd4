import type { PageRequest, RunStatusPage, TopicRange } from '../contracts/api.ts';
import { InputError, NotFound, WrongState } from '../contracts/errors.ts';
import { FORMAT } from '../contracts/format.ts';
import type { Correction, Report } from '../contracts/report.ts';
import type { Page, Redo, RunProgress, RunRequest, RunService, RunSummary, Started } from '../contracts/run.ts';
import type { Settings } from '../contracts/settings.ts';
import { addUsage, NO_USAGE } from '../contracts/usage.ts';
import { lookUpPrices, openBudget } from '../models/budget.ts';
import { openRun } from '../pipeline/open-run.ts';
import { correctionFor, named } from '../reconcile/corrections.ts';
import { decisionFor } from '../reconcile/decision.ts';
import { decodeCursor, encodeCursor } from '../store/cursor.ts';
import { markDeleted } from '../store/deleted-runs.ts';
import { loadDocument, saveDocument } from '../store/documents.ts';
import { listRuns } from '../store/run-list.ts';
import { changeRun, knownRun, noSuchRun, POSITION, positionOf, type RunRecord, readRun } from '../store/run-records.ts';
import type { Services } from '../store/services.ts';
import { loadSourceText } from '../store/source-texts.ts';
import { readWorkRecords, reopenTopic } from '../store/work-records.ts';
import { admitRun, settleRun } from './allowance.ts';
import { freshDeadline } from './deadline.ts';
import type { Orchestrator } from './orchestrator.ts';
import { readProgress } from './progress.ts';
import { recoverRun } from './recover.ts';
import { type NewRun, startRun } from './start.ts';
import { removeUploadsOf, type Sweep, sweepWith } from './sweep.ts';

const PAGE_SIZE = 50;
const SEARCHED = { pages: 10, pageSize: 500 };

export interface StoredRunsOptions {
  services: Services;
  orchestrator: Orchestrator;
  /** The settings of new runs. Only `start` asks for them. */
  settings(): Settings;
  /** The settings with which a run is researched again. By default, those that it has. */
  settingsNow?: ((run: RunRecord) => Promise<Settings | undefined>) | undefined;
  /** Those with which its answer is written again, which reads no source. */
  rewriteSettings?: ((run: RunRecord) => Promise<Settings | undefined>) | undefined;
  /** The caller. Where given, only this caller's runs exist, unless the caller is an admin. */
  owner?: string | undefined;
  isAdmin?: boolean | undefined;
  /** By default this process does it. */
  sweep?: Sweep | undefined;
}

const busy = (runId: string, wish: string) => new WrongState(`Run ${runId} has not ended; ${wish} once it has.`);

const standingOf = ({ status, outcomes, before }: RunRecord) => (status === 'running' ? before : { status, outcomes });

/** The runs in a store. */
export class StoredRuns implements RunService {
  readonly #options: StoredRunsOptions;

  constructor(options: StoredRunsOptions) {
    this.#options = options;
  }

  get #onlyOwner(): string | undefined {
    return this.#options.isAdmin ? undefined : this.#options.owner;
  }

  /** `given` are settings in the place of the usual ones, and what a server's caller chose of them. */
  async start(
    request: RunRequest,
    given: Partial<Pick<NewRun, 'settings' | 'chosen' | 'idempotencyKey'>> = {},
  ): Promise<Started> {
    const { services, orchestrator, settings, owner } = this.#options;
    const earlier = request.follows === undefined ? undefined : await this.record(request.follows);
    return startRun(services, orchestrator, {
      ...given,
      request,
      settings: given.settings ?? settings(),
      owner,
      earlier,
    });
  }

  /** With `q`, the runs whose question holds each of its words. A page may then be short, and still have a cursor. */
  async list({
    cursor,
    limit = PAGE_SIZE,
    q = '',
  }: PageRequest & { q?: string | undefined } = {}): Promise<Page<RunSummary>> {
    const { table } = this.#options.services;
    const words = q.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = ({ question, runId }: RunRecord) =>
      words.every((word) => `${question} ${runId}`.toLowerCase().includes(word));
    const found: RunRecord[] = [];
    let after = cursor && decodeCursor(cursor, POSITION);
    for (let pages = words.length > 0 ? SEARCHED.pages : 1; pages > 0 && found.length < limit; pages--) {
      const { runs, last } = await listRuns(table, {
        owner: this.#onlyOwner,
        limit: words.length > 0 ? SEARCHED.pageSize : limit,
        after,
      });
      found.push(...runs.filter(matches));
      after = last;
      if (!last) break;
    }
    if (found.length > limit) after = positionOf(found[limit - 1] as RunRecord);
    const items = await Promise.all(found.slice(0, limit).map(async (run) => (await this.#look(run)).summary));
    return { items, cursor: after && encodeCursor(after) };
  }

  async summary(runId: string): Promise<RunSummary> {
    return (await this.#look(await this.record(runId))).summary;
  }

  async progress(runId: string): Promise<RunProgress> {
    const { topicCount: _, ...progress } = await this.status(runId, { spans: true });
    return progress;
  }

  async status(runId: string, range: TopicRange): Promise<RunStatusPage> {
    const { services, orchestrator, owner } = this.#options;
    // Pages poll this. All that another process can do to a run that is going on here is cancel it.
    const known = knownRun(services.table, runId);
    const isLive = known?.status === 'running' && known.owner === owner && orchestrator.isInProcess?.(known);
    const { run, summary } = await this.#look(isLive ? known : await this.record(runId));
    return { ...summary, ...(await readProgress(services, run, range, orchestrator.isInProcess?.(run) ?? false)) };
  }

  async report(runId: string): Promise<Report> {
    return loadDocument(this.#options.services.blobs, await this.reportKey(runId));
  }

  async reportKey(runId: string): Promise<NonNullable<RunRecord['report']>> {
    const { run, summary } = await this.#look(await this.record(runId));
    if (run.report) return run.report;
    if (summary.status === 'running') throw new WrongState(`Run ${runId} is still running, so it has no report yet.`);
    throw new WrongState(
      `Run ${runId} has no report (${run.error ?? 'it was interrupted'}); \`fanmerge resume ${runId}\` carries on.`,
    );
  }

  async sourceText(runId: string, textId: string): Promise<string> {
    await this.record(runId);
    const text = await loadSourceText(this.#options.services.blobs, runId, textId);
    if (text === undefined) throw new NotFound(`Run ${runId} has no such source text.`);
    return text;
  }

  /** Cancelling a run that has ended changes nothing. */
  async cancel(runId: string): Promise<void> {
    const { services, orchestrator } = this.#options;
    const { run, summary } = await this.#look(await this.record(runId));
    if (run.status !== 'running') return;
    const driver = summary.status === 'interrupted' ? await orchestrator.driver() : run.driver;
    const set = { stopReason: 'cancelled', stopMessage: 'the run was cancelled', driver } as const;
    const stopped = await changeRun(services.table, run, { set });
    // A Merge that is under way sees the stop. A second one could store other claims than those of the first's report.
    if (!stopped || (stopped.outcomes && summary.status === 'running')) return;
    // Every topic may be in a Wait, where nothing looks at the run, so a second execution goes straight to Merge.
    await orchestrator.start({ runId, epoch: run.epoch }, 'close');
  }

  /** Resuming a run that is running or complete changes nothing, so two resumes at once do the work once. */
  async resume(runId: string): Promise<void> {
    const { orchestrator } = this.#options;
    const { run, summary } = await this.#look(await this.record(runId));
    if (summary.status === 'complete') return;
    if (summary.status === 'running') {
      // An earlier call may have begun the epoch, and then failed to start its execution.
      if (run.driver === (await orchestrator.driver())) await orchestrator.start({ runId, epoch: run.epoch }, 'run');
      return;
    }
    await this.#researchAgain(run, undefined);
  }

  async redo(runId: string, { topic, field }: Redo): Promise<void> {
    const run = await this.#ended(runId, 'research part of it again');
    const { plan } = await openRun(this.#options.services, run);
    const topics = plan.topics.map(({ name }) => name);
    const only = {
      topic: topics.indexOf(named(topic, topics, plan.fields ? 'row' : 'topic')),
      field: field && named(field, plan.fields?.map(({ name }) => name) ?? [], 'field'),
    };
    if (!(await this.#researchAgain(run, only))) throw busy(runId, 'research part of it again');
  }

  async rewrite(runId: string): Promise<void> {
    const run = await this.#ended(runId, 'write its answer again');
    await this.reportKey(runId);
    const changes = { mergeOnly: true, stopReason: undefined, stopMessage: undefined, before: standingOf(run) };
    if (!(await this.#beginEpoch(run, changes, await this.#options.rewriteSettings?.(run))))
      throw busy(runId, 'write its answer again');
  }

  /** Documents are listed again, since they may have been mended. Those that are unchanged are not read again. */
  async #researchAgain(run: RunRecord, only: RunRecord['only']): Promise<boolean> {
    const changes = {
      badInput: undefined,
      stopReason: undefined,
      stopMessage: undefined,
      stoppedInOutage: undefined,
      outcomes: undefined,
      mergeOnly: undefined,
      topicCount: undefined,
      reading: undefined,
      before: standingOf(run),
      only,
    };
    return this.#beginEpoch(run, changes, await this.#options.settingsNow?.(run));
  }

  /** Carries on with an interrupted run from where it was. Unlike `resume`, it leaves a stopped run stopped. */
  async takeOver(runId: string): Promise<boolean> {
    const { run, summary } = await this.#look(await this.record(runId));
    return summary.status === 'interrupted' && this.#beginEpoch(run, {});
  }

  async decide(runId: string, choice: { conflict: string; value: string }): Promise<void> {
    const { blobs } = this.#options.services;
    const run = await this.#ended(runId, 'decide');
    const conflict = (await this.report(runId)).conflicts.find(({ id }) => id === choice.conflict);
    if (!conflict)
      throw new NotFound(
        `Run ${runId} has no conflict ${choice.conflict.slice(0, 80)}; \`fanmerge show ${runId}\` lists them.`,
      );
    const earlier = run.decisions ? await loadDocument(blobs, run.decisions) : [];
    const decisions = [
      ...earlier.filter((decision) => decision.conflict !== conflict.id),
      decisionFor(conflict, choice.value),
    ];
    await this.#rebuild(run, { decisions: await saveDocument(blobs, runId, decisions) }, 'decide');
  }

  async correct(runId: string, typed: Correction): Promise<void> {
    const { blobs } = this.#options.services;
    const run = await this.#ended(runId, 'correct it');
    const { table } = await this.report(runId);
    if (!table) throw new InputError(`Run ${runId} has no table, so it has no cell to correct.`);
    const correction = correctionFor(table, typed);
    const earlier = run.corrections ? await loadDocument(blobs, run.corrections) : [];
    const others = earlier.filter(({ entity, field }) => entity !== correction.entity || field !== correction.field);
    const corrections = await saveDocument(blobs, runId, [...others, correction]);
    await this.#rebuild(run, { corrections }, 'correct it');
  }

  async #ended(runId: string, wish: string): Promise<RunRecord> {
    const run = await this.record(runId);
    if (run.status === 'running') throw busy(runId, wish);
    return run;
  }

  /** A person's word is never undone by a cancel, so there is no earlier report to go back to. */
  async #rebuild(run: RunRecord, changes: Partial<RunRecord>, wish: string): Promise<void> {
    if (!(await this.#beginEpoch(run, { ...changes, mergeOnly: true, before: undefined }))) throw busy(run.runId, wish);
  }

  async delete(runId: string): Promise<void> {
    const { services } = this.#options;
    const { run, summary } = await this.#look(await this.record(runId));
    if (summary.status === 'running')
      throw new WrongState(`Run ${runId} is still running; \`fanmerge cancel ${runId}\` ends it first.`);
    await settleRun(services.table, run);
    if (!(await markDeleted(services.table, run))) return this.delete(runId);
    await removeUploadsOf(services, run);
    await sweepWith(this.#options, runId);
  }

  async record(runId: string): Promise<RunRecord> {
    const owner = this.#onlyOwner;
    const run = await readRun(this.#options.services.table, runId);
    if (owner !== undefined && run.owner !== owner) throw noSuchRun(runId);
    return run;
  }

  /** False when another caller began the next epoch first. */
  async #beginEpoch(run: RunRecord, changes: Partial<RunRecord>, present?: Settings): Promise<boolean> {
    const { services, orchestrator } = this.#options;
    const epoch = run.epoch + 1;
    const settings = present ?? (await loadDocument(services.blobs, run.settings));
    const settingsKey = present ? await saveDocument(services.blobs, run.runId, present) : run.settings;
    const isNew = settingsKey !== run.settings;
    if (isNew) await lookUpPrices(settings);
    await settleRun(services.table, run);
    const set = {
      ...changes,
      ...(isNew && { settings: settingsKey, settingsChanges: (run.settingsChanges ?? 0) + 1 }),
      allowance: await admitRun(services, { ...run, epoch, settings }),
      format: FORMAT,
      ...freshDeadline(settings),
      epoch,
      status: 'running',
      driver: await orchestrator.driver(),
      endedAt: undefined,
      error: undefined,
    } as const;
    if (!(await changeRun(services.table, run, { set, from: run.status }))) return false;
    if (isNew) {
      const records = [...(await readWorkRecords(services.table, run.runId)).values()];
      await openBudget(
        services.table,
        run.runId,
        settings,
        records.reduce((sum, { usage = {} }) => addUsage(sum, usage), NO_USAGE),
      );
    }
    if (changes.only) await reopenTopic(services.table, { runId: run.runId, epoch }, changes.only.topic);
    await orchestrator.start({ runId: run.runId, epoch }, 'run');
    return true;
  }

  /** A record cannot know that its execution is gone, so the orchestrator is asked. */
  async #look(run: RunRecord): Promise<{ run: RunRecord; summary: RunSummary }> {
    const { services, orchestrator } = this.#options;
    const fate = run.status === 'running' ? await orchestrator.check(run) : undefined;
    if (fate && fate !== 'running') {
      // The run may have ended well since it was read.
      const now = await readRun(services.table, run.runId);
      if (now.version !== run.version) return this.#look(now);
    }
    const { runId, owner, epoch, question, createdAt, endedAt, stopReason, error } = run;
    if (typeof fate === 'object') {
      await recoverRun(services.table, orchestrator, {
        runId,
        epoch,
        purpose: fate.lost,
        cause: 'its execution ended early',
      });
    }
    const status = fate === 'interrupted' ? fate : run.status;
    return {
      run,
      summary: { runId, owner, status, question, createdAt, endedAt, stopReason, error, follows: run.follows?.runId },
    };
  }
}
