// One patch on one object. Only the parts of the object that the patch names are parsed.
import { isEqual, mapValues, omit } from 'lodash-es';
import { endsWith, type Path } from '../../../findings/path.ts';
import { FILENAME_MARKER } from '../../../kubernetes/origin.ts';
import { removedApi } from '../../../kubernetes/removed-apis.ts';
import { builtInSchema, type Schema } from '../../../kubernetes/schemas/index.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import { isDirective } from '../../../patch/directives.ts';
import { PatchFault } from '../../../patch/fault.ts';
import { applyOperations, pointersOf, tokensOf, type Copied } from '../../../patch/json-patch.ts';
import { strategicMerge, type ScalarRule } from '../../../patch/strategic-merge.ts';
import { shownValue } from '../../../secrets/shown.ts';
import { toJson } from '../../../yaml/edit/write.ts';
import { nodeAt } from '../../../yaml/tree.ts';
import { isFields, type Fields, type Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import type { Editor } from './editor.ts';
import type { KustomizeView } from './kustomize-view.ts';
import type { MergeStep, OperationsStep, Origin } from './options.ts';
import { quoteKeysNamedBy } from './word-keys.ts';

/** What the patches of one set share. */
export interface Patching {
  readonly copied: Copied;
  readonly view: KustomizeView | undefined;
}

export function patchObject(resource: Resource, step: MergeStep | OperationsStep, editor: Editor, run: Patching): void {
  const where = step.origin.locate();
  const view = step.type === 'operations' && run.view?.has(resource) ? run.view : undefined;
  quoteKeysNamedBy(step, resource, `quoted a key that ${where} names`);
  noteGiven(resource, step);
  try {
    const before = view
      ? (resource.get([]) as Fields)
      : step.type === 'merge'
        ? readNamed(resource, [], step.patch)
        : readPointed(resource, step);
    const seen = asPrinted(before);
    let after: Fields | undefined;
    if (step.type === 'merge') {
      after = merged(resource, seen, step);
      run.view?.noteMerge(resource, step.patch, schemaOf(resource));
    } else {
      const operate = (object: Fields): Fields => operated(object, step, run.copied);
      after = view ? view.through(resource, seen, schemaOf(resource), step.operations, operate) : operate(seen);
    }
    if (after === undefined) return resource.drop(`deleted by ${where}`);
    editor.change(resource, [], before, asSent(after, seen, before), `patched by ${where}`);
  } catch (error) {
    if (!(error instanceof PatchFault)) throw error;
    const { message, remedy, inPatch, inObject } = error;
    const isTest = !view && step.type === 'operations' && step.operations[inPatch[0] as number]?.op === 'test';
    const found = isTest ? shownValue(resource, inObject) : undefined;
    const note = found === undefined ? '' : `. Before this patch, the value is ${toJson(found)}`;
    resource.fail(inObject, `${step.origin.locate(inPatch)}: ${message}${note}`, remedy);
  }
}

/** Tells the repairs what the user wrote, also where it changes nothing. */
function noteGiven({ object }: Resource, step: MergeStep | OperationsStep): void {
  if (step.type === 'merge') return void object.given.push({ path: [], value: step.patch });
  for (const each of step.operations) {
    if (each.op === 'add' || each.op === 'replace') object.given.push({ path: tokensOf(each.path), value: each.value });
    if (each.op === 'copy' || each.op === 'move') object.given.push({ path: tokensOf(each.path) });
  }
}

/** The map at a path, with only the keys that a strategic merge can change. */
function readNamed(resource: Resource, path: Path, patch: Fields): Fields {
  if (Object.keys(patch).some(isDirective) && !(path.length === 0 && patch.$patch === 'delete'))
    return resource.get(path) as Fields;
  const entries = Object.entries(patch).flatMap(([key, below]): [string, Value][] => {
    const at = [...path, key];
    const goesOn = isFields(below) && resource.typeAt(at) === 'map' && at.join() !== 'metadata,annotations';
    const value = goesOn ? readNamed(resource, at, below) : resource.get(at);
    return value === undefined ? [] : [[key, value]];
  });
  return Object.fromEntries(entries);
}

/** The object, with a stand-in for each top-level value that no pointer enters. A message may list its key. */
function readPointed(resource: Resource, { operations }: OperationsStep): Fields {
  const pointers = operations.flatMap(pointersOf);
  const entered = new Set(['apiVersion', 'kind', 'metadata', ...pointers.map((pointer) => tokensOf(pointer)[0])]);
  const isEntered = (key: string): boolean => entered.has(key) || entered.has(undefined);
  return Object.fromEntries(
    resource.keys([]).map((key) => [key, isEntered(key) ? (resource.get([key]) ?? null) : null]),
  );
}

function metadataOf(object: Fields): Fields {
  return isFields(object.metadata) ? object.metadata : {};
}

function annotationsOf(object: Fields): Fields {
  const { annotations } = metadataOf(object);
  return isFields(annotations) ? annotations : {};
}

function withAnnotations(object: Fields, annotations: Value | undefined): Fields {
  const metadata = metadataOf(object);
  return {
    ...object,
    metadata: annotations === undefined ? omit(metadata, ['annotations']) : { ...metadata, annotations },
  };
}

/** As "helm template" prints it: without Helm 4's marker. */
function asPrinted(object: Fields): Fields {
  const { [FILENAME_MARKER]: marker, ...others } = annotationsOf(object);
  return marker === undefined ? object : withAnnotations(object, Object.keys(others).length > 0 ? others : undefined);
}

/** With the marker back. As in kustomize, no empty map of annotations is left behind, and their values are text. */
function asSent(after: Fields, seen: Fields, before: Fields): Fields {
  const [old, wanted] = [annotationsOf(seen), annotationsOf(after)];
  const given = metadataOf(after).annotations ?? null;
  if (!isFields(after.metadata) || (given !== null && !isFields(given))) return after;
  if (isEqual(old, wanted)) return withAnnotations(after, metadataOf(before).annotations);
  const asText = mapValues(wanted, (value, key) =>
    typeof value === 'object' || value === old[key] ? value : String(value),
  );
  const marker = annotationsOf(before)[FILENAME_MARKER];
  const all = marker === undefined ? asText : { ...asText, [FILENAME_MARKER]: marker };
  return withAnnotations(after, Object.keys(all).length > 0 ? all : undefined);
}

function operated(object: Fields, { operations, replaceAdds }: OperationsStep, copied: Copied): Fields {
  // kustomize keeps notes of its own in the annotations, so patches written for it count on that map.
  const prepared = isFields(object.metadata) ? withAnnotations(object, metadataOf(object).annotations ?? {}) : object;
  const result = applyOperations(prepared, operations, copied, replaceAdds);
  const headOf = (value: Value): (Value | undefined)[] =>
    isFields(value) ? [value.apiVersion, value.kind, metadataOf(value).name] : [];
  const [had, has] = [headOf(object), headOf(result)];
  const isLost = (value: Value | undefined, index: number): boolean =>
    value !== has[index] && (typeof has[index] !== 'string' || has[index] === '');
  if (isFields(result) && !had.some(isLost)) return result;
  throw new PatchFault('the result has no apiVersion, kind or name', 'Keep all three, as strings.', [], []);
}

function merged(resource: Resource, object: Fields, step: MergeStep): Fields | undefined {
  const result = strategicMerge(object, step.patch, schemaOf(resource), { scalar: scalarRule(resource, step.origin) });
  if (!result) return undefined;
  // The head of a patch says which object is meant. It changes nothing, unless an option lets it.
  const { kind } = step.patch;
  const { name } = metadataOf(step.patch);
  const head = { apiVersion: object.apiVersion, kind: step.allowKindChange && kind ? kind : object.kind };
  const old = metadataOf(object);
  const names = { name: step.allowNameChange && name ? name : old.name, namespace: old.namespace };
  const hasMetadata = object.metadata !== undefined || result.metadata !== undefined;
  return overlaid(result, { ...head, metadata: hasMetadata ? overlaid(metadataOf(result), names) : undefined });
}

/** A key whose value is undefined leaves. */
function overlaid(fields: Fields, overlay: Record<string, Value | undefined>): Fields {
  return Object.fromEntries(
    Object.entries({ ...fields, ...overlay }).filter(([, value]) => value !== undefined),
  ) as Fields;
}

/** A removed API version has the merge keys of its successor. A custom resource does not need the table to be loaded. */
function schemaOf({ id }: Resource): Schema | undefined {
  const { apiVersion, kind } = id;
  return isBuiltIn(id) ? builtInSchema(removedApi(apiVersion, kind)?.successor ?? apiVersion, kind) : undefined;
}

/**
 * Patches written for kustomize count on it to quote: a value that takes the place of a quoted one, a label, an
 * annotation, and words such as `on`. That stops at a field which needs a number or a boolean.
 */
function scalarRule(resource: Resource, origin: Origin): ScalarRule {
  return (value, old, { schema, inObject, inPatch }) => {
    if (typeof value === 'string') return value;
    if (schema?.name === 'IntOrString' || (schema?.type && schema.type !== 'string')) return value;
    const spelling = origin.spelling(inPatch) ?? `${value as number | boolean}`;
    const node = typeof old === 'string' ? nodeAt(resource.document.root, [...resource.base, ...inObject]) : undefined;
    const isText =
      (node?.type === 'scalar' && node.style !== 'plain') ||
      (inObject.length === 3 && endsWith(inObject, ['metadata', /^(?:labels|annotations)$/, /^/])) ||
      (typeof value === 'boolean' && typeof old !== 'boolean' && !/^(?:true|false)$/i.test(spelling));
    return isText ? spelling : value;
  };
}
