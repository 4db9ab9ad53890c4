import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Files, PathKind } from '../../config/files.ts';
import { UsageFailure } from '../../findings/failure.ts';
import { isLink, kindOfPath, listFolder, readFile, realPath } from '../../system/files.ts';

/** The checkout that Argo CD gave us. An Application's author may read what is in it, and nothing else. */
export class Repository implements Files {
  /** The Application's own folder. */
  readonly folder = realPath(process.cwd());
  private readonly root: string;
  private readonly sourcePath: string;
  private readonly checked = new Set<string>();

  /**
   * Argo CD names no root, and under `manifest-generate-paths` it sends only a subtree. Either way it unpacks into a
   * folder with a random name, so the root lies above as much of the source path as our folder ends in.
   */
  constructor(sourcePath = '.') {
    this.sourcePath = resolve(sep, sourcePath);
    let [root, rest] = [this.folder, this.sourcePath];
    while (basename(rest) !== '' && basename(rest) === basename(root)) [root, rest] = [dirname(root), dirname(rest)];
    this.root = root === sep ? this.folder : root;
  }

  /** Where a path that an Application names would be. As in Argo CD, an absolute one starts at the repository's root. */
  pathOf(path: string): string {
    return resolve(this.folder, isAbsolute(path) ? relative(this.sourcePath, path) : path);
  }

  /** The real path of a file that an Application names. */
  resolve(path: string): string {
    return this.confine(this.pathOf(path), path);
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

  /** Whether the repository has no such file. Of a path that leads out of what Argo CD sent, that cannot be told. */
  lacks(path: string): boolean {
    return this.holds(this.pathOf(path)) && !this.kind(this.pathOf(path));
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
