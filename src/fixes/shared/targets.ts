// Which objects a patch is for. A target is chosen by its head alone, so nothing below `metadata` is parsed.
import { compact, minBy, sortBy, sumBy } from 'lodash-es';
import type { ObjectId } from '../../findings/finding.ts';
import { groupOf } from '../../kubernetes/group-kind.ts';
import { FILENAME_MARKER } from '../../kubernetes/origin.ts';
import type { ReleaseNamespace } from '../../kubernetes/release-namespace.ts';
import { isBuiltIn, type Scopes } from '../../kubernetes/scopes.ts';
import { meets, type Requirement } from '../../kubernetes/selector-text.ts';
import type { Resource } from '../resource.ts';

/** A string is matched exactly. */
export type TextPattern = string | RegExp;

/** What it leaves out, any object fits. */
export interface PatchTarget {
  readonly group?: TextPattern;
  readonly version?: TextPattern;
  readonly kind?: TextPattern;
  readonly name?: TextPattern;
  readonly namespace?: TextPattern;
  readonly labels?: readonly Requirement[];
  readonly annotations?: readonly Requirement[];
  /** It is the head of a strategic-merge patch, so it means one object. With no namespace, that is the release's. */
  readonly isHead?: true;
}

export interface TargetContext {
  readonly namespace: ReleaseNamespace;
  readonly scopes: Scopes;
}

/** The objects by the values of one field. It may hold an object that has changed since, so each hit is checked. */
interface Table {
  readonly valuesOf: (resource: Resource) => (string | undefined)[];
  readonly rows: Map<string, Set<Resource>>;
}

const DOTTED = /^\/\^\(\?:([\w:.-]+)\)\$\/$/;
/** Each table holds every object, so past this many a pattern is tried on each object instead. */
const MOST_TABLES = 64;

function enter({ valuesOf, rows }: Table, resource: Resource): void {
  for (const value of valuesOf(resource))
    if (value !== undefined) rows.set(value, (rows.get(value) ?? new Set()).add(resource));
}

export function fitsTarget(pattern: TextPattern | undefined, text: string): boolean {
  return pattern === undefined || (typeof pattern === 'string' ? pattern === text : pattern.test(text));
}

/** Every id that each object has had, the present one last. */
export type IdHistory = Map<Resource, ObjectId[]>;

/** The objects that one kustomization works on. An object answers to its earlier names too, as in kustomize. */
export class TargetIndex {
  private readonly places = new Map<Resource, number>();
  private readonly tables = new Map<string, Table>();

  constructor(
    readonly resources: readonly Resource[],
    private readonly surroundings: TargetContext,
    /** kustomize takes an object with no namespace to be in `default`, and kustomizations are written to suit. */
    private readonly answersToDefault: boolean,
    /** An overlay shares it with its bases. */
    private readonly ids: IdHistory = new Map(),
  ) {
    resources.forEach((resource, place) => {
      this.places.set(resource, place);
      if (!ids.has(resource)) ids.set(resource, [resource.id]);
    });
  }

  /** Those that no patch has deleted. */
  get staying(): Resource[] {
    return this.resources.filter((resource) => !resource.dropped);
  }

  /** Every id that it has had here, the present one last. */
  idsOf(resource: Resource): readonly ObjectId[] {
    return this.ids.get(resource) ?? [];
  }

  /** To be called after an edit that may have touched the head. */
  update(resource: Resource): void {
    const ids = this.ids.get(resource);
    if (ids?.at(-1) !== resource.id) ids?.push(resource.id);
    for (const table of this.tables.values()) enter(table, resource);
  }

  select(target: PatchTarget): Resource[] {
    return this.candidates(target).filter((resource) => !resource.dropped && this.matches(resource, target));
  }

  private candidates({ name, kind, labels = [] }: PatchTarget): readonly Resource[] {
    const ofKind = (resource: Resource): string[] => this.idsOf(resource).map((id) => id.kind);
    const choices = [
      this.named(name),
      typeof kind === 'string' ? [this.having('kind', ofKind, kind)] : undefined,
      ...labels
        .filter(({ operator }) => operator === 'in')
        .map(({ key, values }) =>
          values.map((value) => this.having(`label ${key}`, (resource) => [entryOf(resource, 'labels', key)], value)),
        ),
    ];
    const fewest = minBy(compact(choices), (sets) => sumBy(sets, ({ size }) => size));
    if (!fewest) return this.resources;
    return sortBy([...new Set(fewest.flatMap((set) => [...set]))], (resource) => this.places.get(resource));
  }

  /** A name with dots, as every CRD has, is a pattern. It is looked up among names that have dots put in the same places. */
  private named(name: TextPattern | undefined): ReadonlySet<Resource>[] | undefined {
    const text = name instanceof RegExp ? DOTTED.exec(String(name))?.[1] : name;
    if (text === undefined) return undefined;
    const dots = name instanceof RegExp ? [...text.matchAll(/\./g)].map(({ index }) => index) : [];
    const masked = (each: string): string => dots.reduce((so, at) => `${so.slice(0, at)}.${so.slice(at + 1)}`, each);
    const field = `name ${dots.join()}`;
    if (dots.length > 0 && !this.tables.has(field) && this.tables.size >= MOST_TABLES) return undefined;
    return [this.having(field, (resource) => this.idsOf(resource).map((id) => masked(id.name ?? '')), text)];
  }

  private having(field: string, valuesOf: Table['valuesOf'], value: string): ReadonlySet<Resource> {
    let table = this.tables.get(field);
    if (!table) {
      this.tables.set(field, (table = { valuesOf, rows: new Map() }));
      for (const resource of this.resources) enter(table, resource);
    }
    return table.rows.get(value) ?? new Set();
  }

  private matches(resource: Resource, target: PatchTarget): boolean {
    const ids = this.idsOf(resource);
    const isNamed = (id: ObjectId): boolean => fitsTarget(target.name, id.name ?? '');
    const isPlaced = (id: ObjectId): boolean => this.isInNamespace(id, target);
    if (target.isHead) return ids.some((id) => isOfType(id, target) && isNamed(id) && isPlaced(id));
    const ends = [ids[0] ?? resource.id, resource.id];
    const meetsAll = (field: 'labels' | 'annotations'): boolean =>
      (target[field] ?? []).every((requirement) => meets(requirement, entryOf(resource, field, requirement.key)));
    return (
      ends.some(isNamed) &&
      isOfType(resource.id, target) &&
      meetsAll('labels') &&
      meetsAll('annotations') &&
      ends.some(isPlaced)
    );
  }

  /** It asks for the release namespace only where the answer depends on it. */
  private isInNamespace(id: ObjectId, { namespace: wanted, isHead }: PatchTarget): boolean {
    const { namespace: release, scopes } = this.surroundings;
    if (wanted === undefined && !isHead) return true;
    const isDefault = (pattern: TextPattern | undefined): boolean =>
      this.answersToDefault && fitsTarget(pattern, 'default');
    // kustomize knows the scope of built-in kinds alone.
    if (scopes.of(id) === 'Cluster')
      return (
        isHead ?? (fitsTarget(wanted, id.namespace ?? '') || (!id.namespace && !isBuiltIn(id) && isDefault(wanted)))
      );
    if (id.namespace === undefined)
      return wanted === undefined || isDefault(wanted) || fitsTarget(wanted, release.required());
    return wanted === undefined
      ? isDefault(id.namespace) || id.namespace === release.required()
      : fitsTarget(wanted, id.namespace);
  }
}

export function isOfType({ apiVersion, kind }: ObjectId, target: PatchTarget): boolean {
  return (
    fitsTarget(target.kind, kind) &&
    fitsTarget(target.group, groupOf(apiVersion)) &&
    fitsTarget(target.version, apiVersion.slice(apiVersion.indexOf('/') + 1))
  );
}

/** A label or annotation as "helm template" prints it. */
function entryOf(resource: Resource, field: 'labels' | 'annotations', key: string): string | undefined {
  return key === FILENAME_MARKER ? undefined : resource.text(['metadata', field, key]);
}
