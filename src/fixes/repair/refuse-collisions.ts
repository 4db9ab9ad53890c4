import { describe } from '../../findings/words.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Fix } from '../fix.ts';
import type { Resource } from '../resource.ts';

/** Stops the run at two objects that a move has made one. Two that came in as one are the chart's business. */
export const refuseCollisions: Fix = {
  name: 'refuse-collisions',
  isAsked: ({ moves }) => moves.length > 0,
  run(resources, { scopes, namespace }) {
    const seen = new Map<string, Resource>();
    const cameAs = ({ id, original }: Resource): string =>
      describe({
        ...original,
        namespace: scopes.effectiveNamespace({ ...id, namespace: original.namespace }, namespace.name),
      });
    for (const resource of resources) {
      const { id } = resource;
      if (id.name === undefined) continue;
      const key = `${objectKey({ ...id, namespace: scopes.effectiveNamespace(id, namespace.name) })} ${isHook(resource)}`;
      const other = seen.get(key);
      seen.set(key, resource);
      if (!other || cameAs(other) === cameAs(resource)) continue;
      const origins = [other, resource].map((each) => `${cameAs(each)} (${each.location()})`).join(' and ');
      const remedy = "Move to another namespace, or turn one of them off in the chart's values.";
      resource.fail([], `the move makes one ${describe(id)} of two objects: ${origins}`, remedy);
    }
  },
};
