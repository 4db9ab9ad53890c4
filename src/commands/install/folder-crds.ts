// Writes the objects of crds/, which belong to no release.
import { partition } from 'lodash-es';
import * as v from 'valibot';
import { Client, ClusterFailure } from '../../cluster/client.ts';
import { readServed } from '../../cluster/served.ts';
import { prepareApply } from '../../crds/apply/index.ts';
import type { Transformed } from '../../engine/transform.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { standaloneCopy } from '../../manifest/standalone.ts';
import { toJson } from '../../yaml/edit/write.ts';
import { READ_SECONDS, type Cluster } from './cluster.ts';
import type { Job } from './job.ts';
import { kindAndName } from './manifests.ts';

/** Dry-runs the CRDs, and gives the function that writes them. */
export async function prepareFolderCrds(
  objects: readonly KubeObject[],
  transformed: Transformed,
  job: Job,
  { target }: Cluster,
  recorder: Recorder,
): Promise<() => Promise<void>> {
  const { run, request } = job;
  const [crds, others] = partition(objects, isCrd);
  // These objects are a later reading of those that the fixes saw.
  const stripped = new Map([...(transformed.strippedAnnotations ?? [])].map(([crd, keys]) => [kindAndName(crd), keys]));
  const apply = await prepareApply({
    crds,
    target,
    release: { name: request.release, namespace: run.namespace.name },
    mustKeep: new Set(),
    fromCrdsFolder: new Set(crds),
    strippedAnnotations: new Map(crds.map((crd) => [crd, stripped.get(kindAndName(crd)) ?? []])),
    globs: run.settings,
    leavesDoubtful: true,
    recorder,
    progress: (text) => run.messages.progress(text),
  });
  return async () => {
    await apply();
    if (others.length > 0 && !storedIfReadable(run.caller))
      await createAbsent(others, new Client(target, READ_SECONDS), run.namespace.required(), recorder);
  };
}

/** What Helm does on an install with anything else that lies in crds/. */
async function createAbsent(
  objects: readonly KubeObject[],
  client: Client,
  namespace: string,
  recorder: Recorder,
): Promise<void> {
  const served = await readServed(client);
  for (const object of objects) {
    const remedy = 'Correct that, or leave it out with --drop.';
    const path = served.collectionOf(object.id, namespace) ?? object.fail([], 'its kind is not served', remedy);
    const body = toJson(standaloneCopy(object).get([]) ?? null);
    const request = { method: 'POST', contentType: 'application/json', body, shape: v.unknown() } as const;
    try {
      await client.send({ ...request, path: `${path}?fieldManager=helm` });
      recorder.change('created in the cluster', object);
    } catch (error) {
      if (!(error instanceof ClusterFailure)) throw error;
      if (error.status !== 409) object.fail([], `cannot be created: ${error.message}`, remedy);
    }
  }
}
