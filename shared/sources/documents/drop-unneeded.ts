// Removes from the cache what no run and no root needs.
import { InputError, Transient } from '../../contracts/errors.ts';
import { type Blobs, readJson } from '../../store/blobs.ts';
import { type Ledger, writeLedger } from './ledger.ts';
import { listFiles } from './list-files.ts';
import { CACHE_FOLDER, cacheKey, type StoredDocument } from './stored.ts';

export interface Needs {
  /** Those of all the runs that remain. */
  corpora: string[];
  /** When the oldest run that is still reading began. What has been stored since then is spared. */
  sparedSince?: number | undefined;
}

/** The ledger without the files that are gone or have changed. */
async function stillTrue(ledger: Ledger, isInUse: boolean, signal: AbortSignal): Promise<Ledger> {
  const files = await listFiles(ledger.roots, signal).catch((error) => {
    // A root that cannot be listed must not hold up a deletion. Its text can be read again.
    if (error instanceof InputError || error instanceof Transient) return [];
    throw error;
  });
  const stamps = new Map(files.map(({ name, stamp }) => [name, stamp]));
  const holds = ({ name, stamp }: StoredDocument) => stamp !== undefined && stamps.get(name) === stamp;
  // A segment has the hashed words of all its documents, so it goes with any of them, and is built again from text.
  const stale = new Set(ledger.documents.filter((one) => !holds(one)).map(({ postings }) => postings?.segment));
  const documents = ledger.documents
    .filter(holds)
    .map((one) => (!isInUse && stale.has(one.postings?.segment) ? { ...one, postings: undefined } : one));
  return { ...ledger, documents };
}

/** `needsNow` is asked again just before anything is removed, since a run may begin at any moment. */
export async function dropUnneeded(
  needsNow: () => Promise<Needs>,
  { blobs }: { blobs: Blobs },
  signal: AbortSignal,
): Promise<Needs> {
  const beganAt = Date.now();
  const needed = new Set<string>();
  const need = (documents: StoredDocument[] = []) => {
    for (const { content, postings } of documents) {
      if (content) needed.add(cacheKey('text', content));
      if (postings) needed.add(cacheKey('segment', postings.segment));
    }
  };
  const wasReading = (await needsNow()).sparedSince !== undefined;
  for await (const { key } of blobs.list(`${CACHE_FOLDER}/ledger`)) {
    const earlier = await readJson<Ledger>(blobs, key);
    if (!earlier) continue;
    const ledger = await stillTrue(earlier, wasReading, signal);
    if (ledger.documents.length === 0) continue;
    if (ledger.documents.length < earlier.documents.length) await writeLedger(blobs, ledger);
    needed.add(key);
    need(ledger.documents);
  }

  const needs = await needsNow();
  // A run that began meanwhile may count on a segment that a ledger has just lost.
  if (needs.sparedSince !== undefined && !wasReading) return needs;
  for (const key of new Set(needs.corpora.map((corpus) => cacheKey('corpus', corpus)))) {
    needed.add(key);
    need(await readJson(blobs, key));
  }
  const sparedSince = Math.min(needs.sparedSince ?? Number.POSITIVE_INFINITY, beganAt + 1);
  // Each goes as it is listed, before a new run can store the same content again.
  for await (const { key, modifiedAt } of blobs.list('cache'))
    if (key.startsWith('cache/documents') && !needed.has(key) && modifiedAt < sparedSince) await blobs.remove(key);
  return needs;
}
