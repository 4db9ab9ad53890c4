// A cluster's own schemas, which it publishes as one OpenAPI v3 document for each group version.
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy, noop, uniq } from 'lodash-es';
import * as v from 'valibot';
import { Failure } from '../findings/failure.ts';
import type { TypeMeta } from '../kubernetes/group-kind.ts';
import { definitionNameOf, type OpenApiDocument } from '../kubernetes/schemas/schema.ts';
import { isBuiltIn } from '../kubernetes/scopes.ts';
import { ClusterFailure, type Client } from './client.ts';
import { baseOf, RESOURCE_LIST } from './discovery.ts';
import type { Cluster } from './objects.ts';

const POLL_MILLISECONDS = 250;
const PUBLISHING_POLLS = 20;
const INDEX = v.object({ paths: v.looseObject({}) });
/** It leaves out `paths`, which is most of the reply. */
const DOCUMENT = v.object({
  openapi: v.string(),
  components: v.optional(v.object({ schemas: v.optional(v.record(v.string(), v.looseObject({}))) })),
});

/** The largest documents, which nearly every chart needs and no CRD can change. */
const USUAL = ['v1', 'apps/v1'];

/** Starts on the usual documents, for a command that has Helm's start to wait for. */
export function prefetchOpenApi({ client, earlySchemas }: Cluster): void {
  for (const apiVersion of USUAL) earlySchemas.set(apiVersion, documentOf(client, apiVersion).catch(noop));
}

function documentOf(client: Client, apiVersion: string): Promise<OpenApiDocument | undefined> {
  return client.find({ path: `/openapi/v3${baseOf(apiVersion)}`, shape: DOCUMENT });
}

/**
 * A server serves a new CRD a second or so before it publishes the schema, and Helm runs us right after it has created
 * those of crds/. An aggregated API may never publish one.
 */
async function documentWith(client: Client, apiVersion: string, kinds: readonly string[]): Promise<unknown> {
  let document = await documentOf(client, apiVersion);
  const lacking = (): string[] => kinds.filter((kind) => !definitionNameOf(document ?? {}, { apiVersion, kind }));
  if (lacking().length === 0) return document;
  const list = await client.find({ path: baseOf(apiVersion), shape: RESOURCE_LIST });
  const isAwaited = (kind: string): boolean => list?.resources.some((each) => each.kind === kind) === true;
  for (let polls = 0; polls < PUBLISHING_POLLS && lacking().some(isAwaited); polls++) {
    await sleep(POLL_MILLISECONDS);
    document = await documentOf(client, apiVersion);
  }
  return document;
}

/** The document of each `apiVersion`; undefined for one that the cluster does not serve. */
export async function readOpenApi(
  { client, earlySchemas }: Cluster,
  types: readonly TypeMeta[],
): Promise<Map<string, unknown>> {
  const read = async ([apiVersion, members]: [string, TypeMeta[]]): Promise<[string, unknown]> => {
    const kinds = uniq(members.filter((type) => !isBuiltIn(type)).map(({ kind }) => kind));
    return [apiVersion, (await earlySchemas.get(apiVersion)) ?? (await documentWith(client, apiVersion, kinds))];
  };
  try {
    const documents = await Promise.all(Object.entries(groupBy(types, 'apiVersion')).map(read));
    // Or a 404 from something that publishes no schemas would pass for an API that is not served.
    if (documents.length > 0 && documents.every(([, document]) => !document))
      await client.send({ path: '/openapi/v3', shape: INDEX });
    return new Map(documents);
  } catch (error) {
    if (!(error instanceof ClusterFailure)) throw error;
    const remedy = error.status === 404 ? 'It takes Kubernetes 1.24 or later; or pass --conform=false.' : error.remedy;
    throw new Failure(`--conform cannot read the cluster's schemas: ${error.message}`, remedy);
  }
}
