// Takes an API server back to its first state, in etcd itself: no finalizer, webhook or controller has a say there.
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk, isEqual } from 'lodash-es';
import type { ServerAddress } from '../../scripts/support/server-address.ts';

/** etcd's JSON has keys and values in base64. "0" is the character after "/". */
const EVERY_KEY = { key: btoa('/'), range_end: btoa('0') };
/** The server renews its own lease. */
const isOwnLease = (key: string) => atob(key).startsWith('/registry/leases/kube-system/apiserver-');
/** etcd takes up to 128 in one transaction. */
const WRITES_AT_ONCE = 100;

/** The server learns of a change in etcd by a watch, so these are waited for. Version 0 is answered from its cache. */
const CACHED_LISTS = [
  '/api/v1/namespaces',
  '/apis/apiextensions.k8s.io/v1/customresourcedefinitions',
  '/apis/apiregistration.k8s.io/v1/apiservices',
  '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations',
  '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations',
  '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings',
].map((path) => `${path}?resourceVersion=0`);

async function etcd({ etcdUrl }: ServerAddress, verb: 'range' | 'txn', body: object): Promise<any> {
  const response = await fetch(`${etcdUrl}/v3/kv/${verb}`, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`etcd said: ${await response.text()}`);
  return response.json();
}

/** The names in each cached list, and the API groups. */
function namesKnownTo(server: ServerAddress) {
  return Promise.all(
    [...CACHED_LISTS, '/apis'].map(async (path) => {
      const { items, groups }: any = await json(await server.request('GET', path));
      return (items ?? groups ?? []).map((each: any) => each.metadata?.name ?? each.name).sort();
    }),
  );
}

/** Notes what a server holds now. Gives the function that puts it back. */
export async function snapshotOf(server: ServerAddress) {
  const { kvs, header } = await etcd(server, 'range', EVERY_KEY);
  const first = new Map<string, string>(kvs.map(({ key, value }: any) => [key, value]));
  const names = await namesKnownTo(server);
  let cleanAt = Number(header.revision);

  return async function restore() {
    const { kvs: present } = await etcd(server, 'range', { ...EVERY_KEY, keys_only: true });
    const writtenAt = new Map<string, number>(present.map((each: any) => [each.key, Number(each.mod_revision)]));
    const added = [...writtenAt.keys()].filter((key) => !first.has(key) && !isOwnLease(key));
    const changed = [...first].filter(([key]) => (writtenAt.get(key) ?? Infinity) > cleanAt && !isOwnLease(key));
    const writes = [
      ...added.map((key) => ({ request_delete_range: { key } })),
      ...changed.map(([key, value]) => ({ request_put: { key, value } })),
    ];
    for (const success of chunk(writes, WRITES_AT_ONCE)) {
      cleanAt = Number((await etcd(server, 'txn', { success })).header.revision);
    }
    for (const deadline = Date.now() + 20_000; !isEqual(await namesKnownTo(server), names); await sleep(50)) {
      if (Date.now() > deadline) throw new Error('it still knows of objects that etcd no longer has');
    }
  };
}
