// The work on a release that a killed command would leave half done. Each entry is an object beside Helm's own records,
// and the next command finishes what it finds. There are two kinds:
// - A replace step. Between the deletion of an object and its creation, only we know what it was.
// - A saved manifest: that of a stored revision which is changed only for Helm's run.
//
// Clusters hold entries that earlier releases of ours wrote, so their names, labels and data never change.
import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { attempt, get, isError } from 'lodash-es';
import { ClusterFailure, unlessForbidden } from '../cluster/client.ts';
import type { Cluster, WriteOptions } from '../cluster/objects.ts';
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import type { ReleaseId } from '../kubernetes/ownership.ts';
import type { LeftStep, StoredStep } from '../plan/left-steps.ts';
import type { Replace } from '../plan/steps.ts';
import type { Fields } from '../yaml/value.ts';

/** The label `owner` of each kind of entry. */
const UNFINISHED_STEP = 'helm-fixup';
export const SAVED_MANIFEST = 'helm-fixup-original';

/** The annotation that says where the release stood when a step began. */
const RELEASE_AT = 'helm-fixup/release-at';

export type Writing = Pick<WriteOptions, 'dryRun'>;
type EntryId = Required<ObjectId>;

/** `holder` is the Secret or ConfigMap of a revision. */
export function isSavedManifestOf(holder: LiveObject, entry: LiveObject): boolean {
  return entry.metadata.ownerReferences?.[0]?.uid === holder.metadata.uid;
}

export class Journal {
  constructor(
    private readonly cluster: Cluster,
    private readonly release: ReleaseId,
  ) {}

  /** It is a Secret under any storage of Helm's, since the object to make anew may be one. */
  stepId(id: ObjectId): EntryId {
    const digest = createHash('sha256').update(objectKey(id)).digest('hex').slice(0, 10);
    return this.entryId('Secret', `helm-fixup.step.v1.${this.release.name}.${digest}`);
  }

  saveStep(step: Replace, releaseAt: string, options: Writing = {}): Promise<void> {
    const json = JSON.stringify(step, (_, value: unknown) => (typeof value === 'bigint' ? Number(value) : value));
    const metadata = {
      labels: { owner: UNFINISHED_STEP, name: this.release.name },
      annotations: { [RELEASE_AT]: releaseAt },
    };
    return this.put(
      this.stepId(step.id),
      metadata,
      { type: 'helm-fixup/step.v1', data: { step: packed(json) } },
      options,
    );
  }

  forgetStep(id: ObjectId, options: Writing = {}): Promise<void> {
    return this.cluster.delete(this.stepId(id), options);
  }

  async leftSteps(): Promise<LeftStep[]> {
    const { name, namespace } = this.release;
    const where = { namespace, labels: `owner=${UNFINISHED_STEP},name=${name}` };
    const entries = await unlessForbidden(this.cluster.list({ apiVersion: 'v1', kind: 'Secret' }, where), []);
    const read = async (entry: LiveObject): Promise<LeftStep> => {
      const step = attempt(() => JSON.parse(unpacked(entry, 'step')) as StoredStep | null);
      if (isError(step) || step?.do !== 'replace') throw unreadable(entry, 'a step of ours');
      const { annotations, creationTimestamp } = entry.metadata;
      const live = await this.cluster.get(step.id, { metadataOnly: true });
      return { step, releaseAt: annotations?.[RELEASE_AT], savedAt: Date.parse(creationTimestamp as string), live };
    };
    return Promise.all(entries.map(read));
  }

  /** `holder` is the revision's Secret or ConfigMap. It owns the entry, which so goes when Helm prunes the revision. */
  saveManifest(revision: number, holder: LiveObject, manifest: string, options: Writing = {}): Promise<void> {
    const { apiVersion, kind, metadata } = holder;
    const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '' }];
    const labels = { owner: SAVED_MANIFEST, name: this.release.name };
    const content = { data: { manifest: packed(manifest) } };
    return this.put(this.manifestId(kind, revision), { labels, ownerReferences }, content, options);
  }

  /** `kind` is that of the revision's holder. */
  async savedManifest(kind: string, revision: number): Promise<string | undefined> {
    const entry = await this.cluster.get(this.manifestId(kind, revision));
    if (!entry) return undefined;
    const manifest = attempt(() => unpacked(entry, 'manifest'));
    if (isError(manifest)) throw unreadable(entry, 'a manifest');
    return manifest;
  }

  /** An entry that this user may not delete does no harm, since the revision now holds the same manifest. */
  async forgetManifest(kind: string, revision: number): Promise<void> {
    await unlessForbidden(this.cluster.delete(this.manifestId(kind, revision)), undefined);
  }

  private manifestId(kind: string, revision: number): EntryId {
    return this.entryId(kind, `helm-fixup.original.v1.${this.release.name}.v${revision}`);
  }

  private entryId(kind: string, name: string): EntryId {
    return { apiVersion: 'v1', kind, namespace: this.release.namespace, name };
  }

  /** It creates or updates, as Helm does with its records. An apply would need the right to patch, which Helm does not. */
  private async put(id: EntryId, metadata: Fields, content: Fields, options: Writing): Promise<void> {
    const { apiVersion, kind, namespace, name } = id;
    const body = { apiVersion, kind, metadata: { name, namespace, ...metadata }, ...content };
    await this.cluster.create(id, body, options).catch((error: unknown) => {
      if (error instanceof ClusterFailure && error.status === 409) return this.cluster.replace(id, body, options);
      throw error;
    });
  }
}

function packed(text: string): string {
  return gzipSync(text, { level: 9 }).toString('base64');
}

function unpacked(entry: LiveObject, key: string): string {
  return gunzipSync(Buffer.from(get(entry, ['data', key], '') as string, 'base64')).toString();
}

function unreadable({ kind, metadata }: LiveObject, what: string): Failure {
  return new Failure(
    `the ${kind} ${metadata.name} does not hold ${what}`,
    'Delete it, then run the same command again.',
  );
}
