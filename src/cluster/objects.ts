// The one place that gets, lists, dry-runs, applies and deletes objects. Import it dynamically: it loads the network stack.
import { setTimeout as sleep } from 'node:timers/promises';
import { isUndefined, omitBy } from 'lodash-es';
import * as v from 'valibot';
import type { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import { groupOf, type TypeMeta } from '../kubernetes/group-kind.ts';
import { OUR_MANAGER, type LiveObject } from '../kubernetes/live-object.ts';
import { toJson } from '../yaml/edit/write.ts';
import type { Fields, Value } from '../yaml/value.ts';
import { Client, ClusterFailure, type Request } from './client.ts';
import type { Target } from './kubeconfig.ts';
import { readServed, type Served } from './served.ts';

export interface ReadOptions {
  /** Without the body, which for a CRD can be megabytes. */
  readonly metadataOnly?: boolean;
}

interface ListOptions extends ReadOptions {
  readonly namespace?: string;
  /** Each is a selector as kubectl takes it. */
  readonly labels?: string;
  readonly fields?: string;
}

export interface WriteOptions {
  /** The default is `helm-fixup`. */
  readonly manager?: string;
  readonly dryRun?: boolean;
  /** For an apply: takes the fields that others own. */
  readonly force?: boolean;
  /** Refuses an unknown or repeated field. */
  readonly strict?: boolean;
  readonly subresource?: 'status';
}

export interface DeleteOptions {
  /** Only the object with this UID is deleted. Another of its name gives a 409. */
  readonly uid?: string;
  /** Leaves the objects that it owns. */
  readonly orphan?: boolean;
  readonly dryRun?: boolean;
}

const PATCH_TYPES = {
  apply: 'application/apply-patch+yaml',
  merge: 'application/merge-patch+json',
  strategic: 'application/strategic-merge-patch+json',
  json: 'application/json-patch+json',
} as const;

export type PatchType = keyof typeof PATCH_TYPES;

const REQUEST_SECONDS = 60;
const PAGE_SIZE = '500';
const STRINGS = v.optional(v.record(v.string(), v.string()));
const OBJECT = v.looseObject({ metadata: v.looseObject({ name: v.string(), labels: STRINGS, annotations: STRINGS }) });
const LIST = v.object({
  metadata: v.optional(v.object({ continue: v.optional(v.string()) })),
  items: v.nullish(v.array(OBJECT), []),
});
const REVIEW = v.object({ status: v.object({ allowed: v.boolean() }) });
const partial = (kind: string): string => `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`;

/** Callers may ask as much as they like at once: the client keeps its connections, and bounds how many it uses. */
export class Cluster {
  readonly client: Client;
  /** OpenAPI documents that were asked for ahead of need, by `apiVersion`. */
  readonly earlySchemas = new Map<string, Promise<unknown>>();
  private discovery: Promise<Served> | undefined;

  constructor(readonly target: Target) {
    this.client = new Client(target, REQUEST_SECONDS);
  }

  served(): Promise<Served> {
    return (this.discovery ??= readServed(this.client));
  }

  /** For after a CRD was written. */
  rediscover(): Promise<Served> {
    this.discovery = undefined;
    return this.served();
  }

  /** Undefined where it is absent, or its kind is not served. If its own version is not served, another is read. */
  async get(id: ObjectId, { metadataOnly }: ReadOptions = {}): Promise<LiveObject | undefined> {
    const apiVersion = (await this.served()).versionOf(id);
    if (!apiVersion) return undefined;
    const path = await this.pathOf({ ...id, apiVersion });
    const accept = metadataOnly ? partial('PartialObjectMetadata') : undefined;
    const found = await this.client.find({ path, accept, shape: OBJECT });
    return found && ({ ...found, apiVersion, kind: id.kind } as LiveObject);
  }

  /** In all namespaces where none is named. */
  async list(type: TypeMeta, { namespace, labels, fields, metadataOnly }: ListOptions = {}): Promise<LiveObject[]> {
    const served = await this.served();
    const apiVersion = served.versionOf(type);
    if (!apiVersion) return [];
    const collection = served.collectionOf({ apiVersion, kind: type.kind, namespace });
    const accept = metadataOnly ? partial('PartialObjectMetadataList') : undefined;
    const all: LiveObject[] = [];
    let next: string | undefined;
    do {
      const path = `${collection}${query({ labelSelector: labels, fieldSelector: fields, limit: PAGE_SIZE, continue: next })}`;
      const page = await this.client.send({ path, accept, shape: LIST });
      for (const item of page.items) all.push({ ...item, apiVersion, kind: type.kind } as LiveObject);
      next = page.metadata?.continue;
    } while (next);
    return all;
  }

  /** Each write gives the object as the server stores it. A string is sent as it is. */
  async create(id: ObjectId, body: Fields | string, options: WriteOptions = {}): Promise<LiveObject> {
    return this.write('POST', await this.pathOf({ ...id, name: undefined }), 'application/json', body, options);
  }

  async replace(id: ObjectId, body: Fields, options: WriteOptions = {}): Promise<LiveObject> {
    return this.write('PUT', await this.pathOf(id), 'application/json', body, options);
  }

  async patch(id: ObjectId, type: PatchType, body: Value, options: WriteOptions = {}): Promise<LiveObject> {
    return this.write('PATCH', await this.pathOf(id), PATCH_TYPES[type], body, options);
  }

  /** An object that is absent counts as deleted. */
  async delete(id: ObjectId, { uid, orphan, dryRun }: DeleteOptions = {}): Promise<void> {
    const propagationPolicy = orphan ? 'Orphan' : 'Background';
    const body = JSON.stringify({
      propagationPolicy,
      preconditions: uid && { uid },
      dryRun: dryRun ? ['All'] : undefined,
    });
    // The body is what counts. Should a proxy drop it, the query still spares the object or what it owns.
    const path = (await this.pathOf(id)) + query({ dryRun: dryRun ? 'All' : undefined, propagationPolicy });
    await this.client.find({ method: 'DELETE', path, contentType: 'application/json', body });
  }

  /** Whether this user's roles allow a verb on an object. */
  async may(verb: string, id: ObjectId): Promise<boolean> {
    const resource = (await this.served()).resourceOf(id)?.plural;
    const name = verb === 'create' ? undefined : id.name;
    const spec = {
      resourceAttributes: { verb, group: groupOf(id.apiVersion), resource, namespace: id.namespace, name },
    };
    const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews?dryRun=All';
    const request = { method: 'POST', path, contentType: 'application/json', body: JSON.stringify({ spec }) } as const;
    return (await this.client.send({ ...request, shape: REVIEW })).status.allowed;
  }

  /** Asks again and again until the answer is true, and throws what `late` gives once the time is up. */
  async until(isDone: () => Promise<boolean>, seconds: number, late: () => Failure): Promise<void> {
    const deadline = Date.now() + seconds * 1000;
    for (let pause = 25; !(await isDone()); pause = Math.min(pause * 2, 500)) {
      if (Date.now() > deadline) throw late();
      await sleep(pause);
    }
  }

  private async pathOf(id: ObjectId): Promise<string> {
    const collection = (await this.served()).collectionOf(id);
    if (!collection) throw new ClusterFailure(`the cluster does not serve ${id.apiVersion} ${id.kind}`, 404);
    return id.name === undefined ? collection : `${collection}/${encodeURIComponent(id.name)}`;
  }

  private async write(
    method: Request['method'],
    path: string,
    contentType: string,
    body: Value,
    { manager = OUR_MANAGER, dryRun, force, strict, subresource }: WriteOptions,
  ): Promise<LiveObject> {
    const parameters = query({
      dryRun: dryRun ? 'All' : undefined,
      fieldManager: manager,
      force: force ? 'true' : undefined,
      fieldValidation: strict ? 'Strict' : undefined,
    });
    const request = { method, path: `${path}${subresource ? `/${subresource}` : ''}${parameters}`, contentType };
    // A dry run is a question, and an error of the server's is an answer to it.
    return (await this.client.send({
      ...request,
      body: typeof body === 'string' ? body : toJson(body),
      shape: OBJECT,
      retries: !dryRun,
    })) as LiveObject;
  }
}

function query(parameters: Readonly<Record<string, string | undefined>>): string {
  const text = new URLSearchParams(omitBy(parameters, isUndefined) as Record<string, string>).toString();
  return text && `?${text}`;
}
