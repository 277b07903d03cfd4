import * as z from 'zod';
import { DEFAULTS, LIMITS } from './limits.ts';

export const webAddressSchema = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).refine((url) => {
  return !URL.canParse(url) || !(new URL(url).username || new URL(url).password);
}, 'must not hold a user name or password');

const KEY_PARAMETER =
  /key|token|secret|passw|jwt|bearer|credential|authori[sz]ation|signature|^(?:sig|auth|code|pwd?)$/i;

/** Settings are stored with each run, so they hold no secret. */
const httpUrl = webAddressSchema.refine(
  (url) =>
    !URL.canParse(url) ||
    [...new URL(url).searchParams].every(([name, value]) => value === '{token}' || !KEY_PARAMETER.test(name)),
  "must not hold a key; set the service's key variable. In a researcher's or an MCP server's URL, {token} stands for RESEARCHER_TOKEN or MCP_SEARCH_TOKEN",
);

export const modelSettingsSchema = z.strictObject({
  provider: z.enum(['bedrock', 'anthropic', 'openai', 'openai-compatible']),
  id: z.string().min(1),
  baseUrl: httpUrl.optional(),
  region: z.string().optional(),
  /** How hard a reasoning model thinks. Absent, it is the provider's default. */
  effort: z.enum(['none', 'low', 'medium', 'high'], 'must be none, low, medium or high').optional(),
  /** A Bedrock guardrail, applied to every request. */
  guardrail: z.strictObject({ id: z.string().min(1), version: z.string().min(1) }).optional(),
  /** US dollars for a million tokens. `cached` is for input read from the provider's cache. */
  price: z
    .strictObject({ input: z.number().min(0), output: z.number().min(0), cached: z.number().min(0).optional() })
    .optional(),
});
export type ModelSettings = z.infer<typeof modelSettingsSchema>;

export const searchSettingsSchema = z.strictObject({
  name: z.enum(['tavily', 'brave', 'searxng', 'wikipedia', 'knowledge-base', 'mcp']),
  /** The service's address, or a remote MCP server's. */
  url: httpUrl.optional(),
  /** A local MCP server: the program, then its arguments. */
  command: z.array(z.string()).min(1).optional(),
  tool: z.string().optional(),
  /** Which Wikipedia. English by default. */
  language: z
    .string()
    .regex(/^[a-z][a-z-]{1,11}$/, 'must be a language code, such as de')
    .optional(),
  /** A Bedrock Knowledge Base, and its region. */
  knowledgeBaseId: z
    .string()
    .regex(/^[0-9a-zA-Z]{10}$/, 'must be ten letters and digits')
    .optional(),
  region: z.string().optional(),
});
export type SearchSettings = z.infer<typeof searchSettingsSchema>;

const upTo = (most: number) => {
  const error = `must be a whole number from 1 to ${most}`;
  return z.int({ error }).min(1, error).max(most, error);
};
const seconds = (most: number) => {
  const error = `must be a number of seconds above 0, at most ${most}`;
  return z.number({ error }).positive(error).max(most, error);
};

const ROUNDS = `must be a whole number from 0 to ${LIMITS.rounds}`;

/** How one run goes. An API or MCP caller may set these, within the operator's caps. */
export const runOptionsSchema = z.strictObject({
  concurrency: upTo(LIMITS.concurrency).default(DEFAULTS.concurrency),
  topicTimeout: seconds(LIMITS.topicTimeoutSeconds).default(DEFAULTS.topicTimeoutSeconds),
  deadline: seconds(LIMITS.deadlineSeconds).default(DEFAULTS.deadlineSeconds),
  maxTokens: z.int('must be a whole number above 0').positive('must be a whole number above 0').optional(),
  maxCost: z.number('must be US dollars above 0').positive('must be US dollars above 0').optional(),
  join: z.union([z.enum(['all', 'any']), upTo(LIMITS.topics)], 'must be all, any or a number of topics').default('all'),
  prefer: z.literal('recent', 'must be "recent"').optional(),
  /** Tool rounds, follow-up rounds and the answer's length. */
  depth: z.enum(['quick', 'standard', 'deep'], 'must be quick, standard or deep').optional(),
  /** Follow-up rounds after the plan's own topics. Absent, `depth` decides. */
  rounds: z.int(ROUNDS).min(0, ROUNDS).max(LIMITS.rounds, ROUNDS).optional(),
});
export type RunOptions = z.infer<typeof runOptionsSchema>;

/** Everything that a run needs but its secrets. Only the operator names what is beyond the run's options. */
export const settingsSchema = runOptionsSchema.extend({
  /** Absolute paths of files or folders, or `s3://bucket/prefix`. */
  docs: z.array(z.string().min(1)).default([]),
  search: searchSettingsSchema.optional(),
  /** The addresses in the question are sources, whatever `search` is. */
  readsGivenPages: z.boolean().optional(),
  /** Your own researcher. */
  researcher: httpUrl.optional(),
  models: z
    .strictObject({
      planner: modelSettingsSchema.optional(),
      researcher: modelSettingsSchema.optional(),
      writer: modelSettingsSchema.optional(),
    })
    .default({}),
  localModels: z.enum(['on', 'off'], 'must be on or off').optional(),
  /** Domains and document paths whose word settles a conflict. */
  primary: z.array(z.string().min(1)).default([]),
  /** Hosts on private addresses whose pages may be read. */
  allowHosts: z.array(z.string().min(1)).default([]),
});
export type Settings = z.infer<typeof settingsSchema>;
export type SettingsInput = z.input<typeof settingsSchema>;

/** Looks a secret up by its usual environment name, such as OPENAI_API_KEY, when it is needed. */
export type Secrets = (name: string) => Promise<string | undefined>;
