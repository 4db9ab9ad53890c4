// A larger claim template reaches only the claims that are made later, so the live ones are enlarged too.
import { escapeRegExp, get, set } from 'lodash-es';
import { idOf, type LiveObject } from '../../kubernetes/live-object.ts';
import { parseQuantity } from '../../kubernetes/quantity.ts';
import type { Cure, Patch } from '../steps.ts';

const SIZE = 'spec.resources.requests.storage';

export const enlargeClaims: Cure = ({ objects }) =>
  objects.flatMap(({ id, wanted, dependents }) =>
    ((get(wanted, 'spec.volumeClaimTemplates') ?? []) as LiveObject[]).flatMap((template) => {
      const ofTemplate = new RegExp(`^${escapeRegExp(`${get(template, 'metadata.name') as string}-${id.name}`)}-\\d+$`);
      const size = get(template, SIZE) as string;
      return (dependents?.claims ?? [])
        .filter(
          (claim) =>
            ofTemplate.test(claim.metadata.name) && (parseQuantity(get(claim, SIZE)) ?? 0) < (parseQuantity(size) ?? 0),
        )
        .map((claim): Patch => {
          const [own, from] = [idOf(claim), get(claim, SIZE) as string];
          const message = `it stays at ${from}, though its template now asks for ${size}`;
          const remedy = 'Its storage class must allow volume expansion. Then enlarge the claim yourself.';
          const why = `enlarged from ${from} to ${size}, as its template is`;
          return {
            do: 'patch',
            id: own,
            type: 'merge',
            body: set({}, SIZE, size),
            why,
            otherwise: { id: own, message, remedy },
          };
        });
    }),
  );
