import { messageOf, Permanent, RunStopped } from '../../contracts/errors.ts';
import type { Source } from '../../contracts/finding.ts';
import { contentId } from '../../contracts/hash.ts';
import type { Work } from '../../contracts/work.ts';
import type { Retrieval } from '../../sources/retrieval.ts';
import { sourceKey } from '../../text/source-key.ts';

/** Of each search's results, how many pages are fetched while the model thinks. */
const LIKELY_PAGES = 5;

/** A source that could not be read has no text, and says why. */
export type Opened = { source: Source; failure?: string };

const isPage = (url: string) => /^https?:/i.test(url);

/** The sources that a researcher has come across. No other address is ever read. */
export class Shelf {
  readonly #retrieval: Retrieval;
  readonly #work: Work;
  readonly #mayFetch: (url: string) => boolean;
  /** A source has `text` here only if search results are all that can be had of it. */
  readonly #known = new Map<string, Source>();
  readonly #opened = new Map<string, Promise<Opened>>();

  constructor(retrieval: Retrieval, work: Work, readsPages: boolean, givenUrls: string[]) {
    this.#retrieval = retrieval;
    this.#work = work;
    const given = new Set(givenUrls.map(sourceKey));
    this.#mayFetch = (url) => isPage(url) && (readsPages || given.has(sourceKey(url)));
  }

  /** The known source that an address names, in any spelling. */
  urlFor(address: string): string | undefined {
    return this.#known.get(sourceKey(address))?.url;
  }

  add({ text: snippet, ...source }: Source): void {
    const known: Source = { ...source, ...this.#known.get(sourceKey(source.url)) };
    const isAllThereIs = snippet && !this.#mayFetch(source.url);
    // Appended, so that the offsets of earlier quotes hold.
    if (isAllThereIs && !known.text?.includes(snippet))
      known.text = known.text ? `${known.text}\n\n${snippet}` : snippet;
    this.#known.set(sourceKey(source.url), known);
  }

  /** Starts on the pages that are likely to be read or cited. A failure here is met again by whoever needs the page. */
  readAhead(sources: Source[]): void {
    const pages = sources.filter(({ url }) => this.#mayFetch(url));
    for (const [rank, { url }] of pages.slice(0, LIKELY_PAGES).entries()) {
      // Parsing takes the processor from pages that are waited for, so only the likeliest is parsed ahead.
      this.#retrieval[rank === 0 ? 'read' : 'fetchAhead'](url, this.#work).catch(() => {});
    }
  }

  /** The whole of a known source. */
  open(url: string): Promise<Opened> {
    const key = sourceKey(url);
    const known = this.#known.get(key) ?? { url };
    if (known.text !== undefined) return Promise.resolve({ source: known });
    if (isPage(url) && !this.#mayFetch(url))
      return Promise.resolve({ source: known, failure: 'this run reads no pages' });
    // A page may change before the next attempt. A document cannot, and is too long to save again.
    const opening =
      this.#opened.get(key) ??
      (isPage(url) ? this.#work.step(`read:${contentId(key, 16)}`, () => this.#read(known)) : this.#read(known));
    this.#opened.set(key, opening);
    return opening;
  }

  async #read(known: Source): Promise<Opened> {
    try {
      return { source: { ...known, ...(await this.#retrieval.read(known.url, this.#work)), url: known.url } };
    } catch (error) {
      const isOurStore = !isPage(known.url) && !(error instanceof Permanent);
      if (this.#work.signal.aborted || error instanceof RunStopped || isOurStore) throw error;
      return { source: known, failure: messageOf(error) };
    }
  }
}
