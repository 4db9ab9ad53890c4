// RFC 6902. The library takes paths that the RFC refuses and quotes values in its errors, so each path is followed here first.
import { cloneDeep, isEqual } from 'lodash-es';
import { applyPatch, Pointer } from 'rfc6902';
import { didYouMean } from '../findings/nearest.ts';
import type { Path } from '../findings/path.ts';
import { MAX_DEPTH, TOO_DEEP } from '../yaml/limits.ts';
import { isFields, type Value } from '../yaml/value.ts';
import { PatchFault } from './fault.ts';
import { MAX_COPIED_BYTES } from './limits.ts';
import { patchOutlineOf } from './words.ts';

export type PatchOperation =
  | { readonly op: 'add' | 'replace' | 'test'; readonly path: string; readonly value: Value }
  | { readonly op: 'move' | 'copy'; readonly path: string; readonly from: string }
  | { readonly op: 'remove'; readonly path: string };

/** What `copy` has made so far in a run. */
export interface Copied {
  bytes: number;
}

type Refuse = (message: string, remedy: string, inObject?: Path) => never;

const OPS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];
const POINTER = /^(?:\/(?:[^~]|~[01])*)?$/s;
const INDEX = /^(?:0|[1-9]\d*)$/;
/** The library steps over these keys, and would edit the wrong place. */
const UNREACHABLE = /\/__proto__(?:\/|$)|\/(?:constructor|prototype)\//;

/** Checks the form of a patch. As the RFC says, members that an operation does not use are passed over. */
export function operationsOf(patch: readonly Value[]): PatchOperation[] {
  return patch.map((item, index) => {
    const refuse = refuser(index, `operation ${index + 1}`);
    if (!isFields(item)) return refuse('is not a map', 'Write it like {op: remove, path: /spec/replicas}.');
    const { op } = item;
    if (typeof op !== 'string' || !OPS.includes(op)) {
      const remedy = didYouMean(typeof op === 'string' ? op : '', OPS, `Give one of ${OPS.join(', ')}.`);
      return refuse(op === undefined ? 'has no "op"' : 'has an unknown "op"', remedy);
    }
    for (const key of op === 'move' || op === 'copy' ? ['path', 'from'] : ['path']) {
      const pointer = item[key];
      if (typeof pointer !== 'string') return refuse(`has no "${key}"`, `Write it like "${key}: /spec/replicas".`);
      if (!POINTER.test(pointer))
        refuse(
          `has a "${key}" that is no JSON pointer`,
          'Start it with "/". In a key, write "~1" for "/" and "~0" for "~".',
        );
      if (UNREACHABLE.test(pointer))
        refuse('goes through a key named __proto__, constructor or prototype', 'Use a strategic merge for that key.');
    }
    if (['add', 'replace', 'test'].includes(op) && item.value === undefined) refuse('has no "value"', 'Add one.');
    return item as PatchOperation;
  });
}

/** The places that an operation reads or writes. */
export function pointersOf(operation: PatchOperation): string[] {
  return operation.op === 'move' || operation.op === 'copy' ? [operation.path, operation.from] : [operation.path];
}

/** The keys of a pointer. */
export function tokensOf(pointer: string): string[] {
  return Pointer.fromJSON(pointer).tokens.slice(1);
}

export function pointerTo(path: Path): string {
  return new Pointer(['', ...path.map(String)]).toString();
}

/** With `replaceAdds`, `replace` adds a key that its map lacks, as in kustomize and against the RFC. */
export function applyOperations(
  document: Value,
  operations: readonly PatchOperation[],
  copied: Copied,
  replaceAdds = false,
): Value {
  // The library cannot replace the root of what it is given.
  const holder = { root: cloneDeep(document) };
  operations.forEach((operation, index) => {
    const { op, path } = operation;
    const refuse = refuser(index, `operation ${index + 1} (${op} ${path})`);
    const run = (step: 'add' | 'remove' | 'replace', pointer: string, value: Value): void => {
      const { at } = follow(holder.root, pointer, step, refuse);
      if (step !== 'remove') sizeOf(value, at.length, refuse);
      else if (pointer === '') refuse('removes the whole object', 'Use a strategic merge with "$patch: delete".');
      const [error] = applyPatch(holder, [{ op: step, path: `/root${pointer}`, value }]);
      if (error) throw new Error(`JSON Patch refused a path that exists: ${error.name}`);
    };
    if (op === 'test') {
      const { value, at } = follow(holder.root, path, op, refuse);
      if (!isEqual(value, operation.value))
        refuse('finds another value', 'The chart may have changed; look at its output.', at);
    } else if ('from' in operation && (op === 'move' || op === 'copy')) {
      const { value } = follow(holder.root, operation.from, op, refuse);
      if (op === 'copy' && (copied.bytes += sizeOf(value, 0, refuse)) > MAX_COPIED_BYTES)
        refuse(`takes what has been copied over ${MAX_COPIED_BYTES / 2 ** 20} MiB`, 'Copy less.');
      if (op === 'move' && path === operation.from) return;
      if (op === 'move' && path.startsWith(`${operation.from}/`)) refuse('moves a value into itself', 'Use "copy".');
      if (op === 'move') run('remove', operation.from, null);
      run('add', path, value);
    } else if (op === 'replace' && replaceAdds && isInMap(holder.root, path, refuse)) run('add', path, operation.value);
    else run(op as 'add' | 'remove' | 'replace', path, 'value' in operation ? operation.value : null);
  });
  return holder.root;
}

function isInMap(root: Value, pointer: string, refuse: Refuse): boolean {
  return pointer !== '' && isFields(follow(root, pointer.slice(0, pointer.lastIndexOf('/')), 'parent', refuse).value);
}

function refuser(index: number, label: string): Refuse {
  return (message, remedy, inObject = []) => {
    throw new PatchFault(`${label} ${message}`, remedy, [index], inObject);
  };
}

/** The value at a pointer. Only `add` may name a last step that is not there yet. */
function follow(root: Value, pointer: string, op: string, refuse: Refuse): { value: Value; at: Path } {
  const tokens = tokensOf(pointer);
  const at: (string | number)[] = [];
  let value = root;
  for (const token of tokens) {
    const isLast = at.length === tokens.length - 1;
    const step = Array.isArray(value) ? indexIn(value, token) : token;
    const child = childOf(value, step);
    const hasRoom = Array.isArray(value) ? step === value.length : isFields(value);
    if (child === undefined && !(op === 'add' && isLast && hasRoom)) {
      const message = `finds no ${JSON.stringify(token)} in ${patchOutlineOf(value)}`;
      refuse(message, remedyFor(value, tokens.slice(at.length), op), at);
    }
    at.push(step);
    value = child ?? null;
  }
  return { value, at };
}

function indexIn(list: readonly Value[], token: string): number {
  return token === '-' ? list.length : INDEX.test(token) ? Number(token) : -1;
}

function childOf(parent: Value, step: string | number): Value | undefined {
  if (Array.isArray(parent)) return parent[step as number];
  return isFields(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

function remedyFor(parent: Value, [token = '', ...below]: readonly string[], op: string): string {
  if (Array.isArray(parent)) return 'Items are numbered from 0, and "add" appends with "-".';
  const keys = isFields(parent) ? Object.keys(parent) : [];
  if (keys.includes([token, ...below].join('/'))) return 'Write "~1" for a "/" inside a key.';
  const ofReplace = below.length === 0 && op === 'replace' ? 'Use "add" for a key that may be absent.' : undefined;
  const ofAdd = op === 'add' ? 'Add the parent first, or use a strategic merge, which makes it.' : undefined;
  return didYouMean(token, keys, ofReplace ?? ofAdd ?? 'Correct the path.');
}

/** Roughly in bytes. It also refuses a value that would lie too deep. */
function sizeOf(value: Value, depth: number, refuse: Refuse): number {
  if (depth > MAX_DEPTH) refuse(`fails: ${TOO_DEEP}`, 'Nest less.');
  if (typeof value !== 'object' || value === null) return String(value).length + 2;
  return Object.entries(value).reduce((sum, [key, each]) => sum + key.length + sizeOf(each, depth + 1, refuse), 2);
}
