// Numbers and booleans where the API server takes only a string. A custom resource's own fields may take either.
import { memoize } from 'lodash-es';
import { EACH, type Path } from '../../../findings/path.ts';
import { namespaceFieldsOf } from '../../../kubernetes/namespace-fields.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import { selectorsOf, valueHoldersOf } from '../../../kubernetes/selectors.ts';
import type { Resource } from '../../resource.ts';

/** Many patterns as one tree, so that a branch which an object lacks costs one look. */
interface PatternTree {
  readonly below: Map<Path[number], PatternTree>;
  isEnd: boolean;
}

const selectorTree = memoize((groupKind: string) => treeOf(selectorsOf(groupKind).flatMap(valueHoldersOf)));
const namespaceTree = memoize((groupKind: string) => treeOf(namespaceFieldsOf(groupKind)));

export function quoteMetadata(resource: Resource, metadata: Path): void {
  for (const map of ['annotations', 'labels']) {
    if (resource.typeAt([...metadata, map]) === 'map') quoteValues(resource, [...metadata, map]);
  }
  if (metadata.length === 1 || isBuiltIn(resource.id)) quote(resource, [...metadata, 'namespace']);
}

export function quoteSelectors(resource: Resource): void {
  visit(resource, selectorTree(resource.groupKind), [], quoteValues);
}

export function quoteNamespaces(resource: Resource): void {
  visit(resource, namespaceTree(resource.groupKind), [], quote);
}

function treeOf(patterns: readonly Path[]): PatternTree {
  const root: PatternTree = { below: new Map(), isEnd: false };
  for (const pattern of patterns) {
    let tree = root;
    for (const step of pattern) {
      const next = tree.below.get(step) ?? { below: new Map(), isEnd: false };
      tree.below.set(step, next);
      tree = next;
    }
    tree.isEnd = true;
  }
  return root;
}

/** It passes over a field of the wrong type, which is for Helm or --conform to judge. */
function visit(resource: Resource, tree: PatternTree, path: Path, act: typeof quote): void {
  if (tree.isEnd) act(resource, path);
  for (const [step, below] of tree.below) {
    const paths = step !== EACH ? [[...path, step]] : resource.typeAt(path) === 'list' ? resource.items(path) : [];
    for (const each of paths) if (resource.has(each)) visit(resource, below, each, act);
  }
}

function quoteValues(resource: Resource, holder: Path): void {
  const type = resource.typeAt(holder);
  if (type === 'map') for (const key of resource.keys(holder)) quote(resource, [...holder, key]);
  else if (type === 'list') for (const item of resource.items(holder)) quote(resource, item);
}

function quote(resource: Resource, path: Path): void {
  const spelt = resource.string(path) === undefined ? resource.text(path) : undefined;
  if (spelt !== undefined) resource.set(path, spelt, 'quoted a number or boolean, since the value must be a string');
}
