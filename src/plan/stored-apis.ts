// Helm stops at a stored manifest with an API version that the cluster no longer serves.
import { uniq } from 'lodash-es';
import { optionsOf } from '../config/options.ts';
import { settingsOf } from '../config/settings.ts';
import { transform } from '../engine/transform.ts';
import { someOf } from '../findings/words.ts';
import { DEFAULT_FIXES } from '../fixes/index.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { ReleaseNamespace } from '../kubernetes/release-namespace.ts';
import { removedApi } from '../kubernetes/removed-apis.ts';
import { isBuiltIn } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';
import { writeStream } from '../manifest/stream.ts';
import type { Amend, Warning } from './steps.ts';

export interface Readable {
  readonly manifest: string;
  readonly objects: readonly KubeObject[];
  readonly verdicts: readonly (Amend | Warning)[];
}

const NO_FILES = { read: (): Buffer => Buffer.alloc(0), kind: (): undefined => undefined };

/** The manifest in versions that are served. Nothing else may differ, or Helm would take that for a change to undo. */
export function readableManifest(
  stored: { readonly revision: number; readonly manifest: string; readonly objects: readonly KubeObject[] },
  served: ReadonlySet<string>,
  namespace: string,
): Readable {
  const isGone = ({ id }: KubeObject): boolean => !served.has(`${id.apiVersion}/${id.kind}`);
  const gone = stored.objects.filter(isGone);
  if (gone.length === 0) return { manifest: stored.manifest, objects: stored.objects, verdicts: [] };
  const settings = settingsOf(optionsOf([{ given: { skip: DEFAULT_FIXES }, files: NO_FILES }]));
  const { parts, objects } = transform(stored.manifest, settings, {
    inputName: `revision ${stored.revision}`,
    namespace: new ReleaseNamespace(namespace, ''),
    served,
    forArgoCd: false,
    applyMethod: 'unknown',
    crdSources: [],
    checksInstallOrder: false,
  });
  const warnings: Warning[] = [];
  for (const object of objects.filter(isGone)) {
    const { id, groupKind } = object;
    const versions = [...served]
      .filter((type) => type.endsWith(`/${id.kind}`))
      .map((type) => type.slice(0, -id.kind.length - 1));
    const apiVersion = versions.find((each) => groupKindOf({ ...id, apiVersion: each }) === groupKind);
    // Only a custom resource's own webhook could convert it, and Helm needs no more than to find it.
    if (apiVersion && !isBuiltIn(id)) object.set(['apiVersion'], apiVersion);
    else object.dropped = true;
    const message = 'its stored form cannot be converted, so the release lets go of it; the live object stays';
    const remedy = 'Helm takes it up again if the chart still renders it. If not, delete it yourself.';
    if (object.dropped && apiVersion) warnings.push({ do: 'warn', id, message, remedy });
  }
  const { revision } = stored;
  const manifest = writeStream(parts).join('');
  const why = `revision ${revision} is converted, since the cluster no longer serves ${someOf(uniq(gone.map(({ id }) => `${id.apiVersion} ${id.kind}`)))}`;
  // A kind that is only missing for now, because its CRD is or its server is down, must not leave the history.
  const lasts = gone.every(({ id }) => removedApi(id.apiVersion, id.kind)) ? true : undefined;
  return {
    manifest,
    objects: objects.filter(({ dropped }) => !dropped),
    verdicts: [{ do: 'amend', revision, manifest, lasts, why }, ...warnings],
  };
}
