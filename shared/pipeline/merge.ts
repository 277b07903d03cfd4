import { writeAnswer } from '../answer/index.ts';
import { standaloneWork } from '../calls/standalone-work.ts';
import type { CheckedFinding } from '../contracts/checked-finding.ts';
import type { Report } from '../contracts/report.ts';
import type { Caught } from '../contracts/states.ts';
import { addUsage, NO_USAGE } from '../contracts/usage.ts';
import type { Work } from '../contracts/work.ts';
import type { Model } from '../models/model.ts';
import { openModel } from '../models/open-model.ts';
import { loadDocument, saveDocument } from '../store/documents.ts';
import { writeReportItems } from '../store/report-items.ts';
import { changeRun, isCurrent, type RunRecord, readRun } from '../store/run-records.ts';
import { type Piece, readWorkRecords, type WorkRecord } from '../store/work-records.ts';
import { closedRecords } from './closed-records.ts';
import { describeFailure } from './failure.ts';
import { beginJob } from './job.ts';
import { matchWordings } from './match-wordings.ts';
import { type OpenRun, openRun } from './open-run.ts';
import { listOutcomes, reconcileOutcomes } from './outcomes.ts';
import { hasOtherLanguage, type Proposals, withGroups } from './propose-groups.ts';
import { reusingReplies } from './reuse.ts';
import type { StepServices } from './series.ts';

/** Of the time set aside for Merge, the part that its model calls must leave for saving the report. */
const SAVING_SHARE = 0.2;

const modelsEndAt = (run: RunRecord) => run.deadlineAt - (run.deadlineAt - run.researchEndsAt) * SAVING_SHARE;

/** Reconciles the findings, writes the report, and ends the run. */
export async function mergeRun(services: StepServices, caught: Caught): Promise<void> {
  const { table, blobs } = services;
  const [read, seen] = await Promise.all([readRun(table, caught.runId), readWorkRecords(table, caught.runId)]);
  if (!isCurrent(read, caught)) return;
  const records = await withAllSpending(services, read, seen);
  const run = read.outcomes ? read : await freeze(services, read, records, caught);
  if (!isCurrent(run, caught) || !run.outcomes) return;
  const open = await openRun(services, run);
  const outcomes = await loadDocument(blobs, run.outcomes);

  if (await keptEarlierReport(services, open, records)) return;

  const mayCall = outcomes.findings.length > 0 && run.stopReason !== 'cancelled' && run.stopReason !== 'refused';
  const writer = mayCall ? open.settings.models.writer : undefined;
  const model = writer && openModel(writer, services);
  const job = `merge-${run.epoch}`;
  const attempt =
    model &&
    (await beginJob(services, open, job, {
      budget: 'answer',
      endsAt: modelsEndAt(run),
      isOver: (now) => !isCurrent(now, caught) || now.stopReason === 'cancelled',
    }));

  const write = async (work: Work) => {
    const body = await reconcileOutcomes(services, open, outcomes, (findings) =>
      propose(services, open, findings, model, work),
    );
    const terms = { localModels: open.localModels, depth: open.settings.depth };
    const [answer] = await Promise.all([writeAnswer(body, model, work, terms), writeReportItems(services, body)]);
    const { runId, question, status, ...rest } = body;
    return { runId, question, status, ...answer, ...rest };
  };
  const reuse = {
    name: 'answer',
    // The key of each of these steps names its own input.
    basis: writer ?? null,
    isModelStep: () => true,
    isGood: ({ answeredBy }: Omit<Report, 'usage'>) => answeredBy === 'model',
  };
  const written = await reusingReplies(
    blobs,
    model && services.seriesOf(run),
    attempt ?? standaloneWork(),
    reuse,
    write,
  ).finally(() => attempt?.close({ state: 'waiting' }));
  if (attempt) records.set(job, { piece: job, epoch: run.epoch, state: 'waiting', usage: attempt.usage });
  // A cancel may have come while the model wrote.
  const now = attempt && run.before && (await readRun(table, run.runId));
  if (now && isCurrent(now, caught) && (await keptEarlierReport(services, { ...open, run: now }, records))) return;
  const report: Report = { ...written, usage: totalUsage(open, records) };

  const status = run.stopReason === 'cancelled' ? 'cancelled' : report.status;
  await changeRun(table, run, {
    set: { report: await saveDocument(blobs, run.runId, report), status, endedAt: Date.now() },
  });
}

/** A cancel starts Merge while topics are still at work. With no model they have spent nothing, and it need not wait. */
async function withAllSpending(services: StepServices, run: RunRecord, records: Map<Piece, WorkRecord>) {
  if (run.stopReason !== 'cancelled') return records;
  const { models } = (await openRun(services, run)).settings;
  return Object.values(models).some(Boolean) ? closedRecords(services.table, run, records) : records;
}

/** A cancelled retry goes back to the report that the run had, unless code wrote that one and there is more to show. */
async function keptEarlierReport(
  { table, blobs }: StepServices,
  open: OpenRun,
  records: Map<Piece, WorkRecord>,
): Promise<boolean> {
  const { run } = open;
  const { before, report, outcomes } = run;
  if (run.stopReason !== 'cancelled' || !before?.outcomes || !report || !outcomes) return false;
  const [earlier, then, now] = await Promise.all([
    loadDocument(blobs, report),
    loadDocument(blobs, before.outcomes),
    loadDocument(blobs, outcomes),
  ]);
  if (earlier.answeredBy === 'code' && then.findings.join() !== now.findings.join()) return false;
  const kept = await saveDocument(blobs, run.runId, { ...earlier, usage: totalUsage(open, records) });
  const stop = before.status === 'cancelled' ? {} : { stopReason: undefined, stopMessage: undefined };
  await changeRun(table, run, { set: { ...before, ...stop, report: kept, endedAt: Date.now() } });
  return true;
}

/** Fixes the list of findings. Of two Merges at once, both use the first one's list. */
async function freeze(
  services: StepServices,
  run: RunRecord,
  records: Map<Piece, WorkRecord>,
  { failure }: Caught,
): Promise<RunRecord> {
  const cause =
    failure && `${run.topicCount ? 'the research broke off' : 'planning failed'}: ${describeFailure(failure)}`;
  const outcomes = await saveDocument(
    services.blobs,
    run.runId,
    listOutcomes(await openRun(services, run), records, cause),
  );
  const badInput = failure?.Error === 'InputError' && !run.topicCount ? describeFailure(failure) : undefined;
  const frozen = await changeRun(services.table, run, {
    set: { outcomes, badInput },
    when: 'attribute_not_exists(#outcomes)',
  });
  return frozen ?? readRun(services.table, run.runId);
}

/** A report rebuilt for a decision keeps what the models proposed, so that it has the same conflicts. */
async function propose(
  services: StepServices,
  { run, settings, plan, localModels }: OpenRun,
  findings: CheckedFinding[],
  model: Model | undefined,
  work: Work,
): Promise<Proposals> {
  if (run.mergeOnly && run.report) {
    const { matches, groups } = await loadDocument(services.blobs, run.report);
    return { matches, groups };
  }
  const timeLeft = AbortSignal.timeout(Math.max(0, Math.floor(modelsEndAt(run) - Date.now())));
  const matches = await matchWordings(findings, plan, localModels, timeLeft);
  // The hosted call holds up the answer, so it is made only for what local models cannot read.
  const isUnread = settings.localModels === 'off' || matches?.model === '' || hasOtherLanguage(findings);
  return model && isUnread ? withGroups(matches, findings, model, work) : { matches };
}

function totalUsage({ plan }: OpenRun, records: Map<Piece, WorkRecord>): Report['usage'] {
  const total = [...records.values()].reduce((sum, record) => addUsage(sum, record.usage ?? {}), NO_USAGE);
  return {
    ...total,
    topics: plan.topics.map(({ name }, number) => ({
      topic: name,
      ...addUsage(NO_USAGE, records.get(number)?.usage ?? {}),
    })),
  };
}
