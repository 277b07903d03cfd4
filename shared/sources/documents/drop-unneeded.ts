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

export async function dropUnneeded(
  { corpora, sparedSince }: Needs,
  { blobs }: { blobs: Blobs },
  signal: AbortSignal,
): Promise<{ removed: number }> {
  const stored = [];
  for await (const blob of blobs.list('cache')) if (blob.key.startsWith('cache/documents')) stored.push(blob);

  const needed = new Set<string>();
  const need = (documents: StoredDocument[] = []) => {
    for (const { content, postings } of documents) {
      if (content) needed.add(cacheKey('text', content));
      if (postings) needed.add(cacheKey('segment', postings.segment));
    }
  };
  for (const key of new Set(corpora.map((corpus) => cacheKey('corpus', corpus)))) {
    needed.add(key);
    need(await readJson(blobs, key));
  }
  const isReading = sparedSince !== undefined;
  for (const { key } of stored.filter(({ key }) => key.startsWith(`${CACHE_FOLDER}/ledger/`))) {
    const earlier = await readJson<Ledger>(blobs, key);
    if (!earlier) continue;
    const ledger = await stillTrue(earlier, isReading, signal);
    if (ledger.documents.length === 0) continue;
    if (ledger.documents.length < earlier.documents.length) await writeLedger(blobs, ledger);
    needed.add(key);
    need(ledger.documents);
  }

  const unneeded = stored.filter(
    ({ key, modifiedAt }) => !needed.has(key) && !(isReading && modifiedAt >= sparedSince),
  );
  for (const { key } of unneeded) await blobs.remove(key);
  return { removed: unneeded.length };
}
