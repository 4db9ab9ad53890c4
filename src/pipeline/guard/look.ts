// The guard's look at the live objects.
import { Failure } from '../../findings/failure.ts';
import type { ObjectId } from '../../findings/finding.ts';
import type { Questions, Sight, Unchecked } from '../../guard/sight.ts';
import type { TypeMeta } from '../../kubernetes/group-kind.ts';
import { VOLUME_CLAIM } from '../../kubernetes/kinds.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Run } from '../run.ts';

const CLAIMS: TypeMeta = { apiVersion: 'v1', kind: VOLUME_CLAIM };

export async function look({ objects, claimsIn }: Questions, run: Run): Promise<Sight | Unchecked> {
  const cluster = await run.cluster();
  if (cluster instanceof Failure) return { reason: cluster.message, clusterKnown: false };
  try {
    const served = await cluster.served();
    // The run's reader needs the release's namespace, which a pipe whose objects all name their own may lack.
    const reader = run.namespace.name === undefined ? cluster : await run.liveObjects();
    if (reader instanceof Failure) throw reader;
    const located = (id: ObjectId): ObjectId =>
      id.namespace || !served.resourceOf(id)?.namespaced ? id : { ...id, namespace: run.namespace.required() };
    const [found, claims] = await Promise.all([
      Promise.all(objects.map((id) => reader.get(located(id)))),
      Promise.all(
        claimsIn.map((namespace) =>
          cluster.list(CLAIMS, { namespace: namespace ?? run.namespace.required(), metadataOnly: true }),
        ),
      ),
    ]);
    return {
      objects: new Map(objects.flatMap((id, index) => (found[index] ? [[objectKey(id), found[index]]] : []))),
      claims: new Map(claimsIn.map((namespace, index) => [namespace, claims[index] ?? []])),
      served: served.kinds,
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { reason: error.message, clusterKnown: true };
  }
}

/** The kubeconfig's context, for the commands that a refusal offers. */
export async function contextOf(run: Run): Promise<string | undefined> {
  const target = await run.target();
  return target instanceof Failure ? undefined : target.context;
}
