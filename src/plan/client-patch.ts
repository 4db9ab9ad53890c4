// What Helm does to a live object where it applies client-side.
import { isEmpty, isEqual, mapValues, omit, uniq } from 'lodash-es';
import type { TypeMeta } from '../kubernetes/group-kind.ts';
import { builtInSchema, type Schema } from '../kubernetes/schemas/index.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';

/** Helm's own types do not cover these groups, so it patches them as it does custom resources. */
const MERGED_AS_JSON = /^(?:apiextensions|apiregistration)\.k8s\.io\//;

/** Undefined for a kind that Helm gives a JSON merge patch, and no strategic one. */
export function patchSchemaOf({ apiVersion, kind }: TypeMeta): Schema | undefined {
  return MERGED_AS_JSON.test(apiVersion) ? undefined : builtInSchema(apiVersion, kind);
}

/**
 * A built-in kind gets a three-way patch, which undoes hand edits. For any other, Helm looks only at its two manifests,
 * unless it `mergesCustomKinds`.
 */
export function clientPatch(
  type: TypeMeta,
  { stored, wanted, live }: { readonly stored: Fields; readonly wanted: Fields; readonly live: Fields },
  mergesCustomKinds = false,
): { type: 'strategic' | 'merge'; body: Fields } {
  const schema = patchSchemaOf(type);
  const body = mapPatch(stored, wanted, schema || mergesCustomKinds ? live : stored, schema);
  return { type: schema ? 'strategic' : 'merge', body };
}

function mapPatch(stored: Value | undefined, wanted: Fields, live: Fields, schema: Schema | undefined): Fields {
  const had = isFields(stored) ? stored : {};
  const patch: Fields = {};
  for (const key of uniq([...Object.keys(had), ...Object.keys(wanted)])) {
    const [value = null, present, below] = [wanted[key], live[key], schema?.child(key)];
    if (value === null) {
      if (present !== undefined && present !== null) patch[key] = null;
    } else if (isFields(value) && isFields(present)) {
      const inner = retaining(mapPatch(had[key], value, present, below), value, present, below);
      if (!isEmpty(inner)) patch[key] = inner;
    } else if (Array.isArray(value) && Array.isArray(present) && below?.patchStrategy?.includes('merge')) {
      Object.assign(patch, listPatch(key, Array.isArray(had[key]) ? had[key] : [], value, present, below));
    } else if (!isEqual(value, present)) patch[key] = value;
  }
  return patch;
}

/** In a map that is one of several choices, such as a strategy or a volume, only the manifest's keys stay. */
function retaining(patch: Fields, wanted: Fields, live: Fields, schema: Schema | undefined): Fields {
  const keys = Object.keys(wanted).filter((key) => wanted[key] !== null);
  const differs = !isEmpty(patch) || Object.keys(live).some((key) => !(key in wanted));
  return schema?.patchStrategy?.includes('retainKeys') && keys.length > 0 && differs
    ? { ...patch, $retainKeys: keys }
    : patch;
}

function listPatch(name: string, stored: Value[], wanted: Value[], live: Value[], schema: Schema): Fields {
  const key = schema.patchMergeKey;
  if (key === undefined) {
    const [added, gone] = [
      wanted.filter((each) => !live.includes(each)),
      stored.filter((each) => !wanted.includes(each)),
    ];
    return {
      ...(added.length + gone.length > 0 && wanted.length > 0 && { [`$setElementOrder/${name}`]: wanted }),
      ...(added.length > 0 && { [name]: added }),
      ...(gone.length > 0 && { [`$deleteFromPrimitiveList/${name}`]: gone }),
    };
  }
  const [had = [], next = [], present = []] = [stored, wanted, live].map((list) => keysIn(list, key));
  // Helm's own patch goes wrong here. The cure for duplicates sees to it that the list ends as the manifest says.
  if ([had, next, present].some((keys) => new Set(keys).size < keys.length))
    return isEqual(stored, wanted) ? {} : { [name]: [...wanted, { $patch: 'replace' }] };
  const changed = wanted.flatMap((item, index): Value[] => {
    const old = live[present.indexOf(next[index] ?? null)];
    if (!isFields(item) || !isFields(old)) return [item];
    const inner = retaining(
      mapPatch(stored[had.indexOf(next[index] ?? null)], item, old, schema.items),
      item,
      old,
      schema,
    );
    return isEmpty(inner) ? [] : [{ ...inner, [key]: item[key] ?? null }];
  });
  const deleted = had.filter((each) => !next.includes(each)).map((each) => ({ [key]: each, $patch: 'delete' }));
  const isInOrder = isEqual(
    next,
    present.filter((each) => next.includes(each)),
  );
  if (changed.length + deleted.length === 0 && isInOrder) return {};
  const order = next.length > 0 && { [`$setElementOrder/${name}`]: next.map((each) => ({ [key]: each })) };
  return { ...order, ...(changed.length + deleted.length > 0 && { [name]: [...changed, ...deleted] }) };
}

export function keysIn(list: readonly Value[], key: string): Value[] {
  return list.map((item) => (isFields(item) ? (item[key] ?? null) : null));
}

/** A Secret's `stringData` is only a way to write its `data`. */
export function asStored(body: Fields): Fields {
  if (body.kind !== 'Secret' || !isFields(body.stringData)) return body;
  const encoded = mapValues(body.stringData, (text) =>
    Buffer.from(typeof text === 'string' ? text : '').toString('base64'),
  );
  return { ...omit(body, 'stringData'), data: { ...(isFields(body.data) && body.data), ...encoded } };
}

/**
 * Whether the live value says all that the manifest's does. The server leaves out most fields that are `false`, 0 or empty,
 * but for some the absence means another thing. `isStrict` takes none of them for granted.
 */
export function covers(live: Value | undefined, wanted: Value, isStrict = false): boolean {
  if (Array.isArray(wanted)) {
    const items = Array.isArray(live) ? live : [];
    return items.length === wanted.length && wanted.every((item, index) => covers(items[index], item, isStrict));
  }
  if (isFields(wanted))
    return Object.entries(wanted).every(([key, field]) =>
      covers(isFields(live) ? live[key] : undefined, field, isStrict),
    );
  if (live !== undefined) return live === wanted;
  return isStrict ? wanted === null : !wanted;
}

/** The outcome, where the server could not be asked for it. It lacks the defaults of whatever is new. */
export function predicted(stored: Value | undefined, wanted: Value, live: Value | undefined): Value {
  if (covers(live, wanted) && isEqual(stored, wanted)) return live ?? wanted;
  if (Array.isArray(wanted)) {
    const twin = (list: Value | undefined, item: Value, index: number): Value | undefined => {
      const items = Array.isArray(list) ? list : [];
      return isFields(item) && item.name ? items[keysIn(items, 'name').indexOf(item.name)] : items[index];
    };
    return wanted.map((item, index) => predicted(twin(stored, item, index), item, twin(live, item, index)));
  }
  if (!isFields(wanted)) return wanted;
  const [had, present] = [isFields(stored) ? stored : {}, isFields(live) ? live : {}];
  const others = Object.entries(present).filter(([key]) => !(key in had) && !(key in wanted));
  const own = Object.entries(wanted)
    .filter(
      ([key, field]) => field !== null && (key in present || !covers(undefined, field) || !isEqual(had[key], field)),
    )
    .map(([key, field]) => [key, predicted(had[key], field, present[key])] as const);
  return Object.fromEntries([...others, ...own]);
}
