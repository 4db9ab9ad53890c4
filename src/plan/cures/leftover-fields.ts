// A field that the live object has and no manifest had, such as a default, clashes with the new one. Helm's own patch is
// made to remove it, so the live object does not change before the hooks have run.
import { cloneDeep, has, isEmpty, isEqual, pick, set } from 'lodash-es';
import { isNamedBy } from '../../findings/globs.ts';
import { formatPath, type Path } from '../../findings/path.ts';
import { someOf } from '../../findings/words.ts';
import { HELM_MANAGER, type LiveObject, type ManagedFields } from '../../kubernetes/live-object.ts';
import { builtInSchema, type Schema } from '../../kubernetes/schemas/index.ts';
import { isFields, type Fields, type Value } from '../../yaml/value.ts';
import { keysIn } from '../client-patch.ts';
import { obstacleOf } from '../fixed-fields.ts';
import type { Cure, Verdict } from '../steps.ts';

interface Leftover {
  /** In the manifest. */
  readonly path: Path;
  /** In the server's record of field managers. */
  readonly field: readonly string[];
}

export const leftoverFields: Cure = ({ objects, method: { isServerSide }, consent }) =>
  objects.flatMap((observed): Verdict[] => {
    const { id, wanted, live, trial } = observed;
    const way = obstacleOf(observed)?.way;
    // Only a hand-over carries the live object's fields into its successor.
    const isMadeAfresh = way !== undefined && (way !== 'hand-over' || isNamedBy(consent.recreate, id));
    if (trial.kind !== 'blocked' || trial.clashes.length === 0 || isMadeAfresh) return [];
    const schema = builtInSchema(id.apiVersion, id.kind)?.child('spec');
    const all = leftoversIn(live?.spec, wanted.spec, (trial.whole ?? wanted).spec, schema, {
      path: ['spec'],
      field: ['f:spec'],
    });
    // The server names one of the two fields that clash, and the other lies beside it.
    const places = trial.clashes.map(({ field }) => withoutIndexes(field).replace(/\.?[^.]*$/, ''));
    const near = all.filter(({ path }) => places.some((place) => withoutIndexes(formatPath(path)).startsWith(place)));
    const found = near.length > 0 ? near : all;
    if (found.length === 0) {
      const problem = `${someOf(trial.clashes.map(({ field }) => field || 'a field'))} clashes with what the live object has`;
      return [
        {
          do: 'refuse',
          id,
          problem,
          remedy: 'Edit the live object to agree with the manifest, then run the same command again.',
        },
      ];
    }
    const why = `the leftover ${someOf(found.map(({ path }) => formatPath(path)))} is removed, since it clashes with the manifest`;
    return [
      isServerSide
        ? { do: 'disown', id, fields: found.map(({ field }) => field), why }
        : { do: 'clear', id, paths: found.map(({ path }) => path), why },
    ];
  });

function withoutIndexes(path: string): string {
  return path.replace(/\[\d+\]/g, '');
}

/** What `live` has and `whole`, which is the manifest with the server's defaults, lacks. */
function leftoversIn(
  live: Value | undefined,
  wanted: Value | undefined,
  whole: Value | undefined,
  schema: Schema | undefined,
  at: Leftover,
): Leftover[] {
  const below = (step: string | number, field: string): Leftover => ({
    path: [...at.path, step],
    field: [...at.field, field],
  });
  if (isFields(live) && isFields(whole)) {
    return Object.keys(live).flatMap((key) =>
      (whole[key] ?? null) === null
        ? [below(key, `f:${key}`)]
        : leftoversIn(
            live[key],
            isFields(wanted) ? wanted[key] : undefined,
            whole[key],
            schema?.child(key),
            below(key, `f:${key}`),
          ),
    );
  }
  const key = schema?.patchMergeKey;
  if (!key || !Array.isArray(live) || !Array.isArray(wanted) || !Array.isArray(whole)) return [];
  return keysIn(wanted, key).flatMap((name, index) => {
    const item = live[keysIn(live, key).indexOf(name)];
    const field = `k:${JSON.stringify(pick(item as Fields, (schema.listMapKeys ?? [key]).toSorted()))}`;
    return leftoversIn(item, wanted[index], whole[index], schema.items, below(index, field));
  });
}

/** The object's field managers, with these fields given to Helm's apply alone. */
export function managersWithout(
  { apiVersion, metadata }: LiveObject,
  fields: readonly (readonly string[])[],
): ManagedFields[] {
  const entries = cloneDeep(metadata.managedFields ?? []);
  const applier = { manager: HELM_MANAGER, operation: 'Apply' };
  const helms = entries.find((entry) => isEqual(pick(entry, 'manager', 'operation', 'subresource'), applier)) ?? {
    ...applier,
    apiVersion,
    fieldsType: 'FieldsV1',
  };
  const others = entries.filter((entry) => entry !== helms);
  for (const field of fields) {
    for (const other of others) unsetField(other.fieldsV1, field);
    if (!has(helms, ['fieldsV1', ...field])) set(helms, ['fieldsV1', ...field], {});
  }
  return [helms, ...others];
}

/** An empty map in the record claims its key, so a parent that has lost its last field goes too. */
function unsetField(fields: Value | undefined, [key = '', ...below]: readonly string[]): void {
  if (!isFields(fields) || !has(fields, [key, ...below])) return;
  if (below.length > 0) unsetField(fields[key], below);
  if (below.length === 0 || isEmpty(fields[key])) delete fields[key];
}
