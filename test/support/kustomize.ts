// One kustomization through the real kustomize and through us. kubectl reads both outputs.
import { isPlainObject, mapValues, sortBy } from 'lodash-es';
import { stringify } from 'yaml';
import { tool } from '../../scripts/support/tools.ts';
import { DEFAULT_FIXES } from '../../src/fixes/index.ts';
import { exec, ok } from './exec.ts';
import { folderWith } from './files.ts';
import { fixup } from './in-process.ts';
import { kubectlReads } from './kubectl-reading.ts';

/** The repairs are off, since kustomize makes none. */
export const ONLY_PATCHES = ['-n', 'team-a', ...DEFAULT_FIXES.flatMap((fix) => ['--skip', fix])];

/** Quotes what Go's YAML would take for a boolean or a number. */
export const yamlOf = (value: unknown) =>
  stringify(value, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });

export const identityOf = ({ apiVersion, kind, metadata }: any) =>
  [kind, metadata?.name, metadata?.namespace || '', apiVersion].join(' ');

type Files = Record<string, string>;

const filesOf = (fields: object, files: Files) => ({
  'kustomization.yaml': yamlOf({ resources: ['all.yaml'], ...fields }),
  ...files,
});

export const runKustomize = (input: string, fields: object, files: Files = {}) =>
  exec(tool('kustomize'), ['build', folderWith({ ...filesOf(fields, files), 'all.yaml': input })]);

export const runOurs = (input: string, fields: object, files: Files = {}) =>
  fixup([...ONLY_PATCHES, '--kustomize', folderWith(filesOf(fields, files))], input);

const MERGED =
  /^(?:(?:initC|c)ontainers|env|ports|volumes|volumeMounts|(?:imagePullS|s)ecrets|webhooks|hostAliases|topologySpreadConstraints)$/;

/** kustomize moves the items that a merge names, so the order of such a list is not compared with it. */
export function withListsSorted(value: any, key = ''): any {
  if (isPlainObject(value)) return mapValues(value, (below, name) => withListsSorted(below, name));
  if (!Array.isArray(value)) return value;
  const items = value.map((item) => withListsSorted(item));
  const nameOf = (item: any) =>
    String(item?.mountPath ?? item?.containerPort ?? item?.port ?? item?.ip ?? item?.topologyKey ?? item?.name);
  return MERGED.test(key) ? sortBy(items, nameOf, 'protocol', 'whenUnsatisfiable') : items;
}

/** Sorted, since kustomize has an order of its own and Helm sorts again. */
export async function objectsOf(run: ReturnType<typeof runOurs>) {
  return sortBy(await kubectlReads((await ok(run)).stdout), identityOf);
}
