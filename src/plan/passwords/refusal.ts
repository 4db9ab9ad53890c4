import { Failure } from '../../findings/failure.ts';
import { formatPath } from '../../findings/path.ts';
import { describe } from '../../findings/words.ts';
import { PLAIN_KEY } from '../../kubernetes/secret-shapes.ts';
import type { Place } from './places.ts';

/** A key with odd characters may be a line of data. */
export function pathOf({ path }: Place): string {
  return formatPath(path.map((step) => (PLAIN_KEY.test(String(step)) ? step : '(hidden)')));
}

export function nameOfPlace(place: Place): string {
  return `${pathOf(place)} of ${describe(place.object.id)}`;
}

export function refuse(place: Place, why: string): never {
  const { object } = place;
  throw new Failure(
    `refused: the chart draws a new password for ${pathOf(place)}, and ${why}`,
    `Give the password in the chart's values. Or pass --recreate ${object.id.kind}/${object.id.name}, which draws all of its passwords anew.`,
    { subject: object.subject },
  );
}
