import { LRUCache } from 'lru-cache';
import { Permanent } from '../contracts/errors.ts';
import type { Source } from '../contracts/finding.ts';
import { NO_LOCAL_MODELS } from '../contracts/local-models.ts';
import type { Settings } from '../contracts/settings.ts';
import type { Work } from '../contracts/work.ts';
import type { Services } from '../store/services.ts';
import { cleanUrl } from '../text/page-url.ts';
import { sourceKey } from '../text/source-key.ts';
import { openCorpus } from './documents/corpus.ts';
import { excerptFrom, searchCorpus, snippetExcerpt } from './documents/excerpts.ts';
import { searchScope } from './documents/scope.ts';
import type { PageReader } from './pages/page-reader.ts';
import type { Found, Retrieval } from './retrieval.ts';
import { searchWeb } from './search/index.ts';

const REMEMBERED_RUNS = 16;
const REMEMBERED_RESULTS = 5_000;
const NO_INDEX = 'no index, since this run has only the addresses in the question';

/** What the topics of one run share. */
interface RunMemory {
  /** The first result for each page, whose URL then stands for the page's other spellings. */
  results: LRUCache<string, Source>;
  pages?: Promise<PageReader>;
}

const memories = new WeakMap<Services, LRUCache<string, RunMemory>>();

function memoryOf(runId: string, services: Services): RunMemory {
  const runs = memories.get(services) ?? new LRUCache<string, RunMemory>({ max: REMEMBERED_RUNS });
  const memory = runs.get(runId) ?? { results: new LRUCache<string, Source>({ max: REMEMBERED_RESULTS }) };
  memories.set(services, runs.set(runId, memory));
  return memory;
}

const interleave = <T>(a: T[], b: T[]): T[] =>
  Array.from(
    { length: Math.max(a.length, b.length) },
    (_, rank) => [a[rank] ?? [], b[rank] ?? []].flat() as T[],
  ).flat();

/** A run's documents and the web, as far as its settings name them. `topic` gives the scope of a query that names nobody. */
export function openRetrieval(
  run: { runId: string; settings: Settings; corpus?: string | undefined; topic?: string | undefined },
  services: Services,
): Retrieval {
  const { search, allowHosts, readsGivenPages } = run.settings;
  const pageUrl = (given: string) => (search || readsGivenPages) && cleanUrl(given);
  const memory = memoryOf(run.runId, services);

  const models = run.settings.localModels === 'off' ? NO_LOCAL_MODELS : services.localModels;

  async function fromDocuments(wording: string, work: Work): Promise<Found> {
    if (!run.corpus) return { excerpts: [], searched: '', notes: [] };
    const start = Date.now();
    const corpus = await openCorpus(run.corpus, services.blobs);
    const scope = searchScope(corpus.catalogue, wording, run.topic ?? '');
    const found = await searchCorpus(corpus, { wording, scope }, models, work.signal);
    work.record({ kind: 'search', start, end: Date.now() });
    return found;
  }

  async function document(name: string, { signal }: Work): Promise<Source | undefined> {
    const corpus = run.corpus ? await openCorpus(run.corpus, services.blobs) : undefined;
    const position = corpus?.catalogue.positionOf(name);
    if (!corpus || position === undefined) return undefined;
    const [fault] = await corpus.ensureRead(() => [position], signal);
    if (!corpus.index.has(position)) throw new Permanent(fault);
    return corpus.source(position);
  }

  async function fromWeb(query: string, work: Work): Promise<Source[]> {
    return (search ? await searchWeb(query, search, services, work) : []).map((source) => {
      const key = sourceKey(source.url);
      const first = memory.results.get(key) ?? source;
      memory.results.set(key, first);
      return { ...source, url: first.url };
    });
  }

  function pageReader(): Promise<PageReader> {
    memory.pages ??= import('./pages/page-reader.ts').then(({ PageReader }) => new PageReader({ allowHosts }));
    return memory.pages;
  }

  return {
    async find(query, work) {
      work.signal.throwIfAborted();
      const [{ excerpts, searched, notes }, pages] = await Promise.all([
        fromDocuments(query, work),
        fromWeb(query, work),
      ]);
      return {
        excerpts: interleave(excerpts, pages.map(snippetExcerpt)),
        searched: [searched, search && 'the web'].filter(Boolean).join(', and ') || NO_INDEX,
        notes,
      };
    },

    excerpt: (source, wanted, { signal }) => excerptFrom(source, wanted, models, signal),

    async fetchAhead(given, work) {
      const url = pageUrl(given);
      if (url) await (await pageReader()).fetchAhead(url, work);
    },

    async read(given, work) {
      const own = await document(given, work);
      if (own) return own;
      const url = pageUrl(given);
      if (!url) throw new Permanent(`there is no document named ${given}`);
      const result = memory.results.get(sourceKey(url));
      if (!/^https?:/.test(url)) throw new Permanent(`${url} is no web page; the search result holds all of its text`);
      const { unread: _, ...page } = await (await pageReader()).read(url, work);
      return { ...result, ...page, url: result?.url ?? url, ...(page.published && { publishedFrom: 'page' }) };
    },
  };
}
