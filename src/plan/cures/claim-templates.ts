// A claim template reaches only the claims that are made later. So a larger size is given to the live claims too, and a
// change that they cannot follow is refused.
import { escapeRegExp, get, isEqual, set } from 'lodash-es';
import { isNamedBy } from '../../findings/globs.ts';
import { someOf } from '../../findings/words.ts';
import { idOf, type LiveObject } from '../../kubernetes/live-object.ts';
import { parseQuantity } from '../../kubernetes/quantity.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Facts, Observed } from '../facts.ts';
import type { Cure, Patch, Verdict } from '../steps.ts';

const SIZE = 'spec.resources.requests.storage';
const CLASS_ANNOTATION = ['metadata', 'annotations', 'volume.beta.kubernetes.io/storage-class'];

/** What a live claim has for good, by the words for a message. */
const FIXED_TRAITS: Readonly<Record<string, (claim: LiveObject) => unknown>> = {
  'storage class': classOf,
  'access mode': (claim) => (get(claim, 'spec.accessModes') as string[] | undefined)?.toSorted(),
  'volume mode': (claim) => get(claim, 'spec.volumeMode') ?? 'Filesystem',
};

export const claimTemplates: Cure = (facts) =>
  facts.objects.flatMap((observed): Verdict[] => {
    const { id, wanted, dependents } = observed;
    if (!dependents) return [];
    const enlarged = templatesOf(wanted).flatMap((template) =>
      claimsOf(template, observed).flatMap((claim) => enlarge(claim, template, facts)),
    );
    const message = someOf(changesOutOfReach(observed, facts));
    const remedy = 'Move the data to new claims yourself.';
    return message && isNamedBy(facts.consent.recreate, id)
      ? [...enlarged, { do: 'warn', id, message, remedy }]
      : enlarged;
  });

/** An earlier command may have handed the pods over, and ended before it had enlarged their claims. */
export function asksForLargerClaims({ stored, wanted }: Pick<Observed, 'stored' | 'wanted'>): boolean {
  return templatesOf(wanted).some((next) =>
    templatesOf(stored).some((old) => nameOf(old) === nameOf(next) && sizeOf(old) < sizeOf(next)),
  );
}

/** The names of the templates that only one of the two has. A running pod can neither gain nor lose a claim. */
export function addedOrDropped({ wanted, live }: Pick<Observed, 'wanted' | 'live'>): string[] {
  const [had = [], next = []] = [live, wanted].map((each) => templatesOf(each).map(nameOf));
  return [
    ...next.filter((name) => !had.includes(name)).map((name) => `the claim template ${name} is new`),
    ...had.filter((name) => !next.includes(name)).map((name) => `the claim template ${name} is dropped`),
  ];
}

/** In words, each change of a template that its live claims would not follow. */
export function changesOutOfReach(observed: Observed, { verb }: Facts): string[] {
  return templatesOf(observed.wanted).flatMap((template) => {
    const old = templatesOf(observed.live).find((each) => nameOf(each) === nameOf(template));
    if (!old) return [];
    // Where the claims cannot be listed, they are taken to be as their template made them.
    const claims = observed.dependents?.claims ? claimsOf(template, observed) : [old];
    const differing = Object.entries(FIXED_TRAITS)
      .filter(([, read]) => !isEqual(read(old), read(template)))
      .filter(([, read]) => read(template) !== undefined && claims.some((each) => !isEqual(read(each), read(template))))
      .map(([trait]) => `another ${trait}`);
    // The live template may be larger only through an upgrade that did not finish. For a rollback, see claim-size.ts.
    const stored = templatesOf(observed.stored).find((each) => nameOf(each) === nameOf(template)) ?? old;
    const isSmaller = (than: LiveObject): boolean => sizeOf(template) < sizeOf(than);
    const shrinks = verb !== 'rollback' && isSmaller(old) && isSmaller(stored) && claims.some(isSmaller);
    return [...differing, ...(shrinks ? ['a smaller size'] : [])].map(
      (change) => `the claim template ${nameOf(template)} asks for ${change}, which its live claims would not get`,
    );
  });
}

function enlarge(claim: LiveObject, template: LiveObject, { objects }: Facts): Patch[] {
  if (sizeOf(claim) >= sizeOf(template)) return [];
  const [id, from, size] = [idOf(claim), get(claim, SIZE) as string, get(template, SIZE) as string];
  const message = `it stays at ${from}, though its template now asks for ${size}`;
  const remedy = 'Its storage class must allow volume expansion. Then enlarge the claim yourself.';
  const awaitsClass = objects.some(
    ({ id: { kind, name }, wanted, live }) =>
      kind === 'StorageClass' && name === classOf(claim) && wanted.allowVolumeExpansion && !live?.allowVolumeExpansion,
  );
  return [
    {
      do: 'patch',
      id,
      type: 'merge',
      body: set({}, SIZE, size),
      why: `enlarged from ${from} to ${size}, as its template is`,
      otherwise: { id, message, remedy },
      ...(awaitsClass && { isAfterHelm: true }),
    },
  ];
}

function claimsOf(template: LiveObject, { id, dependents }: Observed): LiveObject[] {
  const pattern = new RegExp(`^${escapeRegExp(`${nameOf(template)}-${id.name}`)}-\\d+$`);
  return (dependents?.claims ?? []).filter((claim) => pattern.test(claim.metadata.name));
}

function templatesOf(set: Fields | undefined): LiveObject[] {
  return (get(set, 'spec.volumeClaimTemplates') ?? []) as LiveObject[];
}

function nameOf(template: LiveObject): string {
  return get(template, 'metadata.name') as string;
}

function sizeOf(claim: LiveObject): number {
  return parseQuantity(get(claim, SIZE)) ?? 0;
}

function classOf(claim: LiveObject): unknown {
  return get(claim, CLASS_ANNOTATION) ?? get(claim, 'spec.storageClassName') ?? undefined;
}
