export type PathKind = 'file' | 'folder' | undefined;

/** The files that options may name: those of this machine, of an Application's repository, or of a release's record. */
export interface Files {
  /** Fails with a message where it cannot. */
  read(path: string): Buffer;
  kind(path: string): PathKind;
}
