// Helm's own records of a release, in Secrets or ConfigMaps. Helm makes each revision; we only amend one.
import { gunzipSync, gzipSync } from 'node:zlib';
import { get, memoize, once, partition } from 'lodash-es';
import * as v from 'valibot';
import type { Cluster } from '../cluster/objects.ts';
import { Failure } from '../findings/failure.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import { revisionOf, type History, type Listed, type Revision } from './history.ts';
import { COPY_OWNER, isCopyFor, OriginalManifests } from './original-manifests.ts';

const TEXT = v.nullish(v.string(), '');
const VALUES = v.nullish(v.custom<Fields>(isFields), {});

/** A release as Helm writes it in JSON. */
export const RELEASE = v.object({
  name: v.string(),
  version: v.number(),
  manifest: TEXT,
  config: VALUES,
  apply_method: TEXT,
  hooks: v.nullish(v.array(v.object({ path: TEXT, manifest: TEXT })), []),
  info: v.object({ status: v.string(), description: TEXT, notes: TEXT, first_deployed: TEXT, last_deployed: TEXT }),
  chart: v.object({
    metadata: v.looseObject({ name: TEXT, version: TEXT }),
    values: VALUES,
    files: v.nullish(v.array(v.object({ name: v.string(), data: TEXT })), []),
  }),
});

export interface Rewrite {
  readonly status?: string;
  readonly description?: (old: string) => string;
  readonly manifest?: (old: string) => string;
}

export class ReleaseStore {
  private readonly originals: OriginalManifests;

  private constructor(
    private readonly cluster: Cluster,
    private readonly kind: 'Secret' | 'ConfigMap',
    private readonly namespace: string,
    private readonly name: string,
  ) {
    this.originals = new OriginalManifests(cluster, kind, namespace, name);
  }

  /** By the value of HELM_DRIVER. Undefined for storage that is not in the cluster. */
  static of(cluster: Cluster, driver: string | undefined, namespace: string, name: string): ReleaseStore | undefined {
    const kind = /^(?:secrets?)?$/.test(driver ?? '')
      ? 'Secret'
      : /^configmaps?$/.test(driver ?? '')
        ? 'ConfigMap'
        : undefined;
    return kind && new ReleaseStore(cluster, kind, namespace, name);
  }

  /** As it is from now on. */
  history(): History {
    const list = once(() => this.list());
    const read = memoize(async (revision: number): Promise<Revision | undefined> => {
      const listed = await list();
      if (revision !== 0) return this.read(revision, listed.find((each) => each.revision === revision)?.isAmended);
      const last = listed.at(-1);
      return last && read(last.revision);
    });
    return { list, read };
  }

  /** It fails if the revision changes meanwhile. One that has been pruned is passed over. */
  async rewrite(revision: number, { status, description, manifest }: Rewrite): Promise<void> {
    const holder = await this.holderOf(revision);
    if (!holder) return;
    const old = this.decode(holder) as Fields & { manifest?: string; info: Fields & { description?: string } };
    const info = {
      ...old.info,
      ...(status && { status }),
      ...(description && { description: description(old.info.description ?? '') }),
    };
    const json = JSON.stringify({ ...old, info, manifest: manifest?.(old.manifest ?? '') ?? old.manifest });
    const stored = gzipSync(json, { level: 9 }).toString('base64');
    const labels = { ...(status && { status }), modifiedAt: String(Math.floor(Date.now() / 1000)) };
    const metadata = { labels, resourceVersion: holder.metadata.resourceVersion ?? null };
    await this.cluster.patch(this.idOf(revision), 'merge', {
      metadata,
      data: { release: this.kind === 'Secret' ? btoa(stored) : stored },
    });
  }

  /** For before a change that is not to last. Gives the manifest, unless the revision has been pruned. */
  async saveOriginal(revision: number): Promise<string | undefined> {
    const holder = await this.holderOf(revision);
    if (!holder) return undefined;
    const { manifest = '' } = this.decode(holder) as { manifest?: string };
    await this.originals.save(revision, holder, manifest);
    return manifest;
  }

  /** Puts back the manifest that is given, or else the one that was saved. */
  async restore(revision: number, known?: string): Promise<void> {
    const original = known ?? (await this.originals.read(revision));
    if (original !== undefined) await this.rewrite(revision, { manifest: () => original });
    await this.originals.forget(revision);
  }

  private async list(): Promise<Listed[]> {
    const labels = `owner in (helm,${COPY_OWNER}),name=${this.name}`;
    const where = { namespace: this.namespace, labels, metadataOnly: true };
    const found = await this.cluster.list({ apiVersion: 'v1', kind: this.kind }, where);
    const [holders, copies] = partition(found, ({ metadata }) => metadata.labels?.owner === 'helm');
    return holders
      .map((holder) => ({
        revision: Number(holder.metadata.labels?.version),
        status: holder.metadata.labels?.status ?? '',
        isAmended: copies.some((copy) => isCopyFor(holder, copy)),
      }))
      .sort((a, b) => a.revision - b.revision);
  }

  private async read(revision: number, isAmended = false): Promise<Revision | undefined> {
    const holder = await this.holderOf(revision);
    if (!holder) return undefined;
    const { success, output } = v.safeParse(RELEASE, this.decode(holder));
    if (!success) throw unreadable(holder);
    const { info, chart, hooks, config } = output;
    const manifest = (isAmended ? await this.originals.read(revision) : undefined) ?? output.manifest;
    return revisionOf(
      {
        revision,
        manifest,
        status: info.status,
        description: info.description,
        hookManifests: hooks.map((hook) => `# Source: ${hook.path}\n${hook.manifest}`),
        isServerSide: output.apply_method === 'ssa',
        isInstall: info.first_deployed === info.last_deployed,
        startedAt: Date.parse(info.last_deployed),
        chart: chart.metadata,
        crdFiles: () =>
          chart.files.flatMap(({ name, data }) =>
            /^crds\/.*\.(?:ya?ml|json)$/i.test(name) ? [Buffer.from(data, 'base64')] : [],
          ),
        values: () => Promise.resolve({ config, defaults: chart.values }),
      },
      this.name,
    );
  }

  private idOf(revision: number): { apiVersion: string; kind: string; namespace: string; name: string } {
    return {
      apiVersion: 'v1',
      kind: this.kind,
      namespace: this.namespace,
      name: `sh.helm.release.v1.${this.name}.v${revision}`,
    };
  }

  private holderOf(revision: number): Promise<LiveObject | undefined> {
    return this.cluster.get(this.idOf(revision));
  }

  private decode(holder: LiveObject): unknown {
    const data = get(holder, 'data.release', '') as string;
    try {
      return JSON.parse(gunzipSync(Buffer.from(this.kind === 'Secret' ? atob(data) : data, 'base64')).toString());
    } catch {
      throw unreadable(holder);
    }
  }
}

function unreadable({ metadata }: LiveObject): Failure {
  return new Failure(`${metadata.name} does not hold a release as Helm writes it`, 'See "helm history".');
}
