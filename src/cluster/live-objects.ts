import { memoize } from 'lodash-es';
import * as v from 'valibot';
import type { ObjectId } from '../findings/finding.ts';
import { groupOf } from '../kubernetes/group-kind.ts';
import { mapInBatches, type Client } from './client.ts';
import { GROUP_LIST, RESOURCE_LIST } from './discovery.ts';

export interface LiveMetadata {
  readonly annotations?: Readonly<Record<string, string>>;
  readonly labels?: Readonly<Record<string, string>>;
  readonly managedFields?: readonly { readonly manager: string }[];
}

export const LIVE_METADATA = v.looseObject({
  name: v.string(),
  annotations: v.optional(v.record(v.string(), v.string())),
  labels: v.optional(v.record(v.string(), v.string())),
  managedFields: v.optional(v.array(v.looseObject({ manager: v.optional(v.string(), '') }))),
});

export type Versions = 'any version' | 'own version';

/** Without the body, which for a CRD can be megabytes. */
const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';

/** The metadata of each live object; null where it is absent, and undefined where its kind is not served in a version that counts. */
export async function readLive(
  client: Client,
  ids: readonly ObjectId[],
  counts: Versions = 'any version',
): Promise<(LiveMetadata | null | undefined)[]> {
  // This must succeed, or a 404 from something that is no API server would pass for an absent object.
  const { groups } = await client.send({ path: '/apis', shape: GROUP_LIST });
  const listOf = memoize((base: string) => client.find({ path: base, shape: RESOURCE_LIST }));
  return mapInBatches(ids, async ({ apiVersion, kind, namespace, name = '' }) => {
    const group = groupOf(apiVersion);
    const versions =
      groups.find((served) => served.name === group)?.versions.map(({ groupVersion }) => groupVersion) ?? [];
    // Its own version first: another may need a conversion webhook.
    const bases = group
      ? [...versions.filter((version) => version === apiVersion), ...(counts === 'any version' ? versions : [])].map(
          (version) => `/apis/${version}`,
        )
      : ['/api/v1'];
    for (const base of bases) {
      const served = (await listOf(base))?.resources.find((each) => each.kind === kind && !each.name.includes('/'));
      if (!served) continue;
      const within = served.namespaced ? `/namespaces/${encodeURIComponent(namespace ?? '')}` : '';
      const path = `${base}${within}/${served.name}/${encodeURIComponent(name)}`;
      const found = await client.find({ path, accept: METADATA_ONLY, shape: v.object({ metadata: LIVE_METADATA }) });
      return found?.metadata ?? null;
    }
    return undefined;
  });
}
