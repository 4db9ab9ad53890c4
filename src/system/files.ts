import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure, reasonOf } from '../findings/failure.ts';

/** Turns a fault of the file system into a message. `doing` follows "cannot". */
export function withFiles<T>(doing: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    // The rest of Node's message is the system call and a path that may be a temporary one.
    const reason = reasonOf(error).replace(/^\w+: |, \w+(?: '.*)?$/gs, '');
    throw new Failure(`cannot ${doing}: ${reason}`, 'Check the path, its permissions and the free space.');
  }
}

export function readFile(path: string): Buffer {
  return withFiles(`read ${path}`, () => readFileSync(path));
}

/** Writes every file beside its place before it moves any there, so that a full disk leaves the old ones whole. */
export function replaceFiles(files: ReadonlyMap<string, string>): void {
  const staged = new Map<string, string>();
  try {
    for (const [path, text] of files) {
      withFiles(`write ${path}`, () => {
        mkdirSync(dirname(path), { recursive: true });
        const temporary = join(dirname(path), `.${basename(path).slice(0, 100)}.${process.pid}-${staged.size}.tmp`);
        staged.set(path, temporary);
        writeFileSync(temporary, text, { flag: 'wx', mode: statSync(path, { throwIfNoEntry: false })?.mode });
      });
    }
    for (const [path, temporary] of staged) withFiles(`write ${path}`, () => renameSync(temporary, path));
  } finally {
    for (const temporary of staged.values()) if (existsSync(temporary)) rmSync(temporary);
  }
}

/** For a path that the user named, which may be a link, or a device such as /dev/stderr that must not be replaced. */
export function replaceFile(path: string, text: string): void {
  withFiles(`write ${path}`, () => {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found && (!found.isFile() || /^\/dev\/(?:std|fd\/)/.test(path))) writeFileSync(path, text, { flag: 'a' });
    else replaceFiles(new Map([[found ? realpathSync(path) : path, text]]));
  });
}
