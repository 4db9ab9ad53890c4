// A test cluster as the survey reads it, and as it puts it back while the controllers run.
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerAddress } from '../support/server-address.ts';
import { ONLY_METADATA, revisionOf, snapshotOf, type Snapshot } from '../support/server-snapshot.ts';
import { valuesOfSecrets, type Secret, type SecretValues } from './passwords.ts';

/** The controllers count as done when nothing was written for this long. One that never rests is not waited for. */
const QUIET_MS = 250;
const MOST_WAITS = 20;
const MOST_REWRITES = 5;

async function list<T>(server: ServerAddress, path: string, accept?: string): Promise<T[]> {
  const response = await server.request('GET', path, undefined, accept);
  if (response.statusCode !== 200) throw new Error(`${path} answered with ${response.resume().statusCode}`);
  return ((await json(response)) as { items: T[] | null }).items ?? [];
}

/** Helm records a revision before it applies anything, and helm-fixup's own steps touch CRDs and workloads. */
export async function fingerprintOf(server: ServerAddress, namespace: string): Promise<string[]> {
  const paths = [
    '/apis/apiextensions.k8s.io/v1/customresourcedefinitions',
    ...['deployments', 'statefulsets', 'daemonsets'].map((kind) => `/apis/apps/v1/namespaces/${namespace}/${kind}`),
    ...['secrets', 'services'].map((kind) => `/api/v1/namespaces/${namespace}/${kind}`),
  ];
  const items = await Promise.all(
    paths.map((path) => list<{ metadata: { uid: string; generation?: number } }>(server, path, ONLY_METADATA)),
  );
  return items.flat().map(({ metadata }) => `${metadata.uid} ${metadata.generation}`);
}

export async function liveSecretValues(server: ServerAddress, namespace: string): Promise<SecretValues> {
  const path = `/api/v1/namespaces/${namespace}/secrets?fieldSelector=type!=helm.sh/release.v1`;
  return valuesOfSecrets(await list<Secret>(server, path));
}

async function untilQuiet(server: ServerAddress): Promise<void> {
  let revision = await revisionOf(server);
  for (let waits = 0; waits < MOST_WAITS; waits++) {
    const earlier = revision;
    await sleep(QUIET_MS);
    revision = await revisionOf(server);
    if (revision === earlier) return;
  }
}

export async function quietSnapshotOf(server: ServerAddress): Promise<Snapshot> {
  await untilQuiet(server);
  return snapshotOf(server);
}

/**
 * A controller may act on a state that is half put back, so the snapshot is rewritten until nothing changes it.
 * That costs far less than to start the controllers anew. Tells whether it came to rest.
 */
export async function putBack(server: ServerAddress, snapshot: Snapshot): Promise<boolean> {
  for (let rewrites = 0; (await snapshot.rewrite()) > 0; rewrites++) {
    if (rewrites === MOST_REWRITES) return false;
    await untilQuiet(server);
  }
  return snapshot.untilKnown().then(
    () => true,
    () => false,
  );
}
