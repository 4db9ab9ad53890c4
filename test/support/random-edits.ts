// Random structural edits, each with what it does to plain data, which is the oracle for what it does to an object.
import fc from 'fast-check';
import type { Path } from '../../src/findings/path.ts';
import type { KubeObject } from '../../src/manifest/object.ts';
import { data } from './styled-yaml.ts';

const ACTIONS = ['set', 'add', 'insert', 'delete', 'rename', 'copy', 'move', 'reorder'] as const;

/** The numbers choose places, so that one edit fits any object. `whole` goes by way of the wanted whole object. */
export const editChoices = fc.record({
  action: fc.constantFrom(...ACTIONS),
  first: fc.nat(),
  second: fc.nat(),
  value: data,
  whole: fc.boolean(),
});
export type Choices = typeof editChoices extends fc.Arbitrary<infer T> ? T : never;

export interface Edit {
  action: (typeof ACTIONS)[number];
  /** Where something is written, removed or renamed. For `reorder` it is the list. */
  path: Path;
  from?: Path;
  whole: boolean;
  /** The data afterwards. */
  wanted: any;
  apply(object: KubeObject): boolean;
}

const isTree = (value: unknown) => typeof value === 'object' && value !== null;
const copyOf = (value: any) => JSON.parse(JSON.stringify(value));
export const valueAt = (value: any, path: Path) => path.reduce((each, step) => each?.[step], value);
export const isWithin = (path: Path, outer: Path) => outer.every((step, depth) => step === path[depth]);

export function pathsIn(value: any, path: Path = []): Path[] {
  if (!isTree(value)) return [];
  return Object.keys(value).flatMap((key) => {
    const below = [...path, Array.isArray(value) ? Number(key) : key];
    return [below, ...pathsIn(value[key], below)];
  });
}

/** The top-level keys in `fixed` are left alone. Where the object has no place for the action, a key is added. */
export function editOf(before: any, { action, first, second, value, whole }: Choices, fixed: string[]): Edit {
  const wanted = copyOf(before);
  const paths = pathsIn(before).filter(([key]) => !fixed.includes(String(key)));
  const lists = paths.filter((path) => Array.isArray(valueAt(before, path)));
  const vacancies = [[], ...paths]
    .filter((path) => isTree(valueAt(before, path)))
    .map((path) => [...path, Array.isArray(valueAt(before, path)) ? valueAt(before, path).length : 'new']);
  const pick = (from: Path[], choice = first) => from[choice % from.length];
  const parentOf = (path: Path) => valueAt(wanted, path.slice(0, -1));
  const put = (path: Path, given: unknown) => (parentOf(path)[path.at(-1)!] = copyOf(given));
  const remove = (path: Path) =>
    Array.isArray(parentOf(path)) ? parentOf(path).splice(path.at(-1), 1) : delete parentOf(path)[path.at(-1)!];
  const plain = (path: Path, apply: Edit['apply']): Edit => ({
    action,
    path,
    whole,
    wanted,
    apply: whole ? (object) => object.set([], wanted) : apply,
  });

  const path = pick(paths);
  const keyed = pick(paths.filter((each) => typeof each.at(-1) === 'string'));
  const list = pick(lists.filter((each) => action === 'insert' || valueAt(before, each).length > 1));
  if (action === 'delete' && path) {
    remove(path);
    return plain(path, (object) => object.delete(path));
  }
  if (action === 'insert' && list) {
    const index = second % (valueAt(before, list).length + 1);
    valueAt(wanted, list).splice(index, 0, copyOf(value));
    return plain([...list, index], (object) => object.insert([...list, index], value));
  }
  if (action === 'reorder' && list) {
    const items = valueAt(wanted, list);
    items.splice((second >> 4) % items.length, 0, ...items.splice(second % items.length, 1));
    return { ...plain(list, (object) => object.set(list, items)), whole: true };
  }
  if (action === 'rename' && keyed) {
    const siblings = Object.keys(parentOf(keyed)).filter((key) => !fixed.includes(key));
    const key = second % 2 === 0 ? 'on' : siblings[(second >> 1) % siblings.length];
    const to = [...keyed.slice(0, -1), key];
    remove(keyed);
    put(to, valueAt(before, keyed));
    return { action, path: to, from: keyed, whole: false, wanted, apply: (object) => object.rename(keyed, key) };
  }
  if ((action === 'copy' || action === 'move') && path) {
    const to = pick([...vacancies, ...paths], second);
    const isInside = isWithin(to, path) && to.length > path.length;
    if (action === 'move' && isInside) {
      const nested = to
        .slice(path.length)
        .reduceRight((inner, step) => (typeof step === 'string' ? { [step]: inner } : [inner]), valueAt(before, path));
      const inside = to.map((step, depth) => (depth >= path.length && typeof step === 'number' ? 0 : step));
      put(path, nested);
      return { action, path: inside, from: path, whole: false, wanted, apply: (object) => object.move(path, inside) };
    }
    put(to, valueAt(before, path));
    if (action === 'move' && !isWithin(path, to)) remove(path);
    return { action, path: to, from: path, whole: false, wanted, apply: (object) => object[action](path, to) };
  }
  const target = action === 'set' && path ? path : pick(vacancies);
  put(target, value);
  return { ...plain(target, (object) => object.set(target, value)), action: 'set' };
}
