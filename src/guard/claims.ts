// A StatefulSet's claims are in no manifest. They are found by their names: TEMPLATE-SET-ORDINAL.
import { difference, get, intersection, uniqBy } from 'lodash-es';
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
  /** Where the old set mounts the claim by name: that one, and the claims that the heir names in its place. */
  readonly byName?: { readonly claim: string; readonly instead: readonly string[] };
}

const POD: Path = ['spec', 'template', 'spec'];
const MAIN_CONTAINER: Path = [...POD, 'containers', 0];

export function claimTemplatesOf(set: KubeObject): string[] {
  if (set.groupKind !== STATEFUL_SET) return [];
  return textsAt(set, ['spec', 'volumeClaimTemplates', EACH, 'metadata', 'name']);
}

/** Where a set is renamed or moved, or a claim or a claim template gives way to another volume. */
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
    const same = next.get(placedKey(id, change));
    const heir = same ?? heirAmong(newcomers, manifest);
    if (!heir) return [];
    const succession = { old: manifest, heir, oldId: placed(id, change), heirId: placed(heir.id, change) };
    return [...strandedTemplates(succession, same !== undefined), ...strandedByName(succession)];
  });
}

interface Succession {
  readonly old: KubeObject;
  readonly heir: KubeObject;
  readonly oldId: ObjectId;
  readonly heirId: ObjectId;
}

function strandedTemplates({ old, heir, oldId, heirId }: Succession, isSame: boolean): Stranding[] {
  const [templates, nextTemplates] = [claimTemplatesOf(old), claimTemplatesOf(heir)];
  const left = templates.filter((name) => !isSame || !nextTemplates.includes(name));
  const fresh = nextTemplates.filter((name) => !isSame || !templates.includes(name));
  if (left.length === 0) return [];
  const isStillMounted = intersection(mountPathsOf(old, left), mountPathsOf(heir)).length > 0;
  if (fresh.length === 0 && !isStillMounted) return [];
  const mounted = [...namedClaimsOf(heir).values()];
  return [{ old: { id: oldId, templates: left }, heir: { id: heirId, templates: fresh }, mounted }];
}

/** A volume takes a claim's place if it has the same name or mount path, or else if it is a new claim template. */
function strandedByName({ old, heir, oldId, heirId }: Succession): Stranding[] {
  const [named, nextNamed] = [namedClaimsOf(old), namedClaimsOf(heir)];
  const mounted = [...nextNamed.values()];
  return [...named].flatMap(([volume, claim]) => {
    if (mounted.includes(claim)) return [];
    const paths = mountPathsOf(old, [volume]);
    if (paths.length === 0) return [];
    const takesPlace = (name: string): boolean =>
      name === volume || intersection(paths, mountPathsOf(heir, [name])).length > 0;
    const instead = [...nextNamed].filter(([name]) => takesPlace(name)).map(([, name]) => name);
    const isScratch = ['emptyDir', 'ephemeral']
      .flatMap((type) => heir.find([...POD, 'volumes', EACH, type]))
      .some((path) => takesPlace(heir.text([...path.slice(0, -1), 'name']) ?? ''));
    const inPlace = claimTemplatesOf(heir).filter(takesPlace);
    const isReplaced = inPlace.length + instead.length > 0 || isScratch;
    const templates = isReplaced ? inPlace : difference(claimTemplatesOf(heir), claimTemplatesOf(old));
    if (!isReplaced && templates.length === 0) return [];
    return { old: { id: oldId, templates: [] }, heir: { id: heirId, templates }, mounted, byName: { claim, instead } };
  });
}

/** By volume. A claim template overrides a volume of its own name. */
function namedClaimsOf(set: KubeObject): Map<string, string> {
  const templates = claimTemplatesOf(set);
  const pairs = set
    .find([...POD, 'volumes', EACH, 'persistentVolumeClaim', 'claimName'])
    .map((path) => [set.text([...path.slice(0, -2), 'name']) ?? '', set.text(path) ?? ''] as const);
  return new Map(pairs.filter(([volume]) => !templates.includes(volume)));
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
