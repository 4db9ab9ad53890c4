// Reads from a test's server by requests of our own, since each start of kubectl costs a tenth of a second.
import { json, text } from 'node:stream/consumers';
import { vi } from 'vitest';
import type { ServerAddress } from '../../scripts/support/server-address.ts';

const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
/** Every kind in one answer. Kubernetes 1.29 has only the beta. */
const DISCOVERY = ['v2', 'v2beta1']
  .map((v) => `application/json;g=apidiscovery.k8s.io;v=${v};as=APIGroupDiscoveryList`)
  .join();
const ONLY_METADATA = 'application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadataList';

async function get(server: ServerAddress, path: string, accept?: string) {
  const response = await server.request('GET', path, undefined, accept);
  const body = await text(response);
  if (response.statusCode === 404) return undefined;
  if (response.statusCode !== 200) throw new Error(`GET ${path}: ${body}`);
  return JSON.parse(body);
}

/** The kind that kubectl would take a word for: `pvc`, `deployment`, `widgets.example.com` or `widgets.v1.example.com`. */
async function servedKind(server: ServerAddress, word: string) {
  for (const root of ['/api', '/apis']) {
    for (const { metadata, versions } of (await get(server, root, DISCOVERY)).items) {
      const group = metadata.name;
      for (const { version, resources = [] } of versions) {
        const tails = group ? ['', `.${group}`, `.${version}.${group}`] : [''];
        const kind = resources.find(({ resource, singularResource, shortNames = [] }: any) =>
          [resource, singularResource, ...shortNames].some((name) =>
            tails.some((tail) => name + tail === word.toLowerCase()),
          ),
        );
        if (kind) return { ...kind, base: [root, group, version].filter(Boolean).join('/') };
      }
    }
  }
  return undefined;
}

/** `object` is `KIND/NAME`, or a bare kind for the list. Gives undefined where it is absent or its kind is not served. */
export async function liveObject(server: ServerAddress, object: string, namespace: string) {
  const [word, name] = object.split('/');
  const kind = await servedKind(server, word);
  if (!kind) return undefined;
  const within = kind.scope === 'Namespaced' ? `/namespaces/${namespace}` : '';
  return get(server, `${kind.base}${within}/${kind.resource}${name ? `/${encodeURIComponent(name)}` : ''}`);
}

export async function crdNames(server: ServerAddress): Promise<string[]> {
  return ((await get(server, CRDS, ONLY_METADATA)).items ?? []).map(({ metadata }: any) => metadata.name);
}

/** Waits until a CRD is established, and until discovery has it, which clients go by. */
export async function untilServed(server: ServerAddress, crd: string) {
  const isServed = async () => {
    const { spec, status } = (await get(server, `${CRDS}/${crd}`)) ?? {};
    if (!status?.conditions?.some((each: any) => each.type === 'Established' && each.status === 'True')) return false;
    return !spec.versions.some(({ served }: any) => served) || servedKind(server, crd);
  };
  await vi.waitUntil(isServed, { timeout: 120_000, interval: 50 });
}

/** What the server would store for a new object, or why it would not. Unknown fields are dropped, as under Helm 3. */
export async function dryRunCreate(server: ServerAddress, object: any): Promise<{ stored?: any; refusal?: string }> {
  const base = `/${object.apiVersion.includes('/') ? 'apis' : 'api'}/${object.apiVersion}`;
  const kind = (await get(server, base))?.resources.find(
    ({ kind, name }: any) => kind === object.kind && !name.includes('/'),
  );
  if (!kind) return { refusal: `no matches for kind ${object.kind} in ${object.apiVersion}` };
  const within = kind.namespaced ? `/namespaces/${object.metadata.namespace ?? 'default'}` : '';
  const response = await server.request(
    'POST',
    `${base}${within}/${kind.name}?dryRun=All&fieldValidation=Ignore`,
    object,
  );
  const answer: any = await json(response);
  if (response.statusCode !== 201) return { refusal: answer.message };
  delete answer.metadata.managedFields;
  return { stored: answer };
}
