import { LRUCache } from 'lru-cache';
import { contentId } from '../contracts/hash.ts';
import type { Layout } from '../contracts/layout.ts';
import { layoutOf } from '../documents/layout-of.ts';
import { fingerprint } from '../reconcile/fingerprint.ts';
import { quoteFinder } from './quotes.ts';
import { type Notice, noticesIn } from './retractions.ts';
import { currenciesDeclared } from './scales.ts';

const MAX_KEPT_CHARACTERS = 24_000_000;

function prepare(text: string) {
  const pageBreaks: number[] = [];
  for (let at = text.indexOf('\f'); at >= 0; at = text.indexOf('\f', at + 1)) pageBreaks.push(at);
  let layout: Layout | undefined;
  let currencies: string[] | undefined;
  let notices: Notice[] | undefined;
  return {
    text,
    id: contentId(text),
    fingerprint: fingerprint(text),
    layout: () => (layout ??= layoutOf(text)),
    currency() {
      currencies ??= currenciesDeclared(text);
      return currencies.length === 1 ? currencies[0] : undefined;
    },
    notices: () => (notices ??= noticesIn(text)),
    find: quoteFinder(text),
    pageAt: (offset: number) => (pageBreaks.length ? pageBreaks.findLastIndex((at) => at < offset) + 2 : undefined),
  };
}

export type SourceText = ReturnType<typeof prepare>;

// Many topics often cite one long document.
const recent = new LRUCache<string, SourceText>({
  max: 2_000,
  maxSize: MAX_KEPT_CHARACTERS,
  sizeCalculation: (_prepared, text) => text.length,
  memoMethod: prepare,
});

/** A source's text, made ready for checking quotes. It must not be empty. */
export const sourceText = (text: string): SourceText => recent.memo(text);
