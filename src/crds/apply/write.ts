// Writes CRDs to a cluster. It never deletes an object.
import { ClusterFailure } from '../../cluster/client.ts';
import type { Cluster } from '../../cluster/objects.ts';
import { Failure } from '../../findings/failure.ts';
import { count } from '../../findings/words.ts';
import type { CrdWrite } from '../../plan/crd-write.ts';
import type { Fields } from '../../yaml/value.ts';
import { asCrd, crdConditionOf, crdId } from './crd-object.ts';
import { annotating, NUDGE, sendPatch } from './patches.ts';
import { waitUntilServed } from './readiness.ts';
import { migrateStorage } from './stored-objects.ts';

/** Returns once they are served. After an interruption, planning again gives what is left to do. */
export async function writeCrds(
  writes: readonly CrdWrite[],
  cluster: Cluster,
  progress: (text: string) => void,
): Promise<void> {
  if (writes.length === 0) return;
  progress(`applying ${count(writes.length, 'CRD')}`);
  await Promise.all(writes.map((each) => about(each.name, 'some CRDs may be written', write(each, cluster))));
  progress('waiting until the CRDs are served');
  const names = writes.map(({ name }) => name);
  await waitUntilServed(cluster, names);
}

async function write({ name, live, migration, patches }: CrdWrite, cluster: Cluster): Promise<void> {
  let current: Fields | undefined = live;
  if (migration?.interim) {
    current = await sendPatch(cluster, name, migration.interim);
    await waitUntilServed(cluster, [name]);
  }
  if (migration && current) await migrateStorage(name, asCrd(current), migration.storage, cluster);
  for (const patch of patches) current = await sendPatch(cluster, name, patch);
  // A server that restarted while establishing a CRD goes on only when the CRD changes, or five minutes later.
  if (current && crdConditionOf(asCrd(current), 'Established', 'False'))
    for (const value of ['', null]) await sendPatch(cluster, name, annotating({ [NUDGE]: value }));
}

/** Adds the CRD, and the state that the cluster is left in, to a failure of the server's. */
export async function about<T>(name: string, state: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof ClusterFailure ? cannotApply(name, state, error) : error;
  }
}

export function cannotApply(name: string, state: string, { message, remedy }: Failure): Failure {
  const subject = { id: crdId(name), source: undefined };
  return new Failure(`cannot be applied (${state}): ${message}`, remedy, { subject });
}
