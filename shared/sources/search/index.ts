import { type Attempt, callService } from '../../calls/call-service.ts';
import type { Source } from '../../contracts/finding.ts';
import { contentId } from '../../contracts/hash.ts';
import type { SearchSettings, Secrets } from '../../contracts/settings.ts';
import type { Work } from '../../contracts/work.ts';
import type { Table } from '../../store/table.ts';
import { cleanUrl } from '../../text/page-url.ts';
import { sourceKey } from '../../text/source-key.ts';
import { isoDate } from '../../values/iso-date.ts';
import { brave, searxng, tavily } from './http-providers.ts';
import { MAX_RESULTS, type Provider, type RawResult } from './provider.ts';

/** Tavily's and Brave's limit. */
const MAX_QUERY_CHARACTERS = 400;
const MAX_SNIPPET_CHARACTERS = 20_000;
const MAX_TITLE_CHARACTERS = 200;
const NEUTRAL_QUERY = 'weather';

const PROVIDERS: Record<SearchSettings['name'], Provider> = {
  tavily,
  brave,
  searxng,
  wikipedia: async (request) => (await import('./wikipedia.ts')).wikipedia(request),
  'knowledge-base': async (request) => (await import('./knowledge-base.ts')).knowledgeBase(request),
  mcp: async (request) => (await import('./mcp.ts')).mcp(request),
};

const textOf = (value: unknown, most: number) => (typeof value === 'string' ? value.trim().slice(0, most) : '');

/** One source a page, with the snippets of all the URLs that it was listed under. */
function sourcesOf(results: RawResult[], anyScheme: boolean): Source[] {
  const sources = new Map<string, Source>();
  for (const result of results) {
    const url = cleanUrl(result.url);
    if (!url || !(anyScheme || /^https?:/.test(url))) continue;
    const [title, published] = [textOf(result.title, MAX_TITLE_CHARACTERS), isoDate(result.published)];
    const text = textOf(result.text, MAX_SNIPPET_CHARACTERS);
    const same = sources.get(sourceKey(url));
    if (!same)
      sources.set(sourceKey(url), {
        url,
        text,
        ...(title && { title }),
        ...(published && { published, publishedFrom: 'search' }),
      });
    else if (!same.text?.includes(text)) same.text += `\n\n${text}`;
  }
  return [...sources.values()].slice(0, MAX_RESULTS);
}

function sendQuery(words: string, settings: SearchSettings, secrets: Secrets, signal: AbortSignal): Promise<Source[]> {
  const query = words.replace(/\s+/g, ' ').trim().slice(0, MAX_QUERY_CHARACTERS).toWellFormed();
  return PROVIDERS[settings.name]({ query, settings, secrets, signal }).then((results) =>
    sourcesOf(results, ['mcp', 'knowledge-base'].includes(settings.name)),
  );
}

export async function searchWeb(
  query: string,
  settings: SearchSettings,
  { secrets, table }: { secrets: Secrets; table?: Table },
  work: Work,
): Promise<Source[]> {
  if (!query.trim()) return [];
  const key = `search:${settings.name}:${contentId(JSON.stringify(settings), 12)}`;
  const sender = (words: string) => (attempt: Attempt) => sendQuery(words, settings, secrets, attempt.signal);
  const sources = await callService(
    { key, kind: 'search', send: sender(query), sendNeutral: sender(NEUTRAL_QUERY) },
    work,
    table,
  );
  work.spend({ searches: 1 });
  return sources;
}

/** Sends one real query, with no retry. Says what worked, or throws what is wrong. */
export async function checkSearch(settings: SearchSettings, secrets: Secrets): Promise<string> {
  const start = Date.now();
  const { length } = await sendQuery(NEUTRAL_QUERY, settings, secrets, new AbortController().signal);
  return `${settings.name} answered a search with ${length} result${length === 1 ? '' : 's'} in ${Date.now() - start} ms`;
}
