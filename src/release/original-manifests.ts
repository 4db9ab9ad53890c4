// A stored manifest that is changed only for Helm's run is first copied to an object beside its revision. If we are killed,
// the next command finds the copy and puts it back. The revision owns the copy, so that it goes when Helm prunes that.
import { gunzipSync, gzipSync } from 'node:zlib';
import { attempt, get, isError } from 'lodash-es';
import { unlessForbidden } from '../cluster/client.ts';
import type { Cluster } from '../cluster/objects.ts';
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';

export const COPY_OWNER = 'helm-fixup-original';

export function isCopyFor(holder: LiveObject, { metadata }: LiveObject): boolean {
  return metadata.ownerReferences?.[0]?.uid === holder.metadata.uid;
}

export class OriginalManifests {
  constructor(
    private readonly cluster: Cluster,
    private readonly kind: 'Secret' | 'ConfigMap',
    private readonly namespace: string,
    private readonly release: string,
  ) {}

  async save(revision: number, holder: LiveObject, manifest: string): Promise<void> {
    const id = this.idOf(revision);
    const { apiVersion, kind, namespace, name } = id;
    const ownerReferences = [{ apiVersion, kind, name: holder.metadata.name, uid: holder.metadata.uid ?? '' }];
    const metadata = { name, namespace, labels: { owner: COPY_OWNER, name: this.release }, ownerReferences };
    const data = { manifest: gzipSync(manifest, { level: 9 }).toString('base64') };
    await this.cluster.patch(id, 'apply', { apiVersion, kind, metadata, data }, { force: true });
  }

  async read(revision: number): Promise<string | undefined> {
    const copy = await this.cluster.get(this.idOf(revision));
    if (!copy) return undefined;
    const manifest = attempt(() => gunzipSync(Buffer.from(get(copy, 'data.manifest', '') as string, 'base64')));
    if (isError(manifest))
      throw new Failure(
        `the ${this.kind} ${copy.metadata.name} does not hold a manifest`,
        'Delete it, then run the same command again.',
      );
    return manifest.toString();
  }

  /** A copy that this user may not delete does no harm, since it says what the revision does. */
  async forget(revision: number): Promise<void> {
    await unlessForbidden(this.cluster.delete(this.idOf(revision)), undefined);
  }

  private idOf(revision: number): ObjectId & { name: string; namespace: string } {
    const name = `helm-fixup.original.v1.${this.release}.v${revision}`;
    return { apiVersion: 'v1', kind: this.kind, namespace: this.namespace, name };
  }
}
