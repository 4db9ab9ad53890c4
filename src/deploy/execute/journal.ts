// Between the deletion of an object and its creation, only we know what it was. So the step is kept in a Secret beside the
// release for that moment, and the next command finishes one that it finds there.
import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { attempt, get, isError } from 'lodash-es';
import { unlessForbidden } from '../../cluster/client.ts';
import { Failure } from '../../findings/failure.ts';
import type { ObjectId } from '../../findings/finding.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Replace } from '../../plan/steps.ts';
import type { Job } from '../place.ts';

const SECRET = { apiVersion: 'v1', kind: 'Secret' };
const OWNER = 'helm-fixup';

function idFor({ id }: Replace, { release }: Job): ObjectId & { name: string; namespace: string } {
  const digest = createHash('sha256').update(objectKey(id)).digest('hex').slice(0, 10);
  return { ...SECRET, namespace: release.namespace, name: `${OWNER}.step.v1.${release.name}.${digest}` };
}

export async function saveStep(step: Replace, job: Job, dryRun = false): Promise<void> {
  const id = idFor(step, job);
  const json = JSON.stringify(step, (_, value: unknown) => (typeof value === 'bigint' ? Number(value) : value));
  const metadata = { name: id.name, namespace: id.namespace, labels: { owner: OWNER, name: job.release.name } };
  const body = { ...SECRET, metadata, type: `${OWNER}/step.v1`, data: { step: gzipSync(json).toString('base64') } };
  await job.cluster.patch(id, 'apply', body, { force: true, dryRun });
}

export function forgetStep(step: Replace, job: Job): Promise<void> {
  return job.cluster.delete(idFor(step, job));
}

export async function unfinishedSteps({ cluster, release }: Job): Promise<Replace[]> {
  const where = { namespace: release.namespace, labels: `owner=${OWNER},name=${release.name}` };
  const secrets = await unlessForbidden(cluster.list(SECRET, where), []);
  return secrets.map((secret) => {
    const step = attempt(
      () => JSON.parse(gunzipSync(Buffer.from(get(secret, 'data.step', '') as string, 'base64')).toString()) as Replace,
    );
    if (isError(step) || step.do !== 'replace')
      throw new Failure(
        `the Secret ${secret.metadata.name} does not hold a step of ours`,
        'Delete it, then run the same command again.',
      );
    return { ...step, why: 'made anew, which an earlier command began and did not finish' };
  });
}
