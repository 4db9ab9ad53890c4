// What --conform needs from outside: the cluster's own schemas.
import type { Context } from '../engine/transform.ts';
import { Failure } from '../findings/failure.ts';
import { filesIn } from '../fixes/customise/apply-patches/options.ts';
import type { Destination } from '../fixes/fix.ts';
import { helmOf } from '../helm/caller.ts';
import { definedKind, isCrd } from '../kubernetes/crd.ts';
import type { TypeMeta } from '../kubernetes/group-kind.ts';
import { isSubdomain } from '../kubernetes/names.ts';
import { removedApi } from '../kubernetes/removed-apis.ts';
import type { KubeObject } from '../manifest/object.ts';
import { objectsIn, readStream } from '../manifest/stream.ts';
import type { Run } from './run.ts';

export async function conformFacts(input: Buffer, run: Run, context: Context): Promise<Pick<Destination, 'openApi'>> {
  const helm = helmOf(run.caller);
  if (run.settings.kubeContext === undefined && !helm?.asksCluster && !context.seesLiveObjects) return {};
  const cluster = await run.cluster();
  // The bundled table may be older than the cluster, and could then not tell a new field from a wrong one.
  if (cluster instanceof Failure)
    throw new Failure(`--conform needs the cluster's schemas, and ${cluster.message}`, cluster.remedy);
  const { readOpenApi } = await import('../cluster/openapi.ts');
  return { openApi: await readOpenApi(cluster, typesIn(objectsToConform(input, run, context))) };
}

function objectsToConform(input: Buffer, { settings }: Run, { crdSources }: Context): KubeObject[] {
  const files = [...crdSources.flatMap((each) => each.files), ...settings.patches.flatMap(filesIn)];
  const texts = [input, ...files.map(({ text }) => text)];
  return texts.flatMap((text) => {
    try {
      // Reading uses the bytes up.
      return objectsIn(readStream(Buffer.from(text), ''));
    } catch (error) {
      // The transform reports it, under the right name.
      if (error instanceof Failure) return [];
      throw error;
    }
  });
}

/** Without those that a CRD among the objects defines. */
function typesIn(objects: readonly KubeObject[]): TypeMeta[] {
  const defined = new Set(objects.filter(isCrd).map(definedKind));
  return objects
    .filter(({ groupKind }) => !defined.has(groupKind))
    .flatMap(({ id }) => [id, { ...id, apiVersion: removedApi(id.apiVersion, id.kind)?.successor ?? id.apiVersion }])
    .filter(({ apiVersion }) => apiVersion.split('/').every(isSubdomain));
}
