// Helm's own records of a release, in Secrets or ConfigMaps. Helm makes each revision; we only amend one.
import { gunzipSync, gzipSync } from 'node:zlib';
import { get, memoize, once, partition, set } from 'lodash-es';
import * as v from 'valibot';
import type { Cluster } from '../cluster/objects.ts';
import { Failure } from '../findings/failure.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import { revisionOf, type History, type Listed, type Revision } from './history.ts';
import { isSavedManifestOf, Journal, SAVED_MANIFEST, type Writing } from './journal.ts';

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b, 0x08]);
const TEXT = v.nullish(v.string(), '');
const VALUES = v.nullish(v.custom<Fields>(isFields), {});

/** A release as Helm writes it in JSON. */
const RELEASE = v.object({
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

export type ReleaseRecord = v.InferOutput<typeof RELEASE>;

/** Reads the stdout of a dry run with `--output json`. Helm may first report a pull, or the update of dependencies. */
export function readDryRun(stdout: Buffer): { readonly preamble: string; readonly release?: ReleaseRecord } {
  const start = stdout.lastIndexOf('\n{') + 1;
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), RELEASE), stdout.toString('utf8', start));
  return { preamble: stdout.toString('utf8', 0, start).trim(), release: success ? output : undefined };
}

export interface RevisionRewrite {
  readonly status?: string;
  readonly description?: (old: string) => string;
  readonly manifest?: (old: string) => string;
  readonly hook?: { readonly index: number; readonly manifest: string };
}

export class ReleaseStore {
  private readonly journal: Journal;
  /** The manifests that this command has amended only for Helm's run, as they were. */
  private readonly originals = new Map<number, string>();

  private constructor(
    private readonly cluster: Cluster,
    readonly kind: 'Secret' | 'ConfigMap',
    private readonly namespace: string,
    private readonly name: string,
  ) {
    this.journal = new Journal(cluster, { name, namespace });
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

  /** Nothing is read until it is asked, and then each answer is kept. So call this again for a later state. */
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
  async rewrite(
    revision: number,
    { status, description, manifest, hook }: RevisionRewrite,
    options: Writing = {},
  ): Promise<void> {
    const holder = await this.holderOf(revision);
    if (!holder) return;
    const old = this.decode(holder) as Fields & { manifest?: string; info: Fields & { description?: string } };
    const info = {
      ...old.info,
      ...(status && { status }),
      ...(description && { description: description(old.info.description ?? '') }),
    };
    if (hook) set(old, ['hooks', hook.index, 'manifest'], hook.manifest);
    const json = JSON.stringify({ ...old, info, manifest: manifest?.(old.manifest ?? '') ?? old.manifest });
    const stored = gzipSync(json, { level: 9 }).toString('base64');
    const labels = { ...(status && { status }), modifiedAt: String(Math.floor(Date.now() / 1000)) };
    const metadata = { ...holder.metadata, labels: { ...holder.metadata.labels, ...labels } };
    const data = { ...(holder.data as Fields), release: this.kind === 'Secret' ? btoa(stored) : stored };
    // Helm updates its records and never patches them, so a role that is enough for Helm may not allow a patch.
    await this.cluster.replace(this.holderId(revision), { ...holder, metadata, data }, options);
  }

  /** Copies a manifest to the journal, before the first change to it that is not to last. */
  async saveOriginal(revision: number, options: Writing = {}): Promise<void> {
    const holder = this.originals.has(revision) ? undefined : await this.holderOf(revision);
    if (!holder) return;
    const { manifest = '' } = this.decode(holder) as { manifest?: string };
    await this.journal.saveManifest(revision, holder, manifest, options);
    if (!options.dryRun) this.originals.set(revision, manifest);
  }

  /** Puts back each manifest that this command has saved. */
  async restoreAmended(): Promise<void> {
    for (const [revision, manifest] of this.originals) await this.restore(revision, manifest);
    this.originals.clear();
  }

  /** Puts back the manifest that is given, or else the one that was saved. */
  async restore(revision: number, known?: string): Promise<void> {
    const original = known ?? (await this.journal.savedManifest(this.kind, revision));
    if (original !== undefined) await this.rewrite(revision, { manifest: () => original });
    await this.journal.forgetManifest(this.kind, revision);
  }

  private async list(): Promise<Listed[]> {
    const labels = `owner in (helm,${SAVED_MANIFEST}),name=${this.name}`;
    const where = { namespace: this.namespace, labels, metadataOnly: true };
    const found = await this.cluster.list({ apiVersion: 'v1', kind: this.kind }, where);
    const [holders, copies] = partition(found, ({ metadata }) => metadata.labels?.owner === 'helm');
    return holders
      .map((holder) => ({
        revision: Number(holder.metadata.labels?.version),
        status: holder.metadata.labels?.status ?? '',
        isAmended: copies.some((copy) => isSavedManifestOf(holder, copy)),
      }))
      .sort((a, b) => a.revision - b.revision);
  }

  private async read(revision: number, isAmended = false): Promise<Revision | undefined> {
    const holder = await this.holderOf(revision);
    if (!holder) return undefined;
    const { success, output } = v.safeParse(RELEASE, this.decode(holder));
    if (!success) throw unreadable(holder);
    const { info, chart, hooks, config } = output;
    const manifest = (isAmended ? await this.journal.savedManifest(this.kind, revision) : undefined) ?? output.manifest;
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

  /** The Secret or ConfigMap that holds a revision. */
  holderId(revision: number): { apiVersion: string; kind: string; namespace: string; name: string } {
    return {
      apiVersion: 'v1',
      kind: this.kind,
      namespace: this.namespace,
      name: `sh.helm.release.v1.${this.name}.v${revision}`,
    };
  }

  private holderOf(revision: number): Promise<LiveObject | undefined> {
    return this.cluster.get(this.holderId(revision));
  }

  private decode(holder: LiveObject): unknown {
    const data = get(holder, 'data.release', '') as string;
    try {
      const bytes = Buffer.from(this.kind === 'Secret' ? atob(data) : data, 'base64');
      // Helm also reads a release that is not compressed.
      return JSON.parse(
        (bytes.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC) ? gunzipSync(bytes) : bytes).toString(),
      );
    } catch {
      throw unreadable(holder);
    }
  }
}

function unreadable({ metadata }: LiveObject): Failure {
  return new Failure(`${metadata.name} does not hold a release as Helm writes it`, 'See "helm history".');
}
