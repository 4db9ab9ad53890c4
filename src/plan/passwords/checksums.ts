// A chart computes `checksum/secret` by rendering its Secret once more, so the sum is of a third password that nobody
// sees. We cannot redo the sum, but can make it change exactly when what it may cover changes.
import type { Reader } from '../../manifest/reader.ts';
import { digestOf } from './encodings.ts';
import { isInMetadata, isSecret, type Place } from './places.ts';
import { chartOf, type Release } from './release.ts';

/**
 * `holders` are the objects in which something was kept, and `finalText` gives a place's text after that.
 * Undefined leaves the sum random.
 */
export function steadyChecksum(
  checksum: Place,
  release: Release,
  holders: readonly Reader[],
  finalText: (place: Place) => string,
): string | undefined {
  const mentioned = new Set([...release.placesOf(checksum.object).values()].map(({ text }) => text));
  const isMentioned = ({ id }: Reader): boolean => mentioned.has(id.name ?? '');
  const configs = release.next.filter((object) => isSecret(object) || object.groupKind === 'ConfigMap');
  const near = configs.filter(
    (object) => holders.includes(object) && (isMentioned(object) || chartOf(object) === chartOf(checksum.object)),
  );
  if (near.length === 0) return undefined;
  const isBeside = ({ source }: Reader): boolean => source !== undefined && near.some((each) => each.source === source);
  const covered = configs.filter((object) => near.includes(object) || isMentioned(object) || isBeside(object));

  const contentOf = (places: Iterable<Place>, textOf: (place: Place) => string): string => {
    const data = [...places].filter((place) => place.path.length > 1 && !isInMetadata(place));
    return JSON.stringify(data.map((place) => `${place.address}\0${textOf(place)}`).sort());
  };
  const contents = covered.map((object) => contentOf(release.placesOf(object).values(), finalText));
  const isUnchanged = covered.every((object, index) =>
    release
      .formerOf(object)
      .some((old) => contentOf(release.placesOf(old).values(), ({ text }) => text) === contents[index]),
  );
  const [old] = release.at(checksum);
  return isUnchanged && old ? old.text : digestOf('sha512', contents.join()).slice(0, checksum.text.length);
}
