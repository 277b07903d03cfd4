import * as z from 'zod';
import type { Caller } from '../contracts/access.ts';
import { API_LIMITS, choiceSchema, pageOf, runStatusPageSchema, startRequestSchema } from '../contracts/api.ts';
import { planInputOf } from '../contracts/check-plan.ts';
import { ErrorName, messageOf } from '../contracts/errors.ts';
import { LIMITS } from '../contracts/limits.ts';
import { planSchema } from '../contracts/plan.ts';
import { correctionSchema } from '../contracts/report.ts';
import { redoSchema, runSummarySchema, startedSchema } from '../contracts/run.ts';
import { openRun } from '../pipeline/open-run.ts';
import { withinBudgets } from '../runs/allowance.ts';
import { withCallerOptions } from '../runs/caller-settings.ts';
import { settingsFor } from '../runs/callers.ts';
import { StoredRuns } from '../runs/stored-runs.ts';
import { takeWithin } from '../store/take-within.ts';
import { Refusal } from './errors.ts';
import type { ApiNeeds } from './needs.ts';
import { assertMayResearch, chosenBy, storeFor, uploadsFor } from './operator.ts';
import { type AddRoute, pageQuery, wholeNumber } from './routing.ts';

const STATUS_PAGE_BYTES = 2_000_000;
const PLAN_SECONDS = 25;
const PLAN_DOLLARS = 2;
const MODEL_FAULTS: string[] = [...Object.values(ErrorName), 'TimeoutError'];

const rangeSchema = z.strictObject({
  offset: wholeNumber(0, LIMITS.topics),
  limit: wholeNumber(0, LIMITS.topics),
  spans: z.enum(['true', 'false']).optional(),
});

/** Starting, following and steering runs. */
export function addRunRoutes(add: AddRoute, needs: ApiNeeds): void {
  const { services, planSeconds = PLAN_SECONDS } = needs;
  const runsOf = (caller: Caller | undefined) => new StoredRuns(storeFor(needs, caller));
  const accepted = { answer: startedSchema, status: 202 } as const;

  add(
    'post',
    '/runs',
    { name: 'startRun', summary: 'Start a run', body: startRequestSchema, ...accepted, spends: true, idempotent: true },
    async ({ caller, idempotencyKey, body: { options, uploads, ...request } }) => {
      const chosen = await chosenBy(needs, caller, { options, uploads }, request.follows);
      return runsOf(caller).start(request, {
        settings: await storeFor(needs, caller).settingsWith(chosen),
        chosen,
        idempotencyKey,
      });
    },
  );

  add(
    'post',
    '/plans',
    {
      name: 'proposePlan',
      summary: 'The topics that a run would have',
      body: startRequestSchema,
      answer: planSchema,
      spends: true,
    },
    async ({ caller, body: { options, uploads, ...request } }) => {
      const chosen = await chosenBy(needs, caller, { options, uploads }, request.follows);
      const settings = chosen.uploads
        ? await storeFor(needs, caller).settingsWith(chosen)
        : withCallerOptions(settingsFor(needs.settings, caller, needs.access), options);
      const topicTimeout = Math.min(settings.topicTimeout, planSeconds);
      const { proposePlan } = await import('../runs/propose-plan.ts');
      const maxCost = settings.maxCost && Math.min(settings.maxCost, PLAN_DOLLARS);
      return withinBudgets(services, { owner: caller?.owner, most: maxCost ?? 0 }, (spend) =>
        proposePlan(services, request, { ...settings, topicTimeout, maxCost }, ({ cost }) => spend(cost ?? 0)),
      ).catch((error) => {
        if (!MODEL_FAULTS.includes(error.name)) throw error;
        throw new Refusal('upstream-failed', `The planner failed: ${messageOf(error)}`);
      });
    },
  );

  add(
    'get',
    '/runs',
    {
      name: 'listRuns',
      summary: 'Runs, newest first',
      query: pageQuery().extend({ q: z.string().max(200).optional() }),
      answer: pageOf(runSummarySchema),
    },
    ({ caller, query }) => runsOf(caller).list(query),
  );

  add(
    'get',
    '/runs/{id}',
    {
      name: 'getRun',
      summary: "A run's status, and each topic's progress",
      query: rangeSchema,
      answer: runStatusPageSchema,
    },
    async ({ caller, part, query: { offset = 0, ...query } }) => {
      const spans = query.spans === 'true';
      const limit = Math.min(query.limit ?? LIMITS.topics, spans ? API_LIMITS.topicsWithSpans : LIMITS.topics);
      const status = await runsOf(caller).status(part('id'), { offset, limit, spans });
      const topics = takeWithin(status.topics, STATUS_PAGE_BYTES, 1);
      const end = offset + topics.length;
      return { ...status, topics, nextOffset: end < status.topicCount ? end : undefined };
    },
  );

  add(
    'delete',
    '/runs/{id}',
    { name: 'deleteRun', summary: 'Delete a run, and the text that nothing else needs', answer: startedSchema },
    async ({ caller, part }) => {
      await runsOf(caller).delete(part('id'));
      return { runId: part('id') };
    },
  );

  add(
    'post',
    '/runs/{id}/cancel',
    { name: 'cancelRun', summary: 'Stop a run, and report what it has found', ...accepted },
    async ({ caller, part }) => {
      await runsOf(caller).cancel(part('id'));
      return { runId: part('id') };
    },
  );

  add(
    'post',
    '/runs/{id}/resume',
    { name: 'resumeRun', summary: 'Research the topics that have no finding', ...accepted, spends: true },
    async ({ caller, part }) => {
      await assertMayResearch(needs, caller, part('id'));
      await runsOf(caller).resume(part('id'));
      return { runId: part('id') };
    },
  );

  add(
    'post',
    '/runs/{id}/decide',
    {
      name: 'decide',
      summary: "Choose a conflict's value, and rebuild the report",
      body: choiceSchema,
      ...accepted,
      spends: true,
    },
    async ({ caller, part, body }) => {
      await runsOf(caller).decide(part('id'), body);
      return { runId: part('id') };
    },
  );

  add(
    'post',
    '/runs/{id}/correct',
    {
      name: 'correct',
      summary: "Give a cell a person's value, and rebuild the report",
      body: correctionSchema.strict(),
      ...accepted,
      spends: true,
    },
    async ({ caller, part, body }) => {
      await runsOf(caller).correct(part('id'), body);
      return { runId: part('id') };
    },
  );

  add(
    'post',
    '/runs/{id}/redo',
    { name: 'redo', summary: 'Research one topic, row or cell again', body: redoSchema, ...accepted, spends: true },
    async ({ caller, part, body }) => {
      await assertMayResearch(needs, caller, part('id'));
      await runsOf(caller).redo(part('id'), body);
      return { runId: part('id') };
    },
  );

  add(
    'post',
    '/runs/{id}/rewrite',
    { name: 'rewrite', summary: 'Write the answer again', ...accepted, spends: true },
    async ({ caller, part }) => {
      await runsOf(caller).rewrite(part('id'));
      return { runId: part('id') };
    },
  );

  add(
    'get',
    '/runs/{id}/request',
    { name: 'getRequest', summary: 'What a run was asked', answer: startRequestSchema },
    async ({ caller, part }) => {
      const { run, plan } = await openRun(services, await runsOf(caller).record(part('id')));
      const planned = { ...plan, topics: plan.topics.slice(0, run.plannedCount) };
      const uploads = uploadsFor(caller, run);
      return { question: run.question, ...(run.plan && planInputOf(planned)), ...run.chosen, uploads };
    },
  );
}
