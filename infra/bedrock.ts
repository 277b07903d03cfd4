import { Stack, Token } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import type { ModelSettings, SearchSettings } from '../shared/contracts/settings.ts';

const ACTIONS = ['bedrock:InvokeModel', 'bedrock:InvokeModelWithResponseStream'];
/** A system profile's id is a place, then a model's id, which starts with its maker. */
const SYSTEM_PROFILE = /^(?:global|us|us-gov|eu|apac|jp|au|ca|in)\.([\w-]+\..+)$/;

/** A profile whose place only the deployment will know has the model, and the price, of the US one. */
export const placedId = (id: string) => id.replace(/^\$\{Token\[[^\]]*\]\}(?=\.)/, 'us');

/** Lets a role call this one model, and no other, with its guardrail. */
export function bedrockStatements(scope: Construct, model: ModelSettings): PolicyStatement[] {
  const { guardrail, region } = model;
  if (!guardrail) return modelStatements(scope, model);
  return [
    ...modelStatements(scope, model),
    allowOne(scope, 'bedrock:ApplyGuardrail', 'guardrail', guardrail.id, region),
    // A guardrail may be applied in any Region of its profile, which only the guardrail itself names.
    allowOne(scope, 'bedrock:ApplyGuardrail', 'guardrail-profile', '*', '*'),
  ];
}

export function knowledgeBaseStatements(
  scope: Construct,
  search: Pick<SearchSettings, 'knowledgeBaseId' | 'region'> | undefined,
) {
  const id = search?.knowledgeBaseId;
  return id ? [allowOne(scope, 'bedrock:Retrieve', 'knowledge-base', id, search.region)] : [];
}

function allowOne(scope: Construct, action: string, resource: string, id: string, region: string | undefined) {
  const arn = id.startsWith('arn:')
    ? id
    : Stack.of(scope).formatArn({ service: 'bedrock', region, resource, resourceName: id });
  return new PolicyStatement({ actions: [action], resources: [arn] });
}

function modelStatements(scope: Construct, { id, region }: ModelSettings): PolicyStatement[] {
  const { partition, account } = Stack.of(scope);
  const allow = (resources: string[], conditions?: Record<string, unknown>) =>
    new PolicyStatement({ actions: ACTIONS, resources, conditions });
  const foundation = (where: string | undefined, model: string) =>
    `arn:${partition}:bedrock:${where}::foundation-model/${model}`;

  const placed = placedId(id);
  const isArn = id.startsWith('arn:') || Token.isUnresolved(placed);
  const model = SYSTEM_PROFILE.exec(isArn ? (id.split(':inference-profile/')[1] ?? '') : placed)?.[1];
  if (!isArn && !model) return [allow([foundation(region, id)])];
  if (/:(?:foundation|provisioned|imported)-model\//.test(id)) return [allow([id])];

  // A profile sends each request to one of its Regions, and a global one also to an ARN with no Region.
  // An application profile's ARN does not name its model, so there the condition alone limits the grant.
  const profile = isArn ? id : `arn:${partition}:bedrock:${region}:${account}:inference-profile/${id}`;
  const behind = ['*', ''].map((where) => foundation(where, model ?? '*'));
  return [allow([profile]), allow(behind, { StringEquals: { 'bedrock:InferenceProfileArn': profile } })];
}
