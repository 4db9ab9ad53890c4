// What the release has now at each place of the new render, also where an object or a key has another name.
import { groupBy, memoize, uniq } from 'lodash-es';
import type { Reader } from '../../manifest/reader.ts';
import { addressOfKey, isInSecret, isSecret, placesOf, type Place, type Places } from './places.ts';
import { areAlike } from './shapes.ts';

export interface OldPlace extends Place {
  /** Whether the live Secret has another value than the stored revision, which is then the one in `text`. */
  readonly isRotated: boolean;
  readonly stored: string | undefined;
}

export function keyOf({ groupKind, id }: Reader, namespace: string): string {
  return `${groupKind}\0${id.namespace ?? namespace}\0${id.name}`;
}

function nameOf({ groupKind, id }: Reader): string {
  return `${groupKind}\0${id.name}`;
}

export function chartOf({ source }: Reader): string | undefined {
  return source?.split('/templates/')[0];
}

function theOnly<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

export class Release {
  readonly placesOf: (object: Reader) => Places = memoize(placesOf);
  private readonly live: ReadonlyMap<string, Reader>;
  private readonly before = new Map<Reader, readonly Reader[]>();
  private readonly after = new Map<Reader, Reader>();

  constructor(
    readonly next: readonly Reader[],
    private readonly previous: readonly Reader[],
    live: readonly Reader[],
    private readonly namespace: string,
  ) {
    this.live = new Map(live.filter(isSecret).map((secret) => [keyOf(secret, namespace), secret]));
    this.pair((object) => keyOf(object, namespace));
    // Our own fixes come after the render: one may have moved the object, or put a prefix on its name.
    this.pair(nameOf);
    this.pair(
      ({ groupKind, source }) => `${groupKind}\0${source}`,
      (one, other) => areAlike(one.id.name ?? '', other.id.name ?? ''),
    );
  }

  private pair(keyBy: (object: Reader) => string, fits: (one: Reader, other: Reader) => boolean = () => true): void {
    const olds = groupBy(
      this.previous.filter((old) => !this.after.has(old)),
      keyBy,
    );
    const unpaired = this.next.filter((object) => !this.before.has(object));
    for (const [key, objects] of Object.entries(groupBy(unpaired, keyBy))) {
      for (const object of objects) {
        const matches = olds[key]?.filter((old) => fits(object, old)) ?? [];
        const rivals = objects.filter((each) => matches.some((old) => fits(each, old)));
        if (uniq(matches.map(nameOf)).length !== 1 || uniq(rivals.map(nameOf)).length !== 1) continue;
        this.before.set(object, matches);
        for (const old of matches) this.after.set(old, object);
      }
    }
  }

  /** What an object of the render is in the release. A Secret that only the cluster has counts too. */
  formerOf(object: Reader): readonly Reader[] {
    const live = this.live.get(keyOf(object, this.namespace));
    return this.before.get(object) ?? (live ? [live] : []);
  }

  readonly oldPlacesOf = memoize((old: Reader): ReadonlyMap<string, OldPlace> => {
    const stored = this.placesOf(old);
    const live = this.live.get(keyOf(old, this.namespace));
    const keys = live ? [...this.placesOf(live).values()].filter((place) => isInSecret(place) && place.text) : [];
    const entries = [...stored.values(), ...keys].map((place): [string, OldPlace] => {
      const text = stored.get(place.address)?.text;
      return [place.address, { ...place, object: old, stored: text, isRotated: text !== place.text }];
    });
    return new Map(entries);
  });

  at({ object, address }: Place): OldPlace[] {
    return this.formerOf(object).flatMap((old) => this.oldPlacesOf(old).get(address) ?? []);
  }

  /** The places of the stored revision that the render lacks. */
  readonly gone = memoize((): OldPlace[] =>
    this.previous.flatMap((old) => {
      const object = this.after.get(old);
      const places = [...this.oldPlacesOf(old).values()].filter(({ stored }) => stored !== undefined);
      return places.filter(({ address }) => !object || !this.placesOf(object).has(address));
    }),
  );

  isDropped(old: Reader): boolean {
    return !this.after.has(old);
  }

  /** Where a new key of a Secret surely was before. `rivals` are all the new keys that hold a draw. */
  renamed(place: Place, rivals: readonly Place[]): OldPlace | undefined {
    const read = theOnly(this.readBefore(place));
    if (read) return read;
    const isHeir = (heir: Place, old: OldPlace): boolean =>
      this.formerOf(heir.object).includes(old.object)
        ? areAlike(heir.name, old.name)
        : heir.name === old.name && areAlike(heir.object.id.name ?? '', old.object.id.name ?? '');
    const old = theOnly(this.gone().filter((each) => isInSecret(each) && isHeir(place, each)));
    return old && theOnly(rivals.filter((rival) => isHeir(rival, old))) ? old : undefined;
  }

  /** What those who read this key read in its place before: a key that is gone, or a variable's own value. */
  private readBefore(key: Place): OldPlace[] {
    const found = (this.mentions()[key.object.id.name ?? ''] ?? []).flatMap((mention) => {
      if (!/secret/i.test(mention.address) || mention.object === key.object) return [];
      const beside = (...steps: string[]): Place => ({
        ...mention,
        address: [...mention.address.split('\0').slice(0, -steps.length), ...steps.filter(Boolean)].join('\0'),
      });
      const named = this.placesOf(mention.object).get(beside('key').address);
      if (named && named.text !== key.name) return [];
      const [secret] = this.at(mention);
      if (!secret) return named ? this.at(beside('', '', 'value')) : [];
      const address = addressOfKey((named && this.at(named)[0]?.text) ?? key.name);
      return this.gone().filter((old) => old.object.id.name === secret.text && old.address === address);
    });
    return uniq(found);
  }

  private readonly mentions = memoize(() =>
    groupBy(
      this.next.flatMap((object) => [...this.placesOf(object).values()]),
      'text',
    ),
  );
}
