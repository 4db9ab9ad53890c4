// A StatefulSet's claim templates cannot change, and many charts put their own version into their labels.
import { get, isEqual, mapValues, omit, omitBy, isEmpty, union } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import { STATEFUL_SET } from '../../kubernetes/kinds.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { isFields, type Fields } from '../../yaml/value.ts';
import type { Pin } from './pin.ts';
import { isSameValue } from '../shared/same-value.ts';
import { pinnable, type Applying, type Pinnable } from '../shared/pinnable.ts';

const TEMPLATES: Path = ['spec', 'volumeClaimTemplates'];
/** These decide which claim a pod gets. A change to one is no matter of metadata. */
const DECISIVE: readonly Path[] = [
  ['metadata', 'name'],
  ['metadata', 'annotations', 'volume.beta.kubernetes.io/storage-class'],
  ['spec', 'storageClassName'],
  ['spec', 'accessModes'],
  ['spec', 'resources', 'requests', 'storage'],
];
const WHY = 'keeps the metadata of its claim templates, which cannot change';

export const pinClaimTemplates: Pin<Pick<Applying, 'handedOver'>> = {
  name: 'pin-claim-templates',
  needsLive: (object) => object.groupKind === STATEFUL_SET,
  run(resources, facts) {
    const sets = resources.filter((each) => each.groupKind === STATEFUL_SET && each.typeAt(TEMPLATES) === 'list');
    const held = pinnable(sets, facts).filter((set) => !facts.handedOver.has(objectKey(set.id)) && keepMetadata(set));
    return { heldBack: held.map(({ id }) => ({ id, why: WHY })) };
  },
};

/** Gives whether anything was held back. */
function keepMetadata({ resource, live }: Pinnable): boolean {
  const [wanted, present] = [resource.get(TEMPLATES) as Fields[], get(live, TEMPLATES, []) as Fields[]];
  const isSameClaim = (template: Fields, index: number): boolean =>
    DECISIVE.every((path) => isSameValue(get(template, path), get(present[index], path)));
  if (wanted.length !== present.length || !wanted.every(isSameClaim)) return false;
  const edits = wanted.flatMap((template, index) => {
    const [ours, theirs] = [metadataOf(template), metadataOf(present[index])];
    return union(Object.keys(ours), Object.keys(theirs))
      .filter((key) => !isEqual(ours[key], theirs[key]))
      .map((key) => ({ path: [...TEMPLATES, index, 'metadata', key], value: theirs[key] }));
  });
  for (const { path, value } of edits) {
    if (value === undefined) resource.delete(path, WHY);
    else resource.set(path, value, WHY);
  }
  return edits.length > 0;
}

/** As the server stores it: an empty map is none, and a null in a map is an empty string. */
function metadataOf(template: Fields | undefined): Fields {
  const metadata = omitBy(omit(template?.metadata as Fields, 'creationTimestamp'), isEmpty) as Fields;
  return mapValues(metadata, (value) => (isFields(value) ? mapValues(value, (each) => each ?? '') : value));
}
