import { InputError } from '../contracts/errors.ts';
import { LIMITS } from '../contracts/limits.ts';
import type { Topic } from '../contracts/plan.ts';
import type { Batches, Execution } from '../contracts/states.ts';
import type { Work } from '../contracts/work.ts';
import { saveDocument } from '../store/documents.ts';
import { changeRun, type RunRecord, readRun, researchIsOver, UNPLANNED } from '../store/run-records.ts';
import type { Services } from '../store/services.ts';
import { researchJob } from './job.ts';
import { type OpenRun, openRun, questionInContext } from './open-run.ts';
import { joinedCorpus } from './read.ts';

const NOTHING_TO_READ: Batches = { count: 0, numbers: [], concurrency: 1 };

/** Splits the question, and finds the documents that its topics need. Gives the batches that the Map must read. */
export async function planRun(services: Services, execution: Execution, mostAtOnce = Infinity): Promise<Batches> {
  const run = await readRun(services.table, execution.runId);
  if (researchIsOver(run, execution) || run.topicCount) return NOTHING_TO_READ;
  const open = await openRun(services, run);
  const { docs, models, concurrency } = open.settings;
  const hasWork = docs.length > 0 || (!run.plan && models.planner);
  const set = hasWork
    ? await researchJob(services, open, 'plan', (work) => prepare(services, open, work))
    : { topicCount: open.plan.topics.length };
  const planned = set && (await changeRun(services.table, execution, { set, when: UNPLANNED }));
  if (!planned?.reading || planned.topicCount) return NOTHING_TO_READ;
  const count = planned.reading.batches;
  return { count, numbers: [...Array(count).keys()], concurrency: Math.min(concurrency, mostAtOnce) };
}

async function prepare(services: Services, open: OpenRun, work: Work): Promise<Partial<RunRecord>> {
  const { run, settings } = open;
  const [topics, documents] = await Promise.all([
    split(services, open, work),
    settings.docs.length > 0 ? import('../sources/documents/reading.ts') : undefined,
  ]);
  const plan = topics ? { ...open.plan, topics } : open.plan;
  const planned = topics && { plan: await saveDocument(services.blobs, run.runId, plan) };
  const topicCount = plan.topics.length;
  if (!documents) return { ...planned, topicCount };

  const asked = { roots: settings.docs, question: questionInContext(run), plan };
  const { reading: id, batches, files, changed } = await documents.planReading(asked, services, work);
  const reading = { reading: { id, batches, files, changed }, batchesRead: undefined };
  if (batches > 1) return { ...planned, ...reading };
  // One batch is not worth the Map's start.
  if (batches === 1) {
    await changeRun(services.table, run, { set: { ...planned, ...reading }, when: UNPLANNED });
    await documents.readBatch(id, 0, services, work);
  }
  return { ...planned, ...reading, ...(await joinedCorpus(services, run, id)), topicCount };
}

async function split(services: Services, { run, settings, plan }: OpenRun, work: Work) {
  if (plan.eachDocument && plan.topics.length === 0) return documentRows(settings.docs, work);
  if (run.plan || !settings.models.planner) return undefined;
  const { planQuestion } = await import('../researchers/planner.ts');
  return planQuestion(services, { question: questionInContext(run), settings }, work);
}

/** A file that cannot be read at all is listed as skipped, and has no row. */
async function documentRows(roots: string[], { signal }: Work): Promise<Topic[]> {
  const { listFiles } = await import('../sources/documents/list-files.ts');
  const files = (await listFiles(roots, signal)).filter(({ problem }) => !problem);
  if (files.length === 0) throw new InputError('There is no document to make a row of; check the folder.');
  if (files.length > LIMITS.topics) {
    throw new InputError(
      `There are ${files.length} documents, and a table has at most ${LIMITS.topics} rows; name a smaller folder.`,
    );
  }
  return files.map(({ name }) => ({ name }));
}
