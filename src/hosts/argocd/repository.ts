import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UsageFailure } from '../../findings/failure.ts';

/** The checkout that Argo CD gave us. An Application's author may read what is in it, and nothing else. */
export class Repository {
  /** The Application's own folder. */
  readonly folder = realpathSync(process.cwd());
  private readonly root: string;
  private readonly checked = new Set<string>();

  /** Argo CD names no root. Where the folder does not end in the source path, the folder itself is the limit. */
  constructor(sourcePath = '.') {
    const tail = resolve(sep, sourcePath);
    this.root = (this.folder.endsWith(tail) && this.folder.slice(0, -tail.length)) || this.folder;
  }

  /** The real path of a file that an Application names. As in Argo CD, an absolute one starts at the root. */
  resolve(path: string): string {
    return this.confine(join(isAbsolute(path) ? this.root : this.folder, path), path);
  }

  /** Refuses a path that leads outside, or a folder with a link at any depth that does. Helm follows links. */
  confine(path: string, shownAs: string = relative(this.folder, path)): string {
    const real = existsSync(path) ? realpathSync(path) : undefined;
    // One message for both, so that it tells nothing of the sidecar's files.
    if (real === undefined || (real !== this.root && !real.startsWith(this.root + sep))) {
      const remedy = 'An Application may read only files in its own repository, through links too.';
      throw new UsageFailure(`${shownAs} is not in the repository`, remedy);
    }
    if (this.checked.has(real)) return real;
    this.checked.add(real);
    for (const entry of statSync(real).isDirectory() ? readdirSync(real, { withFileTypes: true }) : []) {
      if (entry.isDirectory() || entry.isSymbolicLink()) this.confine(join(real, entry.name));
    }
    return real;
  }
}
