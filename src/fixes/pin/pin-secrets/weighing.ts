// The state of one decision on what stays. Nothing in it edits an object.
import { isEqual, mergeWith } from 'lodash-es';
import type { Refusal } from '../../../findings/refusal.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { addressOfKey, isSecretObject, type Place } from '../../../secrets/places.ts';
import { formatPath } from '../../../findings/path.ts';
import type { ChartInput } from '../pin.ts';
import { Draws, isKept, type Draw } from './draws.ts';
import { Earlier } from './earlier.ts';
import type { DrawFacts } from './facts.ts';
import type { Spot } from './spot.ts';

export class Weighing {
  readonly earlier: Earlier;
  readonly draws = new Draws();
  readonly refusals: Refusal[] = [];
  spots: readonly Spot[] = [];
  /** Places that keep the chart's draw though the Secret keeps its own value. */
  readonly strays: Place[] = [];
  /** Two draws may agree by chance where that decides, so one more render may change the result. */
  isInDoubt = false;
  /** The first reason for each is enough. */
  private readonly refused = new Set<Place>();

  constructor(
    readonly objects: readonly KubeObject[],
    readonly facts: DrawFacts,
  ) {
    this.earlier = new Earlier(facts);
  }

  get storesNothing(): boolean {
    return this.facts.revisions === undefined;
  }

  /** The chart's version and its values are those of each revision that may be live. */
  get hasSameInput(): boolean {
    const { chart, storedCharts } = this.facts;
    return (
      storedCharts.length > 0 && storedCharts.every((stored) => chart && isEqual(computed(chart), computed(stored)))
    );
  }

  get keepsPassword(): boolean {
    return this.draws.all.some(isKept);
  }

  /** Puts the known values into a spot. */
  putKnown(spot: Spot): void {
    const { samples, used, unsure } = this.draws.put(
      spot.samples,
      ({ isPrivate }) => spot.isInSecret || !isPrivate,
      spot.old?.text,
    );
    spot.samples = samples;
    for (const { origin } of spot.old?.isPinned ? [] : unsure) {
      const problem = `${nameOfPlace(spot.place)} needs the value of ${nameOfPlace(origin)} of Secret ${origin.object.id.name}, whose signs may have to be escaped there`;
      this.refuse(spot.place, problem, [origin.object], spot.old ? pinsFor(spot.place) : []);
    }
    spot.holdsPrivate ||= used.some(({ isPrivate }) => isPrivate);
    // The user has agreed that each copy follows a Secret that --recreate names.
    const isAgreed = ({ origin }: Draw): boolean =>
      origin.object !== spot.place.object && this.earlier.isRecreated(origin.object);
    spot.newDraws.push(...used.filter((draw) => !isKept(draw) && !isAgreed(draw)).map(({ value }) => value));
  }

  /** `secrets` are the Secrets that --recreate would have to name. */
  refuse(place: Place, problem: string, secrets: readonly KubeObject[], pins: readonly string[] = []): void {
    if (this.refused.has(place)) return;
    this.refused.add(place);
    const flags = secrets.flatMap(({ id }) => ['--recreate', `${id.kind}/${id.name}`]);
    const keeping = pins.map((pin) => `--pin ${pin}`).join(' ');
    const remedy = keeping === '' ? undefined : `To keep the live value, run the same command with: ${keeping}`;
    this.refusals.push({ do: 'refuse', id: this.facts.place(place.object), problem, remedy, flags });
  }
}

/** Helm tells a stored revision's defaults with the given values laid over them, or without. */
function computed({ version, config, defaults }: ChartInput): unknown {
  return [version, mergeWith({}, defaults, config, (_, given: unknown) => (Array.isArray(given) ? given : undefined))];
}

/** `the key password`, or the path. */
export function nameOfPlace(place: Place): string {
  return isKeyOfSecret(place) ? `the key ${place.name}` : formatPath(place.path);
}

export function isKeyOfSecret({ object, address, name }: Place): boolean {
  return isSecretObject(object) && address === addressOfKey(name);
}

/** What --pin takes for a place. None where it is no key of a Secret. */
export function pinsFor(place: Place): string[] {
  return isKeyOfSecret(place) ? [`Secret/${place.object.id.name}/${place.name}`] : [];
}
