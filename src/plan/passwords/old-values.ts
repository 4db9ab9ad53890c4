// Decides what each draw is to be.
import { uniq } from 'lodash-es';
import { holesOf, rootsOf, type Draw } from './draws.ts';
import type { Evidence } from './evidence.ts';
import { nameOfPlace, refuse } from './refusal.ts';
import type { Release } from './release.ts';
import { fixedPasswords, keptHash } from './salted.ts';
import type { Site } from './sites.ts';

/** The release's value of each password that it has. */
export function oldValues(sites: readonly Site[], passwords: ReadonlySet<Draw>, evidence: Evidence): Map<Draw, string> {
  const kept = new Map<Draw, string>();
  const bare = new Set(sites.flatMap(({ template }) => holesOf(template)));
  const keep = (draw: Draw): void => {
    const [value, other] = evidence.valuesOf(draw);
    const [one, two] = [value, other].map((text) => evidence.of(draw).find((seen) => seen.value === text)?.site);
    if (one && two)
      refuse(one, `the release has one there, and another in ${one === two ? 'the same text' : nameOfPlace(two)}`);
    if (value !== undefined) kept.set(draw, value);
  };
  for (const draw of passwords) if (draw.kind !== 'salted') keep(draw);
  // An encoding of a draw that stands nowhere else is the password itself, whatever the old one looks like.
  for (const draw of bare) {
    const [root, ...more] = draw.source?.template ?? [];
    const isAlone = typeof root === 'object' && more.length === 0 && !bare.has(root) && !kept.has(root);
    if (isAlone && passwords.has(root) && root.kind === 'word') keep(draw);
  }
  return kept;
}

export function oldHashes(
  sites: readonly Site[],
  kept: ReadonlyMap<Draw, string>,
  evidence: Evidence,
  release: Release,
): Map<Draw, string> {
  const hashes = new Map<Draw, string | undefined>();
  const words = [...kept].filter(([draw]) => draw.kind === 'word');
  const drawn = new Set(sites.map(({ text }) => text));
  for (const { template, object } of sites) {
    for (const hash of rootsOf(template).filter((draw) => draw.kind === 'salted' && !hashes.has(draw))) {
      const olds = uniq(evidence.of(hash).map(({ value }) => value));
      const fixed = olds.length > 0 ? fixedPasswords(release, object, drawn) : [];
      const candidates = new Map([
        ...words.map(([draw, value]): [string, string] => [draw.first, value]),
        ...fixed.map((text): [string, string] => [text, text]),
      ]);
      hashes.set(hash, keptHash(hash, olds, candidates));
    }
  }
  return new Map([...hashes].filter((entry): entry is [Draw, string] => entry[1] !== undefined));
}
