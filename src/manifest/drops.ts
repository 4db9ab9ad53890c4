import { isMatch } from 'matcher';
import type { Resource } from './resource.ts';

/** The globs of one --drop. */
export interface Drop {
  readonly kind: string;
  readonly name: string;
}

/** Whether a --drop names the object. A warning that offers --drop as its remedy asks this first. */
export function isNamedBy(drops: readonly Drop[], { id, original, groupKind }: Resource): boolean {
  return drops.some(
    ({ kind, name }) =>
      isMatch([id.kind, groupKind], kind) &&
      // A Namespace that was moved answers to both its names.
      isMatch([id.name ?? '', original.name ?? ''], name, { caseSensitive: true }),
  );
}
