// What is kept under cache/. All but the ledgers are named by their content, so they never change.
import { Permanent } from '../../contracts/errors.ts';
import { contentId } from '../../contracts/hash.ts';
import type { SkipKind } from '../../contracts/report.ts';
import { packLayout, unpackLayout } from '../../documents/packed-layout.ts';
import type { LaidOut } from '../../documents/parsed.ts';
import type { Blobs } from '../../store/blobs.ts';
import type { Identity } from './identity.ts';

/** Raise the number when a reader, identities, the passage cutter or the terms change, so that documents are read again. */
export const CACHE_FOLDER = 'cache/documents-6';

/** What is known of a file's content. With neither `postings` nor `reason`, only its opening has been seen. */
export interface Known {
  /** The file's stamp when this was learnt. */
  stamp?: string | undefined;
  identity: Identity;
  /** Names the file's bytes and its extension, which together decide its text. */
  content?: string;
  characters?: number;
  postings?: { segment: string; slot: number } | undefined;
  /** Why it has no text. */
  reason?: string;
  /** The parts of it that could not be read, each with its reason. */
  gaps?: string[];
  /** That of `reason`, or `damaged` if any gap is. */
  kind?: SkipKind | undefined;
}

/** A corpus is a list of these, sorted by name. */
export interface StoredDocument extends Known {
  /** The path that citations give. */
  name: string;
  location: string;
  bytes: number;
}

type Kind = 'corpus' | 'segment' | 'text' | 'ledger' | 'reading' | 'batch';

export const cacheKey = (kind: Kind, id: string) => `${CACHE_FOLDER}/${kind}/${id}`;

export const goneFromCache = () =>
  new Permanent('the index of the documents is no longer in the cache; start a new run');

export async function putContent(blobs: Blobs, kind: Kind, body: string | Uint8Array): Promise<string> {
  const id = contentId(body);
  await blobs.put(cacheKey(kind, id), body);
  return id;
}

export async function getContent(blobs: Blobs, kind: Kind, id: string): Promise<Buffer> {
  const body = await blobs.get(cacheKey(kind, id));
  if (!body) throw goneFromCache();
  return body;
}

export const saveText = (blobs: Blobs, content: string, document: LaidOut): Promise<void> =>
  blobs.put(cacheKey('text', content), JSON.stringify({ ...document, layout: packLayout(document.layout) }));

export async function loadText(blobs: Blobs, content: string): Promise<LaidOut | undefined> {
  const body = await blobs.get(cacheKey('text', content));
  const stored = body && JSON.parse(body.toString());
  return stored && { ...stored, layout: unpackLayout(stored.layout) };
}
