// Takes an API server back to an earlier state, in etcd itself: no finalizer, webhook or controller has a say there.
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { isEqual } from 'lodash-es';
import type { ServerAddress } from './server-address.ts';

interface EtcdAnswer {
  header: { revision: string };
  kvs: { key: string; value: string; mod_revision: string }[];
}

/** With no value, the key is deleted. */
interface Write {
  key: string;
  value?: string;
}

interface Named {
  name?: string;
  metadata?: { name: string };
}

/** etcd's JSON has keys and values in base64. "0" is the character after "/". */
const EVERY_KEY = { key: btoa('/'), range_end: btoa('0') };
/** The server renews its own lease. */
const isOwnLease = (key: string): boolean => atob(key).startsWith('/registry/leases/kube-system/apiserver-');
/** etcd takes up to 128 writes and 1.5 MiB in one transaction. */
const WRITES_AT_ONCE = 128;
const BYTES_AT_ONCE = 2 ** 20;

/** The server learns of a change in etcd by a watch, so these are waited for. Version 0 is answered from its cache. */
const CACHED_LISTS = [
  '/api/v1/namespaces',
  '/apis/apiextensions.k8s.io/v1/customresourcedefinitions',
  '/apis/apiregistration.k8s.io/v1/apiservices',
  '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations',
  '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations',
  '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings',
].map((path) => `${path}?resourceVersion=0`);

/** An Accept header for a list. The schemas of CRDs can run to megabytes. */
export const ONLY_METADATA = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

async function etcd({ etcdUrl }: ServerAddress, verb: 'range' | 'txn', body: object): Promise<EtcdAnswer> {
  const response = await fetch(`${etcdUrl}/v3/kv/${verb}`, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`etcd said: ${await response.text()}`);
  return (await response.json()) as EtcdAnswer;
}

/** The names in each cached list, and the API groups. */
function namesKnownTo(server: ServerAddress): Promise<(string | undefined)[][]> {
  return Promise.all(
    [...CACHED_LISTS, '/apis'].map(async (path) => {
      const response = await server.request('GET', path, undefined, ONLY_METADATA);
      const { items, groups } = (await json(response)) as { items?: Named[]; groups?: Named[] };
      return (items ?? groups ?? []).map((each) => each.metadata?.name ?? each.name).sort();
    }),
  );
}

function inTransactions(writes: readonly Write[]): Write[][] {
  const transactions: Write[][] = [];
  let bytes = 0;
  for (const write of writes) {
    const [last, size] = [transactions.at(-1), write.value?.length ?? 0];
    if (last && last.length < WRITES_AT_ONCE && bytes + size <= BYTES_AT_ONCE) {
      last.push(write);
      bytes += size;
    } else {
      transactions.push([write]);
      bytes = size;
    }
  }
  return transactions;
}

/** It grows with every write to the server. */
export async function revisionOf(server: ServerAddress): Promise<string> {
  return (await etcd(server, 'range', { key: EVERY_KEY.key })).header.revision;
}

export interface Snapshot {
  /** Undoes every write since the snapshot, and gives the number of objects that this took. */
  rewrite(): Promise<number>;
  /** Waits until the server's caches hold the objects of the snapshot, and no others. */
  untilKnown(): Promise<void>;
}

/** Notes what a server holds now. */
export async function snapshotOf(server: ServerAddress): Promise<Snapshot> {
  const { kvs } = await etcd(server, 'range', EVERY_KEY);
  const values = new Map(kvs.map(({ key, value }) => [key, value]));
  const cleanAt = new Map(kvs.map(({ key, mod_revision }) => [key, mod_revision]));
  const names = await namesKnownTo(server);

  return {
    async rewrite(): Promise<number> {
      const { kvs: present } = await etcd(server, 'range', { ...EVERY_KEY, keys_only: true });
      const writtenAt = new Map(present.map(({ key, mod_revision }) => [key, mod_revision]));
      const writes = [...new Set([...writtenAt.keys(), ...values.keys()])]
        .filter((key) => writtenAt.get(key) !== cleanAt.get(key) && !isOwnLease(key))
        .map((key) => ({ key, value: values.get(key) }));
      for (const transaction of inTransactions(writes)) {
        const success = transaction.map(({ key, value }) =>
          values.has(key) ? { request_put: { key, value } } : { request_delete_range: { key } },
        );
        const { header } = await etcd(server, 'txn', { success });
        for (const { key } of transaction) if (values.has(key)) cleanAt.set(key, header.revision);
      }
      return writes.length;
    },

    async untilKnown(): Promise<void> {
      for (const deadline = Date.now() + 20_000; !isEqual(await namesKnownTo(server), names); await sleep(50)) {
        if (Date.now() > deadline) throw new Error('it still knows of objects that etcd no longer has');
      }
    },
  };
}
