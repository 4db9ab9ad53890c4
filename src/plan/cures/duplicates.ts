// A client-side patch tells a list's entries apart by one key. Where two share it, as a variable that is set twice or a
// port for both TCP and UDP, Helm deletes both or merges them. So those entries are settled ahead of Helm, in the live
// object and in the manifest that it starts from.
import { cloneDeep, isEqual, set, uniq } from 'lodash-es';
import { formatPath, type Path } from '../../findings/path.ts';
import type { Schema } from '../../kubernetes/schemas/index.ts';
import { isFields, type Value } from '../../yaml/value.ts';
import { covers, keysIn, patchSchemaOf } from '../client-patch.ts';
import type { Cure, Step } from '../steps.ts';

type Three<T> = readonly [stored: T, wanted: T, live: T];

interface Mended {
  readonly paths: Three<Path>;
  readonly stored: Value[];
  readonly live: readonly [before: Value[], after: Value[]];
}

export const duplicates: Cure = ({ objects, method: { isServerSide }, revision, verb }) =>
  objects.flatMap(({ id, stored, wanted, live, trial }): Step[] => {
    if (isServerSide || verb === 'install' || !revision || !stored || !live || trial.kind === 'same') return [];
    const lists = mendedLists([stored, wanted, live], patchSchemaOf(id), [[], [], []]);
    if (lists.length === 0) return [];
    const body = cloneDeep(stored);
    for (const list of lists) set(body, list.paths[0], list.stored);
    const operations = lists.flatMap(({ paths, live: [before, after] }): Value[] => {
      const path = `/${paths[2].join('/')}`;
      return covers(before, after)
        ? []
        : [
            { op: 'test', path, value: before },
            { op: 'replace', path, value: after },
          ];
    });
    const where = lists.map(({ paths }) => formatPath(paths[1])).join(', ');
    const amend: Step = {
      do: 'amend',
      id,
      revision,
      put: [{ id, body }],
      why: `Helm is kept from patching the entries of ${where} that share a key`,
    };
    const why = `the entries of ${where} that share a key are written ahead of Helm, which would lose one`;
    return operations.length > 0 ? [{ do: 'patch', id, type: 'json', body: operations, why }, amend] : [amend];
  });

function mendedLists(
  [stored, wanted, live]: Three<Value | undefined>,
  schema: Schema | undefined,
  paths: Three<Path>,
): Mended[] {
  const below = (a: string | number, b = a, c = a): Three<Path> => [
    [...paths[0], a],
    [...paths[1], b],
    [...paths[2], c],
  ];
  if (!schema || isEqual(stored, wanted)) return [];
  if (isFields(stored) && isFields(wanted) && isFields(live))
    return Object.keys(wanted).flatMap((key) =>
      mendedLists([stored[key], wanted[key], live[key]], schema.child(key), below(key)),
    );
  const key = schema.patchMergeKey;
  if (!key || !Array.isArray(stored) || !Array.isArray(wanted) || !Array.isArray(live)) return [];
  const named = (list: Value[], name: Value): Value[] => list.filter((item) => isFields(item) && item[key] === name);
  const shared = uniq(keysIn(wanted, key)).filter(
    (name) =>
      [stored, wanted, live].some((list) => named(list, name).length > 1) &&
      !isEqual(named(stored, name), named(wanted, name)),
  );
  if (shared.length === 0) {
    return keysIn(wanted, key).flatMap((name, index) => {
      const [had = -1, present = -1] = [stored, live].map((list) => keysIn(list, key).indexOf(name));
      return mendedLists([stored[had], wanted[index], live[present]], schema.items, below(had, index, present));
    });
  }
  const settled = (list: Value[]): Value[] =>
    shared.reduce((items: Value[], name) => {
      const first = keysIn(items, key).indexOf(name);
      const rest = items.filter((item) => !named(items, name).includes(item));
      return rest.toSpliced(first < 0 ? rest.length : first, 0, ...named(wanted, name));
    }, list);
  return [{ paths, stored: settled(stored), live: [live, settled(live)] }];
}
