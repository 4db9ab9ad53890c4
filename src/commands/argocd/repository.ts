import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Files, PathKind } from '../../config/files.ts';
import { UsageFailure } from '../../findings/failure.ts';
import { isLink, kindOfPath, listFolder, readFile, realPath } from '../../system/files.ts';

/** The checkout that Argo CD gave us. An Application's author may read what is in it, and nothing else. */
export class Repository implements Files {
  /** The Application's own folder. */
  readonly folder = realPath(process.cwd());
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

  read(path: string): Buffer {
    return readFile(this.confine(resolve(this.folder, path), path));
  }

  /** What lies outside is not there, so that an author learns nothing of the sidecar's files. */
  kind(path: string): PathKind {
    const full = resolve(this.folder, path);
    const kind = kindOfPath(full);
    return kind && this.holds(realPath(full)) ? kind : undefined;
  }

  private holds(real: string): boolean {
    return real === this.root || real.startsWith(this.root + sep);
  }

  /** Refuses a path that leads outside, or a folder with a link at any depth that does. Helm follows links. */
  confine(path: string, shownAs: string = relative(this.folder, path)): string {
    const real = kindOfPath(path) ? realPath(path) : undefined;
    // One message for both, so that it tells nothing of the sidecar's files.
    if (real === undefined || !this.holds(real)) {
      const remedy = 'An Application may read only files in its own repository, through links too.';
      throw new UsageFailure(`${shownAs} is not in the repository`, remedy);
    }
    if (this.checked.has(real)) return real;
    this.checked.add(real);
    for (const name of kindOfPath(real) === 'folder' ? listFolder(real) : []) {
      const below = join(real, name);
      if (isLink(below) || kindOfPath(below) === 'folder') this.confine(below);
    }
    return real;
  }
}
