// The places where two renders of one chart differ.
import { groupBy, sortBy } from 'lodash-es';
import type { Reader } from '../../manifest/reader.ts';
import { wholeDraw } from './chance.ts';
import { Draws, literalAt, rootsOf, type Draw, type Template } from './draws.ts';
import { isInMetadata, isInSecret, type Place } from './places.ts';
import { keyOf, type Release } from './release.ts';
import { PASSWORD_NAME, URL_USER } from './shapes.ts';

export interface Site extends Place {
  readonly template: Template;
}

export function sitesOf(release: Release, again: readonly Reader[], namespace: string): Site[] {
  const twins = twinsOf(release.next, again, namespace);
  const differing = [...twins].flatMap(([object, twin]) => {
    if (!object.document.edited && object.document.body === twin.document.body) return [];
    const texts = new Map([...release.placesOf(twin).values()].map(({ path, text }) => [path.join('\0'), text]));
    return [...release.placesOf(object).values()].flatMap((place) => {
      const second = texts.get(place.path.join('\0')) ?? twin.text(place.path) ?? place.text;
      return second === place.text ? [] : [{ place, second }];
    });
  });
  const shortestFirst = sortBy(differing, ({ place }) => place.text.length);
  const cutWith = (draws: Draws): Site[] => {
    const templates = new Map(shortestFirst.map(({ place, second }) => [place, draws.templateOf(place.text, second)]));
    return differing.map(({ place }) => ({ ...place, template: templates.get(place) ?? [] }));
  };
  const sites = cutWith(new Draws());
  const whole = sites.flatMap((site) => release.at(site).flatMap(({ text }) => wholeDraw(site.template, text) ?? []));
  return whole.length > 0 ? cutWith(new Draws(whole)) : sites;
}

/** By name, and in order where the name itself is drawn. */
function twinsOf(next: readonly Reader[], again: readonly Reader[], namespace: string): Map<Reader, Reader> {
  const twins = new Map<Reader, Reader>();
  for (const keyBy of [
    (object: Reader): string => keyOf(object, namespace),
    (object: Reader): string => object.groupKind,
  ]) {
    const taken = new Set(twins.values());
    const free = groupBy(
      again.filter((twin) => !taken.has(twin)),
      keyBy,
    );
    for (const object of next) {
      const twin = twins.get(object) ?? free[keyBy(object)]?.shift();
      if (twin) twins.set(object, twin);
    }
  }
  return twins;
}

/** A digest that is there to restart the pods when something else changes. */
export function isChecksum(place: Place): boolean {
  const name = isInMetadata(place) ? /checksum|hash|sha|digest/i : /checksum/i;
  return name.test(place.name) && /^[\da-f]{8,}$/.test(place.text) && !isInSecret(place);
}

/** The draws that serve as passwords. Any other stays random, as `rollme` and the suffix of a Job's name must. */
export function passwordsOf(sites: readonly Site[]): Set<Draw> {
  const passwords = new Set(sites.flatMap((site) => rootsOf(passwordHolesOf(site))));
  const names = sites.filter(({ address }) => address === 'metadata\0name');
  for (const draw of names.flatMap(({ template }) => rootsOf(template))) passwords.delete(draw);
  return new Set([...passwords].filter(({ kind }) => kind !== 'clock'));
}

function passwordHolesOf(site: Site): Template {
  const { template, name } = site;
  if (isInSecret(site)) return template;
  if (isInMetadata(site) || isChecksum(site)) return [];
  return template.filter((part, index) => {
    if (typeof part === 'string') return false;
    const before = literalAt(template, index - 1);
    const line = before.slice(before.lastIndexOf('\n') + 1).slice(-256);
    const isShaped = rootsOf([part]).some(({ kind }) => kind !== 'word');
    return isShaped || PASSWORD_NAME.test(name) || PASSWORD_NAME.test(line) || URL_USER.test(line);
  });
}
