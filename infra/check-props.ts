import { Annotations, Names, Stack, Token } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { GROUP } from '../shared/contracts/access.ts';
import { checkPlan } from '../shared/contracts/check-plan.ts';
import { LAMBDAS } from '../shared/contracts/deployment.ts';
import { InputError } from '../shared/contracts/errors.ts';
import { parseInput } from '../shared/contracts/parse.ts';
import { pricingOf } from '../shared/contracts/pricing.ts';
import { checkTimeZone, schedulerExpression } from '../shared/contracts/schedule.ts';
import { MODEL_SECRETS, SEARCH_SECRETS } from '../shared/contracts/secret-names.ts';
import type { ModelSettings } from '../shared/contracts/settings.ts';
import { ROUNDS_RULE, SOURCE_RULES } from '../shared/contracts/settings-rules.ts';
import { ACCESS } from './access.ts';
import { placedId } from './bedrock.ts';
import { defaultModel } from './default-model.ts';
import { LOCAL_MODELS_MEMORY, memoryOf } from './memory.ts';
import type { FanmergeProps } from './props.ts';
import { propsSchema } from './props-schema.ts';

export type CheckedProps = ReturnType<typeof withDefaults>;

/** Refuses, at synth, props with which the stack would deploy and then not work. */
export function checkProps(scope: Construct, given: FanmergeProps): CheckedProps {
  const props = withDefaults(scope, given);
  const [fault] = [
    ...sourceFaults(props),
    ...modelFaults(props),
    ...watchFaults(props),
    ...spendFaults(props),
    ...accessFaults(props),
    ...placeFaults(props),
  ].filter(Boolean);
  if (fault) throw new InputError(`${scope.node.path}: ${fault}`);
  if (props.admins.length === 0 && Object.keys(props.watches).length > 0)
    Annotations.of(scope).addWarningV2(
      'fanmerge:noAdmins',
      "Only admins can read the runs of the stack's watches; name one in admins.",
    );
  return props;
}

function withDefaults(scope: Construct, given: FanmergeProps) {
  const callsModel = !given.researcher || given.plannerModel === undefined || given.writerModel === undefined;
  const chosen = given.model ?? (callsModel && defaultModel(scope));
  const parsed = parseInput(propsSchema, { ...given, model: chosen }, scope.node.path);
  const { model, plannerModel = model, writerModel = model, guardrail, search, ...rest } = parsed;
  const unlessOff = (limit: number | false) => limit || undefined;
  const dailyBudget = unlessOff(parsed.dailyBudget);
  const placed = (named: typeof model): ModelSettings | undefined =>
    named?.provider === 'bedrock'
      ? { ...(guardrail && { guardrail }), ...named, region: named.region ?? Stack.of(scope).region }
      : (named ?? undefined);
  return {
    ...rest,
    guardrail,
    maxCost: unlessOff(parsed.maxCost),
    spendLimits: {
      dailyBudget,
      callerDailyBudget: unlessOff(parsed.callerDailyBudget),
      runsAtOnce: unlessOff(parsed.runsAtOnce),
    },
    spendAlarm: unlessOff(parsed.spendAlarm ?? (dailyBudget ?? 0) / 2),
    search: search?.knowledgeBaseId ? { ...search, region: search.region ?? Stack.of(scope).region } : search,
    /** Unique in the account, and short enough for a Scheduler group. */
    name: Names.uniqueResourceName(scope, { maxLength: 64, separator: '-', allowedSpecialCharacters: '-' }),
    models: {
      planner: placed(plannerModel),
      researcher: parsed.researcher ? undefined : placed(model),
      writer: placed(writerModel),
    },
  };
}

type Faults = (string | false | undefined)[];

function sourceFaults(props: CheckedProps): Faults {
  const { documents, search, researcher, secrets } = props;
  // With no `documents`, the stack makes a bucket for them.
  const hasDocuments = documents ? documents.length > 0 : !researcher;
  const isHosted = search?.name === 'tavily' || search?.name === 'brave';
  const key = isHosted ? SEARCH_SECRETS[search.name] : undefined;
  return [
    ...SOURCE_RULES.filter((rule) => rule.isBroken({ ...props, hasDocuments })).map((rule) => rule.props),
    (search?.name === 'searxng' || search?.name === 'mcp') &&
      !search.url &&
      `search ${search.name} needs its server; set search.url.`,
    search?.name === 'knowledge-base' &&
      !search.knowledgeBaseId &&
      'search knowledge-base needs its id; set search.knowledgeBaseId.',
    key && !secrets[key] && `search ${search?.name} needs a key; set secrets.${key}.`,
  ];
}

function modelFaults({ models, secrets, rounds, maxCost, spendLimits, guardrail }: CheckedProps): Faults {
  const countsDollars = maxCost || spendLimits.dailyBudget || spendLimits.callerDailyBudget;
  const each = Object.values(models).flatMap((model): Faults => {
    if (!model) return [];
    const { provider, id, baseUrl } = model;
    const key = MODEL_SECRETS[provider];
    return [
      provider === 'openai-compatible' && !baseUrl && `the model ${id} needs its server; give it a baseUrl.`,
      provider !== 'bedrock' && !baseUrl && !secrets[key] && `the model ${id} needs a key; set secrets.${key}.`,
      Boolean(countsDollars) &&
        !pricingOf({ ...model, id: placedId(id) }) &&
        `the price of ${id} is not known, so spending cannot be bounded; give the model a price, as in price: { input: 3, output: 15 }.`,
      (guardrail || model.guardrail) &&
        provider !== 'bedrock' &&
        `a guardrail cannot apply to ${id}, which is not on Bedrock.`,
    ];
  });
  return [...each, ROUNDS_RULE.isBroken({ rounds, models }) && ROUNDS_RULE.props];
}

function watchFaults({ watches, webhooks, secrets }: CheckedProps): Faults {
  const each = Object.entries(watches).map(([id, watch]) => {
    const { schedule, timeZone = 'UTC', webhooks: named = [], topics, entities, fields } = watch;
    try {
      schedulerExpression(schedule);
      checkTimeZone(timeZone);
      if (topics || entities || fields) checkPlan({ topics, entities, fields });
    } catch (error) {
      return `watches.${id}: ${(error as Error).message}`;
    }
    const unknown = named.find((name) => !Object.hasOwn(webhooks, name));
    return unknown && `watches.${id} names the webhook "${unknown}"; add it to webhooks.`;
  });
  const isUnsigned = Object.keys(webhooks).length > 0 && !secrets.WEBHOOK_SECRET;
  return [...each, isUnsigned && 'webhooks are signed; set secrets.WEBHOOK_SECRET.'];
}

function spendFaults({ maxCost, spendLimits, models }: CheckedProps): Faults {
  if (!Object.values(models).some(Boolean)) return [];
  return (['callerDailyBudget', 'dailyBudget'] as const).map((name) => {
    const budget = spendLimits[name];
    if (budget === undefined) return undefined;
    if (maxCost === undefined)
      return `${name} cannot hold while a run has no cap; set maxCost, or set ${name} to false.`;
    return maxCost > budget && `maxCost is ${maxCost} and ${name} is ${budget}, so no run could start; raise ${name}.`;
  });
}

const CALLER_ARN =
  /^arn:[\w-]+:(?:iam::\d{12}:(?:root$|role\/|user\/)|sts::\d{12}:(?:assumed-role\/AWSReservedSSO_|federated-user\/))/;
const COGNITO_IDENTITY = /^[a-z-]+-\d+:[\da-f-]{36}$/;

function accessFaults({ admins, groups, documents = [], jwt }: CheckedProps): Faults {
  const adminGroups = admins.filter((admin) => admin.startsWith(GROUP));
  const named = [
    ...adminGroups.map((admin) => admin.slice(GROUP.length)),
    ...documents.flatMap((root) => (typeof root === 'string' ? [] : (root.groups ?? []))),
  ];
  const unknown = named.find((group) => !Object.hasOwn(groups, group));
  const callers = [...admins.filter((admin) => !adminGroups.includes(admin)), ...Object.values(groups).flat()];
  const nobody = callers.find(
    (one) => one !== '*' && !Token.isUnresolved(one) && !CALLER_ARN.test(one) && !COGNITO_IDENTITY.test(one),
  );
  return [
    unknown && !jwt?.groupsClaim && `there is no group "${unknown}"; add it to groups.`,
    nobody && !jwt && `"${nobody}" would match no caller; give the ARN of an IAM role or user.`,
  ];
}

function placeFaults({ memory, localModels, vpc, vpcSubnets, securityGroups }: CheckedProps): Faults {
  const small = LAMBDAS.find((name) => ACCESS[name].localModels && memoryOf(name, memory) < LOCAL_MODELS_MEMORY);
  return [
    small &&
      localModels !== 'off' &&
      `local models need ${LOCAL_MODELS_MEMORY} MB in the ${small} Lambda; raise memory, or set localModels to off.`,
    !vpc && (vpcSubnets || securityGroups) && 'vpcSubnets and securityGroups need a vpc.',
  ];
}
