// What the user's patches and kustomizations wrote. It counts where it changed nothing too, as on a second run.
import type { Path } from '../findings/path.ts';
import { isFields, type Value } from '../yaml/value.ts';

/** With no value, it covers all below the path. An index may be spelt as in a JSON pointer. */
export interface PatchedField {
  readonly path: Path;
  readonly value?: Value;
}

/** Whether the user wrote the field at a path. Patches shift a list's items, so any item will do. */
export function isPatchedField(given: readonly PatchedField[], path: Path): boolean {
  return given.some(
    ({ path: start, value }) =>
      start.length <= path.length &&
      start.every((step, depth) => typeof path[depth] === 'number' || step === path[depth]) &&
      (value === undefined || holds(value, path.slice(start.length))),
  );
}

function holds(value: Value, [step, ...rest]: Path): boolean {
  if (step === undefined) return value !== null;
  if (typeof step === 'number') return Array.isArray(value) && value.some((item) => holds(item, rest));
  return isFields(value) && Object.hasOwn(value, step) && holds(value[step] ?? null, rest);
}
