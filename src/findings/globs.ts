// The globs of the options. The only wildcard is `*`.
import { isMatch } from 'matcher';
import type { ObjectId } from './finding.ts';

/** The globs of one `KIND/NAME`, as --drop, --except, --recreate and --accept take it. */
export interface ObjectGlob {
  readonly kind: string;
  readonly name: string;
}

export function matchesGlob(text: string, glob: string): boolean {
  return isMatch(text, glob, { caseSensitive: true });
}

/** Whether one of the globs names the object. A kind matches in any case, with its group or without. */
export function isNamedBy(globs: readonly ObjectGlob[], { apiVersion, kind, name = '' }: ObjectId): boolean {
  const kinds = [
    kind,
    ...apiVersion
      .split('/')
      .slice(0, -1)
      .map((group) => `${kind}.${group}`),
  ];
  return globs.some((glob) => isMatch(kinds, glob.kind) && matchesGlob(name, glob.name));
}
