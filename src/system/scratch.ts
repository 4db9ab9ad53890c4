// A folder that only this user can enter, for the length of one command. It may hold values and passwords, so each
// command sweeps away those of commands that were killed.
import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { attempt } from 'lodash-es';
import { remove, withFiles } from './files.ts';
import { isRunning, processSpace } from './liveness.ts';

const NAME = /^helm-fixup-run-([\da-f]{12})-(\d+)-\w{6}$/;
const DAY_MILLISECONDS = 24 * 3600 * 1000;

export class Scratch {
  readonly folder: string;

  constructor() {
    const [home, space] = [resolve(tmpdir()), processSpace()];
    this.folder = withFiles(`make a folder in ${home}`, () =>
      mkdtempSync(join(home, `helm-fixup-run-${space}-${process.pid}-`)),
    );
    attempt(() => readdirSync(home).forEach((name) => attempt(sweep, join(home, name), NAME.exec(name), space)));
  }

  /** Gives the whole path. */
  write(name: string, content: string | Buffer): string {
    const path = join(this.folder, name);
    withFiles(`write ${path}`, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, { mode: 0o600 });
    });
    return path;
  }

  /** Makes a subfolder of just these files. */
  writeFolder(name: string, files: ReadonlyMap<string, string | Buffer>): string {
    const path = join(this.folder, name);
    this.remove(name);
    withFiles(`write ${path}`, () => mkdirSync(path));
    for (const [file, content] of files) this.write(join(name, file), content);
    return path;
  }

  /** With no name, the whole folder. */
  remove(name = ''): void {
    remove(join(this.folder, name));
  }
}

/** Containers may share the folder, and there only its age tells that a command has ended. */
function sweep(path: string, match: RegExpExecArray | null, space: string): void {
  if (!match || !isOwn(path)) return;
  if (match[1] === space ? !isRunning(Number(match[2])) : Date.now() - lstatSync(path).mtimeMs > DAY_MILLISECONDS)
    remove(path);
}

/** Whether there is a file that this user made. */
export function isOwn(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.uid === (process.getuid?.() ?? stats.uid);
}

/** Whether a file can be read only once, or only by this process. */
export function isPipe(path: string): boolean {
  return existsSync(path) && (/^\/(?:dev|proc\/self)\/fd\//.test(path) || statSync(path).isFIFO());
}
