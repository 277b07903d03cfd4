// Files that a caller sent, in sets. A set is a folder of blobs, which a run reads as it would any other folder.

import { InputError } from '../contracts/errors.ts';
import { contentId } from '../contracts/hash.ts';
import { UPLOAD_LIMITS } from '../contracts/limits.ts';
import type { Blobs } from './blobs.ts';
import type { Services } from './services.ts';

const MEGABYTE = 2 ** 20;
const SET = /^[\w-]{8,40}$/;
/** How an admin names another caller's set. */
const BORROWED = /^[0-9a-f]{16}\/[\w-]{8,40}$/;
/** Readers pass hidden names over, and a file system takes 255 bytes for a name, with room for a draft's suffix. */
const NAME = /^[^.\\\p{Cc}][^\\\p{Cc}]*$/u;
const MAX_NAME_BYTES = 200;
const MAX_PATH_BYTES = 800;

export interface UploadPart {
  path: string;
  /** From 1. A file is sent in order, in parts that each fit one request. */
  part: number;
  parts: number;
  bytes: Uint8Array;
}

const ownerId = (owner: string | undefined) => contentId(JSON.stringify([owner]), 16);

export function uploadFolder(owner: string | undefined, set: string): string {
  if (!SET.test(set)) throw new InputError('The name of a set of uploads is 8 to 40 letters, digits, - or _.');
  return `uploads/${ownerId(owner)}/${set}`;
}

export const isBorrowed = (set: string) => BORROWED.test(set);

/** Unlike `uploadFolder`, this takes another caller's set too, so it is only for reading. */
export const folderToRead = (owner: string | undefined, set: string) =>
  isBorrowed(set) ? `uploads/${set}` : uploadFolder(owner, set);

/** What `reader` calls the set that `owner` calls `set`. */
export const setNameFor = (reader: string | undefined, owner: string | undefined, set: string) =>
  folderToRead(owner, set).replace(new RegExp(`^uploads/(?:${ownerId(reader)}/)?`), '');

function checkPath(path: string): void {
  const isFine = (name: string) => NAME.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES;
  if (path.isWellFormed() && Buffer.byteLength(path) <= MAX_PATH_BYTES && path.split('/').every(isFine)) return;
  throw new InputError(
    `${JSON.stringify(path.slice(0, 80))} cannot be uploaded: its path is hidden, too long, or leaves its folder.`,
  );
}

async function countUpload({ table }: Services, owner: string | undefined, bytes: number, files: number) {
  const { dailyBytes, dailyFiles } = UPLOAD_LIMITS;
  const key = { pk: `uploads#${ownerId(owner)}`, sk: new Date().toISOString().slice(0, 10) };
  const counted = await table.update(key, {
    add: { bytes, files },
    when: 'attribute_not_exists(#bytes) OR (#bytes <= :bytesRoom AND #files <= :filesRoom)',
    values: { bytesRoom: dailyBytes - bytes, filesRoom: dailyFiles - files },
  });
  if (!counted)
    throw new InputError(
      `You have reached a day's limit of uploads: ${dailyBytes / MEGABYTE} MB or ${dailyFiles} files.`,
    );
}

export async function saveUpload(services: Services, owner: string | undefined, set: string, upload: UploadPart) {
  const { blobs } = services;
  const { path, part, parts, bytes } = upload;
  const folder = uploadFolder(owner, set);
  checkPath(path);
  if (part > parts) throw new InputError(`There is no part ${part} of ${parts}.`);
  await countUpload(services, owner, bytes.length, Number(part === 1));
  const pending = `${folder}/.parts/${contentId(path, 16)}`;
  if (part < parts) return blobs.put(`${pending}/${part}`, bytes);
  const earlier = await Promise.all(Array.from({ length: parts - 1 }, (_, at) => blobs.get(`${pending}/${at + 1}`)));
  // The last part may come twice, if its answer was lost.
  if (parts > 1 && !earlier[0] && (await blobs.has(`${folder}/${path}`))) return;
  if (!earlier.every((piece) => piece !== undefined))
    throw new InputError(`Part of ${path} did not arrive; send it again.`);
  const whole = Buffer.concat([...earlier, bytes]);
  if (whole.length <= UPLOAD_LIMITS.fileBytes) await blobs.put(`${folder}/${path}`, whole);
  if (parts > 1) await blobs.removeFolder(pending);
  if (whole.length > UPLOAD_LIMITS.fileBytes) {
    throw new InputError(`${path} is over the limit of ${UPLOAD_LIMITS.fileBytes / MEGABYTE} MB for an upload.`);
  }
}

export async function hasUploads(blobs: Blobs, folder: string): Promise<boolean> {
  for await (const { key } of blobs.list(folder)) if (!key.startsWith(`${folder}/.`)) return true;
  return false;
}

/** Removes each set that no run uses, once nothing has been added to it for a day. */
export async function removeUnusedUploads(blobs: Blobs, used: ReadonlySet<string | undefined>): Promise<void> {
  const changedAt = new Map<string, number>();
  for await (const { key, modifiedAt } of blobs.list('uploads')) {
    const folder = key.split('/', 3).join('/');
    changedAt.set(folder, Math.max(modifiedAt, changedAt.get(folder) ?? 0));
  }
  for (const [folder, time] of changedAt) {
    if (!used.has(folder) && Date.now() - time > UPLOAD_LIMITS.unusedHours * 3_600_000)
      await blobs.removeFolder(folder);
  }
}
