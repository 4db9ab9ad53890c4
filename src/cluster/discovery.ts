// The replies that say what a server serves. Go writes an empty list as null, or leaves it out.
import * as v from 'valibot';

function listOf<Item extends v.GenericSchema>(item: Item): v.GenericSchema<unknown, v.InferOutput<Item>[]> {
  return v.nullish(v.array(item), []);
}

/** `/api/v1`, `/apis/apps/v1`. */
export function baseOf(apiVersion: string): string {
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion.split('/').map(encodeURIComponent).join('/')}`;
}

/** The reply to /apis. */
export const GROUP_LIST = v.object({
  groups: v.array(
    v.object({ name: v.string(), versions: listOf(v.object({ groupVersion: v.string(), version: v.string() })) }),
  ),
});

/** The reply to /api/v1 and /apis/GROUP/VERSION. */
export const RESOURCE_LIST = v.object({
  groupVersion: v.string(),
  resources: listOf(
    v.object({ name: v.string(), kind: v.string(), namespaced: v.boolean(), verbs: listOf(v.string()) }),
  ),
});

export type ResourceList = v.InferOutput<typeof RESOURCE_LIST>;

/** Asks /api or /apis for all groups with their resources. A server that lacks this form sends the older one. */
export const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';

const AGGREGATED_RESOURCE = v.object({
  resource: v.string(),
  scope: v.optional(v.string()),
  verbs: listOf(v.string()),
  responseKind: v.nullish(v.object({ kind: v.string() })),
});

const AGGREGATED_GROUP = v.object({
  metadata: v.optional(v.object({ name: v.optional(v.string()) }), {}),
  versions: listOf(
    v.object({ version: v.string(), freshness: v.optional(v.string()), resources: listOf(AGGREGATED_RESOURCE) }),
  ),
});

/** The reply to `AGGREGATED`. It has no `items` in the older form. */
export const AGGREGATED_DISCOVERY = v.object({
  kind: v.picklist(['APIGroupDiscoveryList', 'APIGroupList', 'APIVersions']),
  items: v.optional(v.array(AGGREGATED_GROUP)),
});

export type AggregatedDiscovery = v.InferOutput<typeof AGGREGATED_DISCOVERY>;
