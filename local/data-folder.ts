import { chmodSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../shared/contracts/errors.ts';
import { FORMAT, newerFormat } from '../shared/contracts/format.ts';
import { fullDisk } from '../shared/store/full-disk.ts';

const OTHERS = 0o077;
const STICKY = 0o1000;

/** Where each thing lives in the data folder. */
export function dataFolder(home: string) {
  const root = resolve(home);
  return {
    root,
    format: join(root, 'format'),
    database: join(root, 'database'),
    /** Holds the running database's socket path. */
    databaseAddress: join(root, 'database.address'),
    /** There while the database's files may hold deleted records. */
    compactionDue: join(root, 'database.compact'),
    /** There while the cache may hold text that a deletion spared for a run under way. */
    sweepDue: join(root, 'sweep.due'),
    blobs: join(root, 'blobs'),
  };
}
export type DataFolder = ReturnType<typeof dataFolder>;

/** Creates the folder, closes it to other users, and refuses one that a newer release wrote. */
export function openDataFolder(home: string): DataFolder {
  const folder = dataFolder(home);
  let format: number;
  try {
    mkdirSync(folder.root, { recursive: true, mode: 0o700 });
    for (const path of [folder.database, folder.blobs]) mkdirSync(path, { recursive: true, mode: 0o700 });
    for (const path of [folder.root, folder.database, folder.blobs]) closeToOthers(path);
    format = Number(readFileSync(folder.format, { encoding: 'utf8', flag: 'a+' }));
    if (!(format >= FORMAT)) writeFileSync(folder.format, `${FORMAT}\n`);
  } catch (error) {
    const fault = `Cannot use ${folder.root} as the data folder (${messageOf(error)}); set FANMERGE_HOME to another.`;
    throw fullDisk(error, folder.root) ?? new InputError(fault);
  }
  if (format > FORMAT) throw newerFormat(`The data folder ${folder.root}`, format);
  return folder;
}

/** One that was there already has the mode that it was made with. A shared one, such as /tmp, is not ours to close. */
function closeToOthers(path: string): void {
  const { mode, uid } = statSync(path);
  if (mode & OTHERS && !(mode & STICKY) && uid === process.getuid?.()) chmodSync(path, mode & ~OTHERS);
}
