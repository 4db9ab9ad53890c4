// Creates the objects that were held back from Helm, as Helm would have, as soon as the release's webhook answers.
import { setTimeout as sleep } from 'node:timers/promises';
import { ClusterFailure } from '../../cluster/client.ts';
import { Failure } from '../../findings/failure.ts';
import { describe, someOf } from '../../findings/words.ts';
import { groupKindOf } from '../../kubernetes/group-kind.ts';
import { SERVICE_CLIENTS } from '../../kubernetes/kinds.ts';
import { HELM_MANAGER } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Plan } from '../../plan/index.ts';
import type { HoldBack } from '../../plan/steps.ts';
import type { Job } from '../job.ts';

/** The API server takes a moment to heed a new webhook configuration, and until then lets everything pass. */
const SETTLE_MILLISECONDS = 1000;
const POLL_MILLISECONDS = 250;

export interface Making {
  readonly revision: number;
  readonly isServerSide: boolean;
  /** Undefined while Helm runs. */
  helmStatus(): number | undefined;
  /** Whether the command has given up on these objects. */
  isOver(): boolean;
}

export async function addHeldBack(held: readonly HoldBack[], plan: Plan, making: Making, job: Job): Promise<void> {
  const { cluster, session, timeoutSeconds } = job;
  const names = someOf(held.map(({ id }) => describe(id)));
  const hasFailed = (): boolean => making.isOver();
  // Helm has run its first hooks once it writes an object.
  const written = plan.changes.filter(
    ({ id, action }) =>
      action === 'create' && !plan.steps.some((step) => step.id && objectKey(step.id) === objectKey(id)),
  );
  const clients = written.filter(({ id }) => SERVICE_CLIENTS.has(groupKindOf(id)));
  const signs = clients.length > 0 ? clients : written.slice(0, 1);
  const hasWritten = async (): Promise<boolean> =>
    (await Promise.all(signs.map(({ id }) => cluster.get(id, { metadataOnly: true })))).every(Boolean);
  // Helm has its own deadline for this.
  while (making.helmStatus() === undefined && !(await hasWritten())) await sleep(POLL_MILLISECONDS);
  if (hasFailed()) return;
  await cluster.rediscover();

  const write = ({ id, body }: HoldBack, dryRun: boolean): Promise<unknown> =>
    making.isServerSide
      ? cluster.patch(id, 'apply', body, { manager: HELM_MANAGER, strict: true, dryRun })
      : cluster.create(id, body, { manager: HELM_MANAGER, dryRun });
  const isCurrent = async (): Promise<boolean> => {
    const last = (await (await job.history()).list()).at(-1)?.revision ?? 0;
    if (last > making.revision) throw movedOn(last);
    return last === making.revision;
  };
  const started = Date.now();
  let [waiting, obstacle] = [held, ''];
  const isDone = async (): Promise<boolean> => {
    const seconds = Math.round((Date.now() - started) / 1000);
    session.invocation.messages.progress(
      `waiting for the release's webhook to answer for ${names} (${seconds} s of ${timeoutSeconds})`,
    );
    if (hasFailed() || Date.now() - started < SETTLE_MILLISECONDS) return hasFailed();
    // In the manifest's order, as Helm would, since one may need another.
    for (const step of (await isCurrent()) ? waiting : []) {
      try {
        // The client would repeat a real write for seconds, in which another run may move the release on.
        await write(step, true);
        if (!(await isCurrent())) return false;
        await write(step, false);
      } catch (error) {
        if (!(error instanceof ClusterFailure)) throw error;
        const isJudged = (error.status ?? 500) < 500 || /denied the request/.test(error.message);
        if (isJudged) throw new Failure(`${describe(step.id)} could not be created: ${error.message}`, error.remedy);
        obstacle = `: ${error.message}`;
        return false;
      }
      waiting = waiting.slice(1);
    }
    return waiting.length === 0;
  };
  const late = (): Failure =>
    new Failure(
      `the release's webhook did not answer within ${timeoutSeconds}s, so ${names} could not be created${obstacle}`,
      'See why its pods are not ready, then run the same command again.',
    );
  await cluster.until(isDone, timeoutSeconds, late);
}

export function movedOn(revision: number | undefined): Failure {
  const what = revision === undefined ? 'uninstalled the release' : `made revision ${revision}`;
  return new Failure(
    `stopped, since another run has ${what} meanwhile`,
    'Nothing of theirs was undone. See "helm history", then run the same command again.',
  );
}
