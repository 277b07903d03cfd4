import { cleanUrl } from './page-url.ts';

const MAX_URLS = 20;
/** Brackets are part of an address only in pairs, as in Wikipedia's. */
const ADDRESS = /https?:\/\/(?:[^\s<>"'“”`()[\]、。，）]|\([^\s()]*\))+/gi;

/** The web addresses in a question, without the punctuation of the sentence around them. */
export const urlsIn = (text: string): string[] =>
  (text.match(ADDRESS) ?? [])
    .flatMap((address) => cleanUrl(address.replace(/[.,;:!?]+$/, '')) ?? [])
    .slice(0, MAX_URLS);
