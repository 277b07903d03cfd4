import { existsSync } from 'node:fs';
import validate from 'asl-validator';
import { CfnParameter, Duration } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import { describe, expect, test } from 'vitest';
import { Fanmerge } from '../../infra/index.ts';
import * as deployment from '../../shared/contracts/deployment.ts';
import { firingSchema } from '../../shared/contracts/watch.ts';
import { EVERYTHING } from './everything.ts';
import { ACCOUNT, REGION } from './offline.ts';
import { allows, whoMay } from './policy.ts';
import { ResolvedStack } from './resolved-stack.ts';
import { newApp, newStack, synthesise, templateOf } from './synthesise.ts';

const schemas = { ...deployment };
const made: Record<string, ResolvedStack> = {};
function once(name: string, props = {}): ResolvedStack {
  made[name] ??= synthesise(props);
  return made[name];
}
const plain = () => once('plain');
const full = () => once('full', EVERYTHING);
const STREAM = 'bedrock:InvokeModelWithResponseStream';
const bedrock = (resource: string) => `arn:aws:bedrock:${REGION}:${ACCOUNT}:${resource}`;

describe('the template', () => {
  test('has no circular dependency, and a valid state machine', () => {
    for (const stack of [plain(), full()]) {
      Template.fromJSON(stack.template);
      const { isValid, errorsText } = validate(JSON.parse(stack.one('StepFunctions::StateMachine').DefinitionString));
      expect(isValid, errorsText()).toBe(true);
    }
  });

  test('gives each Lambda a built bundle, a role of its own, and settings that it can read', () => {
    const lambdas = full().all('Lambda::Function');
    expect(new Set(lambdas.map(({ Role }) => Role)).size).toBe(deployment.LAMBDAS.length);
    for (const name of deployment.LAMBDAS) {
      expect(existsSync(`dist/lambda/${full().lambda(name).Handler.replace('handler', 'mjs')}`)).toBe(true);
      (schemas[`${name}DeploymentSchema`] ?? deployment.deploymentSchema).parse(full().deploymentOf(name));
    }
    expect(full().deploymentOf('api').settings).toMatchObject({
      docs: ['s3://handbooks/travel', 's3://prices/'],
      topicTimeout: 120,
      maxCost: 5,
      models: { planner: { provider: 'anthropic' }, writer: { provider: 'bedrock', region: REGION } },
    });
  });

  test('leaves no route open', () => {
    expect(plain().all('ApiGatewayV2::Route')).toMatchObject([{ AuthorizationType: 'AWS_IAM' }]);
    expect(full().all('ApiGatewayV2::Route')).toMatchObject([
      { AuthorizationType: 'JWT', AuthorizationScopes: ['research'] },
    ]);
    expect([plain(), full()].map((stack) => stack.deploymentOf('api').auth)).toEqual(['iam', 'jwt']);
    expect(plain().one('ApiGatewayV2::Stage').DefaultRouteSettings.ThrottlingRateLimit).toBe(50);
  });

  test('keeps its data private, encrypted and recoverable, and expires only runs, only when asked', () => {
    expect(plain().one('DynamoDB::Table')).toMatchObject({
      DeletionPolicy: 'RetainExceptOnCreate',
      SSESpecification: { SSEEnabled: true },
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
    });
    const safe = {
      DeletionPolicy: 'RetainExceptOnCreate',
      BucketEncryption: expect.anything(),
      PublicAccessBlockConfiguration: { BlockPublicAcls: true, BlockPublicPolicy: true, RestrictPublicBuckets: true },
    };
    expect(plain().all('S3::Bucket')).toMatchObject([safe, safe]);
    const expiring = (stack: ResolvedStack) =>
      stack
        .all('S3::Bucket')
        .flatMap((bucket) => bucket.LifecycleConfiguration.Rules.filter((rule) => rule.ExpirationInDays));
    expect([expiring(plain()), expiring(full())]).toMatchObject([[], [{ Prefix: 'runs/', ExpirationInDays: 31 }]]);
    expect([plain(), full()].map((stack) => stack.deploymentOf('api').keepDays)).toEqual([undefined, 30]);
  });

  test('declares a watch in its own group, and loses no failed firing or recovery', () => {
    const [schedule, queue] = [full().one('Scheduler::Schedule'), full().one('SQS::Queue').arn];
    expect(schedule).toMatchObject({
      GroupName: full().one('Scheduler::ScheduleGroup').name,
      ScheduleExpression: 'cron(0 9 ? * MON *)',
      ScheduleExpressionTimezone: 'Asia/Kolkata',
      Target: { DeadLetterConfig: { Arn: queue } },
    });
    expect(firingSchema.parse(JSON.parse(schedule.Target.Input)).declared).toEqual(EVERYTHING.watches?.fares);
    const statements = full().statementsOf(schedule.Target.RoleArn);
    expect(allows(statements, { action: 'lambda:InvokeFunction', resource: schedule.Target.Arn })).toBe(true);
    expect(allows(statements, { action: 'sqs:SendMessage', resource: queue as string })).toBe(true);
    expect(whoMay(full(), 'sqs:SendMessage', queue as string)).toEqual(['email', 'recover', 'schedule', 'sweep']);
  });

  test('waits for a Lambda that is waking, in every Task', () => {
    const { States } = JSON.parse(plain().one('StepFunctions::StateMachine').DefinitionString);
    const states = [States, States.Topics.ItemProcessor.States].flatMap((named) => Object.values<any>(named));
    const waking = 'Lambda.CodeArtifactUserPendingException';
    for (const { Retry } of states.filter(({ Type }) => Type === 'Task'))
      expect(Retry[0].ErrorEquals).toContain(waking);
    expect(States.Topics.ItemProcessor.States.Research.Catch[0]).toMatchObject({
      ErrorEquals: expect.arrayContaining([waking]),
      Next: 'Throttled',
    });
  });

  test("logs requests under the prefix that needs no room in the account's log policy", () => {
    expect(plain().one('Logs::LogGroup', 'AccessLogs').LogGroupName).toMatch(/^\/aws\/vendedlogs\//);
  });

  test('lets its alarms publish to their topic', () => {
    const topic = plain().one('SNS::Topic').arn;
    for (const { AlarmActions } of plain().all('CloudWatch::Alarm')) expect(AlarmActions).toEqual([topic]);
    expect(plain().one('SNS::TopicPolicy').PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
    );
  });

  test('shares no name with another stack, or another construct in its own', () => {
    const app = newApp();
    const stacks = ['One', 'Two'].map((name) => newStack(name, undefined, app));
    for (const stack of stacks) new Fanmerge(stack, 'Research', { model: false });
    new Fanmerge(stacks[0], 'Other', { model: false });
    const names = stacks
      .flatMap((stack) => Object.values<any>(templateOf(stack).Resources))
      .filter(({ Type }) => !['AWS::Lambda::Permission', 'AWS::Lambda::EventInvokeConfig'].includes(Type))
      .flatMap(({ Type, Properties = {} }) =>
        Object.entries(Properties)
          .filter(([key]) =>
            /^(Dashboard|Function|Table|Bucket|Queue|Topic|Role|Alarm|LogGroup|StateMachine)?Name$/.test(key),
          )
          .map((named) => JSON.stringify([Type, named])),
      );
    expect(names.length).toBeGreaterThanOrEqual(9);
    expect(new Set(names).size).toBe(names.length);
  });
});

describe('least privilege', () => {
  const LISTERS = ['plan', 'read', 'research', 'sweep'];
  // The API opens the PDF behind a citation.
  const READERS = ['api', ...LISTERS];

  test('no role has a wildcard action, or every resource', () => {
    const statements = full()
      .all('IAM::Role')
      .flatMap(({ arn }) => full().statementsOf(arn as string));
    expect(statements.flatMap(({ Action }) => Action).filter((action) => action.includes('*'))).toEqual([]);
    expect(statements.flatMap(({ Resource }) => Resource)).not.toContain('*');
  });

  test('Bedrock is limited to the chosen profile, and to its model only through it', () => {
    const profile = bedrock('inference-profile/us.anthropic.claude-sonnet-5-5');
    const model = 'arn:aws:bedrock:us-west-2::foundation-model/anthropic.claude-sonnet-5-5';
    const through = { 'bedrock:InferenceProfileArn': profile };
    const callers = ['api', 'merge', 'nextWave', 'plan', 'research'];
    expect([whoMay(plain(), STREAM, profile), whoMay(plain(), STREAM, model, through)]).toEqual([callers, callers]);
    expect([whoMay(plain(), STREAM, model), whoMay(plain(), STREAM, `${model}-x`, through)]).toEqual([[], []]);
    const global = { 'bedrock:InferenceProfileArn': profile.replace('/us.', '/global.') };
    expect(whoMay(full(), STREAM, model.replace('us-west-2', ''), global)).toEqual(['merge']);
  });

  test('a key reaches only the Lambdas that use it', () => {
    const readers = (name: string) =>
      whoMay(
        full(),
        'secretsmanager:GetSecretValue',
        `arn:aws:secretsmanager:${REGION}:${ACCOUNT}:secret:${name}-a1B2c3`,
      );
    expect(['keys/tavily', 'keys/anthropic', 'keys/webhook', 'hooks/chat', 'keys/other'].map(readers)).toEqual([
      ['api', 'plan', 'research'],
      ['api', 'nextWave', 'plan', 'research'],
      ['api', 'notify', 'recover'],
      ['notify', 'recover'],
      [],
    ]);
  });

  test('only the steps that index or sweep list documents, and all reading stays under their prefix', () => {
    const lists = (prefix: string) =>
      whoMay(full(), 's3:ListBucket', 'arn:aws:s3:::handbooks', { 's3:prefix': prefix });
    const reads = (key: string) => whoMay(full(), 's3:GetObject', `arn:aws:s3:::handbooks/${key}`);
    expect([lists('travel/'), lists('travel'), reads('travel/a/b.pdf')]).toEqual([LISTERS, LISTERS, READERS]);
    expect([lists(''), reads('travel-private/a.pdf')]).toEqual([[], []]);
  });

  test("only the sweep deletes a run's files, and nothing deletes old versions", () => {
    const inBucket = (key: string) => `${full().one('S3::Bucket').arn}/${key}`;
    const deleters = (key: string, action = 's3:DeleteObject') => whoMay(full(), action, inBucket(key));
    expect(deleters('watches/w/a.json')).toEqual(['api', 'notify', 'recover']);
    expect([deleters('runs/r/a.json'), deleters('watches/w/a.json', 's3:DeleteObjectVersion')]).toEqual([
      ['sweep'],
      [],
    ]);
  });

  test('each Lambda that checks on a run may describe its execution', () => {
    const { arn = '' } = plain().one('StepFunctions::StateMachine');
    const execution = `${arn.replace(':stateMachine:', ':execution:')}:r-1-run`;
    expect(whoMay(plain(), 'states:DescribeExecution', execution)).toEqual(['api', 'schedule']);
  });

  test("the state machine may start, watch and stop its Distributed Map's children", () => {
    const { arn = '', RoleArn } = plain().one('StepFunctions::StateMachine');
    const child = `${arn.replace(':stateMachine:', ':execution:')}/ManyTopics:${crypto.randomUUID()}`;
    const may = (action: string, resource: string) => allows(plain().statementsOf(RoleArn), { action, resource });
    expect([
      may('states:StartExecution', arn),
      may('states:DescribeExecution', child),
      may('states:StopExecution', child),
    ]).toEqual([true, true, true]);
    expect(whoMay(plain(), 'states:StartExecution', arn)).toEqual(['api', 'recover', 'schedule']);
  });

  test("other resources and deploy-time values can be props, and a caller's role can be let in", () => {
    const stack = newStack();
    const bucket = new Bucket(stack, 'Guides', { encryption: BucketEncryption.KMS });
    const baseUrl = new CfnParameter(stack, 'Server').valueAsString;
    const fanmerge = new Fanmerge(stack, 'Fanmerge', {
      documents: [{ bucket, prefix: '/guides/' }],
      model: { provider: 'openai-compatible', id: 'local', baseUrl, price: { input: 0, output: 0 } },
      plannerModel: 'Bedrock: amazon.nova-lite-v1:0',
      writerModel: false,
    });
    const caller = new Role(stack, 'Caller', { assumedBy: new ServicePrincipal('ecs-tasks.amazonaws.com') });
    fanmerge.grantInvoke(caller);
    const template = templateOf(stack);
    const resolved = new ResolvedStack(
      JSON.parse(JSON.stringify(template).replaceAll('{"Ref":"Server"}', '"https://llm.example"')),
    );
    const { docs, models } = resolved.deploymentOf('schedule').settings;
    expect([docs, models.researcher.baseUrl, models.writer]).toEqual([
      [`s3://${resolved.one('S3::Bucket', 'Guides').name}/guides`],
      'https://llm.example',
      undefined,
    ]);
    expect(whoMay(resolved, 'kms:Decrypt', resolved.one('KMS::Key', 'Guides').arn as string)).toEqual(READERS);
    expect(whoMay(resolved, STREAM, `arn:aws:bedrock:${REGION}::foundation-model/amazon.nova-lite-v1:0`)).toEqual([
      'api',
      'nextWave',
      'plan',
    ]);
    const route = `arn:aws:execute-api:${REGION}:${ACCOUNT}:${resolved.one('ApiGatewayV2::Api').name}/$default/POST/runs`;
    const statements = resolved.statementsOf(resolved.one('IAM::Role', 'Caller').arn as string);
    expect(allows(statements, { action: 'execute-api:Invoke', resource: route })).toBe(true);
  });
});

describe('the default model', () => {
  const inRegion = (region: string) => newStack('Test', { account: ACCOUNT, region });
  const regionRules = ({ template }: ResolvedStack) =>
    Object.entries<any>(template.Rules)
      .filter(([id]) => id.includes('DefaultModel'))
      .map(([, rule]) => rule.Assertions[0].Assert['Fn::Contains']);
  const modelIn = (stack: ResolvedStack) => stack.deploymentOf('api').settings.models.researcher.id;

  test.each([
    ['eu-west-2', 'eu'],
    ['ap-southeast-2', 'au'],
  ])('keeps requests from %s in its geography', (region, geography) => {
    expect(modelIn(synthesise({}, inRegion(region)))).toBe(`${geography}.anthropic.claude-sonnet-5-5`);
  });

  test.each(['ap-south-1', 'ap-southeast-1', 'ca-central-1', 'us-gov-west-1'])('is refused in %s', (region) => {
    expect(() => new Fanmerge(inRegion(region), 'Fanmerge')).toThrow(`from ${region} in its geography; set model`);
  });

  test('is not asked for where nothing would call it', () => {
    const own = { researcher: 'https://r.example', plannerModel: false, writerModel: false } as const;
    for (const props of [own, { model: 'bedrock:global.anthropic.claude-sonnet-5-5' }])
      expect(regionRules(synthesise(props, newStack('Anywhere', {})))).toEqual([]);
    expect(() => new Fanmerge(inRegion('ap-south-1'), 'Fanmerge', own)).not.toThrow();
  });

  test('follows the Region of a stack that has none at synth, which deploys only where that is safe', () => {
    const stack = synthesise({}, newStack('Anywhere', {}));
    expect(modelIn(stack)).toBe('us.anthropic.claude-sonnet-5-5');
    expect(whoMay(stack, STREAM, bedrock(`inference-profile/${modelIn(stack)}`))).toContain('research');
    expect(JSON.stringify(stack.template)).not.toContain('global.');
    const [[regions, region]] = regionRules(stack);
    expect(region).toEqual({ Ref: 'AWS::Region' });
    expect(regions).toEqual(expect.arrayContaining(['us-west-2', 'eu-central-1']));
    expect(regions.filter((one: string) => !/^(us|eu)-[a-z]+-\d$/.test(one))).toEqual([]);
  });
});

const watch = { question: 'q', schedule: '@daily' };

test.each([
  [{ concurrency: 0 }, 'concurrency: must be a whole number from 1 to 500'],
  [{ topicTimeout: Duration.minutes(15) }, 'topicTimeout: must be a number of seconds above 0, at most 840'],
  [{ deadline: 60 }, 'deadline: must be a Duration'],
  [{ expireRunsAfter: Duration.days(1) }, 'at least 2 days'],
  [{ docs: ['s3://a'] }, 'Unrecognized key: "docs"'],
  [{ documents: ['./docs'] }, 'must be s3://bucket/prefix'],
  [{ documents: [] }, 'nowhere to look'],
  [{ model: 'claude' }, 'model.provider: must be one of'],
  [{ model: 'openai:gpt-4o' }, 'set secrets.OPENAI_API_KEY'],
  [{ model: 'openai-compatible:llama' }, 'give it a baseUrl'],
  [{ secrets: { OPENAI_API_KEY: 'sk-proj-abc' } }, 'never the key itself'],
  [{ search: 'brave' }, 'set secrets.BRAVE_API_KEY'],
  [{ search: 'searxng' }, 'set search.url'],
  [{ search: { name: 'mcp', command: ['npx'] } }, 'cannot run in a Lambda'],
  [{ search: { name: 'searxng', url: 'https://s.example' }, model: false }, 'search needs a model'],
  [{ researcher: 'https://me:pw@r.example' }, 'must not hold a user name or password'],
  [{ researcher: 'https://r.example', documents: ['s3://abc'] }, 'finds its own sources'],
  [
    { maxCost: 1, model: 'bedrock:arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1' },
    'give the model a price',
  ],
  [{ rounds: 1, model: false }, 'rounds need a model'],
  [{ jwt: { issuer: 'https://login.example', audience: [] } }, 'jwt.audience: must name at least one'],
  [{ watches: { 'two words': watch } }, 'an id is up to 48'],
  [{ watches: { a: { ...watch, schedule: 'often' } } }, 'watches.a: Bad schedule'],
  [{ watches: { a: { ...watch, timeZone: 'Mars' } } }, 'is no time zone'],
  [{ watches: { a: { ...watch, topics: [{ name: 'x', dependsOn: ['x'] }] } } }, 'in a cycle'],
  [{ watches: { a: { ...watch, webhooks: ['chat'] } } }, 'add it to webhooks'],
  [{ webhooks: { chat: 'hooks/chat' } }, 'set secrets.WEBHOOK_SECRET'],
  [{ webhooks: { chat: 'https://chat.example/T0/secret' } }, 'the URL itself would be in the template'],
  [{ model: 'bedrock:us.example.unheard-of-v9' }, 'the price of us.example.unheard-of-v9 is not known'],
  [{ maxCost: 60 }, 'so no run could start; raise callerDailyBudget'],
  [{ maxCost: false }, 'cannot hold while a run has no cap'],
  [{ dailyBudget: 0 }, 'dailyBudget: must be'],
  [{ admins: ['ada'] }, '"ada" would match no caller'],
  [{ admins: [`arn:aws:sts::${ACCOUNT}:assumed-role/Ops/ada`] }, 'would match no caller'],
  [{ documents: [{ url: 's3://abc/hr', groups: ['hr'] }] }, 'there is no group "hr"'],
  [{ documents: [{ url: 's3://abc/hr', groups: [] }] }, 'documents'],
  [{ documents: ['s3://abc', { url: 's3://abc/hr', groups: ['hr'] }], groups: { hr: [] } }, 'lies inside documents.0'],
  [{ memory: 512 }, 'raise memory, or set localModels to off'],
  [{ vpcSubnets: {} }, 'need a vpc'],
  [{ search: 'knowledge-base' }, 'set search.knowledgeBaseId'],
  [{ ...EVERYTHING, guardrail: { id: 'g1', version: '1' } }, 'which is not on Bedrock'],
  [{ alarmEmails: ['oncall'] }, 'must be an email address'],
  [{ primary: Array.from({ length: 200 }, (_, index) => `ministry-${index}.example`) }, 'its environment holds 4000'],
])('bad props are refused at synth: %#', (props, message) => {
  expect(() => new Fanmerge(newStack(), 'Fanmerge', props as any)).toThrow(message);
});
