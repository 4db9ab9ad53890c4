// A new draw may take the place of a password that a running workload has read, and that its data may depend on.
import { once, uniq } from 'lodash-es';
import { describe } from '../../../findings/words.ts';
import { isHook, isOurSecretType } from '../../../kubernetes/annotations.ts';
import { POD_SPECS } from '../../../kubernetes/pod-specs.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { layersOf } from '../../../secrets/encodings.ts';
import { looksDrawn, PASSWORD_NAME, passwordsIn } from '../../../secrets/passwords.ts';
import { isSecretObject, type Place } from '../../../secrets/places.ts';
import { isKept } from './draws.ts';
import { givenFinder } from './given.ts';
import { isOnlyPem } from './pem.ts';
import type { Spot } from './spot.ts';
import { isKeyOfSecret, nameOfPlace, pinsFor, type Weighing } from './weighing.ts';

export function refuseLosses(weighing: Weighing): void {
  refuseMerges(weighing);
  const fresh = weighing.spots.filter(({ place, newDraws }) => isKeyOfSecret(place) && newDraws.length > 0);
  if (fresh.length === 0) return;
  const isGiven = givenFinder(weighing.facts.storedCharts);
  for (const spot of fresh.filter((each) => losesOwnValue(each, isGiven))) {
    const { place, old } = spot;
    if (weighing.earlier.isRecreated(place.object)) continue;
    const reader = readerOf(place, weighing);
    const value = old?.isByHand
      ? 'a value that was set by hand'
      : reader && `a value that ${describe(reader.id)} reads`;
    const problem = `the chart draws ${nameOfPlace(place)} in another form now, which would replace ${value}`;
    if (value) weighing.refuse(place, problem, [place.object], pinsFor(place));
  }
  const heirs = fresh.filter(({ old }) => !old).map(({ place }) => place);
  if (heirs.length > 0) refuseGoneKeys(weighing, heirs, true);
}

/** Two keys had a draw each, and the chart now gives both the same one. */
function refuseMerges(weighing: Weighing): void {
  for (const { place, old, text } of weighing.spots.filter((spot) => isKeyOfSecret(spot.place))) {
    const source = weighing.draws.all.find((draw) => isKept(draw) && draw.value === text && !draw.isPrivate);
    const reader = source && old && old.text !== text ? readerOf(place, weighing) : undefined;
    if (!source || !reader) continue;
    const problem = `${nameOfPlace(place)}, which ${describe(reader.id)} reads, would get the value of ${nameOfPlace(source.origin)}`;
    weighing.refuse(place, problem, [place.object], pinsFor(place));
  }
}

function losesOwnValue({ old, text, newDraws }: Spot, isGiven: (text: string) => boolean): boolean {
  if (!old) return false;
  const final = layersOf(text).join('\0');
  if (/^\S+\s*$/.test(old.text) && !old.text.includes('://')) return !final.includes(old.text.trim());
  const lengths = new Set(newDraws.map(({ length }) => length));
  const words = layersOf(old.text).flatMap((layer) => [
    ...passwordsIn(layer),
    ...(layer.match(/[A-Za-z\d]+/g) ?? []).filter(({ length }) => lengths.has(length)),
  ]);
  const isOneLine = !old.text.trimEnd().includes('\n');
  const isDrawnWhole = newDraws.includes(text);
  return isDrawnWhole || words.some((word) => !final.includes(word) && (isOneLine || !isGiven(word)));
}

/** `heirs` are the keys that come. Only the user knows whether one of them is an old key under a new name. */
export function refuseGoneKeys(weighing: Weighing, heirs: readonly Place[], needsReader: boolean): void {
  const { earlier, facts } = weighing;
  const isGiven = givenFinder(facts.storedCharts);
  const final = once(() => finalSecretTexts(weighing));
  for (const gone of goneKeys(weighing)) {
    const isWord = /^\S+$/.test(gone.text) && !gone.text.includes('://');
    const isPassword = isWord && (PASSWORD_NAME.test(gone.name) || looksDrawn(gone.text));
    const words = isPassword ? [gone.text] : isOnlyPem(gone.text) ? [] : passwordsIn(gone.text);
    if (words.every((word) => isGiven(word) || final().includes(word))) continue;
    const reader = readerOf(gone, weighing);
    const inSameSecret = heirs.filter(({ object }) => earlier.keyOf(object) === earlier.keyOf(gone.object));
    const candidates = inSameSecret.length > 0 ? inSameSecret : heirs;
    if ((needsReader && !reader) || candidates.every(({ object }) => earlier.isRecreated(object))) continue;
    const [heir] = candidates.toSorted((one, other) => distance(one, gone) - distance(other, gone));
    if (!heir) continue;
    const read = reader ? `, which ${describe(reader.id)} reads,` : '';
    const comes = `${nameOfPlace(heir)}${inSameSecret.length > 0 ? '' : ` of ${describe(heir.object.id)}`}`;
    const problem = `${nameOfPlace(gone)}${read} goes, while ${comes} comes with a new value`;
    if (inSameSecret.length > 0) {
      weighing.refuse(gone, problem, [gone.object], [`Secret/${gone.object.id.name}/${heir.name}=${gone.name}`]);
    } else {
      const remedy = `To keep the value, give it to the chart in its values.`;
      const flags = ['--recreate', `Secret/${gone.object.id.name}`];
      weighing.refusals.push({ do: 'refuse', id: facts.place(gone.object), problem, remedy, flags });
    }
  }
}

/** Only for the example in the message. */
function distance(heir: Place, gone: Place): number {
  return Math.abs(heir.text.length - gone.text.length);
}

/** The keys that the installed Secrets have and the next ones lack. */
export function goneKeys({ objects, earlier, facts }: Pick<Weighing, 'objects' | 'earlier' | 'facts'>): Place[] {
  const next = new Map(objects.filter(isSecretObject).map((secret) => [earlier.keyOf(secret), secret]));
  const secrets = (facts.stored ?? objects).filter(
    (object) => isSecretObject(object) && !earlier.isRecreated(object) && !isOurRecord(object),
  );
  return secrets.flatMap((secret) => {
    const twin = next.get(earlier.keyOf(secret));
    // Helm deletes no hook that a chart has dropped, and some hosts show us none.
    if (!twin && isHook(secret)) return [];
    return earlier.keysOf(secret).filter(({ address }) => !twin || !earlier.placesOf(twin).has(address));
  });
}

function isOurRecord(secret: KubeObject): boolean {
  return isOurSecretType(secret.string(['type']));
}

function finalSecretTexts({ objects, earlier, spots }: Weighing): string {
  const rendered = objects.filter(isSecretObject).flatMap((secret) => [...earlier.placesOf(secret).values()]);
  return uniq([...rendered, ...spots].map(({ text }) => text))
    .flatMap(layersOf)
    .join('\0');
}

/** A workload or custom resource of the installed release that stays, and names the Secret or this key of it. */
function readerOf({ object: secret, name: key }: Place, { objects, earlier, facts }: Weighing): KubeObject | undefined {
  const staying = new Set(objects.map((object) => earlier.keyOf(object)));
  const mayRead = (object: KubeObject): boolean =>
    (POD_SPECS.has(object.groupKind) || !isBuiltIn(object.id)) &&
    !isHook(object) &&
    staying.has(earlier.keyOf(object)) &&
    facts.place(object).namespace === facts.place(secret).namespace;
  const installed = facts.stored ?? objects;
  return installed
    .filter(mayRead)
    .find((object) =>
      [...earlier.placesOf(object).values()].some(
        ({ path, text }) =>
          text === secret.id.name &&
          path.some((step) => /secret/i.test(String(step))) &&
          (object.string([...path.slice(0, -1), 'key']) ?? key) === key,
      ),
    );
}
