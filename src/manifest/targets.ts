// Which objects a patch is for. A target is chosen by its head alone, so nothing below `metadata` is parsed.
import { minBy } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { groupOf } from '../kubernetes/group-kind.ts';
import type { ReleaseNamespace } from '../kubernetes/release-namespace.ts';
import type { Scopes } from '../kubernetes/scopes.ts';
import { meets, type Requirement } from '../kubernetes/selector-text.ts';
import { FILENAME_MARKER } from '../yaml/document.ts';
import type { Resource } from './resource.ts';

/** A string is matched exactly. */
export type TextPattern = string | RegExp;

/** What it leaves out, any object fits. */
export interface Target {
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

export interface Surroundings {
  readonly namespace: ReleaseNamespace;
  readonly scopes: Scopes;
}

export function fits(pattern: TextPattern | undefined, text: string): boolean {
  return pattern === undefined || (typeof pattern === 'string' ? pattern === text : pattern.test(text));
}

/** The objects that one kustomization works on. An object answers to its earlier names too, as in kustomize. */
export class TargetIndex {
  private readonly places = new Map<Resource, number>();
  private readonly ids = new Map<Resource, ObjectId[]>();
  /** By a field and then by its value. It may hold an object that has changed since, so each hit is checked. */
  private readonly tables = new Map<string, Map<string | undefined, Set<Resource>>>();

  constructor(
    readonly resources: readonly Resource[],
    private readonly surroundings: Surroundings,
    /** kustomize takes an object with no namespace to be in `default`, and kustomizations are written to suit. */
    private readonly answersToDefault: boolean,
  ) {
    resources.forEach((resource, place) => {
      this.places.set(resource, place);
      this.ids.set(resource, [resource.id]);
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
    for (const field of this.tables.keys()) this.enter(field, resource);
  }

  select(target: Target): Resource[] {
    return this.candidates(target).filter((resource) => !resource.dropped && this.matches(resource, target));
  }

  private candidates({ name, kind, labels = [] }: Target): readonly Resource[] {
    const byLabel = labels.filter(({ operator }) => operator === 'in');
    const choices = [
      ...(typeof name === 'string' ? [[this.having('name', name)]] : []),
      ...(typeof kind === 'string' ? [[this.having('kind', kind)]] : []),
      ...byLabel.map(({ key, values }) => values.map((value) => this.having(`label ${key}`, value))),
    ];
    const fewest = minBy(choices, (sets) => sets.reduce((sum, { size }) => sum + size, 0));
    if (!fewest) return this.resources;
    const placeOf = (resource: Resource): number => this.places.get(resource) ?? 0;
    return [...new Set(fewest.flatMap((set) => [...set]))].sort((a, b) => placeOf(a) - placeOf(b));
  }

  private having(field: string, value: string): ReadonlySet<Resource> {
    if (!this.tables.has(field)) {
      this.tables.set(field, new Map());
      for (const resource of this.resources) this.enter(field, resource);
    }
    return this.tables.get(field)?.get(value) ?? new Set();
  }

  private enter(field: string, resource: Resource): void {
    const values =
      field === 'name' || field === 'kind'
        ? this.idsOf(resource).map((id) => id[field])
        : [entryOf(resource, 'labels', field.slice('label '.length))];
    const table = this.tables.get(field);
    for (const value of values) table?.set(value, (table.get(value) ?? new Set()).add(resource));
  }

  private matches(resource: Resource, target: Target): boolean {
    const ids = this.idsOf(resource);
    const isNamed = (id: ObjectId): boolean => fits(target.name, id.name ?? '');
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
  private isInNamespace(id: ObjectId, { namespace: wanted, isHead }: Target): boolean {
    const { namespace: release, scopes } = this.surroundings;
    if (wanted === undefined && !isHead) return true;
    if (scopes.of(id) === 'Cluster') return isHead ?? fits(wanted, id.namespace ?? '');
    const isDefault = (pattern: TextPattern | undefined): boolean => this.answersToDefault && fits(pattern, 'default');
    if (id.namespace === undefined)
      return wanted === undefined || isDefault(wanted) || fits(wanted, release.required());
    return wanted === undefined
      ? isDefault(id.namespace) || id.namespace === release.required()
      : fits(wanted, id.namespace);
  }
}

export function isOfType({ apiVersion, kind }: ObjectId, target: Target): boolean {
  return (
    fits(target.kind, kind) &&
    fits(target.group, groupOf(apiVersion)) &&
    fits(target.version, apiVersion.slice(apiVersion.indexOf('/') + 1))
  );
}

/** A label or annotation as "helm template" prints it. */
function entryOf(resource: Resource, field: 'labels' | 'annotations', key: string): string | undefined {
  return key === FILENAME_MARKER ? undefined : resource.text(['metadata', field, key]);
}
