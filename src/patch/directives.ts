// The keys of a strategic-merge patch that say how to merge, and are no data.
import { formatPath, type Path } from '../findings/path.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';
import { PatchFault } from './fault.ts';

export const RETAIN_KEYS = '$retainKeys';
export const DELETE_FROM_LIST = '$deleteFromPrimitiveList/';
export const SET_ORDER = '$setElementOrder/';

const STRATEGIES = ['merge', 'replace', 'delete'] as const;
export type Strategy = (typeof STRATEGIES)[number];

export function isDirective(key: string): boolean {
  return key === '$patch' || key === RETAIN_KEYS || key.startsWith(DELETE_FROM_LIST) || key.startsWith(SET_ORDER);
}

export function strategyOf(patch: Value): Strategy {
  return (isFields(patch) && STRATEGIES.find((strategy) => strategy === patch.$patch)) || 'merge';
}

/** An item that is only `$patch` speaks of its whole list. */
export function isAboutList(item: Value): item is Fields {
  return isFields(item) && item.$patch !== undefined && Object.keys(item).length === 1;
}

/** Refuses a directive that is mistyped, whether or not the patch finds an object. */
export function checkDirectives(patch: Value, path: Path = []): void {
  if (Array.isArray(patch)) patch.forEach((item, index) => checkDirectives(item, [...path, index]));
  if (!isFields(patch)) return;
  for (const [key, value] of Object.entries(patch)) {
    const below = [...path, key];
    if (key === '$patch' && !STRATEGIES.some((strategy) => strategy === value))
      throw new PatchFault(`${formatPath(below)} is no known directive`, 'Write merge, replace or delete.', below, []);
    if (key !== '$patch' && isDirective(key) && !Array.isArray(value))
      throw new PatchFault(`${formatPath(below)} is not a list`, 'Start each item with "- ".', below, []);
    checkDirectives(value, below);
  }
}
