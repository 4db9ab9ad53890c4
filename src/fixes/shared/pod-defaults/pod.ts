import type { Path } from '../../../findings/path.ts';
import { CONTAINER_LISTS } from '../../../kubernetes/pod-specs.ts';
import { isFields, type Fields, type Value } from '../../../yaml/value.ts';

export interface Container {
  /** From the root of the pod spec. */
  readonly path: Path;
  readonly fields: Fields;
}

/** Undefined for null too, which Kubernetes reads as unset. */
export function valueAt(root: Value | undefined, path: Path): Value | undefined {
  const child = (parent: Value | undefined, step: string | number): Value | undefined =>
    typeof parent === 'object' && parent !== null && Object.hasOwn(parent, step) ? (parent as Fields)[step] : undefined;
  return path.reduce(child, root) ?? undefined;
}

/** Sets a value, and makes what is missing on the way. Unlike lodash's `set`, it takes the key "0" for no index. */
export function put(root: Fields, path: Path, value: Value): void {
  let parent = root;
  path.forEach((step, depth) => {
    const empty = typeof path[depth + 1] === 'number' ? [] : {};
    parent = (parent[step] = depth === path.length - 1 ? value : (valueAt(parent, [step]) ?? empty)) as Fields;
  });
}

export function listAt(root: Value | undefined, path: Path): Value[] {
  const list = valueAt(root, path);
  return Array.isArray(list) ? list : [];
}

/** Init containers first. */
export function containersOf(spec: Fields): Container[] {
  return CONTAINER_LISTS.flatMap((list) =>
    listAt(spec, [list]).flatMap((fields, index) => (isFields(fields) ? [{ path: [list, index], fields }] : [])),
  );
}

/** A security setting as it holds for a container: its own, or else the pod's. */
export function effective(spec: Fields, container: Fields, key: string): Value | undefined {
  return valueAt(container, ['securityContext', key]) ?? valueAt(spec, ['securityContext', key]);
}
