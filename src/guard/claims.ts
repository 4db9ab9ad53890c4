// A StatefulSet's claims are in no manifest. They are found by their names: TEMPLATE-SET-ORDINAL.
import { get, intersection, uniqBy } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { EACH, type Path } from '../findings/path.ts';
import { isHook } from '../kubernetes/annotations.ts';
import { splitImage } from '../kubernetes/images.ts';
import { STATEFUL_SET, WHEN_DELETED } from '../kubernetes/kinds.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { KubeObject } from '../manifest/object.ts';
import { placed, placedKey, type Change } from './change.ts';
import type { Held } from './departures.ts';

/** A StatefulSet, and some of its claim templates. */
export interface ClaimSet {
  readonly id: ObjectId;
  readonly templates: readonly string[];
}

/** Claims that no pod would mount any longer, while `heir` starts in their place. */
export interface Stranding {
  readonly old: ClaimSet;
  /** With no template, it starts on a volume that is no claim. */
  readonly heir: ClaimSet;
  /** The claims that the heir mounts by name. */
  readonly mounted: readonly string[];
}

const POD: Path = ['spec', 'template', 'spec'];
const MAIN_CONTAINER: Path = [...POD, 'containers', 0];

export function claimTemplatesOf(set: KubeObject): string[] {
  if (set.groupKind !== STATEFUL_SET) return [];
  return textsAt(set, ['spec', 'volumeClaimTemplates', EACH, 'metadata', 'name']);
}

/** Where a set is renamed or moved, or a claim template gives way to another volume. */
export function strandingsOf(held: readonly Held[], change: Change): Stranding[] {
  const sets = uniqBy(
    held.filter(({ manifest }) => manifest.groupKind === STATEFUL_SET),
    ({ id }) => placedKey(id, change),
  );
  const heldKeys = new Set(sets.map(({ id }) => placedKey(id, change)));
  const next = new Map(
    change.after.filter((each) => each.groupKind === STATEFUL_SET).map((each) => [placedKey(each.id, change), each]),
  );
  const newcomers = [...next].filter(([key, set]) => !heldKeys.has(key) && !isHook(set)).map(([, set]) => set);
  return sets.flatMap(({ id, manifest }) => {
    const templates = claimTemplatesOf(manifest);
    if (templates.length === 0) return [];
    const same = next.get(placedKey(id, change));
    const heir = same ?? heirAmong(newcomers, manifest);
    if (!heir) return [];
    const nextTemplates = claimTemplatesOf(heir);
    const left = templates.filter((name) => !same || !nextTemplates.includes(name));
    const fresh = nextTemplates.filter((name) => !same || !templates.includes(name));
    const isStillMounted = intersection(mountPathsOf(manifest, left), mountPathsOf(heir)).length > 0;
    if (left.length === 0 || (fresh.length === 0 && !isStillMounted)) return [];
    return {
      old: { id: placed(id, change), templates: left },
      heir: { id: placed(heir.id, change), templates: fresh },
      mounted: textsAt(heir, [...POD, 'volumes', EACH, 'persistentVolumeClaim', 'claimName']),
    };
  });
}

/** Nothing says that a set was renamed, so the new one that is most like it counts, if any is like it at all. */
function heirAmong(newcomers: readonly KubeObject[], old: KubeObject): KubeObject | undefined {
  const traits = traitsOf(old);
  const likeness = newcomers.map((set) => intersection(traits, traitsOf(set)).length);
  return newcomers[likeness.indexOf(Math.max(1, ...likeness))];
}

function traitsOf(set: KubeObject): string[] {
  const image = set.string([...MAIN_CONTAINER, 'image']);
  const traits = {
    name: set.id.name,
    service: set.string(['spec', 'serviceName']),
    selector: JSON.stringify(set.get(['spec', 'selector'])),
    container: set.string([...MAIN_CONTAINER, 'name']),
    program: image && splitImage(image).name.split('/').at(-1),
  };
  return [
    ...Object.entries(traits).flatMap(([trait, value]) => (value ? `${trait} ${value}` : [])),
    ...claimTemplatesOf(set).flatMap((name) => mountPathsOf(set, [name]).map((path) => `mount ${name} ${path}`)),
  ];
}

/** Where the pod mounts the named volumes, or any. */
function mountPathsOf(set: KubeObject, volumes?: readonly string[]): string[] {
  return set
    .find([...POD, 'containers', EACH, 'volumeMounts', EACH])
    .filter((mount) => volumes?.includes(set.text([...mount, 'name']) ?? '') ?? true)
    .flatMap((mount) => set.text([...mount, 'mountPath']) ?? []);
}

function textsAt(object: KubeObject, pattern: Path): string[] {
  return object.find(pattern).flatMap((path) => object.text(path) ?? []);
}

/** Those of a namespace's live claims that are the set's, also of pods that it has scaled away. */
export function claimsOf({ id, templates }: ClaimSet, claims: readonly LiveObject[]): LiveObject[] {
  const stems = templates.map((template) => `${template}-${id.name}`);
  return claims.filter(({ metadata: { name, deletionTimestamp } }) => {
    const stem = /^(.*)-\d+$/.exec(name)?.[1];
    return stem !== undefined && stems.includes(stem) && !deletionTimestamp;
  });
}

/** The claims that go with a live set. One whose pod was scaled away keeps its owner when the policy changes. */
export function claimsDeletedWith(set: ClaimSet, live: LiveObject, claims: readonly LiveObject[]): LiveObject[] {
  const own = get(live, WHEN_DELETED) === 'Delete' ? claimsOf(set, claims) : [];
  return claims.filter(
    (claim) => own.includes(claim) || claim.metadata.ownerReferences?.some(({ uid }) => uid === live.metadata.uid),
  );
}
