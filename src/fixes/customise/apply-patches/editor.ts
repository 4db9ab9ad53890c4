import { isEqual } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { isFields, type Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import type { TargetIndex } from '../../shared/targets.ts';

/** Makes every edit of this fix, at the narrowest paths, so that findings name what changed. */
export class Editor {
  constructor(
    readonly index: TargetIndex,
    /** Whether --conform will ask what the user wrote. It costs a parse of the whole object. */
    private readonly keepsUnpatched: boolean,
  ) {}

  set(resource: Resource, path: Path, wanted: Value, message: string): void {
    this.change(resource, path, resource.get(path), wanted, message);
  }

  /** `before` and `after` may both leave out the keys that do not change. Undefined is absent. */
  change(resource: Resource, path: Path, before: Value | undefined, after: Value | undefined, message: string): void {
    if (isEqual(before, after)) return;
    const { object } = resource;
    if (this.keepsUnpatched && object.unpatched === undefined) object.unpatched = resource.get([]);
    write(resource, path, before, after, message);
    this.index.update(resource);
  }
}

function write(
  resource: Resource,
  path: Path,
  before: Value | undefined,
  after: Value | undefined,
  message: string,
): void {
  if (before === after) return;
  if (after === undefined) resource.delete(path, message);
  else if (isFields(before) && isFields(after)) {
    const [old, wanted] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    for (const key of new Set([...wanted.keys(), ...old.keys()]))
      write(resource, [...path, key], old.get(key), wanted.get(key), message);
  } else if (Array.isArray(before) && Array.isArray(after)) writeList(resource, path, before, after, message);
  else resource.set(path, after, message);
}

/** Beyond this many, items go in or out in one edit, since each edit reads the whole list. */
const FEW_ITEMS = 8;

function writeList(resource: Resource, path: Path, before: Value[], after: Value[], message: string): void {
  const [shorter, longer] = before.length <= after.length ? [before, after] : [after, before];
  const extra = extraItems(shorter, longer);
  if (!extra || extra.length > FEW_ITEMS) return resource.set(path, after, message);
  const common = longer.filter((_, index) => !extra.includes(index));
  const [old, wanted] = longer === after ? [before, common] : [common, after];
  if (longer === before) for (const index of extra.toReversed()) resource.delete([...path, index], message);
  old.forEach((item, index) => write(resource, [...path, index], item, wanted[index], message));
  if (longer === after) for (const index of extra) resource.insert([...path, index], after[index] ?? null, message);
}

/** The indexes of the items that only the longer list has. Undefined where items have changed places. */
function extraItems(shorter: readonly Value[], longer: readonly Value[]): number[] | undefined {
  const nameOf = (item: Value | undefined): Value | undefined => (isFields(item) ? item.name : undefined);
  const isSame = (a: Value | undefined, b: Value): boolean =>
    nameOf(a) === undefined && nameOf(b) === undefined
      ? shorter.length === longer.length || isEqual(a, b)
      : nameOf(a) === nameOf(b);
  let matched = 0;
  const extra = longer.flatMap((item, index) => {
    if (matched === shorter.length || !isSame(shorter[matched], item)) return [index];
    matched++;
    return [];
  });
  return matched === shorter.length ? extra : undefined;
}
