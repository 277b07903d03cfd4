import type { Duration } from 'aws-cdk-lib';
import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IRole, IUser } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { LambdaName } from '../shared/contracts/deployment.ts';
import type { SecretName } from '../shared/contracts/secret-names.ts';
import type { ModelSettings, SearchSettings } from '../shared/contracts/settings.ts';
import type { WatchRequest } from '../shared/contracts/watch.ts';

/** `PROVIDER:ID`, or the same with its address, Region and price. */
export type Model = string | ModelSettings;

/** `s3://bucket/prefix`, or a bucket, whose KMS key is then granted too. */
export type Documents =
  | string
  | (({ readonly url: string } | { readonly bucket: IBucket; readonly prefix?: string | undefined }) & {
      /** Only these groups, and the admins, may research it. @default every caller */
      readonly groups?: string[] | undefined;
    });

/** A role, a user or the ARN of one; with `jwt`, a token's subject. `*` is every caller. */
export type Principal = IRole | IUser | string;

export interface JwtAuthorization {
  readonly issuer: string;
  readonly audience: string[];
  /** A token must have one of these. @default none */
  readonly scopes?: string[] | undefined;
  /** The claim that lists a caller's groups, none of whose names may hold a space. @default only `groups` says */
  readonly groupsClaim?: string | undefined;
}

export interface FanmergeProps {
  /** @default a new bucket, `documentsBucket`, unless `search` or `researcher` is set */
  readonly documents?: Documents[] | undefined;
  /** @default no web search */
  readonly search?: 'tavily' | 'brave' | 'wikipedia' | Omit<SearchSettings, 'command'> | undefined;
  /** The URL of your own researcher, in place of `documents` and `search`. @default the built-in researchers */
  readonly researcher?: string | undefined;

  /**
   * With `false`, passages are extracted and code writes the answer.
   * @default Claude Sonnet 5.5 on Bedrock, in the stack's geography. Outside the US, Europe and Australia there is none.
   */
  readonly model?: Model | false | undefined;
  /** @default `model` */
  readonly plannerModel?: Model | false | undefined;
  /** @default `model` */
  readonly writerModel?: Model | false | undefined;
  /** A Bedrock guardrail for every model call. @default none */
  readonly guardrail?: ModelSettings['guardrail'];
  /** With `off`, no weights are deployed, and runs go by words alone. @default 'on' */
  readonly localModels?: 'on' | 'off' | boolean | undefined;
  /** A Secrets Manager secret, or its name or complete ARN, for each key that is needed. @default none */
  readonly secrets?: { readonly [Name in SecretName]?: ISecret | string | undefined } | undefined;

  /** Topics at once in one run. Like the next six, it is also the most that a caller may ask for. @default 8 */
  readonly concurrency?: number | undefined;
  /** @default 14 minutes */
  readonly topicTimeout?: Duration | undefined;
  /** @default 30 minutes */
  readonly deadline?: Duration | undefined;
  /** @default no cap */
  readonly maxTokens?: number | undefined;
  /** US dollars of model calls for one run. @default 5 */
  readonly maxCost?: number | false | undefined;
  /** @default 'standard' */
  readonly depth?: 'quick' | 'standard' | 'deep' | undefined;
  /** Follow-up rounds. @default as `depth` has it */
  readonly rounds?: number | undefined;
  /** @default 'all' */
  readonly join?: 'all' | 'any' | number | undefined;
  /** @default recency settles only facts that change */
  readonly prefer?: 'recent' | undefined;
  /** Domains and document paths whose word settles a conflict. @default none */
  readonly primary?: string[] | undefined;
  /** Hosts on private addresses whose pages may be read. @default none */
  readonly allowHosts?: string[] | undefined;

  /** US dollars of model calls for each caller, in a day in UTC. @default 50 */
  readonly callerDailyBudget?: number | false | undefined;
  /** The same for the whole stack. @default 200 */
  readonly dailyBudget?: number | false | undefined;
  /** US dollars of model calls in 24 hours that raise an alarm. @default half of `dailyBudget` */
  readonly spendAlarm?: number | false | undefined;
  /** For the whole stack. Runs that a schedule starts are not counted. @default 10 */
  readonly runsAtOnce?: number | false | undefined;

  /** Who may see and steer every run, and research every document. `group:NAME` is a group. @default nobody */
  readonly admins?: Principal[] | undefined;
  /** The members of each group that `documents` or `admins` names. @default none */
  readonly groups?: Record<string, Principal[]> | undefined;
  /** @default IAM */
  readonly jwt?: JwtAuthorization | undefined;
  /** For the whole API, with bursts of twice as many. @default 50 */
  readonly requestsPerSecond?: number | undefined;

  /** Watches that belong to the stack, by id. @default none */
  readonly watches?: Record<string, WatchRequest> | undefined;
  /** For each target that a watch may name, the secret that holds its URL. Needs WEBHOOK_SECRET. @default none */
  readonly webhooks?: Record<string, ISecret | string> | undefined;
  /** Who is mailed the news of every watch. @default nobody */
  readonly changeEmails?: string[] | undefined;
  /** Who is mailed the alarms. @default nobody */
  readonly alarmEmails?: string[] | undefined;

  /** Megabytes: the most for any Lambda, or the size of those that are named. @default 256 to 3,008, by Lambda */
  readonly memory?: number | Partial<Record<LambdaName, number>> | undefined;
  /** Its subnets need a way to AWS's services: NAT, or endpoints. @default none */
  readonly vpc?: IVpc | undefined;
  /** @default the private subnets */
  readonly vpcSubnets?: SubnetSelection | undefined;
  /** @default one new group, open outward only */
  readonly securityGroups?: ISecurityGroup[] | undefined;
  /** For the table, buckets, logs, settings, event bus, queue and topics. @default keys that AWS manages */
  readonly encryptionKey?: IKey | undefined;
  /** On every resource that takes them. @default none */
  readonly tags?: Record<string, string> | undefined;
  /** X-Ray, for the state machine and the Lambdas. @default false */
  readonly tracing?: boolean | undefined;

  /** Whole days, at least 2. @default runs are kept */
  readonly expireRunsAfter?: Duration | undefined;
  /** @default RetentionDays.THREE_MONTHS */
  readonly logRetention?: RetentionDays | undefined;
}
