// Patches, and the entries of a kustomization's `patches` that hold or name them.
import { omit } from 'lodash-es';
import { UsageFailure } from '../../findings/failure.ts';
import type { Aimed, PatchStep } from '../../fixes/customise/apply-patches/options.ts';
import { checkDirectives } from '../../patch/directives.ts';
import { PatchFault } from '../../patch/fault.ts';
import { operationsOf } from '../../patch/json-patch.ts';
import { isFields, type Value } from '../../yaml/value.ts';
import type { Given } from './given.ts';
import type { Reading } from './reading.ts';
import { readHead, readTarget, type Aim } from './target.ts';

const ENTRY_KEYS = ['patch', 'path', 'target', 'options', 'optional'];
const WITH_TARGET = 'Write {target: {kind: Deployment, name: web}, patch: [...]}.';

/** What an entry says about its patches. */
interface Handling {
  readonly aim?: Aim;
  readonly ifUnmatched: Aimed['ifUnmatched'];
  readonly allowNameChange?: boolean;
  readonly allowKindChange?: boolean;
  readonly replaceAdds?: boolean;
}

/** A document of --patch or --patch-file: a strategic-merge patch, an entry, or a list of either. */
export function readLoose(given: Given, reading: Reading): PatchStep[] {
  if (Array.isArray(given.value)) return given.items().flatMap((item) => readLoose(item, reading));
  if (!isFields(given.value)) {
    const remedy = 'Write a strategic-merge patch, or entries with "target" and "patch". A file goes in --patch-file.';
    return given.fail('this is no patch: it is not a map or a list', remedy);
  }
  const isHeaded = given.has('kind') || given.has('apiVersion');
  if (!isHeaded && given.has('op')) given.fail('a JSON Patch needs a target', WITH_TARGET);
  const isKustomization = isHeaded
    ? /^kustomize\.config\.k8s\.io\//.test(given.at('apiVersion').text() ?? '')
    : given.has('patches') || given.has('resources');
  if (isKustomization) given.fail('this is a kustomization, not a patch', 'Give its file to --kustomize.');
  const isEntry = !isHeaded && ENTRY_KEYS.some((key) => given.has(key));
  if (isEntry) return readEntry(given, reading);
  // No object has such a field, so beside `kind` it can only mean what it means in an entry.
  const ifUnmatched = given.at('optional').isTrue() ? 'nothing' : 'error';
  return readPatches([given], given, { ifUnmatched }, reading).map((step) =>
    step.type === 'merge' ? { ...step, patch: omit(step.patch, 'optional') } : step,
  );
}

/** `field` is the field of a kustomization that holds the entry, if one does. */
export function readEntry(entry: Given, reading: Reading, field?: 'patches' | 'patchesJson6902'): PatchStep[] {
  entry.only(ENTRY_KEYS);
  const [patch, path, target] = [entry.at('patch'), entry.at('path'), entry.at('target')];
  const file = path.text();
  const hasPatch = !patch.isAbsent && patch.value !== '';
  if (hasPatch === (file !== undefined))
    entry.fail(`the entry has ${hasPatch ? 'both "patch" and' : 'no "patch" and no'} "path"`, 'Give one of the two.');
  const options = entry.at('options').only(['allowNameChange', 'allowKindChange']);
  const handling: Handling = {
    aim: target.isAbsent ? undefined : readTarget(target),
    ifUnmatched: entry.at('optional').isTrue() ? 'nothing' : field && !target.isAbsent ? 'warning' : 'error',
    allowNameChange: options.at('allowNameChange').isTrue(),
    allowKindChange: options.at('allowKindChange').isTrue(),
    replaceAdds: field !== undefined,
  };
  const documents =
    file === undefined
      ? inlineDocuments(patch, reading, field === 'patches')
      : reading.file(reading.pathOf(file), path.locate());
  // Under `patches`, kustomize passes over a patch that is empty or all comments.
  if (field === 'patches' && documents.every(({ value }) => Array.isArray(value) && value.length === 0)) return [];
  return readPatches(documents, entry, handling, reading);
}

/**
 * A patch may be text, as kustomize wants it, or plain YAML. Under `patches`, kustomize trims the text, which takes the
 * last line break off a block that ends it.
 */
export function inlineDocuments(patch: Given, reading: Reading, trims = false): Given[] {
  if (typeof patch.value !== 'string') return [patch.inAnyCase(false)];
  return reading.embedded(patch.value, (line) => patch.locate([], line), trims);
}

export function readPatches(
  documents: readonly Given[],
  entry: Given,
  handling: Handling,
  reading: Reading,
): PatchStep[] {
  if (documents.length === 0) entry.fail('the patch is empty', 'Write one, or take the entry out.');
  const isList = (patch: Given): boolean => isFields(patch.value) && patch.value.kind === 'List' && patch.has('items');
  return documents
    .flatMap((document) => (isList(document) ? document.at('items').items() : [document]))
    .map((patch) => readPatch(patch, handling, reading));
}

function readPatch(patch: Given, handling: Handling, reading: Reading): PatchStep {
  const { aim, ifUnmatched, allowNameChange = false, allowKindChange = false, replaceAdds = false } = handling;
  const { value } = patch;
  reading.count(Array.isArray(value) ? value.length : 1, patch);
  try {
    if (Array.isArray(value)) {
      if (!aim) return patch.fail('a JSON Patch needs a target', WITH_TARGET);
      return { type: 'operations', origin: patch, ...aim, ifUnmatched, replaceAdds, operations: operationsOf(value) };
    }
    checkForm(patch, value);
    checkDirectives(value);
    const options = { allowNameChange, allowKindChange };
    return {
      type: 'merge',
      origin: patch,
      ...(aim ?? readHead(patch)),
      ifUnmatched,
      ...options,
      patch: patch.fields(),
    };
  } catch (error) {
    if (!(error instanceof PatchFault)) throw error;
    throw new UsageFailure(error.message, error.remedy, { location: patch.locate(error.inPatch) });
  }
}

function checkForm(patch: Given, value: Value): void {
  if (!isFields(value)) {
    const remedy = 'Write a strategic-merge patch or a list of operations. A file goes under "path".';
    patch.fail('this is no patch: it is not a map or a list', remedy);
  }
  if (patch.has('op') && patch.has('path') && !patch.has('kind'))
    patch.fail('a JSON Patch is a list, and this is a lone operation', 'Start it with "- ".');
  if (patch.has('metadata') && !isFields(patch.at('metadata').value))
    patch.at('metadata').fail('metadata is not a map', 'Give it fields, or take it out.');
}
