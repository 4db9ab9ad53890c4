// The fields of a kustomization that change objects, in the order in which kustomize applies them.
import type { ImageTransformer, PatchStep } from '../../fixes/customise/apply-patches/options.ts';
import {
  ANNOTATION_PATHS,
  fieldPath,
  OWN_LABEL_PATHS,
  SCALED_KINDS,
  SELECTOR_LABEL_PATHS,
  TEMPLATE_LABEL_PATHS,
  type FieldSpec,
} from '../../kubernetes/label-paths.ts';
import { isNamespaceName } from '../../kubernetes/names.ts';
import { inlineDocuments, readEntry, readPatches } from './entries.ts';
import type { Given } from './given.ts';
import type { Reading } from './reading.ts';
import { expressionOf } from './target.ts';

type Transformer = (field: Given, reading: Reading) => PatchStep[];

const TRANSFORMERS: Readonly<Record<string, Transformer>> = {
  patchesStrategicMerge: (field, reading) => field.items().flatMap((item) => readStrategicMerge(item, reading)),
  patches: (field, reading) => field.items().flatMap((entry) => readEntry(entry, reading, 'patches')),
  namespace: readNamespace,
  labels: (field, reading) => field.items().flatMap((item) => readLabels(item, reading)),
  commonLabels: (field, reading) => readPairs(field, SELECTOR_LABEL_PATHS, reading),
  commonAnnotations: (field, reading) => readPairs(field, ANNOTATION_PATHS, reading),
  patchesJson6902: (field, reading) => field.items().flatMap((entry) => readEntry(entry, reading, 'patchesJson6902')),
  replicas: (field, reading) => field.items().map((item) => readReplicas(item, reading)),
  images: readImages,
  imageTags: readImages,
};

export const TRANSFORMER_FIELDS: readonly string[] = Object.keys(TRANSFORMERS);

export function readSteps(kustomization: Given, reading: Reading): PatchStep[] {
  return Object.entries(TRANSFORMERS).flatMap(([key, read]) => read(kustomization.at(key), reading));
}

/** An item is the name of a file, the text of a patch or, under Flux, the patch itself. */
function readStrategicMerge(item: Given, reading: Reading): PatchStep[] {
  const { value } = item;
  const isFile = typeof value === 'string' && !/\n|: |^\s*\{/.test(value);
  const documents = isFile ? reading.file(reading.pathOf(value), item.locate()) : inlineDocuments(item, reading);
  return readPatches(documents, item, { ifUnmatched: 'error' }, reading);
}

function readNamespace(field: Given): PatchStep[] {
  const namespace = field.text();
  if (namespace === undefined) return [];
  if (!isNamespaceName(namespace))
    field.fail('this is not a valid namespace', 'Give the release namespace, or take it out.');
  return [{ type: 'namespace', origin: field, namespace }];
}

function readLabels(item: Given, reading: Reading): PatchStep[] {
  item.only(['pairs', 'includeSelectors', 'includeTemplates', 'fields']);
  const [selectors, templates] = [item.at('includeSelectors').isTrue(), item.at('includeTemplates').isTrue()];
  const builtIn = selectors ? SELECTOR_LABEL_PATHS : templates ? TEMPLATE_LABEL_PATHS : OWN_LABEL_PATHS;
  return readPairs(item.at('pairs'), [...item.at('fields').items().map(readFieldSpec), ...builtIn], reading);
}

function readFieldSpec(item: Given): FieldSpec {
  item.only(['group', 'version', 'kind', 'path', 'create']);
  const [group, version, kind] = ['group', 'version', 'kind'].map((key) => item.at(key).text());
  return {
    group,
    version,
    kind,
    path: fieldPath(item.at('path').requiredText().replace(/^\//, '')),
    create: item.at('create').isTrue(),
  };
}

export function readPairs(field: Given, fields: readonly FieldSpec[], reading: Reading): PatchStep[] {
  const pairs = Object.keys(field.fields()).map((key) => [key, field.at(key).text() ?? ''] as const);
  reading.count(pairs.length, field);
  return pairs.length > 0 ? [{ type: 'pairs', origin: field, pairs, fields }] : [];
}

function readReplicas(item: Given, reading: Reading): PatchStep {
  reading.count(1, item.only(['name', 'count']));
  const name = item.at('name').requiredText();
  const count = item.at('count').value;
  if (typeof count !== 'number' || !Number.isInteger(count) || count < 0)
    return item.at('count').fail(`${item.at('count').name} is not a whole number`, 'Write it like "count: 3".');
  const target = { kind: new RegExp(`^(?:${SCALED_KINDS.join('|')})$`), name };
  return { type: 'replicas', origin: item, target, sought: `a workload named ${name}`, ifUnmatched: 'error', count };
}

function readImages(field: Given, reading: Reading): PatchStep[] {
  const rules = field.items().map((item) => readImage(item, reading));
  return rules.length > 0 ? [{ type: 'images', rules, ifUnmatched: 'warning' }] : [];
}

function readImage(item: Given, reading: Reading): ImageTransformer {
  const keys = ['name', 'newName', 'newTag', 'digest', 'tagSuffix'];
  reading.count(1, item.only(keys));
  const [name = '', newName, newTag, digest, tagSuffix] = keys.map((key) => item.at(key).text());
  const pattern = expressionOf(
    item.at('name'),
    (source) => `^${source}(:[\\w.{}-]*)?(@[a-zA-Z][a-zA-Z0-9]*:[\\w.{}-]*)?$`,
  );
  return { origin: item, name, pattern, newName, newTag, digest, tagSuffix };
}
