// The default model is called through a geographic inference profile, so that no text leaves the stack's geography.
import { CfnRule, Fn, Stack, Token } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { InputError } from '../shared/contracts/errors.ts';

const MODEL = 'anthropic.claude-sonnet-5-5';
/** The Regions that have each profile of this model. Canada's can call `us`, but their text would leave Canada. */
const PROFILES = {
  us: ['us-east-1', 'us-east-2', 'us-west-1', 'us-west-2'],
  eu: ['eu-central-1', 'eu-central-2', 'eu-north-1', 'eu-south-1', 'eu-south-2', 'eu-west-1', 'eu-west-2', 'eu-west-3'],
  au: ['ap-southeast-2', 'ap-southeast-4'],
};

export function defaultModel(scope: Construct): string {
  const { region } = Stack.of(scope);
  const geography = Token.isUnresolved(region)
    ? geographyAtDeployment(scope, region)
    : Object.entries(PROFILES).find(([, regions]) => regions.includes(region))?.[0];
  if (geography) return `bedrock:${geography}.${MODEL}`;
  throw new InputError(
    `${scope.node.path}: the default model is not known to keep requests from ${region} in its geography; set model to one of those that \`aws bedrock list-inference-profiles\` lists there, or to bedrock:global.${MODEL} if your text may go to any Region.`,
  );
}

/** The US and EU profiles are named by the first word of their Regions. CloudFormation refuses any other Region. */
function geographyAtDeployment(scope: Construct, region: string): string {
  new CfnRule(scope, 'DefaultModel').addAssertion(
    Fn.conditionContains([...PROFILES.us, ...PROFILES.eu], region),
    "Outside the US and Europe, give the stack's env a region, or set fanmerge's model.",
  );
  return Fn.select(0, Fn.split('-', region));
}
