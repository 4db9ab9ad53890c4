// A generated certificate stays together with its key and every copy of its authority, or all of them are renewed.
import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { attempt, isError, memoize, partition, uniqBy } from 'lodash-es';
import { isSecretObject } from '../../../secrets/places.ts';
import { givenValues } from './given.ts';
import { isOnlyPem, pemBlocksIn, pemText, withPemBlocks, type PemBlock } from './pem.ts';
import { byPosition, isSame, type Spot } from './spot.ts';
import { runningHookTexts } from './unseen-hooks.ts';
import { nameOfPlace, type Weighing } from './weighing.ts';

/** A drawn certificate or key. */
interface Member {
  readonly drawn: PemBlock;
  /** Its body in each render. */
  readonly bodies: readonly string[];
  readonly blocks: readonly PemBlock[];
  readonly copies: { readonly spot: Spot; readonly old: PemBlock | undefined }[];
}

type Trait = (certificate: X509Certificate) => string;

/** What every render agrees on was given, and must be so in the old certificate too. */
const TRAITS: readonly Trait[] = [
  ({ subject }): string => subject,
  ({ issuer }): string => issuer,
  ({ subjectAltName = '' }): string => subjectAltName,
  ({ publicKey }): string => publicKey.export({ type: 'spki', format: 'der' }).toString('hex'),
  ({ validFrom, validTo }): string => String(Math.round((Date.parse(validTo) - Date.parse(validFrom)) / 86_400_000)),
];

const parse = memoize((block: PemBlock): X509Certificate | KeyObject | undefined => {
  const text = pemText(block);
  const parsed = attempt(() => (block.label === 'CERTIFICATE' ? new X509Certificate(text) : createPrivateKey(text)));
  return isError(parsed) ? undefined : parsed;
});

export function pinCertificates(weighing: Weighing): void {
  const replacements = new Map<string, PemBlock>();
  const unseen = new Set(runningHookTexts(weighing).flatMap(({ text }) => pemBlocksIn(text).map(({ body }) => body)));
  for (const family of familiesOf(membersIn(weighing.spots))) {
    const isInUnseenHook = family.some(({ bodies }) => bodies.some((body) => unseen.has(body)));
    const stays = familyStays(family, weighing, isInUnseenHook);
    const hasCertificate = family.some(({ drawn }) => drawn.label === 'CERTIFICATE');
    for (const member of family) {
      const block = (stays ? oldOf(member) : undefined) ?? member.drawn;
      for (const body of member.bodies) replacements.set(body, block);
      for (const { spot } of member.copies) {
        if (stays) checkCopy(spot, member, weighing);
        else if (hasCertificate) spot.isRenewed = true;
        else spot.newDraws.push(member.drawn.body);
      }
    }
  }
  if (replacements.size === 0) return;
  for (const spot of weighing.spots) {
    const held = spot.isHeld && isOnlyPem(spot.text) && !spot.isRenewed ? spot.old : undefined;
    spot.samples = spot.samples.map((sample) => held?.text ?? withPemBlocks(sample, replacements));
    spot.holdsPrivate ||= held?.isByHand === true;
  }
}

function membersIn(spots: readonly Spot[]): Member[] {
  const members = new Map<string, Member>();
  for (const spot of spots) {
    const positions = byPosition(spot.samples.map(pemBlocksIn)) ?? [];
    const olds = positions.length > 0 ? pemBlocksIn(spot.old?.text ?? '') : [];
    for (const [position, blocks] of positions.entries()) {
      const [drawn, bodies] = [blocks[0], blocks.map(({ body }) => body)];
      if (!drawn || isSame(bodies)) continue;
      const member = members.get(drawn.body) ?? { drawn, bodies, blocks, copies: [] };
      members.set(drawn.body, member);
      // A certificate that was set by hand may come with its chain.
      const old =
        olds.length === positions.length || (spot.isHeld && positions.length === 1) ? olds[position] : undefined;
      member.copies.push({ spot, old: spot.isHeld || old?.label === drawn.label ? old : undefined });
    }
  }
  return [...members.values()];
}

function familiesOf(members: readonly Member[]): Member[][] {
  return members.reduce<Member[][]>((families, member) => {
    const [related, others] = partition(families, (family) =>
      family.some(({ drawn }) => vouchesFor(drawn, member.drawn) || vouchesFor(member.drawn, drawn)),
    );
    return [...others, [...related.flat(), member]];
  }, []);
}

/** Whether the first is the key or the issuer of the second. */
function vouchesFor(one: PemBlock | undefined, other: PemBlock | undefined): boolean {
  const [voucher, certificate] = [one && parse(one), other && parse(other)];
  if (!voucher || !(certificate instanceof X509Certificate)) return false;
  if (!(voucher instanceof X509Certificate)) return certificate.checkPrivateKey(voucher);
  return certificate.issuer === voucher.subject && certificate.verify(voucher.publicKey);
}

function oldOf({ copies }: Member): PemBlock | undefined {
  const known = copies.filter(({ old }) => old);
  return (known.find(({ spot }) => spot.isHeld) ?? known[0])?.old;
}

function familyStays(family: readonly Member[], weighing: Weighing, isInUnseenHook: boolean): boolean {
  const spots = family.flatMap(({ copies }) => copies.map(({ spot }) => spot));
  if (spots.some(({ place }) => weighing.earlier.isRecreated(place.object))) return false;
  const isWhole = family.every(oldOf) && !isInUnseenHook;
  const held = spots.find(({ isHeld }) => isHeld);
  if (held) {
    const problem = `${nameOfPlace(held.place)} would stay, but the chart draws a certificate or key that belongs to it and cannot stay`;
    if (!isWhole) weighing.refuse(held.place, problem, [held.place.object]);
    return true;
  }
  const hasCertificate = family.some(({ drawn }) => drawn.label === 'CERTIFICATE');
  if (!hasCertificate && !weighing.storesNothing && !spots.some(({ isInSecret }) => isInSecret)) return false;
  const given = givenBlocks(weighing);
  return isWhole && family.every((member) => isStillGood(member, family, given, weighing.facts.now));
}

/** The keys and authorities that the user has given, with which the chart may sign. */
const givenBlocks = memoize(({ objects, earlier, spots, facts }: Weighing): PemBlock[] => {
  const secrets = objects.filter(isSecretObject).flatMap((secret) => [...earlier.placesOf(secret).values()]);
  const drawn = new Set(membersIn(spots).map((member) => member.drawn.body));
  const blocks = [...secrets, ...givenValues(facts.chart)].flatMap(({ text }) => pemBlocksIn(text));
  return blocks.filter(({ body }) => !drawn.has(body));
});

function isStillGood(member: Member, family: readonly Member[], given: readonly PemBlock[], now: number): boolean {
  const olds = uniqBy(
    member.copies.flatMap(({ old }) => old ?? []),
    'body',
  );
  const [old, drawn] = [olds[0] && parse(olds[0]), parse(member.drawn)];
  if (olds.length !== 1 || !old) return false;
  if (!(drawn instanceof X509Certificate)) return true;
  if (!(old instanceof X509Certificate)) return false;
  const [start, end] = [Date.parse(old.validFrom), Date.parse(old.validTo)];
  const vouchers = family.filter((other) => vouchesFor(other.drawn, member.drawn));
  const renders = member.blocks.map(parse).filter((each) => each instanceof X509Certificate);
  const isGiven = (trait: Trait): boolean => isSame(renders.map(trait));
  return (
    TRAITS.filter(isGiven).every((trait) => trait(old) === trait(drawn)) &&
    end - now >= (end - start) / 3 &&
    vouchers.every((voucher) => vouchesFor(oldOf(voucher), olds[0])) &&
    given.filter((block) => vouchesFor(block, member.drawn)).every((block) => vouchesFor(block, olds[0]))
  );
}

/** A certificate is public, but a key that was set by hand must not leave the Secrets. */
function checkCopy(spot: Spot, member: Member, weighing: Weighing): void {
  const source = member.copies.find((copy) => copy.spot.old?.isByHand)?.spot.place;
  const isThere = member.copies.some((copy) => copy.spot === spot && copy.old?.body === oldOf(member)?.body);
  if (!source || spot.isInSecret || isThere || member.drawn.label === 'CERTIFICATE') return;
  weighing.refuse(spot.place, `${nameOfPlace(spot.place)} would get a key that was set by hand in a Secret`, [
    source.object,
  ]);
}
