// What every pin but pin-secrets shares.
import { get } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Placed } from '../../manifest/placed.ts';
import { isFields } from '../../yaml/value.ts';
import type { Destination } from '../fix.ts';
import type { Resource } from '../resource.ts';
import { labelsAt, type Labels } from './label-selectors.ts';
import type { PinFacts } from '../pin/pin.ts';

export const POD_LABELS: Path = ['spec', 'template', 'metadata', 'labels'];

/** How the host will apply the manifests. */
export interface Applying {
  readonly applyMethod: Destination['applyMethod'];
  /** The objects of the stored revisions that may be live. The last is the one that Helm compares with. */
  readonly revisions: readonly (readonly KubeObject[])[];
  /** The hooks that run before the objects are applied. */
  readonly earlyHooks: readonly KubeObject[];
  /** By `objectKey`: the workloads that a step gives the chart's own spec. */
  readonly handedOver: ReadonlySet<string>;
}

export interface Pinnable extends Placed {
  readonly resource: Resource;
  readonly live: LiveObject;
}

/** The objects that are live, and that a pin may edit. */
export function pinnable(resources: readonly Resource[], facts: PinFacts): Pinnable[] {
  return resources.flatMap((resource) => {
    const { object } = resource;
    const id = facts.place(object);
    const live = facts.live.get(objectKey(id));
    if (!live || live.metadata.deletionTimestamp || isHook(object) || resource.isNamedBy(facts.options.recreate))
      return [];
    return { id, object, resource, live };
  });
}

/** The same object among others, such as those of a stored revision. */
export function twinAmong(
  others: readonly KubeObject[],
  object: KubeObject,
  { place }: Pick<PinFacts, 'place'>,
): KubeObject | undefined {
  const key = objectKey(place(object));
  return others.find((each) => each.id.name === object.id.name && objectKey(place(each)) === key);
}

/** A map of strings in a live object. */
export function liveLabelsAt(live: LiveObject, path: Path): Map<string, string> {
  const found: unknown = get(live, path);
  return new Map(isFields(found) ? Object.entries(found as Record<string, string>) : []);
}

/** Edits only the keys that differ. */
export function setLabels(resource: Resource, path: Path, labels: Labels, why: string): void {
  const present = labelsAt(resource, path);
  for (const [key, value] of labels) if (present.get(key) !== value) resource.set([...path, key], value, why);
  for (const key of resource.keys(path)) if (!labels.has(key)) resource.delete([...path, key], why);
}
