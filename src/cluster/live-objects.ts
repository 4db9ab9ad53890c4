// The one reader of live objects.
import { memoize } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import type { TypeMeta } from '../kubernetes/group-kind.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import type { Scopes } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { Placed } from '../manifest/placed.ts';
import { unlessForbidden } from './client.ts';
import type { Cluster } from './objects.ts';
import type { Served } from './served.ts';

/** Reads each live object once, so that the reading can start while Helm renders. */
export class LiveObjects {
  readonly get = memoize(
    (id: ObjectId): Promise<LiveObject | undefined> => (id.name ? this.cluster.get(id) : Promise.resolve(undefined)),
    (id) => `${id.apiVersion} ${objectKey(id)}`,
  );

  /** In all namespaces where none is named. */
  readonly list = memoize(
    (type: TypeMeta, where: { readonly namespace?: string; readonly metadataOnly?: boolean }): Promise<LiveObject[]> =>
      this.cluster.list(type, where),
    (type, where) => JSON.stringify([type, where]),
  );

  constructor(
    readonly cluster: Cluster,
    readonly served: Served,
    readonly namespace: string,
  ) {}

  /** `scopes` tells of a kind that is not served yet. */
  place({ id }: KubeObject, scopes?: Scopes): ObjectId {
    const resource = this.served.resourceOf({ ...id, apiVersion: this.served.versionOf(id) ?? '' });
    const isNamespaced = resource?.namespaced ?? scopes?.of(id) !== 'Cluster';
    return { ...id, namespace: isNamespaced ? (id.namespace ?? this.namespace) : undefined };
  }

  /** For what Helm itself can do without seeing. */
  async peek(id: ObjectId): Promise<LiveObject | undefined | 'hidden'> {
    return unlessForbidden(this.get(id), 'hidden');
  }

  async placed(objects: readonly KubeObject[], scopes?: Scopes): Promise<Placed[]> {
    const read = async (object: KubeObject): Promise<Placed> => {
      const id = this.place(object, scopes);
      const live = await this.peek(id);
      return { id, object, live: live === 'hidden' ? undefined : live };
    };
    return Promise.all(objects.map(read));
  }
}

export function namespaceId(name: string): ObjectId {
  return { apiVersion: 'v1', kind: 'Namespace', name };
}
