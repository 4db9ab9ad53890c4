import { isDeepStrictEqual } from 'node:util';
import { omit } from 'lodash-es';
import { isHook } from '../../kubernetes/annotations.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { FILENAME_MARKER } from '../../kubernetes/origin.ts';
import { isFromCrdsFolder } from '../../manifest/stream.ts';
import { isFields, type Fields } from '../../yaml/value.ts';
import type { Fix } from '../fix.ts';
import type { Resource } from '../resource.ts';

const LEFT_OUT = 'left out the second copy of an object';

/** Helm 3 fails at the second with "already exists", and Helm 4 lets one overwrite the other. */
export const dropRepeatedObjects: Fix = {
  name: 'drop-repeated-objects',
  isAsked: ({ conform }) => conform,
  run(resources, { scopes, namespace }) {
    const firsts = new Map<string, Resource>();
    for (const resource of resources) {
      const { id, source = '' } = resource;
      // Helm runs hooks one by one, each in place of the last of its name. It passes over a file in crds/ that is live.
      if (id.name === undefined || isHook(resource) || isFromCrdsFolder(source)) continue;
      const key = objectKey({ ...id, namespace: scopes.effectiveNamespace(id, namespace.name) });
      const first = firsts.get(key);
      if (!first) {
        firsts.set(key, resource);
      } else if (isDeepStrictEqual(dataOf(first), dataOf(resource))) {
        resource.drop(LEFT_OUT);
        const message = `the object was rendered before, by ${first.source ?? first.location()}; left out this copy`;
        resource.repaired(undefined, message, "Tell the chart's authors.", LEFT_OUT);
      } else {
        const message = `the object is rendered twice, and differs from the one at ${first.location()}`;
        resource.fail([], message, "Turn one of them off in the chart's values, or give it another name.");
      }
    }
  },
};

/** Without what differs between two copies of one object: the template's name, and whether the namespace is stated. */
function dataOf(resource: Resource): Fields {
  const data = resource.get([]) as Fields;
  const { annotations, ...metadata } = data.metadata as Fields;
  const own = isFields(annotations) ? omit(annotations, [FILENAME_MARKER]) : {};
  return { ...data, metadata: { ...metadata, namespace: null, annotations: own } };
}
