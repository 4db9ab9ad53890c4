import { memoize } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { groupOf } from '../kubernetes/group-kind.ts';
import { mapInBatches, type Client } from './client.ts';

export interface LiveMetadata {
  readonly annotations?: Readonly<Record<string, string>>;
  readonly labels?: Readonly<Record<string, string>>;
  readonly managedFields?: readonly { readonly manager: string }[];
}

export interface ResourceList {
  readonly resources: readonly { readonly name: string; readonly kind: string; readonly namespaced: boolean }[];
}

interface GroupList {
  readonly groups: readonly {
    readonly name: string;
    readonly versions: readonly { readonly groupVersion: string }[];
  }[];
}

/** Without the body, which for a CRD can be megabytes. */
const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';

/** The metadata of each live object; undefined where it is absent, or its kind is not served in any version. */
export async function readLive(client: Client, ids: readonly ObjectId[]): Promise<(LiveMetadata | undefined)[]> {
  // This must succeed, or a 404 from something that is no API server would pass for an absent object.
  const { groups } = await client.send<GroupList>({ path: '/apis' });
  const listOf = memoize((base: string) => client.find<ResourceList>({ path: base }));
  return mapInBatches(ids, async ({ apiVersion, kind, namespace, name = '' }) => {
    const group = groupOf(apiVersion);
    const versions =
      groups.find((served) => served.name === group)?.versions.map(({ groupVersion }) => groupVersion) ?? [];
    // Its own version first: another may need a conversion webhook.
    const bases = group
      ? [...versions.filter((version) => version === apiVersion), ...versions].map((version) => `/apis/${version}`)
      : ['/api/v1'];
    for (const base of bases) {
      const served = (await listOf(base))?.resources.find((each) => each.kind === kind && !each.name.includes('/'));
      if (!served) continue;
      const within = served.namespaced ? `/namespaces/${encodeURIComponent(namespace ?? '')}` : '';
      const path = `${base}${within}/${served.name}/${encodeURIComponent(name)}`;
      return (await client.find<{ metadata: LiveMetadata }>({ path, accept: METADATA_ONLY }))?.metadata;
    }
    return undefined;
  });
}
