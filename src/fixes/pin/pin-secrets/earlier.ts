// What stood at a place before this run: in the live object, or else in the stored release.
import { get, memoize, uniq } from 'lodash-es';
import { isNamedBy, matchesGlob } from '../../../findings/globs.ts';
import { SET_BY_HAND } from '../../../kubernetes/annotations.ts';
import type { LiveObject } from '../../../kubernetes/live-object.ts';
import { objectKey } from '../../../kubernetes/object-key.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { objectsIn, readStream } from '../../../manifest/stream.ts';
import { addressOfKey, isSecretObject, placesOf, type Place } from '../../../secrets/places.ts';
import type { PastFacts } from './facts.ts';

export interface OldText {
  readonly text: string;
  /** Only the live Secret has it, or had it when it was first kept. */
  readonly isByHand: boolean;
  /** --pin names it. */
  readonly isPinned: boolean;
  /** What the chart once rendered here, in which a part of a text that was edited by hand may still stand. */
  readonly rendered: readonly string[];
}

/** The field managers that apply what a chart has rendered. */
const DEPLOYING_MANAGER = /^(?:argocd|helm|terraform)/i;

/** So that one reader finds the places of manifests and of live objects. */
export function asManifest(live: LiveObject): KubeObject | undefined {
  const body = { ...live, metadata: { ...live.metadata, managedFields: [] }, status: {} };
  return objectsIn(readStream(JSON.stringify(body), 'a live object'))[0];
}

export class Earlier {
  /** Read before any edit, and once for each object. */
  readonly placesOf = memoize(placesOf);
  private readonly storedByKey = new Map<string, KubeObject[]>();
  private readonly readLive = memoize(asManifest);

  constructor(private readonly facts: PastFacts) {
    for (const object of facts.revisions?.flat() ?? []) {
      this.storedByKey.set(this.keyOf(object), [...this.stored(object), object]);
    }
  }

  keyOf(object: KubeObject): string {
    return objectKey(this.facts.place(object));
  }

  /** The newest first. */
  stored(object: KubeObject): readonly KubeObject[] {
    return this.storedByKey.get(this.keyOf(object)) ?? [];
  }

  live(object: KubeObject): KubeObject | undefined {
    const live = this.facts.live.get(this.keyOf(object));
    return live && this.readLive(live);
  }

  isRecreated(object: KubeObject): boolean {
    return isNamedBy(this.facts.options.recreate, object.id);
  }

  /** Undefined where nothing stood, or only an empty text. */
  at(place: Place): OldText | undefined {
    const { object, address, name } = place;
    const isKey = isSecretObject(object) && address === addressOfKey(name);
    const pinned = isKey ? this.pinnedText(place) : undefined;
    const rendered = this.storedTexts(object, pinned?.address ?? address);
    const live = pinned?.text ?? this.textIn(this.live(object), address);
    const text = live || rendered[0];
    if (!text) return undefined;
    const key = pinned?.name ?? name;
    const isMarked = isKey && this.isMarked(object, key);
    const isOnlyLive = this.facts.revisions ? !rendered.includes(text) : this.hasOtherWriter(object, key);
    const isByHand = isMarked || (isKey && isOnlyLive);
    return { text, isByHand, isPinned: pinned !== undefined, rendered: isMarked ? [] : rendered };
  }

  storedTexts(object: KubeObject, address: string): string[] {
    return uniq(this.stored(object).flatMap((twin) => this.textIn(twin, address) ?? []));
  }

  /** The keys of a Secret as it was. */
  keysOf(secret: KubeObject): Place[] {
    const twin = this.stored(secret)[0] ?? this.live(secret);
    return twin ? [...this.placesOf(twin).values()].filter(({ address, name }) => address === addressOfKey(name)) : [];
  }

  private textIn(object: KubeObject | undefined, address: string): string | undefined {
    return object && this.placesOf(object).get(address)?.text;
  }

  /** Once a renamed key is live under its new name, that is the value that stays. */
  private pinnedText({ object, name }: Place): Place | undefined {
    const pins = this.facts.options.pinned.filter(
      ({ secret, key }) => matchesGlob(object.id.name ?? '', secret) && matchesGlob(name, key),
    );
    const twin = this.live(object) ?? this.stored(object)[0];
    if (!twin || pins.length === 0 || this.isRecreated(object)) return undefined;
    const keys = [name, ...pins.flatMap(({ oldKey }) => oldKey ?? [])];
    return keys.map((key) => this.placesOf(twin).get(addressOfKey(key))).find((place) => place?.text);
  }

  private isMarked(secret: KubeObject, key: string): boolean {
    const twin = this.stored(secret)[0] ?? this.live(secret);
    return twin?.annotation(SET_BY_HAND)?.split(',').includes(key) === true;
  }

  private hasOtherWriter(secret: KubeObject, key: string): boolean {
    const entries = this.facts.live.get(this.keyOf(secret))?.metadata.managedFields ?? [];
    return entries.some(
      ({ manager = '', fieldsV1 }) => !DEPLOYING_MANAGER.test(manager) && get(fieldsV1, ['f:data', `f:${key}`]),
    );
  }
}
