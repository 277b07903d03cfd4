// The API invokes this after a deletion, and a rule once a day.
import * as z from 'zod';
import { deploymentSchema } from '../../shared/contracts/deployment.ts';
import { sweepExpired, sweepStore } from '../../shared/runs/sweep.ts';
import { openLambda } from '../aws/open-lambda.ts';

/** `deleted` is a run's id, null after a watch or uploads, and absent from the daily rule's event. */
const eventSchema = z.object({ deleted: z.string().nullish() });

export const handler = openLambda(process.env, deploymentSchema, ({ deployment, services, log }) => async (event) => {
  const { deleted } = eventSchema.parse(event);
  log.appendKeys({ runId: deleted });
  await sweepStore(services, deleted ?? undefined);
  if (deleted === undefined && deployment.keepDays) await sweepExpired(services);
});
