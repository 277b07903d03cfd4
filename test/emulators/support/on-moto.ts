import { CreateTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { CreateEventBusCommand, EventBridgeClient } from '@aws-sdk/client-eventbridge';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { CreateStateMachineCommand, paginateGetExecutionHistory, SFNClient } from '@aws-sdk/client-sfn';
import { expect, onTestFinished, vi } from 'vitest';
import type { FanmergeProps } from '../../../infra/index.ts';
import { ACCOUNT, clientAt } from '../../infra/offline.ts';
import { allows } from '../../infra/policy.ts';
import type { ResolvedStack } from '../../infra/resolved-stack.ts';
import { synthesise } from '../../infra/synthesise.ts';
import { loopback, sendJson } from '../../support/loopback.ts';
import { startMoto } from './emulator.ts';
import { Gate } from './gate.ts';
import { LambdaHost } from './lambda-host.ts';

export async function createTable(client: DynamoDBClient, stack: ResolvedStack): Promise<string> {
  const { name, KeySchema, AttributeDefinitions, GlobalSecondaryIndexes, BillingMode } = stack.one('DynamoDB::Table');
  await client.send(
    new CreateTableCommand({ TableName: name, KeySchema, AttributeDefinitions, GlobalSecondaryIndexes, BillingMode }),
  );
  return name;
}

export const CALLER = `arn:aws:sts::${ACCOUNT}:assumed-role/Analyst/monday`;

/** Names the error with which Lambda itself fails an invocation, if it should. */
export type LambdaFault = (handler: string, event: any) => string | undefined;

/**
 * Puts the construct's table, buckets and state machine on a moto of this test's own, because moto can execute a
 * state machine only once. The Tasks reach the built bundles, and their calls go through the gate.
 */
export async function onMoto(props: (gateUrl: string) => FanmergeProps, fault: LambdaFault = () => undefined) {
  const gate = await new Gate().open();
  const host = new LambdaHost(gate.url);
  const lambdaUrl = await loopback(async ({ url = '' }, response, body) => {
    const arn = decodeURIComponent(url.split('/')[3]);
    const lambda = stack.all('Lambda::Function').find((each) => each.arn === arn);
    const mayInvoke = allows(stack.statementsOf(machine.RoleArn), { action: 'lambda:InvokeFunction', resource: arn });
    if (!lambda || !mayInvoke) gate.refused.push(`the state machine may not invoke ${arn}`);
    if (!lambda) return sendJson(response, {}, 404);
    const errorType = fault(gate.roleOf(lambda.name).handler, JSON.parse(body));
    const reply = errorType ? { failed: true, payload: { errorType } } : await host.invoke(lambda, JSON.parse(body));
    sendJson(response, reply.payload, 200, reply.failed ? { 'x-amz-function-error': 'Unhandled' } : {});
  });
  gate.upstreams.lambda = await loopback(async ({ url = '', headers }, response, body) => {
    const lambda = stack.all('Lambda::Function').find(({ name }) => name === url.split('/')[3]);
    const invoked = host.invoke(lambda, JSON.parse(body));
    if (headers['x-amz-invocation-type'] === 'Event') return void response.writeHead(202).end();
    const { payload, failed } = await invoked;
    sendJson(response, payload, 200, failed ? { 'x-amz-function-error': 'Unhandled' } : {});
  });
  const starting = startMoto(Number(new URL(lambdaUrl).port));
  onTestFinished(async () => {
    await host.close();
    gate.close();
    await (await starting).stop();
  });

  const stack = synthesise({ localModels: 'off', ...props(gate.url) });
  const machine = stack.one('StepFunctions::StateMachine');
  const moto = await starting;
  gate.stack = stack;
  gate.upstreams['*'] = moto.url;
  const config = clientAt(moto.url);
  const [s3, sfn] = [new S3Client(config), new SFNClient(config)];
  await fetch(`${moto.url}/moto-api/config`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ stepfunctions: { execute_state_machine: true } }),
  });
  await createTable(new DynamoDBClient(config), stack);
  for (const { name } of stack.all('S3::Bucket')) await s3.send(new CreateBucketCommand({ Bucket: name }));
  await new EventBridgeClient(config).send(new CreateEventBusCommand({ Name: stack.one('Events::EventBus').name }));
  await sfn.send(
    new CreateStateMachineCommand({
      name: machine.name,
      roleArn: machine.RoleArn,
      definition: machine.DefinitionString,
    }),
  );

  /** Calls the API's Lambda as API Gateway does, for a token's claims or a signer's ARN. */
  async function api(method: string, path: string, body?: unknown, who: object | string = CALLER) {
    const [rawPath, rawQueryString = ''] = path.split('?');
    const authorizer = typeof who === 'string' ? { iam: { userArn: who } } : { jwt: { claims: who } };
    const { payload } = await host.invoke(stack.lambda('api'), {
      version: '2.0',
      rawPath,
      rawQueryString,
      headers: { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      requestContext: { domainName: 'api.test', http: { method }, authorizer },
    });
    if (!payload.statusCode) throw new Error(JSON.stringify(payload));
    const isJson = payload.headers['content-type']?.includes('json');
    return {
      status: payload.statusCode,
      headers: payload.headers,
      json: isJson ? JSON.parse(payload.body) : undefined,
    };
  }

  async function history(runId: string) {
    const executionArn = `${machine.arn?.replace(':stateMachine:', ':execution:')}:${runId}-1-run`;
    const events: any[] = [];
    for await (const page of paginateGetExecutionHistory({ client: sfn }, { executionArn }))
      events.push(...(page.events ?? []));
    return events;
  }

  const ended = () =>
    vi.waitUntil(() => host.invocations.some(({ lambda }) => lambda.id === stack.lambda('notify').id), {
      timeout: 420_000,
      interval: 250,
    });

  /** Starts a run through the API, and reads its report back once the execution has reached its end. */
  async function research(question: string, topics?: string[]) {
    const started = await api('POST', '/runs', { question, topics: topics?.map((name) => ({ name })) });
    expect([started.status, gate.refused], JSON.stringify(host.logs)).toEqual([202, []]);
    await ended();
    return (await api('GET', `/runs/${started.json.runId}/report`)).json;
  }

  return { stack, gate, host, config, s3, api, research, ended, history };
}
