// Objects that a webhook of their own release must accept, and that so cannot be created with it.
import * as v from 'valibot';
import { Client, ClusterFailure, mapInBatches } from '../../cluster/client.ts';
import { readServed, type Served } from '../../cluster/served.ts';
import { objectsNeedingWebhook } from '../../engine/release-needs.ts';
import { Failure } from '../../findings/failure.ts';
import { describe, someOf } from '../../findings/words.ts';
import { secondsOf } from '../../helm/arguments.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { SERVICE_CLIENTS } from '../../kubernetes/kinds.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { standaloneCopy } from '../../manifest/standalone.ts';
import { toJson } from '../../yaml/edit/write.ts';
import { READ_SECONDS, type Cluster } from './cluster.ts';
import type { Job } from './job.ts';
import { kindAndName } from './manifests.ts';

const POLL_MILLISECONDS = 500;
/** The API server takes a moment to heed a new webhook configuration, and until then lets everything pass. */
const PASSES_IN_A_ROW = 2;

/** `crds` are all that the chart has, in the release or not. */
export async function objectsToHoldBack(
  objects: readonly KubeObject[],
  crds: readonly KubeObject[],
  { run }: Job,
  { target, served }: Cluster,
): Promise<KubeObject[]> {
  const needy = [...objectsNeedingWebhook(objects, crds).keys()].filter((object) => !isHook(object));
  if (needy.length === 0) return [];
  const [client, namespace] = [new Client(target, READ_SECONDS), run.namespace.required()];
  // Only a webhook that is in the cluster already can be tried now.
  const stored = new Set(storedIfReadable(run.caller)?.objects.map(kindAndName));
  const canTry = objects.every((each) => !SERVICE_CLIENTS.has(each.groupKind) || stored.has(kindAndName(each)));
  const isHeld = await mapInBatches(
    needy,
    async (object) =>
      (await isAbsent(client, served, object, namespace)) &&
      (!canTry || (await obstacleTo(client, served, object, namespace)) !== undefined),
  );
  return needy.filter((_, index) => isHeld[index]);
}

/** Helm would delete a live object that we held back, so any answer but "not found" counts for live. */
async function isAbsent(client: Client, served: Served, { id }: KubeObject, namespace: string): Promise<boolean> {
  const collection = served.collectionOf({ ...id, apiVersion: served.versionOf(id) ?? id.apiVersion }, namespace);
  if (!collection) return true;
  const path = `${collection}/${encodeURIComponent(id.name ?? '')}`;
  try {
    return (await client.find({ path, shape: v.unknown(), retries: false })) === undefined;
  } catch (error) {
    if (error instanceof ClusterFailure) return false;
    throw error;
  }
}

/** Why the server cannot judge the object yet. A refusal is a judgement, and is left for Helm to meet and tell. */
async function obstacleTo(
  client: Client,
  served: Served,
  object: KubeObject,
  namespace: string,
): Promise<string | undefined> {
  const collection = served.collectionOf(object.id, namespace);
  if (!collection) return 'its kind is not served';
  const body = toJson(standaloneCopy(object).get([]) ?? null);
  const request = { method: 'POST', contentType: 'application/json', body, shape: v.unknown() } as const;
  try {
    await client.send({ ...request, path: `${collection}?dryRun=All`, retries: false });
    return undefined;
  } catch (error) {
    if (!(error instanceof ClusterFailure)) throw error;
    const isJudged = error.status !== undefined && error.status < 500 && error.status !== 429;
    return isJudged || /denied the request/.test(error.message) ? undefined : error.message;
  }
}

/** Waits until a server dry run of each object gets an answer, for as long as Helm's --timeout. */
export async function waitForWebhooks(held: readonly KubeObject[], job: Job): Promise<void> {
  const { run, helm } = job;
  const target = (await job.cluster())?.target;
  if (!target || held.length === 0) return;
  const timeout = helm.commandLine.value('timeout') ?? '5m';
  const [started, namespace] = [Date.now(), run.namespace.required()];
  const names = someOf(held.map(({ id }) => describe(id)));
  const served = await readServed(new Client(target, READ_SECONDS));
  const client = new Client(target, Math.max(Math.ceil(secondsOf(timeout)), 1) + 1);
  let obstacle: string | undefined;
  for (let passes = 0; ;) {
    const seconds = Math.round((Date.now() - started) / 1000);
    run.messages.progress(`waiting for the release's webhook to answer for ${names} (${seconds} s of ${timeout})`);
    const found = (await mapInBatches(held, (object) => obstacleTo(client, served, object, namespace))).find(Boolean);
    passes = found ? 0 : passes + 1;
    if (passes === PASSES_IN_A_ROW) return;
    // The deadline cuts the last try short, and what the server said before tells more.
    if (found && !(obstacle && found.includes('gave no answer in'))) obstacle = found;
    const late = new Failure(
      `the release's webhook did not answer within ${timeout}, so ${names} could not be created${obstacle ? `: ${obstacle}` : ''}`,
      'See why its pods are not ready, then run the same command again.',
    );
    await client.pause(POLL_MILLISECONDS, late);
  }
}
