// What --conform needs from outside: how the output will be applied, and the cluster's own schemas.
import type { Context } from '../../engine/transform.ts';
import { Failure } from '../../findings/failure.ts';
import type { Destination } from '../../fixes/fix.ts';
import { helmOf, type Caller } from '../../helm/caller.ts';
import { isTrue } from '../../helm/command-line.ts';
import { storedRelease } from '../../helm/stored-release.ts';
import { definedKind, isCrd } from '../../kubernetes/crd.ts';
import type { TypeMeta } from '../../kubernetes/group-kind.ts';
import { isSubdomain } from '../../kubernetes/names.ts';
import { removedApi } from '../../kubernetes/removed-apis.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import type { Run } from './run.ts';

export async function conformFacts(
  input: Buffer,
  run: Run,
  context: Context,
): Promise<Pick<Destination, 'applyMethod' | 'openApi'>> {
  const applyMethod = context.applyMethod === 'unknown' ? applyMethodOf(run.caller) : context.applyMethod;
  const helm = helmOf(run.caller);
  if (run.settings.kubeContext === undefined && !helm?.asksCluster) return { applyMethod };
  const target = await run.target();
  // The bundled table may be older than the cluster, and would then take fields out that work.
  if (target instanceof Failure)
    throw new Failure(`--conform needs the cluster's schemas, and ${target.message}`, target.remedy);
  const { readOpenApi } = await import('../../cluster/openapi.ts');
  return { applyMethod, openApi: await readOpenApi(target, typesIn(objectsToConform(input, run, context))) };
}

function applyMethodOf(caller: Caller): Destination['applyMethod'] {
  const helm = helmOf(caller);
  if (caller.kind === 'provider' || helm?.major === 3) return 'client-side';
  if (!helm || helm.verb === 'template') return 'unknown';
  const flag = helm.commandLine.value('server-side') ?? (helm.verb === 'upgrade' ? 'auto' : 'true');
  if (flag !== 'auto') return isTrue(flag) ? 'server-side' : 'client-side';
  try {
    return storedRelease(helm)?.isServerSide === false ? 'client-side' : 'server-side';
  } catch (error) {
    // Duplicates that stay can only make Helm fail. Taking one out could lose both.
    if (error instanceof Failure) return 'client-side';
    throw error;
  }
}

function objectsToConform(input: Buffer, { settings }: Run, { crdSources }: Context): KubeObject[] {
  const files = [...crdSources.flatMap((each) => each.files), ...settings.patches.flatMap((each) => each.resources)];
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
