// Helm's own records of a release, in Secrets or ConfigMaps. Everything but a rewrite of history goes through Helm.
import { gunzipSync, gzipSync } from 'node:zlib';
import * as v from 'valibot';
import { Failure } from '../findings/failure.ts';
import type { Client } from './client.ts';

const STRINGS = v.optional(v.record(v.string(), v.string()), {});

const HOLDER = v.looseObject({
  metadata: v.looseObject({ name: v.string(), labels: STRINGS }),
  data: v.object({ release: v.string() }),
});

const RELEASE = v.looseObject({
  version: v.number(),
  manifest: v.optional(v.string(), ''),
  info: v.looseObject({ status: v.string() }),
});

const LABELS_ONLY = v.object({ items: v.nullish(v.array(v.object({ metadata: v.object({ labels: STRINGS }) })), []) });
const METADATA_LIST = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

export interface Revision {
  /** The Secret or ConfigMap. */
  readonly holder: v.InferOutput<typeof HOLDER>;
  readonly release: v.InferOutput<typeof RELEASE>;
}

export type Driver = 'secrets' | 'configmaps';

/** By the value of HELM_DRIVER; undefined for storage that is not in the cluster. */
export function driverOf(name = ''): Driver | undefined {
  return /^(?:secrets?)?$/.test(name) ? 'secrets' : /^configmaps?$/.test(name) ? 'configmaps' : undefined;
}

export class ReleaseStore {
  private readonly path: string;

  constructor(
    private readonly client: Client,
    private readonly driver: Driver,
    namespace: string,
    private readonly name: string,
  ) {
    this.path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/${driver}`;
  }

  /** Oldest first. */
  async history(): Promise<{ revision: number; status: string | undefined }[]> {
    const path = `${this.path}?labelSelector=${encodeURIComponent(`owner=helm,name=${this.name}`)}`;
    const { items } = await this.client.send({ path, accept: METADATA_LIST, shape: LABELS_ONLY });
    return items
      .map(({ metadata: { labels } }) => ({ revision: Number(labels.version), status: labels.status }))
      .sort((a, b) => a.revision - b.revision);
  }

  async read(revision: number): Promise<Revision> {
    const holder = await this.client.send({ path: `${this.path}/${this.keyOf(revision)}`, shape: HOLDER });
    const stored = this.driver === 'secrets' ? atob(holder.data.release) : holder.data.release;
    try {
      return { holder, release: v.parse(RELEASE, JSON.parse(gunzipSync(Buffer.from(stored, 'base64')).toString())) };
    } catch {
      throw new Failure(`${holder.metadata.name} does not hold a release as Helm writes it`, 'See "helm history".');
    }
  }

  /** Fails if that revision exists, as when another upgrade has just begun. */
  async create({ holder, release }: Revision): Promise<void> {
    const { apiVersion, kind, type, metadata } = holder;
    const labels = { ...metadata.labels, modifiedAt: undefined, createdAt: now() };
    const fresh = { apiVersion, kind, type, metadata: { name: this.keyOf(release.version), labels } };
    await this.write('POST', this.path, fresh, release);
  }

  /** Marks each earlier revision that is still deployed. It fails if one changes meanwhile. */
  async supersedeBefore(revision: number): Promise<void> {
    for (const each of await this.history()) {
      if (each.revision >= revision || each.status !== 'deployed') continue;
      const { holder, release } = await this.read(each.revision);
      const metadata = { ...holder.metadata, labels: { ...holder.metadata.labels, modifiedAt: now() } };
      const info = { ...release.info, status: 'superseded' };
      await this.write('PUT', `${this.path}/${metadata.name}`, { ...holder, metadata }, { ...release, info });
    }
  }

  private async write(
    method: 'POST' | 'PUT',
    path: string,
    holder: { readonly metadata: { readonly labels: object } },
    release: Revision['release'],
  ): Promise<void> {
    const stored = gzipSync(JSON.stringify(release), { level: 9 }).toString('base64');
    const labels = { ...holder.metadata.labels, status: release.info.status, version: String(release.version) };
    const data = { release: this.driver === 'secrets' ? btoa(stored) : stored };
    const body = JSON.stringify({ ...holder, metadata: { ...holder.metadata, labels }, data });
    await this.client.send({ method, path, contentType: 'application/json', body, shape: HOLDER, retries: false });
  }

  private keyOf(revision: number): string {
    return encodeURIComponent(`sh.helm.release.v1.${this.name}.v${revision}`);
  }
}

function now(): string {
  return String(Math.floor(Date.now() / 1000));
}
