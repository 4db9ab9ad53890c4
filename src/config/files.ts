import { memoize } from 'lodash-es';

export type PathKind = 'file' | 'folder' | undefined;

/** The files that options may name: those of this machine, of an Application's repository, or of a release's record. */
export interface Files {
  /** Fails with a message where it cannot. */
  read(path: string): Buffer;
  kind(path: string): PathKind;
  /** Learns that only this text of a file counts, so that a release remembers no more of it. */
  narrow?(path: string, text: string): void;
}

/** Gives the same bytes each time, from a pipe too, so that a release remembers the very patch that it was made with. */
export function readOnce(files: Files): Files {
  const contentOf = memoize((path: string) => files.read(path));
  // A reader may use its bytes up.
  return { kind: (path) => files.kind(path), read: (path) => Buffer.from(contentOf(path)) };
}
