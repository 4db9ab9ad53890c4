import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Files, PathKind } from '../config/files.ts';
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

/** What is at a path, through links. A pipe or a device is a file, since it can be read. */
export function kindOfPath(path: string): PathKind {
  if (!existsSync(path)) return undefined;
  return statSync(path).isDirectory() ? 'folder' : 'file';
}

/** The files of this machine, for options that name some. */
export const DISK: Files = { read: readFile, kind: kindOfPath };

/** The names in a folder, sorted; with `recursive`, the paths of all below it. */
export function listFolder(path: string, recursive = false): string[] {
  return withFiles(`read ${path}`, () => readdirSync(path, { recursive, encoding: 'utf8' })).sort();
}

export function realPath(path: string): string {
  return withFiles(`read ${path}`, () => realpathSync(path));
}

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

export function replaceLink(path: string, target: string): void {
  remove(path);
  withFiles(`write ${path}`, () => symlinkSync(target, path));
}

export function copyFile(from: string, to: string): void {
  withFiles(`write ${to}`, () => copyFileSync(from, to));
}

/** Removes a file, or a folder with all in it, if it is there. */
export function remove(path: string): void {
  withFiles(`remove ${path}`, () => rmSync(path, { recursive: true, force: true }));
}

/** Only this user may enter it. */
export function makeTemporaryFolder(): string {
  return withFiles(`make a folder in ${tmpdir()}`, () => mkdtempSync(join(tmpdir(), 'helm-fixup-')));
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
