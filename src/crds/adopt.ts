// Creates objects of a release ahead of Helm, marked as that release's, so that Helm takes them for its own.
import { merge } from 'lodash-es';
import * as v from 'valibot';
import { Client, ClusterFailure, mapInBatches } from '../cluster/client.ts';
import type { Target } from '../cluster/kubeconfig.ts';
import { Failure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import { RELEASE_NAME, RELEASE_NAMESPACE } from '../kubernetes/annotations.ts';
import { isCrd } from '../kubernetes/crd.ts';
import type { KubeObject } from '../manifest/object.ts';
import { byName } from '../manifest/standalone.ts';
import { toJson } from '../yaml/edit/write.ts';
import { CRDS_PATH, HELM_MANAGER } from './apply/crd-object.ts';
import { applyBody } from './apply/desired.ts';
import { waitUntilServed } from './apply/readiness.ts';
import { readRequest } from './apply/requests.ts';

export interface AdoptJob {
  /** CRDs, and the release's own Namespace where that is absent. */
  readonly objects: readonly KubeObject[];
  readonly target: Target;
  readonly release: { readonly name: string; readonly namespace: string };
  /** Helm's --take-ownership. */
  readonly takesOwnership: boolean;
  readonly recorder: Recorder;
  progress(text: string): void;
}

const DEADLINE_SECONDS = 120;

/** Dry-runs each object, which changes nothing, and gives the function that writes them. */
export async function prepareAdoption(job: AdoptJob): Promise<() => Promise<void>> {
  const checking = new Client(job.target, DEADLINE_SECONDS);
  const planned = await mapInBatches([...byName(job.objects)], async ([name, object]) => {
    const plan = { name, object, body: await bodyOf(checking, name, object, job) };
    await apply(checking, plan, '&dryRun=All');
    return plan;
  });
  return async () => {
    const client = new Client(job.target, DEADLINE_SECONDS);
    await mapInBatches(planned, async (plan) => {
      job.progress(`creating ${plan.object.id.kind} ${plan.name}`);
      await apply(client, plan);
      job.recorder.change('created ahead of the release, which adopts it', plan.object);
    });
    job.progress('waiting until the CRDs are served');
    await waitUntilServed(
      client,
      planned.filter(({ object }) => isCrd(object)).map(({ name }) => name),
    );
  };
}

async function bodyOf(client: Client, name: string, object: KubeObject, job: AdoptJob): Promise<string> {
  const annotations = { [RELEASE_NAME]: job.release.name, [RELEASE_NAMESPACE]: job.release.namespace };
  const live = isCrd(object) ? await client.find(readRequest(name)) : undefined;
  const isOurs = Object.entries(annotations).every(([key, value]) => live?.metadata.annotations[key] === value);
  if (live && !isOurs && !job.takesOwnership) {
    const message = 'the release needs a version that the live CRD lacks, and that CRD is not part of this release';
    object.fail([], message, 'Write it with --crds apply, or give it to this release with --take-ownership.');
  }
  // With no live CRD given, the body gains no "keep" that the chart does not have.
  const marks = { metadata: { annotations, labels: { 'app.kubernetes.io/managed-by': 'Helm' } } };
  return toJson(merge(applyBody(object, undefined, false), marks));
}

/** Under any other manager's name, Helm 4's next change to the object would be a conflict. */
async function apply(
  client: Client,
  { name, object, body }: { name: string; object: KubeObject; body: string },
  query = '',
): Promise<void> {
  const path = `${isCrd(object) ? CRDS_PATH : '/api/v1/namespaces'}/${name}?fieldManager=${HELM_MANAGER}&force=true${query}`;
  try {
    await client.send({ method: 'PATCH', path, contentType: 'application/apply-patch+yaml', body, shape: v.unknown() });
  } catch (error) {
    if (!(error instanceof ClusterFailure)) throw error;
    throw new Failure(`cannot be created ahead of the release: ${error.message}`, error.remedy, { subject: object });
  }
}
