// A folder that only this user can enter, for the length of one command.
import { existsSync, mkdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { makeTemporaryFolder, remove, withFiles } from './files.ts';

export class Scratch {
  readonly folder = resolve(makeTemporaryFolder());

  /** Each of these gives the whole path. */
  write(name: string, content: string | Buffer): string {
    return this.make(name, (path) => writeFileSync(path, content, { mode: 0o600 }));
  }

  /** Windows takes a link to a folder only as a junction, unless the user has a privilege. */
  link(name: string, target: string): string {
    return this.make(name, (path) => symlinkSync(target, path, 'junction'));
  }

  subfolder(name: string): string {
    return this.make(name, (path) => mkdirSync(path));
  }

  remove(): void {
    remove(this.folder);
  }

  private make(name: string, create: (path: string) => void): string {
    const path = join(this.folder, name);
    withFiles(`write ${path}`, () => {
      mkdirSync(dirname(path), { recursive: true });
      create(path);
    });
    return path;
  }
}

/** Whether a file can be read only once, or only by this process. */
export function isPipe(path: string): boolean {
  return existsSync(path) && (path.startsWith('/dev/fd/') || statSync(path).isFIFO());
}
