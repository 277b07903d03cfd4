import { GetObjectCommand } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { handle } from 'hono/aws-lambda';
import type * as z from 'zod';
import { createApi } from '../../shared/api/app.ts';
import { isBinary } from '../../shared/api/routing.ts';
import type { apiDeploymentSchema } from '../../shared/contracts/deployment.ts';
import { messageOf } from '../../shared/contracts/errors.ts';
import { type Authorizer, signedCaller, tokenCaller } from './caller.ts';
import { invoke } from './invoke.ts';
import type { Lambda, LambdaHandler } from './open-lambda.ts';
import { eventBridgeSchedules } from './scheduler.ts';
import { storedWebhooks } from './secrets.ts';
import { StepFunctionsOrchestrator } from './step-functions.ts';

const LINK_SECONDS = 300;

interface HttpEvent {
  rawPath: string;
  requestContext: { http: { method: string }; authorizer?: Authorizer };
}

const NO_SUBJECT = {
  statusCode: 401,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify({ error: 'The token has no "sub" claim, so it names no caller.', code: 'unauthorized' }),
};

export function apiHandler({ deployment, services, log }: Lambda<z.infer<typeof apiDeploymentSchema>>): LambdaHandler {
  const { settings, access, webhooks, bucket, auth, groupsClaim, functions } = deployment;
  const callerOf = ({ requestContext: { authorizer = {} } }: HttpEvent) =>
    auth === 'jwt' ? tokenCaller(authorizer, groupsClaim) : signedCaller(authorizer);
  const answer = handle(
    createApi({
      services,
      settings,
      access,
      webhooks: storedWebhooks(webhooks, services.secrets),
      orchestrator: new StepFunctionsOrchestrator(deployment.stateMachine),
      schedules: eventBridgeSchedules(deployment.scheduler),
      callerOf: ({ env }) => callerOf(env.event),
      sweep: (deleted) => invoke(functions.sweep, { deleted: deleted ?? null }, 'Event'),
      check: (step, check) =>
        invoke(functions[step], { check }, 'RequestResponse').catch((error) => [
          { name: `the ${step} Lambda`, ok: false, detail: messageOf(error) },
        ]),
      signedLink: (Key) =>
        getSignedUrl(services.s3, new GetObjectCommand({ Bucket: bucket, Key }), { expiresIn: LINK_SECONDS }),
      log: (error) => log.error(messageOf(error), { error }),
    }),
    // Markdown would otherwise go as base64 too, and a third more bytes can pass Lambda's 6 MB.
    { isContentTypeBinary: isBinary },
  );

  return async (event) => {
    const { rawPath: path, requestContext } = event as HttpEvent;
    const owner = callerOf(event as HttpEvent)?.owner;
    log.appendKeys({ method: requestContext.http.method, path, owner, runId: /^\/runs\/([\w-]+)/.exec(path)?.[1] });
    // No route reads the host, and the one that ministack gives is not valid in a URL.
    const request = { ...(event as object), requestContext: { ...requestContext, domainName: 'fanmerge' } };
    // With no owner, every run would be visible.
    const response = owner ? await answer(request as Parameters<typeof answer>[0]) : NO_SUBJECT;
    log.appendKeys({ status: response.statusCode, ...(response.statusCode === 202 && JSON.parse(response.body)) });
    return response;
  };
}
