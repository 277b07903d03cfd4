// The reading stage: plan the batches, read each anywhere, and join them into a corpus.
import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { distinct } from '../../collections.ts';
import type { Plan } from '../../contracts/plan.ts';
import type { SkippedFile } from '../../contracts/report.ts';
import type { Work } from '../../contracts/work.ts';
import { MEGABYTE } from '../../documents/parsed.ts';
import { readJson, writeJson } from '../../store/blobs.ts';
import type { Services } from '../../store/services.ts';
import { Catalogue, isLongPdf } from './catalogue.ts';
import { glanceAt } from './glance.ts';
import { identify } from './identity.ts';
import { type Ledger, readLedger, wornSegments, writeLedger } from './ledger.ts';
import { corpusTooLarge, type DocumentFile, listFiles, MAX_CORPUS_BYTES } from './list-files.ts';
import { type FilesRead, type FileToRead, readFiles } from './read-files.ts';
import { documentsIn, rowScope, scopeOf } from './scope.ts';
import { cacheKey, getContent, putContent, type StoredDocument } from './stored.ts';

const BATCH_BYTES = 8 * MEGABYTE;
const BATCH_FILES = 1_000;
const MOST_BATCHES = 200;
const BLOBS_AT_ONCE = 16;

export interface ReadingRequest {
  roots: string[];
  question?: string;
  /** With none, every file is read. */
  plan?: Plan;
  mostBatches?: number;
}

interface Reading extends Ledger {
  /** Files that will not be opened. */
  refused: SkippedFile[];
  batches: FileToRead[][];
  /** Whether the ledger differs from this already. */
  changed: boolean;
  /** Keeps two readings of files that are still changing apart. */
  nonce?: string;
}

const isSettled = ({ postings, reason }: StoredDocument) => Boolean(postings || reason);

/** Each file with what still holds of what the ledger knows. */
function withLedger(files: DocumentFile[], ledger: Ledger): { documents: FileToRead[]; unknown: FileToRead[] } {
  const names = new Set(files.map(({ name }) => name));
  const present = ledger.documents.filter(({ name }) => names.has(name));
  const worn = wornSegments({ ...ledger, documents: present });
  const known = new Map(
    present.map((one) => [one.name, worn.has(one.postings?.segment ?? '') ? { ...one, postings: undefined } : one]),
  );
  const unknown: FileToRead[] = [];
  const documents = files.map(({ name, location, bytes, stamp }) => {
    const earlier = known.get(name);
    if (stamp && earlier?.stamp === stamp) return earlier;
    unknown.push({ name, location, bytes, stamp, identity: identify(name), earlier });
    return unknown.at(-1) as FileToRead;
  });
  return { documents, unknown };
}

function neededBy({ question = '', plan }: ReadingRequest, documents: StoredDocument[]): Set<number> {
  // Only a long PDF is ever out of scope.
  if (!plan || !documents.some((one) => isLongPdf(one) && !isSettled(one))) return new Set(documents.keys());
  const catalogue = new Catalogue(documents);
  const needed = new Set<number>();
  for (const { name, brief = '' } of plan.topics) {
    const scope = plan.fields ? rowScope(catalogue, name) : scopeOf(catalogue, `${name}\n${brief}`, question);
    for (const position of documentsIn(catalogue, scope)) needed.add(position);
    if (needed.size === documents.length) break;
  }
  return needed;
}

function inBatches(files: FileToRead[], most: number): FileToRead[][] {
  const weightOf = ({ bytes }: FileToRead) => Math.max(bytes, BATCH_BYTES / BATCH_FILES);
  const room = Math.max(BATCH_BYTES, files.reduce((sum, file) => sum + weightOf(file), 0) / most);
  const batches: FileToRead[][] = [];
  let filled = room;
  for (const file of files) {
    if (filled >= room && batches.length < most) {
      batches.push([]);
      filled = 0;
    }
    batches.at(-1)?.push(file);
    filled += weightOf(file);
  }
  return batches;
}

/** Lists the files, and cuts those that some topic needs and the cache lacks into batches. */
export async function planReading(
  request: ReadingRequest,
  { blobs }: Services,
  { signal }: Work,
): Promise<{ reading: string; batches: number; files: number; changed: boolean }> {
  const roots = distinct(request.roots);
  const [files, ledger] = await Promise.all([listFiles(roots, signal), readLedger(blobs, roots)]);
  const refused = files.flatMap(({ name, problem, kind, bytes, stamp }) =>
    problem ? [{ source: name, reason: problem, kind, bytes, stamp }] : [],
  );
  const { documents, unknown } = withLedger(
    files.filter(({ problem }) => !problem),
    ledger,
  );
  if (request.plan) await glanceAt(unknown, signal);
  const needed = neededBy(request, documents);
  const wanted = documents.filter((document, position) => needed.has(position) && !isSettled(document));
  const batches = inBatches(wanted, request.mostBatches ?? MOST_BATCHES);
  const reading: Reading = {
    ...ledger,
    documents: documents.map(({ earlier: _, ...document }) => document),
    refused,
    batches,
    changed: unknown.length > 0 || wanted.length > 0 || documents.length !== ledger.documents.length,
    ...(wanted.length > 0 && { nonce: randomUUID() }),
  };
  const id = await putContent(blobs, 'reading', JSON.stringify(reading));
  return { reading: id, batches: batches.length, files: wanted.length, changed: reading.changed };
}

const loadReading = async (id: string, { blobs }: Services): Promise<Reading> =>
  JSON.parse((await getContent(blobs, 'reading', id)).toString());
const batchKey = (reading: string, batch: number) => cacheKey('batch', `${reading}-${batch}`);

/** Safe beside the other batches, and to repeat. */
export async function readBatch(
  reading: string,
  batch: number,
  services: Services,
  { signal }: Work,
): Promise<{ files: number }> {
  const files = (await loadReading(reading, services)).batches[batch] ?? [];
  await writeJson(services.blobs, batchKey(reading, batch), await readFiles(files, services.blobs, signal));
  return { files: files.length };
}

export interface Joined {
  /** Names the documents as they are now, whatever changes later. */
  corpus: string;
  /** How many have been read. */
  documents: number;
  skipped: SkippedFile[];
  notes: string[];
}

/** A batch that left no result has failed, and `failures` may say why. */
export async function joinReading(
  id: string,
  services: Services,
  failures: Record<number, string> = {},
): Promise<Joined> {
  const { blobs } = services;
  const { roots, refused, batches, changed, ...reading } = await loadReading(id, services);
  const results = await pMap(
    batches,
    async (files, batch): Promise<FilesRead> => {
      const reason = `its batch could not be read${failures[batch] ? `: ${failures[batch]}` : ''}`;
      const failed = files.map(({ earlier: _, ...file }) => ({ ...file, stamp: undefined, reason }));
      return (await readJson<FilesRead>(blobs, batchKey(id, batch))) ?? { documents: failed, segments: {} };
    },
    { concurrency: BLOBS_AT_ONCE },
  );
  const read = new Map(results.flatMap(({ documents }) => documents).map((document) => [document.name, document]));
  const documents = reading.documents.map((document) => read.get(document.name) ?? document);
  const segments = Object.assign({}, reading.segments, ...results.map((result) => result.segments));
  if (changed) await writeLedger(blobs, { roots, documents, segments });
  if (documents.reduce((sum, { characters = 0 }) => sum + characters, 0) > MAX_CORPUS_BYTES) throw corpusTooLarge();

  const faults = documents.flatMap(({ name, reason, gaps = [], kind, bytes, content }) =>
    (reason ? [reason] : gaps).map((fault) => ({ source: name, reason: fault, kind, bytes, stamp: content })),
  );
  // What has been read is known by its content; its stamp would make a new corpus of a file that was only touched.
  const corpus = documents
    .filter(({ reason }) => !reason)
    .map((one) => (one.postings ? { ...one, stamp: undefined } : one));
  const unread = corpus.filter(({ postings }) => !postings).length;
  const note = `Of ${corpus.length} documents, ${unread} about other subjects or years lay outside the planned topics' scope.`;
  return {
    corpus: await putContent(blobs, 'corpus', JSON.stringify(corpus)),
    documents: corpus.length - unread,
    skipped: [...refused, ...faults].sort((a, b) => (a.source < b.source ? -1 : 1)),
    notes: unread > 0 ? [note] : [],
  };
}
