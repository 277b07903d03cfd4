import { depthOf } from '../contracts/depth.ts';
import type { Finding } from '../contracts/finding.ts';
import type { Topic } from '../contracts/plan.ts';
import type { ModelSettings } from '../contracts/settings.ts';
import type { Work } from '../contracts/work.ts';
import { asFinding } from '../evidence/check-finding.ts';
import { openModel } from '../models/open-model.ts';
import type { Assignment } from '../researchers/assignment.ts';
import { askOwnResearcher } from '../researchers/own-researcher.ts';
import { loadDocument } from '../store/documents.ts';
import { readWorkRecord } from '../store/work-records.ts';
import { urlsIn } from '../text/given-urls.ts';
import { findingsAbout } from './inherited-findings.ts';
import { type OpenRun, questionInContext } from './open-run.ts';
import { reusingReplies } from './reuse.ts';
import type { StepServices } from './series.ts';

/** Hands a topic to the kind of researcher that the run's settings name. */
export async function research(services: StepServices, open: OpenRun, number: number, work: Work): Promise<Finding> {
  const topic = open.plan.topics[number] as Topic;
  const assignment: Assignment = {
    question: questionInContext(open.run),
    topic: { ...topic, brief: topic.brief || topic.name },
    fields: open.plan.fields?.filter(({ name }) => name === (open.run.only?.field ?? name)),
    upstream: await upstreamFindings(services, open, topic),
  };
  const finding = await dispatch(services, open, assignment, work);
  // Only the plan names a topic.
  return { ...finding, topic: topic.name };
}

async function dispatch(services: StepServices, open: OpenRun, assignment: Assignment, work: Work): Promise<Finding> {
  const { run, settings, localModels } = open;
  if (settings.researcher) return askOwnResearcher(settings.researcher, assignment, services, work);
  if (settings.models.researcher) return askModel(services, open, settings.models.researcher, assignment, work);
  const { extractPassages } = await import('../researchers/extractive.ts');
  return extractPassages(assignment, run.corpus as string, { blobs: services.blobs, localModels }, work);
}

async function askModel(
  services: StepServices,
  { run, settings, localModels }: OpenRun,
  model: ModelSettings,
  assignment: Assignment,
  work: Work,
): Promise<Finding> {
  const [{ researchWithModel }, { openRetrieval }] = await Promise.all([
    import('../researchers/model-researcher.ts'),
    import('../sources/open-retrieval.ts'),
  ]);
  const { name, brief } = assignment.topic;
  // A knowledge base's addresses are mostly behind a login, and its results are the sources' own text.
  const readsPages = settings.search !== undefined && settings.search.name !== 'knowledge-base';
  // A stack's caller must not choose pages on the private hosts that its operator opened for search results.
  const mayNamePages = readsPages && (run.owner === undefined || settings.allowHosts.length === 0);
  const terms = {
    model: openModel(model, services),
    retrieval: openRetrieval({ runId: run.runId, settings, corpus: run.corpus, topic: `${name}\n${brief}` }, services),
    localModels,
    toolRounds: depthOf(settings).toolRounds,
    readsPages,
    givenUrls: mayNamePages || settings.readsGivenPages ? urlsIn(run.question) : [],
  };
  const reuse = {
    name: `topic ${name}`,
    basis: model,
    isModelStep: (key: string) => key.startsWith('model:'),
    isGood: ({ facts }: Finding) => facts.length > 0,
  };
  return reusingReplies(services.blobs, services.seriesOf(run), work, reuse, (reusing) =>
    researchWithModel(assignment, terms, reusing),
  );
}

async function upstreamFindings(
  { table, blobs }: StepServices,
  { run, plan }: OpenRun,
  topic: Topic,
): Promise<Finding[]> {
  const findings = await Promise.all(
    (topic.dependsOn ?? []).map(async (upstream) => {
      const number = plan.topics.findIndex(({ name }) => name === upstream);
      const record = await readWorkRecord(table, run.runId, number);
      return record?.state === 'done' && record.finding ? [asFinding(await loadDocument(blobs, record.finding))] : [];
    }),
  );
  const inherited = run.follows ? await loadDocument(blobs, run.follows.findings) : [];
  return [...findings.flat(), ...findingsAbout(`${run.question}\n${topic.name}\n${topic.brief ?? ''}`, inherited)];
}
