// Keeps the passwords that a chart draws at random. Two renders tell what is random; the release tells what it was.
import { memoize, once, uniq } from 'lodash-es';
import type { ObjectId } from '../../findings/finding.ts';
import type { Resource } from '../../fixes/resource.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Reader } from '../../manifest/reader.ts';
import { certificatesAmong } from './certificates.ts';
import { steadyChecksum } from './checksums.ts';
import { holesOf, overlap, rootsOf, type Draw } from './draws.ts';
import { isBinary, PERCENT } from './encodings.ts';
import { Evidence } from './evidence.ts';
import { Filler } from './fill.ts';
import { refuseIfLost } from './lost.ts';
import { oldHashes, oldValues } from './old-values.ts';
import { isInMetadata, isInSecret, type Place } from './places.ts';
import { refuse } from './refusal.ts';
import { Release } from './release.ts';
import { BCRYPT, PASSWORD_NAME } from './shapes.ts';
import { isChecksum, passwordsOf, sitesOf, type Site } from './sites.ts';
import { inText, write } from './write.ts';

export interface PasswordFacts {
  /** The render, with its hooks, before any other fix. */
  readonly next: readonly Resource[];
  /** A second render of the same chart and values. */
  readonly again: readonly KubeObject[];
  /** The stored revision's objects and hooks. */
  readonly previous: readonly KubeObject[];
  /** The live Secrets of the stored revision and of the render. */
  readonly live: readonly KubeObject[];
  readonly namespace: string;
  readonly isRecreated: (id: ObjectId) => boolean;
  /** For the repeat of an interrupted command, whose revision is then `previous`. */
  readonly keepsCertificates: boolean;
}

export interface KeptPasswords {
  /** Puts the kept passwords into other text of the same render, such as the notes. */
  readonly inText: (text: string) => string;
}

/** Whether a second render could show anything to keep. */
export function mayHaveDrawn(next: readonly Reader[], previous: readonly Reader[], namespace: string): boolean {
  const release = new Release(next, previous, [], namespace);
  const mayBePassword = (place: Place): boolean => {
    const { name, text } = place;
    if (isInSecret(place)) return true;
    if (isInMetadata(place) || !/[A-Za-z\d]/.test(text)) return false;
    const isShaped = /:\/\/[^\s/@]*:[^\s/@]*@|-----BEGIN |^LS0tLS1CRUdJTi/.test(text) || text.search(BCRYPT) !== -1;
    return isShaped || PASSWORD_NAME.test(name) || (name !== 'image' && PASSWORD_NAME.test(text));
  };
  return next.some((object) => {
    if (isCrd(object) || release.formerOf(object).some((old) => old.document.body === object.document.body))
      return false;
    const places = [...release.placesOf(object).values()].filter(mayBePassword);
    return places.some((place) => !release.at(place).some(({ text }) => text === place.text));
  });
}

/** Edits `next`, or throws a refusal before any edit. */
export function keepPasswords(facts: PasswordFacts): KeptPasswords {
  const release = new Release(facts.next, facts.previous, facts.live, facts.namespace);
  const sites = sitesOf(release, facts.again, facts.namespace);
  const drawsIn = (some: readonly Site[]): Draw[] => uniq(some.flatMap(({ template }) => rootsOf(template)));
  const certificates = certificatesAmong(drawsIn(sites));
  const evidence = new Evidence(sites, release, certificates);

  const passwords = passwordsOf(sites);
  const isRecreated = ({ object }: Site): boolean =>
    [object, ...release.formerOf(object)].some(({ id }) => facts.isRecreated(id));
  const renewed = new Set(drawsIn(sites.filter(isRecreated)));
  // A certificate is no use without its key and its authority, so all stay or none does.
  const hasAll = [...certificates].every((draw) => !renewed.has(draw) && evidence.valuesOf(draw).length === 1);
  for (const draw of [...renewed, ...(facts.keepsCertificates && hasAll ? [] : certificates)]) passwords.delete(draw);

  const kept = oldValues(sites, passwords, evidence);
  for (const [hash, value] of oldHashes(sites, kept, evidence, release)) kept.set(hash, value);
  const filler = new Filler(kept, evidence);
  const edits = new Map<Place, string[]>();
  for (const site of sites.filter(({ template }) => holesOf(template).some((draw) => filler.keeps(draw)))) {
    edits.set(site, filler.partsOf(site));
  }
  const texts = new Map([...edits].map(([{ path }, parts]) => [path, parts.join('')]));
  const finalText = ({ path, text }: Place): string => texts.get(path) ?? text;

  const isNew = (draw: Draw): boolean =>
    !filler.keeps(draw) && rootsOf([draw]).some((root) => passwords.has(root) && root.kind !== 'salted');
  const everything = once(() => facts.next.flatMap((object) => [...release.placesOf(object).values()].map(finalText)));
  const stays = memoize((password: string): boolean => {
    const spellings = [password, PERCENT.decode(password)];
    return [...kept.values(), ...everything()].some((text) => spellings.some((each) => text.includes(each)));
  });
  for (const site of sites) {
    const fresh = holesOf(site.template).filter(isNew);
    if (fresh.length > 0) refuseIfLost(site, release, evidence, stays);
    if (fresh.some((draw) => [...kept.keys()].some((other) => overlap(draw, other)))) {
      refuse(site, "it is part of one that the release has, in a way that cannot be redone for the release's");
    }
    const isText = site.isEncoded || !isBinary(finalText(site)) || isBinary(site.text);
    if (!isText) refuse(site, "the release's password is not text");
  }

  const holders = uniq([...edits.keys()].map(({ object }) => object));
  for (const site of sites.filter((each) => isChecksum(each) && !edits.has(each))) {
    const sum = steadyChecksum(site, release, holders, finalText);
    if (sum !== undefined) edits.set(site, [sum]);
  }
  write(facts.next, sites, edits);
  return { inText: (text) => inText(text, kept) };
}
