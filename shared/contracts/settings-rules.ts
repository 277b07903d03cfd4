// The rules that a laptop's flags and a stack's props both answer to.
import { InputError } from './errors.ts';
import type { ModelSettings, Settings } from './settings.ts';

/** Splits `PROVIDER:ID`. The id may hold colons of its own, as Bedrock's and Ollama's do. */
export function splitModelName(name: string): { provider: string; id: string } {
  const [provider = '', ...rest] = name.split(':');
  return { provider: provider.trim().toLowerCase(), id: rest.join(':').trim() };
}

/** Bedrock ARNs that end in a random id, by which no price can be looked up. */
const NAMES_NO_MODEL = /:(?:application-inference-profile|provisioned-model|imported-model)\//;

/** A model's name says nothing of what another host charges for it, and the list of prices has only hosts on HTTPS. */
export const mayBeListed = ({ provider, id, baseUrl = '' }: ModelSettings) =>
  provider === 'openai-compatible' ? !baseUrl.startsWith('http:') : !NAMES_NO_MODEL.test(id);

type Choices = Pick<Settings, 'researcher' | 'models' | 'rounds' | 'readsGivenPages'> & {
  hasDocuments: boolean;
  search?: unknown;
};

interface Rule {
  isBroken(choices: Choices): unknown;
  /** The fault in the command line's terms, and in the construct's. */
  flags: string;
  props: string;
}

export const ROUNDS_RULE = {
  isBroken: ({ rounds = 0, models }: Pick<Choices, 'rounds' | 'models'>) => rounds > 0 && !models.planner,
  flags: 'Follow-up rounds need a model to plan them; name one with --model, or leave out --rounds.',
  props: 'rounds need a model to plan them; set plannerModel.',
};

/** What keeps any topic from being researched, or would leave part of the settings ignored. */
export const SOURCE_RULES: Rule[] = [
  {
    isBroken: ({ researcher, hasDocuments, search }) => researcher && (hasDocuments || search),
    flags: 'Your own researcher finds its own sources; give --researcher without --docs and --search.',
    props: 'researcher finds its own sources; leave out documents and search.',
  },
  {
    isBroken: ({ researcher, hasDocuments, search, readsGivenPages }) =>
      !(researcher || hasDocuments || search || readsGivenPages),
    flags:
      'Name where to look with --docs, --search or --researcher, as in: fanmerge research "What does this project do?" --docs .',
    props: 'there is nowhere to look; name documents, search or researcher.',
  },
  {
    isBroken: ({ search, models }) => search && !models.researcher,
    flags: 'A web search needs a model to read the results; add --model PROVIDER:ID.',
    props: 'search needs a model to read the results; set model.',
  },
];

export function assertCanResearch(settings: Settings): void {
  const broken = SOURCE_RULES.find((rule) => rule.isBroken({ ...settings, hasDocuments: settings.docs.length > 0 }));
  if (broken) throw new InputError(broken.flags);
}
