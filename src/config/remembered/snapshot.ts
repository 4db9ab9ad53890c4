// The files that an option named, kept with it, so that a later upgrade reads none of its own machine's.
import { dirname, isAbsolute, join, parse, posix, relative, resolve, sep } from 'node:path';
import { Failure } from '../../findings/failure.ts';
import type { Files, PathKind } from '../files.ts';

/** The base64 contents of each file, and null for each folder. */
export type Snapshot = Readonly<Record<string, string | null>>;

/** Where a snapshot's files seem to lie, so that a record is the same from any checkout, and tells of none. */
const ROOT = '/remembered';

/** Notes all that is read through it. */
export class WatchedFiles implements Files {
  private readonly seen = new Map<string, Buffer | 'file' | 'folder'>();

  constructor(private readonly files: Files) {}

  read(path: string): Buffer {
    const content = this.files.read(path);
    // A reader may use its bytes up.
    this.seen.set(resolve(path), Buffer.from(content));
    return content;
  }

  kind(path: string): PathKind {
    const kind = this.files.kind(path);
    if (kind && !this.seen.has(resolve(path))) this.seen.set(resolve(path), kind);
    return kind;
  }

  /** Undefined where nothing was read. `texts` and the files may name a file by its whole path, which must then stay. */
  snapshot(
    folders: readonly string[],
    texts: readonly string[],
  ): { files: Snapshot; placeOf: (path: string) => string } | undefined {
    if (this.seen.size === 0) return undefined;
    const common = commonFolder([...folders, ...[...this.seen.keys()].map((path) => dirname(path))]);
    const isNamed = [...texts, ...this.seen.values()].some((text) => text.includes(common + sep));
    const stays = isNamed || common === parse(common).root;
    const placeOf = (path: string): string =>
      stays ? resolve(path) : posix.join(ROOT, ...relative(common, resolve(path)).split(sep));
    const entries = [...this.seen].map(([path, found]) => {
      const content = typeof found === 'string' ? (found === 'folder' ? null : '') : found.toString('base64');
      return [placeOf(path), content] as const;
    });
    return { files: Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))), placeOf };
  }
}

function commonFolder(folders: readonly string[]): string {
  const isWithin = (folder: string, outer: string): boolean => {
    const way = relative(outer, folder);
    return way.split(sep)[0] !== '..' && !isAbsolute(way);
  };
  let common = folders[0] ?? sep;
  while (common !== dirname(common) && !folders.every((folder) => isWithin(folder, common)))
    common = join(common, '..');
  return common;
}

/** Serves a snapshot, and nothing else. */
export function filesOfSnapshot(snapshot: Snapshot): Files {
  const byPath = new Map(Object.entries(snapshot).map(([path, content]) => [resolve(path), content]));
  return {
    kind(path): PathKind {
      const content = byPath.get(resolve(path));
      return content === undefined ? undefined : content === null ? 'folder' : 'file';
    },
    read(path): Buffer {
      const content = byPath.get(resolve(path));
      if (typeof content === 'string') return Buffer.from(content, 'base64');
      throw new Failure(`the release's options name ${path}, and do not hold it`, START_AFRESH);
    },
  };
}

export const START_AFRESH = 'Give all the options again, with --reset-options.';
