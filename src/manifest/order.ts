import { sortBy } from 'lodash-es';
import type { KubeObject } from './object.ts';
import type { Part } from './stream.ts';

/** The parts in the order of their first objects. A part with none of these objects stays behind the one before it. */
export function inOrder(parts: readonly Part[], order: readonly KubeObject[]): Part[] {
  const ranks = new Map(order.map((object, rank) => [object, rank]));
  let latest = -1;
  const ranked = parts.map((part) => {
    latest = part.objects.map((object) => ranks.get(object)).find((rank) => rank !== undefined) ?? latest;
    return { part, rank: latest };
  });
  return sortBy(ranked, 'rank').map(({ part }) => part);
}
