// A cluster's own schemas, which it publishes as one OpenAPI v3 document for each group version.
import { noop } from 'lodash-es';
import * as v from 'valibot';
import { Failure } from '../findings/failure.ts';
import { Client, ClusterFailure } from './client.ts';
import type { Target } from './kubeconfig.ts';

const DEADLINE_SECONDS = 30;
const INDEX = v.object({ paths: v.looseObject({}) });
/** It leaves out `paths`, which is most of the reply. */
const DOCUMENT = v.object({
  openapi: v.string(),
  components: v.optional(v.object({ schemas: v.optional(v.record(v.string(), v.looseObject({}))) })),
});

/** The largest documents, which nearly every chart needs and no CRD can change. */
const USUAL = ['v1', 'apps/v1'];

const early = new WeakMap<Target, ReadonlyMap<string, Promise<unknown>>>();

/** Starts on the usual documents, for a command that has Helm's start to wait for. */
export function prefetchOpenApi(target: Target): void {
  const client = new Client(target, DEADLINE_SECONDS);
  const fetch = (apiVersion: string): Promise<unknown> => documentOf(client, apiVersion).catch(noop);
  if (!early.has(target)) early.set(target, new Map(USUAL.map((apiVersion) => [apiVersion, fetch(apiVersion)])));
}

function documentOf(client: Client, apiVersion: string): Promise<unknown> {
  return client.find({ path: pathOf(apiVersion), shape: DOCUMENT });
}

/** The document of each `apiVersion`; undefined for one that the cluster does not serve. */
export async function readOpenApi(target: Target, apiVersions: readonly string[]): Promise<Map<string, unknown>> {
  const client = new Client(target, DEADLINE_SECONDS);
  try {
    const documents = await Promise.all(
      apiVersions.map(
        async (apiVersion) => (await early.get(target)?.get(apiVersion)) ?? documentOf(client, apiVersion),
      ),
    );
    // Or a 404 from something that publishes no schemas would pass for an API that is not served.
    if (documents.length > 0 && !documents.some(Boolean)) await client.send({ path: '/openapi/v3', shape: INDEX });
    return new Map(apiVersions.map((apiVersion, index) => [apiVersion, documents[index]]));
  } catch (error) {
    if (!(error instanceof ClusterFailure)) throw error;
    const remedy = error.status === 404 ? 'It takes Kubernetes 1.24 or later; or pass --conform=false.' : error.remedy;
    throw new Failure(`--conform cannot read the cluster's schemas: ${error.message}`, remedy);
  }
}

function pathOf(apiVersion: string): string {
  const escaped = apiVersion.split('/').map(encodeURIComponent).join('/');
  return `/openapi/v3/${apiVersion.includes('/') ? 'apis' : 'api'}/${escaped}`;
}
