import type { Cluster } from '../../cluster/objects.ts';
import { Failure, TRY_AGAIN } from '../../findings/failure.ts';
import { someOf } from '../../findings/words.ts';
import { asCrd, crdConditionOf, crdId, isEstablished, type CrdObject } from './crd-object.ts';

const WAIT_SECONDS = 120;

/** Waits until Helm, asking next, would find every kind. `cluster.served()` then has them too. */
export async function waitUntilServed(cluster: Cluster, names: readonly string[]): Promise<void> {
  let waiting = names;
  const areServed = async (): Promise<boolean> => {
    const crds = await Promise.all(waiting.map((name) => readUnhindered(cluster, name)));
    const served = await cluster.rediscover();
    const isServed = (crd: CrdObject): boolean =>
      isEstablished(crd) &&
      crd.spec.versions.every(
        (each) =>
          !each.served || served.has({ apiVersion: `${crd.spec.group}/${each.name}`, kind: crd.spec.names.kind }),
      );
    waiting = waiting.filter((_, index) => !crds[index] || !isServed(crds[index]));
    return waiting.length === 0;
  };
  const remedy = 'See its conditions with "kubectl describe crd", then run the same command again.';
  const late = (): Failure => new Failure(`applied, but not served in time: ${someOf(waiting)}`, remedy);
  if (names.length > 0) await cluster.until(areServed, WAIT_SECONDS, late);
}

async function readUnhindered(cluster: Cluster, name: string): Promise<CrdObject> {
  const live = await cluster.get(crdId(name));
  if (!live) throw new Failure(`the CRD ${name} was deleted while it was awaited`, TRY_AGAIN);
  const crd = asCrd(live);
  const obstacle = crdConditionOf(crd, 'NamesAccepted', 'False') ?? crdConditionOf(crd, 'Terminating', 'True');
  if (obstacle) throw new Failure(`the CRD ${name} is not served: ${obstacle.message}`, TRY_AGAIN);
  return crd;
}
