// Lets a survey install one chart after another in one cluster.
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerAddress } from '../support/server-address.ts';

const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
/** What a release may leave outside its namespace, where the next one would meet it. */
const SHARED = [
  '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations',
  '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations',
  '/apis/apiregistration.k8s.io/v1/apiservices',
  '/apis/rbac.authorization.k8s.io/v1/clusterroles',
  '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings',
  ...['default', 'kube-system'].flatMap((namespace) => [
    `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings`,
    `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/roles`,
    `/api/v1/namespaces/${namespace}/services`,
  ]),
  '/apis/networking.k8s.io/v1/ingressclasses',
  '/apis/scheduling.k8s.io/v1/priorityclasses',
  '/apis/storage.k8s.io/v1/storageclasses',
  '/apis/storage.k8s.io/v1/csidrivers',
  CRDS,
];

interface Listed {
  metadata: { name: string; uid: string };
}

async function list(server: ServerAddress, path: string): Promise<Listed[]> {
  const accept = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';
  return ((await json(await server.request('GET', path, undefined, accept))) as { items: Listed[] | null }).items ?? [];
}

export class SharedObjects {
  private constructor(
    private readonly server: ServerAddress,
    private readonly baseline: ReadonlySet<string>,
  ) {}

  /** What the cluster holds now stays. */
  static async of(server: ServerAddress): Promise<SharedObjects> {
    const items = await Promise.all(SHARED.map((path) => list(server, path)));
    return new SharedObjects(server, new Set(items.flat().map(({ metadata }) => metadata.uid)));
  }

  /** Deletes a release's namespace, and what the release has made outside it. */
  async clean(namespace: string): Promise<void> {
    const { server, baseline } = this;
    const added = async (path: string): Promise<Listed[]> =>
      (await list(server, path)).filter(({ metadata }) => !baseline.has(metadata.uid));
    for (const path of SHARED)
      for (const { metadata } of await added(path))
        (await server.request('DELETE', `${path}/${metadata.name}`)).resume();
    (await server.request('DELETE', `/api/v1/namespaces/${namespace}`)).resume();
    for (let tries = 0; tries < 120 && (await added(CRDS)).length > 0; tries++) await sleep(500);
  }
}
