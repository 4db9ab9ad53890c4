// Label values that the server refuses for a `+` or for their length. Selectors change with them, and so still match.
import { groupBy } from 'lodash-es';
import { EACH, endsWith, type Path, type Pattern } from '../../../findings/path.ts';
import { isCrd } from '../../../kubernetes/crd.ts';
import { isLabelValue } from '../../../kubernetes/names.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import { selectorsOf, valueHoldersOf } from '../../../kubernetes/selectors.ts';
import type { Resource } from '../../resource.ts';
import { CORRECT_IT, replaceFaulty } from './repairs.ts';

const MAX_LENGTH = 63;
const ANY_KEY = /^/;
const LABEL: Pattern = ['metadata', 'labels', ANY_KEY];
/** In a custom resource these may or may not hold label values. */
const LOOK_ALIKES: readonly Pattern[] = [
  [/labels$|selector$/i, ANY_KEY],
  ['matchExpressions', EACH, 'values', EACH],
];

interface Use {
  readonly resource: Resource;
  readonly path: Path;
  readonly key: string;
  readonly value: string;
}

export function repairLabelValues(resources: readonly Resource[]): void {
  const labels = resources.flatMap((resource) => usesAt(resource, labelPaths(resource)));
  const selectors = resources.flatMap((resource) => usesAt(resource, selectorPaths(resource)));
  const faulty = [...labels, ...selectors].filter(({ value }) => !isLabelValue(value));
  if (faulty.length === 0) return;
  const values = new Set(faulty.map(({ value }) => value));
  const copies = resources
    .flatMap((resource) => usesAt(resource, lookAlikePaths(resource)))
    .filter(({ value }) => values.has(value));
  // Two values may be cut to one only where no selector tells them apart.
  const selected = new Set([...selectors, ...copies].map(outcomeOf));
  const merged = new Set(
    Object.entries(groupBy([...labels, ...selectors], outcomeOf)).flatMap(([outcome, uses]) =>
      selected.has(outcome) && new Set(uses.map(({ value }) => withoutPlus(value))).size > 1 ? outcome : [],
    ),
  );
  for (const use of [...faulty, ...copies]) repair(use, merged.has(outcomeOf(use)));
}

function outcomeOf({ key, value }: Use): string {
  return JSON.stringify([key, repaired(value)]);
}

function withoutPlus(value: string): string {
  return value.replaceAll('+', '_');
}

function repair({ resource, path, value }: Use, wouldMerge: boolean): void {
  const valid = repaired(value);
  const isLong = value.length > MAX_LENGTH;
  const fault = isLong ? `the label value is over ${MAX_LENGTH} characters` : 'a label value cannot hold "+"';
  if (valid === '' || !isLabelValue(valid)) {
    resource.warn(path, 'a label value is letters and digits, with "-", "_" or "." between them; left it', CORRECT_IT);
  } else if (wouldMerge) {
    resource.warn(path, `${fault}; left it, since a selector could no longer tell it from another`, CORRECT_IT);
  } else {
    replaceFaulty(resource, path, valid, {
      fault,
      done: isLong ? 'cut it' : 'wrote "_" for it',
      brief: 'made a label value valid',
    });
  }
}

/** As the helpers of `helm create` do. A cut can end on a character that no value may end on. */
function repaired(value: string): string {
  const plain = withoutPlus(value);
  return plain.length > MAX_LENGTH ? plain.slice(0, MAX_LENGTH).replace(/[-_.]+$/, '') : plain;
}

function usesAt(resource: Resource, paths: readonly Path[]): Use[] {
  return paths.flatMap((path) => {
    const [value, last] = [resource.string(path), path.at(-1)];
    const key = typeof last === 'string' ? last : (resource.string([...path.slice(0, -2), 'key']) ?? '');
    return value === undefined ? [] : { resource, path, key, value };
  });
}

/** An object's own labels; in a built-in kind, those of its templates too. */
function labelPaths(resource: Resource): Path[] {
  const hasTemplates =
    isBuiltIn(resource.id) && !isCrd(resource) && (resource.has(['spec']) || resource.has(['template']));
  return hasTemplates ? pathsEndingIn(resource, [LABEL], ['labels']) : childrenOf(resource, ['metadata', 'labels']);
}

function selectorPaths(resource: Resource): Path[] {
  // The values in a quota's scopeSelector are names of priority classes.
  const selectors = resource.groupKind === 'ResourceQuota' ? [] : selectorsOf(resource.groupKind);
  const holders = selectors.flatMap(valueHoldersOf).flatMap((pattern) => resource.find(pattern));
  return holders.flatMap((holder) => childrenOf(resource, holder));
}

function lookAlikePaths(resource: Resource): Path[] {
  if (isBuiltIn(resource.id)) return [];
  return pathsEndingIn(resource, LOOK_ALIKES, ['']).filter(([first]) => first !== 'metadata');
}

/** `words` are as for Reader's walk. */
function pathsEndingIn(resource: Resource, patterns: readonly Pattern[], words: readonly string[]): Path[] {
  const holders: Path[] = [];
  resource.walk(words, (path) => {
    if (patterns.some((pattern) => endsWith(path, pattern.slice(0, -1)))) holders.push(path);
    return true;
  });
  return holders.flatMap((holder) => childrenOf(resource, holder));
}

function childrenOf(resource: Resource, path: Path): Path[] {
  const type = resource.typeAt(path);
  if (type === 'list') return resource.items(path);
  return type === 'map' ? resource.keys(path).map((key) => [...path, key]) : [];
}
