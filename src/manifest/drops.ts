import { isMatch } from 'matcher';
import type { Resource } from './resource.ts';

/** The globs of one `KIND/NAME`, as --drop and --except take it. */
export interface ObjectGlob {
  readonly kind: string;
  readonly name: string;
}

/** Whether one of them names the object. A warning that offers --drop as its remedy asks this first. */
export function isNamedBy(globs: readonly ObjectGlob[], { id, original, groupKind }: Resource): boolean {
  return globs.some(
    ({ kind, name }) =>
      isMatch([id.kind, groupKind], kind) &&
      // A Namespace that was moved answers to both its names.
      isMatch([id.name ?? '', original.name ?? ''], name, { caseSensitive: true }),
  );
}
