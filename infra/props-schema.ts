import { type Duration, Token } from 'aws-cdk-lib';
import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IRole, IUser } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import * as z from 'zod';
import { LAMBDAS } from '../shared/contracts/deployment.ts';
import { SECRET_NAMES } from '../shared/contracts/secret-names.ts';
import { modelSettingsSchema, searchSettingsSchema, settingsSchema } from '../shared/contracts/settings.ts';
import { splitModelName } from '../shared/contracts/settings-rules.ts';
import { WATCH_ID, watchRequestSchema } from '../shared/contracts/watch.ts';

const DAY_SECONDS = 86_400;
/** Longer than the longest run, so that none expires while it runs. */
const FEWEST_DAYS_KEPT = 2;

/** A value that only CloudFormation will know cannot be checked here. */
const orToken = (schema: z.ZodType<string>) =>
  z.string().superRefine((value, context) => {
    const message = Token.isUnresolved(value) ? undefined : schema.safeParse(value).error?.issues[0]?.message;
    if (message) context.addIssue({ code: 'custom', message });
  });
const having = <T>(member: string, error: string) => z.custom<T>((value) => member in Object(value), error);

const { shape } = settingsSchema;
const url = orToken(shape.researcher.unwrap());
const emails = z.array(orToken(z.email('must be an email address'))).default([]);
const seconds = having<Duration>('toSeconds', 'must be a Duration').transform((duration) =>
  duration.toSeconds({ integral: false }),
);

/** Reads the short spelling of a prop as the long one, so that a fault is reported against one shape. */
const spelledShort = <Schema extends z.ZodType>(lengthen: (text: string) => unknown, schema: Schema) =>
  z.preprocess((given) => (typeof given === 'string' ? lengthen(given.trim()) : given), schema);

const listOf = <Item extends z.ZodType>(item: Item) => spelledShort((one) => [one], z.array(item));
/** `false` turns a limit off. Nothing else does, so that none is lost by a slip. */
const orOff = (schema: z.ZodNumber, fault: string) =>
  z.union([schema, z.literal(false)], `${fault}, or false for no limit`);
const dollars = orOff(z.number().positive('must be above 0'), 'must be US dollars');
const megabytes = z.int('must be megabytes').min(128).max(10_240);
const principals = listOf(
  z.union(
    [
      z.string().min(1),
      having<IRole | IUser>('principalAccount', '').transform((one) => ('roleArn' in one ? one.roleArn : one.userArn)),
    ],
    'must be a role, a user, or text',
  ),
);

const provider = z.enum(
  modelSettingsSchema.shape.provider.options,
  `must be one of ${modelSettingsSchema.shape.provider.options.join(', ')}, as in PROVIDER:ID`,
);
const model = z.preprocess(
  (given) => (given === false ? null : given),
  spelledShort(splitModelName, modelSettingsSchema.extend({ provider, baseUrl: url.optional() }).nullish()),
);

const S3_FORM = 'must be s3://bucket/prefix or a bucket; a Lambda cannot read your folders';
const s3Url = orToken(z.string().regex(/^s3:\/\/[a-z0-9][a-z0-9.-]{2,62}(?:\/[^*?]*)?$/, S3_FORM)).startsWith(
  's3://',
  S3_FORM,
);
const groups = listOf(z.string().min(1)).pipe(z.array(z.string()).min(1, 'must name at least one')).optional();
const documents = z.union(
  [
    s3Url,
    z.strictObject({ url: s3Url, groups }),
    z.strictObject({ bucket: having<IBucket>('bucketArn', S3_FORM), prefix: z.string().optional(), groups }),
  ],
  S3_FORM,
);

const SECRET_FORM = 'must be a Secrets Manager secret, or its name or ARN, and never the key itself';
const secret = z.union(
  [
    orToken(z.string().regex(/^(?!sk-|tvly-|whsec_)[\w/+=.@:-]+$/, SECRET_FORM)),
    having<ISecret>('secretArn', SECRET_FORM),
  ],
  SECRET_FORM,
);

const WEBHOOK_FORM =
  'must be a Secrets Manager secret that holds the URL, or its name or ARN; the URL itself would be in the template';
const webhook = z.union(
  [orToken(z.string().regex(/^(?!https?:)[\w/+=.@:-]+$/i, WEBHOOK_FORM)), having<ISecret>('secretArn', WEBHOOK_FORM)],
  WEBHOOK_FORM,
);

export const propsSchema = z.strictObject({
  ...settingsSchema.omit({ docs: true, models: true, readsGivenPages: true }).shape,
  topicTimeout: seconds.optional().pipe(shape.topicTimeout),
  deadline: seconds.optional().pipe(shape.deadline),
  // A new account may run only 10 Lambdas at once, and the API needs one of them.
  concurrency: shape.concurrency.unwrap().default(8),
  maxCost: dollars.default(5),
  callerDailyBudget: dollars.default(50),
  dailyBudget: dollars.default(200),
  spendAlarm: dollars.optional(),
  runsAtOnce: orOff(z.int().positive('must be above 0'), 'must be a whole number').default(10),
  localModels: z
    .preprocess((given) => (typeof given === 'boolean' ? (given ? 'on' : 'off') : given), shape.localModels)
    .optional(),
  guardrail: modelSettingsSchema.shape.guardrail,
  admins: principals.default([]),
  groups: z.record(z.string().regex(/^\S+$/), principals).default({}),
  memory: z
    .union(
      [megabytes, z.partialRecord(z.enum(LAMBDAS), megabytes)],
      `must be megabytes, for all Lambdas or for any of ${LAMBDAS.join(', ')}`,
    )
    .optional(),
  vpc: having<IVpc>('vpcId', 'must be a VPC').optional(),
  vpcSubnets: z.custom<SubnetSelection>().optional(),
  securityGroups: z.array(having<ISecurityGroup>('securityGroupId', 'must be a security group')).optional(),
  encryptionKey: having<IKey>('keyArn', 'must be a KMS key').optional(),
  tags: z.record(z.string().min(1), z.coerce.string()).default({}),
  tracing: z.boolean().default(false),
  documents: z.array(documents).optional(),
  search: spelledShort(
    (name) => ({ name: name.toLowerCase() }),
    searchSettingsSchema.extend({
      url: url.optional(),
      command: z.undefined('cannot run in a Lambda; give the MCP server a url').optional(),
    }),
  ).optional(),
  researcher: url.optional(),
  model: model.optional(),
  plannerModel: model.optional(),
  writerModel: model.optional(),
  secrets: z.partialRecord(z.enum(SECRET_NAMES), secret.optional()).default({}),
  jwt: z
    .strictObject({
      issuer: url,
      audience: z.array(z.string().min(1)).min(1, 'must name at least one'),
      scopes: z.array(z.string().min(1)).optional(),
      groupsClaim: z.string().min(1).optional(),
    })
    .optional(),
  requestsPerSecond: z.int().min(1).max(2_500).default(50),
  watches: z
    .record(z.string().regex(WATCH_ID), watchRequestSchema, {
      error: ({ code }) => (code === 'invalid_key' ? 'an id is up to 48 letters, digits, - and _' : undefined),
    })
    .default({}),
  webhooks: z.record(z.string().min(1), webhook).default({}),
  changeEmails: emails,
  alarmEmails: emails,
  expireRunsAfter: seconds
    .transform((time) => time / DAY_SECONDS)
    .pipe(z.int('must be whole days').min(FEWEST_DAYS_KEPT, `must be at least ${FEWEST_DAYS_KEPT} days`))
    .optional(),
  logRetention: z.enum(RetentionDays).default(RetentionDays.THREE_MONTHS),
});
