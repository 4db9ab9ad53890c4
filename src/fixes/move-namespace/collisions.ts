import { describe } from '../../findings/words.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import type { Resource } from '../../manifest/resource.ts';
import type { FixContext } from '../fix.ts';

/** Stops the run at two objects that a move has made one. Twins that came in as twins are the chart's business. */
export function findCollision(resources: readonly Resource[], context: FixContext): void {
  const seen = new Map<string, Resource>();
  const namespaceOf = (resource: Resource, stated: string | undefined): string | undefined =>
    context.scopes.of(resource.id) === 'Cluster' ? undefined : (stated ?? context.namespace.known());
  const cameAs = (resource: Resource): string =>
    describe({ ...resource.original, namespace: namespaceOf(resource, resource.original.namespace) });
  for (const resource of resources) {
    const { id, groupKind } = resource;
    if (id.name === undefined) continue;
    const key = JSON.stringify([groupKind, namespaceOf(resource, id.namespace), id.name, isHook(resource)]);
    const twin = seen.get(key);
    seen.set(key, resource);
    if (!twin || cameAs(twin) === cameAs(resource)) continue;
    const origins = [twin, resource].map((each) => `${cameAs(each)} (${each.location()})`).join(' and ');
    const remedy = "Move to another namespace, or turn one of them off in the chart's values.";
    resource.fail([], `the move makes one ${describe(id)} of two objects: ${origins}`, remedy);
  }
}
