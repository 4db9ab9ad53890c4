// `htpasswd` and `bcrypt` draw a salt, so each render has another hash. A comparison takes as long as making one.
import { compareSync, hashSync } from 'bcryptjs';
import { sortBy, uniqBy } from 'lodash-es';
import { editLayers, fromBytes, layersOf } from '../../../secrets/encodings.ts';
import { PASSWORD_NAME } from '../../../secrets/passwords.ts';
import { isSecretObject } from '../../../secrets/places.ts';
import { isKept, type Draw } from './draws.ts';
import { givenValues } from './given.ts';
import { byPosition, isSame, type Spot } from './spot.ts';
import { isKeyOfSecret, nameOfPlace, pinsFor, type Weighing } from './weighing.ts';

const HASH = /\$2[aby]\$\d\d\$[./A-Za-z\d]{53}/g;
const SALT_LENGTH = 29;
const MAX_PASSWORD = 72;
/** The comparisons that one run may make, so that its time stays linear. */
const [TRIES_FOR_EACH, SPARE_TRIES] = [4, 60];

export interface SaltedHash {
  readonly spot: Spot;
  readonly hash: string;
  readonly old: string | undefined;
  readonly isByHand: boolean;
}

/** A password that a hash may be of. */
interface Guess {
  readonly password: string;
  readonly draw?: Draw;
}

function hashesIn(text: string): string[] {
  return layersOf(text).flatMap((layer) => layer.match(HASH) ?? []);
}

function withHashes(text: string, replacements: ReadonlyMap<string, string>): string {
  return editLayers(text, (layer) => layer.replace(HASH, (hash) => replacements.get(hash) ?? hash));
}

/** Gives every sample, and the old text, the first render's hashes, so that the other rules see them as fixed text. */
export function setHashesAside(spots: readonly Spot[]): SaltedHash[] {
  return spots.flatMap((spot) => {
    const positions = spot.old?.isPinned ? [] : (byPosition(spot.samples.map(hashesIn)) ?? []);
    const replacements = new Map<string, string>();
    const found = positions.flatMap((hashes, position) => {
      const [hash = ''] = hashes;
      if (isSame(hashes)) return [];
      const old = oldHash(spot, hash, position, positions.length);
      for (const each of old ? [...hashes, old] : hashes) replacements.set(each, hash);
      const isByHand =
        spot.old?.isByHand === true && !spot.old.rendered.some((text) => old && hashesIn(text).includes(old));
      return { spot, hash, old, isByHand };
    });
    if (found.length === 0) return [];
    spot.samples = spot.samples.map((sample) => withHashes(sample, replacements));
    spot.old &&= { ...spot.old, text: withHashes(spot.old.text, replacements) };
    return found;
  });
}

/** For a spot with one sample: the hashes that its old text lacks. */
export function newHashesIn(spot: Spot): SaltedHash[] {
  const [hashes, olds] = [hashesIn(spot.text), hashesIn(spot.old?.text ?? '')];
  return hashes.flatMap((hash, position) =>
    olds.includes(hash) ? [] : { spot, hash, old: oldHash(spot, hash, position, hashes.length), isByHand: false },
  );
}

/** The one after the same user's name, or else the one at the same position. */
function oldHash({ text, old }: Spot, hash: string, position: number, total: number): string | undefined {
  const start = text.indexOf(hash);
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const linesOf = (whole = ''): string[] => whole.split('\n').filter((line) => line.startsWith(`${before}$2`));
  if (start >= 0 && linesOf(text).length === 1 && linesOf(old?.text).length === 1)
    return hashesIn(linesOf(old?.text).join())[0];
  const olds = hashesIn(old?.text ?? '');
  const isNamedOtherwise = start >= 0 && /^[\w.@-]+:$/.test(before) && linesOf(old?.text).length === 0;
  return olds.length === total && !isNamedOtherwise ? olds[position] : undefined;
}

/** Runs last, once it is known which passwords stay. */
export function settleHashes(hashes: readonly SaltedHash[], weighing: Weighing): void {
  const distinct = uniqBy(
    sortBy(hashes, ({ old }) => old === undefined),
    'hash',
  );
  const budget = { tries: TRIES_FOR_EACH * distinct.length + SPARE_TRIES };
  const isAsItWas =
    weighing.hasSameInput &&
    weighing.spots.every((spot) => !spot.isInSecret || (spot.newDraws.length === 0 && !spot.holdsPrivate));
  const replacements = new Map(
    distinct.map((each) => {
      const stays = each.old !== undefined && (each.isByHand || isAsItWas);
      if (stays && each.isByHand) each.spot.holdsPrivate = true;
      return [each.hash, (stays ? each.old : hashFor(each, weighing, budget)) ?? each.hash];
    }),
  );
  for (const { spot } of uniqBy(hashes, 'spot')) spot.settle(withHashes(spot.text, replacements));
}

function hashFor({ spot, hash, old }: SaltedHash, weighing: Weighing, budget: { tries: number }): string | undefined {
  // Argo CD would see a new salt as a change for ever, so there the hash of a given password must stay too.
  if (!weighing.keepsPassword && !(weighing.storesNothing && old)) return undefined;
  if (weighing.earlier.isRecreated(spot.place.object) && !weighing.keepsPassword) return undefined;
  for (const { password, draw } of guessesFor(spot, weighing)) {
    if (budget.tries-- <= 0) {
      const problem = `cannot tell whether the bcrypt hash in ${nameOfPlace(spot.place)} is of a password that stays`;
      const secrets = uniqBy(
        weighing.draws.all.filter(isKept).map(({ origin }) => origin.object),
        'id',
      );
      weighing.refuse(spot.place, problem, secrets, pinsFor(spot.place));
      return undefined;
    }
    if (!compareSync(fromBytes(password), hash)) continue;
    if (draw ? !isKept(draw) : !weighing.storesNothing) return undefined;
    const kept = fromBytes(draw?.value ?? password);
    if (old !== undefined && compareSync(kept, old)) return old;
    if (draw?.isPrivate && !spot.isInSecret) return old;
    return draw && hashSync(kept, hash.slice(0, SALT_LENGTH));
  }
  return undefined;
}

/** The likeliest first: what the same object holds, then what its neighbours draw, then what the user gave. */
function guessesFor({ place }: Spot, { objects, draws, earlier, facts, storesNothing }: Weighing): Guess[] {
  const positions = new Map(objects.map((object, position) => [object, position]));
  const distanceOf = ({ origin }: Draw): number =>
    Math.abs((positions.get(origin.object) ?? 0) - (positions.get(place.object) ?? 0));
  const nearestFirst = sortBy(draws.all, distanceOf, ({ value }) => -value.length);
  const drawn = (isNear: boolean): Guess[] =>
    nearestFirst.flatMap((draw) => (distanceOf(draw) <= 1 === isNear ? { password: draw.samples[0] ?? '', draw } : []));
  const beside = [...earlier.placesOf(place.object).values()].filter(isKeyOfSecret);
  // Under Argo CD the hash of a given password must stay too, and a subchart's default shows only in its Secrets.
  const keys = storesNothing
    ? objects.filter(isSecretObject).flatMap((each) => [...earlier.placesOf(each).values()])
    : [];
  const others = sortBy(
    [...givenValues(facts.chart), ...keys.filter(isKeyOfSecret)],
    ({ name }) => !/password$/i.test(name),
  );
  const given = [...beside, ...others].filter(({ name }) => PASSWORD_NAME.test(name));
  const isDrawn = (text: string): boolean => draws.foundIn(text, 0).length > 0;
  const guesses = [
    ...drawn(true),
    ...given.filter(({ text }) => !isDrawn(text)).map(({ text }) => ({ password: text })),
    ...drawn(false),
  ];
  return uniqBy(guesses, 'password').filter(
    ({ password }) => password !== '' && password.length <= MAX_PASSWORD && !password.includes('$2'),
  );
}
