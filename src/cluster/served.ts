// What a cluster serves, and where.
import * as v from 'valibot';
import type { ObjectId } from '../findings/finding.ts';
import { groupKindOf, type TypeMeta } from '../kubernetes/group-kind.ts';
import { ClusterFailure, type Client } from './client.ts';
import { AGGREGATED, AGGREGATED_DISCOVERY, baseOf, GROUP_LIST, RESOURCE_LIST } from './discovery.ts';

export interface ServedResource extends TypeMeta {
  readonly plural: string;
  readonly namespaced: boolean;
  readonly verbs: readonly string[];
}

export class Served {
  /** As `apps/v1/Deployment`. */
  readonly kinds: ReadonlySet<string>;
  private readonly resources: ReadonlyMap<string, ServedResource>;

  constructor(
    /** `v1.34.3`. */
    readonly version: string,
    resources: readonly ServedResource[],
  ) {
    this.resources = new Map(resources.map((resource) => [keyOf(resource), resource]));
    this.kinds = new Set(this.resources.keys());
  }

  has(type: TypeMeta): boolean {
    return this.kinds.has(keyOf(type));
  }

  get all(): ServedResource[] {
    return [...this.resources.values()];
  }

  resourceOf(type: TypeMeta): ServedResource | undefined {
    return this.resources.get(keyOf(type));
  }

  /** A version in which the kind is served: the given one, if that is. */
  versionOf(type: TypeMeta): string | undefined {
    if (this.has(type)) return type.apiVersion;
    return [...this.resources.values()].find((each) => groupKindOf(each) === groupKindOf(type))?.apiVersion;
  }

  /** What a chart finds in `.Capabilities.APIVersions`. */
  get apiVersions(): string[] {
    return [...new Set([...this.resources.values()].map(({ apiVersion }) => apiVersion)), ...this.kinds];
  }

  /** Where objects like this one are created; undefined for a kind that is not served. */
  collectionOf(id: ObjectId, releaseNamespace?: string): string | undefined {
    const resource = this.resources.get(keyOf(id));
    const namespace = id.namespace ?? releaseNamespace;
    const within = resource?.namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
    return resource && `${baseOf(id.apiVersion)}${within}/${resource.plural}`;
  }
}

function keyOf({ apiVersion, kind }: TypeMeta): string {
  return `${apiVersion}/${kind}`;
}

export async function readServed(client: Client): Promise<Served> {
  const discover = (path: string): Promise<v.InferOutput<typeof AGGREGATED_DISCOVERY>> =>
    client.send({ path, accept: AGGREGATED, shape: AGGREGATED_DISCOVERY });
  const [{ gitVersion }, core, others] = await Promise.all([
    client.send({ path: '/version', shape: v.object({ gitVersion: v.string() }) }),
    discover('/api'),
    discover('/apis'),
  ]);
  if (!core.items || !others.items) return new Served(gitVersion, await groupByGroup(client));
  const resources = [...core.items, ...others.items].flatMap(({ metadata, versions }) =>
    versions.flatMap(({ version, resources }) =>
      resources.map(({ resource, scope, responseKind, verbs }) => ({
        apiVersion: metadata.name ? `${metadata.name}/${version}` : version,
        kind: responseKind?.kind ?? '',
        plural: resource,
        namespaced: scope === 'Namespaced',
        verbs,
      })),
    ),
  );
  return new Served(gitVersion, resources);
}

/** For a server that has no aggregated discovery in the form that we ask for: those before Kubernetes 1.30. */
async function groupByGroup(client: Client): Promise<ServedResource[]> {
  const { groups } = await client.send({ path: '/apis', shape: GROUP_LIST });
  const apiVersions = ['v1', ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))];
  const lists = await Promise.all(
    apiVersions.map(async (apiVersion) => {
      // A group whose own server is down must not stop an install, as it does not stop Helm's.
      const list = await client
        .send({ path: baseOf(apiVersion), shape: RESOURCE_LIST, retries: false })
        .catch((error: unknown) => {
          if (!(error instanceof ClusterFailure && (error.status === 503 || error.status === 404))) throw error;
        });
      const resources = list?.resources.filter(({ name }) => !name.includes('/')) ?? [];
      return resources.map(({ name, ...rest }) => ({ apiVersion, plural: name, ...rest }));
    }),
  );
  return lists.flat();
}
