// Reads labels, and the selectors in an object that ask about them.
import { EACH, endsWith, type Path } from '../../findings/path.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { DESCRIBING_KEY, isPolicy } from '../../kubernetes/pod-specs.ts';
import { isBuiltIn } from '../../kubernetes/scopes.ts';
import { meets, type Requirement } from '../../kubernetes/selector-text.ts';
import { podSelectorPlacesOf, selectorsOf, type LabelPlace } from '../../kubernetes/selectors.ts';
import type { Reader } from '../../manifest/reader.ts';

export type Labels = ReadonlyMap<string, string>;

interface Place {
  readonly path: Path;
  /** The kind that it selects, in lower case. Undefined where it may be any. */
  readonly kind: string | undefined;
  /** Whether it looks no further than its owner's namespace. */
  readonly isLocal: boolean;
}

export interface Selector<Owner extends Reader = Reader> extends Place {
  readonly owner: Owner;
  readonly requirements: readonly Requirement[];
}

/** What a custom resource's plain `selector` selects, where that is not pods. */
const SELECTS: ReadonlyMap<string, string> = new Map([
  ['ServiceMonitor.monitoring.coreos.com', 'service'],
  ['VMServiceScrape.operator.victoriametrics.com', 'service'],
]);

const OPERATORS: ReadonlyMap<string | undefined, Requirement['operator']> = new Map([
  ['NotIn', 'notin'],
  ['Exists', 'exists'],
  ['DoesNotExist', 'absent'],
]);

/** The selectors of pods whose place is certain, and not only a convention. */
export function podSelectorsIn<Owner extends Reader>(owner: Owner): Selector<Owner>[] {
  return podSelectorPlacesOf(owner.groupKind)
    .flatMap((place) => builtInPlaces(owner, place))
    .map((place) => ({ ...place, owner, requirements: requirementsAt(owner, place.path) }))
    .filter(({ requirements }) => requirements.length > 0);
}

/** Those that ask about one of the keys. */
export function selectorsIn<Owner extends Reader>(owner: Owner, keys: readonly string[]): Selector<Owner>[] {
  if (isCrd(owner) || isPolicy(owner.id.apiVersion) || !owner.document.mayMention(undefined, keys)) return [];
  const places = isBuiltIn(owner.id)
    ? selectorsOf(owner.groupKind).flatMap((place) => builtInPlaces(owner, place))
    : customPlaces(owner, keys);
  return places
    .map((place) => ({ ...place, owner, requirements: requirementsAt(owner, place.path) }))
    .filter(({ requirements }) => requirements.some(({ key }) => keys.includes(key)));
}

function builtInPlaces(owner: Reader, { path: pattern, form, of }: LabelPlace): Place[] {
  if (of === 'nodes' || form === 'requirements' || pattern.includes('metrics')) return [];
  const kind = of === 'pods' ? 'pod' : of === 'namespaces' ? 'namespace' : otherKindAt(pattern);
  // A field of the wrong type is for the API server, or --conform, to speak of.
  let paths: Path[] = [[]];
  for (const step of pattern) {
    paths = paths.flatMap((path) => (step !== EACH ? [[...path, step]] : itemsAt(owner, path)));
  }
  return paths.map((path) => {
    const looksAbroad = ['namespaceSelector', 'namespaces'].some((key) => owner.has([...path.slice(0, -1), key]));
    return { path, kind, isLocal: of === 'pods' && !looksAbroad };
  });
}

function otherKindAt(pattern: Path): string | undefined {
  if (pattern.includes('aggregationRule')) return 'clusterrole';
  return endsWith(pattern, ['spec', 'selector']) ? 'persistentvolume' : undefined;
}

/** By convention, `serviceMonitorSelector` selects ServiceMonitors, and `selector` pods. */
function customPlaces(owner: Reader, keys: readonly string[]): Place[] {
  const places: Place[] = [];
  owner.walk(keys, (path) => {
    const [, prefix] = /^(\w{0,63})selector$/i.exec(String(path.at(-1))) ?? [];
    if (prefix === undefined) return !endsWith(path, [DESCRIBING_KEY]);
    const selected = prefix.toLowerCase();
    const kind = /^(?:|label|workload|endpoint)$/.test(selected)
      ? (SELECTS.get(owner.groupKind) ?? 'pod')
      : selected.replace(/^.+(?=namespace$)/, '').replace(/^rule$/, 'prometheusrule');
    places.push({ path, kind, isLocal: false });
    return false;
  });
  return places;
}

export function requirementsAt(owner: Reader, path: Path): Requirement[] {
  const equalities = [...labelsAt(owner, path), ...labelsAt(owner, [...path, 'matchLabels'])];
  return [
    ...equalities.map(([key, value]) => ({ key, operator: 'in' as const, values: [value] })),
    ...itemsAt(owner, [...path, 'matchExpressions']).map((item) => ({
      key: owner.text([...item, 'key']) ?? '',
      operator: OPERATORS.get(owner.text([...item, 'operator'])) ?? 'in',
      values: itemsAt(owner, [...item, 'values']).map((value) => owner.text(value) ?? ''),
    })),
  ];
}

export function meetsAll(labels: Labels, requirements: readonly Requirement[]): boolean {
  return requirements.every((requirement) => meets(requirement, labels.get(requirement.key)));
}

/** The scalars of a map. */
export function labelsAt(object: Reader, path: Path): Map<string, string> {
  const keys = object.typeAt(path) === 'map' ? object.keys(path) : [];
  const scalars = keys.filter((key) => object.typeAt([...path, key]) === 'scalar');
  return new Map(scalars.map((key) => [key, object.text([...path, key]) ?? '']));
}

function itemsAt(object: Reader, path: Path): Path[] {
  return object.typeAt(path) === 'list' ? object.items(path) : [];
}
