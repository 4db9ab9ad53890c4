// Gathers what the release has for each draw, from every place where the draw stands.
import { uniq } from 'lodash-es';
import { literalAt, rootsOf, type Draw, type Template } from './draws.ts';
import { PERCENT, QUOTED } from './encodings.ts';
import { isInSecret } from './places.ts';
import { recall } from './recall.ts';
import type { OldPlace, Release } from './release.ts';
import { URL_USER } from './shapes.ts';
import type { Site } from './sites.ts';

/**
 * The first kind that there is decides. A live value that differs from the stored one is what the pods read, so it
 * comes first. A value found by its label in a changed text, or under another name, comes last.
 */
const WEIGHTS = ['rotated', 'same place', 'inferred'] as const;

export interface Sighting {
  readonly site: Site;
  readonly weight: (typeof WEIGHTS)[number];
  /** As it is written there. */
  readonly spelling: string;
  /** With the escapes of a URL or of quotes undone. */
  readonly value: string;
}

export class Evidence {
  private readonly sightings = new Map<Draw, Sighting[]>();
  /** The old values that a place has beside those that were told. */
  readonly doubts = new Map<Site, string[]>();

  /** The live Secrets do not count for `storedOnly`. */
  constructor(
    sites: readonly Site[],
    release: Release,
    private readonly storedOnly: ReadonlySet<Draw>,
  ) {
    const newKeys = sites.filter((site) => isInSecret(site) && release.at(site).length === 0);
    for (const site of sites) {
      for (const old of release.at(site)) this.read(site, old, 'same place');
      const renamed = newKeys.includes(site) ? release.renamed(site, newKeys) : undefined;
      if (renamed) this.read(site, renamed, 'inferred');
    }
  }

  private read(site: Site, old: OldPlace, weight: Sighting['weight']): void {
    if (old.stored !== undefined) this.readText(site, site.template, old.stored, weight);
    if (!old.isRotated || rootsOf(site.template).some((draw) => this.storedOnly.has(draw))) return;
    this.readText(site, site.template, old.text, weight === 'inferred' ? weight : 'rotated', true);
  }

  private readText(site: Site, template: Template, old: string, given: Sighting['weight'], isLive = false): void {
    const { found, fits, doubts } = recall(template, old);
    if (doubts.length > 0) this.doubts.set(site, [...(this.doubts.get(site) ?? []), ...doubts]);
    const weight = fits || given === 'rotated' ? given : 'inferred';
    for (const [index, spelling] of found) {
      const draw = template[index] as Draw;
      const decoded = draw.source?.encoding.decode?.(spelling);
      if (draw.source && decoded !== undefined) {
        this.readText(site, draw.source.template, decoded, weight, isLive);
        continue;
      }
      const value = escapingAt(template, index)?.decode(spelling) ?? spelling;
      const all = this.of(draw);
      // A live file may differ from the stored one in another line than the password's.
      if (isLive && all.some((seen) => seen.site === site && seen.value === value)) continue;
      const others = isLive ? all.filter((seen) => seen.site !== site) : all;
      this.sightings.set(draw, [...others, { site, weight, spelling, value }]);
    }
  }

  of(draw: Draw): readonly Sighting[] {
    return this.sightings.get(draw) ?? [];
  }

  /** One value where the release is of one mind, and none where it lacks the draw. */
  valuesOf(draw: Draw): string[] {
    const all = this.of(draw);
    const weight = WEIGHTS.find((each) => all.some((seen) => seen.weight === each));
    const best = all.filter((seen) => seen.weight === weight);
    const values = uniq(best.map(({ value }) => value));
    // A chart may have put a password that holds "%41" into a URL as it was.
    const agreed = values.find((value) => best.every((seen) => seen.value === value || seen.spelling === value));
    return agreed === undefined ? values : [agreed];
  }
}

/** The escaping that a hole's surroundings call for, where the draw is too plain to show whether the chart does any. */
export function escapingAt(template: Template, index: number): typeof QUOTED | undefined {
  const draw = template[index];
  if (typeof draw !== 'object' || draw.source) return undefined;
  const [before, after] = [literalAt(template, index - 1).slice(-512), literalAt(template, index + 1)];
  const isInUrl = URL_USER.test(before) || /:\/\/\S*[?&][\w.-]+=$/.test(before);
  const escaping = isInUrl ? PERCENT : before.endsWith('"') && after.startsWith('"') ? QUOTED : undefined;
  return [draw.first, draw.second].every((text) => escaping?.encode(text) === text) ? escaping : undefined;
}
