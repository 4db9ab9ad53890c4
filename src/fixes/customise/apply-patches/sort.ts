// A kustomization's `sortOptions`. Helm 3 makes the objects in the order in which a post-renderer prints them.
import { sortBy } from 'lodash-es';
import { groupOf } from '../../../kubernetes/group-kind.ts';
import type { Resource } from '../../resource.ts';
import type { SortOrder } from './options.ts';

/** `resources` are in the order of the entries that brought them. In kustomize's legacy order, what is absent comes last. */
export function sorted(resources: readonly Resource[], order: SortOrder): readonly Resource[] {
  if (order.type === 'fifo') return resources;
  const { first, last } = order;
  const ranks = new Map([
    ...first.map((kind, index) => [kind, index - first.length] as const),
    ...last.map((kind, index) => [kind, index + 1] as const),
  ]);
  return sortBy(resources, [
    ({ id }): number => ranks.get(id.kind) ?? 0,
    ({ id }): string => `${groupOf(id.apiVersion) || '~'}_${id.apiVersion.split('/').at(-1)}_${id.kind}`,
    ({ id }): string => `${id.namespace ?? '~'}|${id.name ?? '~'}`,
  ]);
}
