// The guard's look at the live objects.
import type { Target } from '../cluster/kubeconfig.ts';
import type { LiveMetadata, Versions } from '../cluster/live-objects.ts';
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import type { Streams } from './at-risk.ts';

export interface Looking extends Pick<Streams, 'scopes' | 'namespace'> {
  target(): Promise<Target | Failure>;
}

/** Why the live objects could not be read. */
export interface Unchecked {
  readonly reason: string;
  readonly clusterKnown: boolean;
}

interface Sight {
  /** In the order that was asked for, as `readLive` gives them. */
  readonly live: readonly (LiveMetadata | null | undefined)[];
  readonly unchecked?: Unchecked;
  readonly context?: string;
}

const READ_SECONDS = 15;

export async function look(ids: readonly ObjectId[], run: Looking, versions: Versions): Promise<Sight> {
  const target = await run.target();
  if (target instanceof Failure) return { live: [], unchecked: { reason: target.message, clusterKnown: false } };
  const [{ Client }, { readLive }] = await Promise.all([
    import('../cluster/client.ts'),
    import('../cluster/live-objects.ts'),
  ]);
  const placed = ids.map((id) =>
    id.namespace || run.scopes.of(id) === 'Cluster' ? id : { ...id, namespace: run.namespace.required() },
  );
  const { context } = target;
  try {
    return { live: await readLive(new Client(target, READ_SECONDS), placed, versions), context };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { live: [], unchecked: { reason: error.message, clusterKnown: true }, context };
  }
}
