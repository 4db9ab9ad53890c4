// Plans the CRDs that are written apart from the release.
import { get, isEqual, map } from 'lodash-es';
import { planCrds } from '../../crds/apply/index.ts';
import type { Chart } from '../../crds/apply/sharing.ts';
import type { Transformed } from '../../engine/transform.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Run } from '../../pipeline/run.ts';
import type { CrdWrite } from '../../plan/crd-write.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Job } from '../job.ts';
import type { FolderObject } from '../render/chart-crds.ts';
import type { Start } from '../verbs/install-or-upgrade.ts';

export interface CrdsApart {
  /** Those of crds/, which nobody has asked us to write. */
  readonly ofFolders: readonly KubeObject[];
  /** Those of --crds apply, and those that the release has no room for. */
  readonly asked: readonly KubeObject[];
  /** The names of those that are leaving the release. */
  readonly mustKeep: ReadonlySet<string | undefined>;
  readonly folders: readonly FolderObject[];
  readonly chart: Chart;
  readonly start: Start;
  readonly transformed: Transformed;
}

export function planCrdWrites(
  { ofFolders, asked, mustKeep, folders, chart, start, transformed }: CrdsApart,
  { settings, messages, findings }: Run,
  { cluster, release }: Job,
): Promise<CrdWrite[]> {
  const stripped = [...(transformed.strippedAnnotations ?? [])].filter(([object]) => isCrd(object));
  const strippedAnnotations = new Map(stripped.map(([crd, keys]) => [crd.id.name, keys]));
  const names = new Set(folders.map(({ object }) => object.id.name));
  const fromCrdsFolder = new Set(asked.filter(({ id }) => names.has(id.name)));
  const folder = {
    kind: 'folder',
    chart,
    previousVersion: start.base?.chart.version,
    isFirstInstall: start.verb === 'install',
  } as const;
  const progress = (text: string): void => messages.progress(text);
  return findings.step('crds', async (recorder) => {
    const common = { cluster, release, mustKeep, strippedAnnotations, settings, recorder, progress };
    return [
      ...(await planCrds({ ...common, crds: ofFolders, origin: folder })),
      ...(await planCrds({ ...common, crds: asked, origin: { kind: 'asked', chart, fromCrdsFolder } })),
    ];
  });
}

/** Templates see which kinds are served, and so may render otherwise afterwards. */
export function changesKinds({ live, stored }: CrdWrite): boolean {
  const servedBy = (crd: Fields | undefined): unknown[] =>
    map(
      (get(crd, 'spec.versions', []) as Fields[]).filter(({ served }) => served),
      'name',
    );
  return !isEqual(servedBy(live), servedBy(stored));
}
