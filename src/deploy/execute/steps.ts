// Executes one step of a plan.
import { setTimeout as sleep } from 'node:timers/promises';
import { noop } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import { waitUntilServed, writeCrds } from '../../crds/apply/index.ts';
import { Failure } from '../../findings/failure.ts';
import { describe } from '../../findings/words.ts';
import { HELM_MANAGER } from '../../kubernetes/live-object.ts';
import { stepLine } from '../../output/plan.ts';
import { amended } from '../../plan/amend.ts';
import { managersWithout } from '../../plan/cures/leftover-fields.ts';
import { failedDescription } from '../../plan/pending.ts';
import type { Step } from '../../plan/steps.ts';
import type { Job } from '../place.ts';
import { patchUnseen, remove, replace, setManagers } from './replace.ts';

/** A step that a signal finds under way gets this long to end, so that no object is left missing. */
const GRACE_MILLISECONDS = 5000;

export class Executor {
  /** The manifests that were amended only for Helm's run, as they were. */
  private readonly originals = new Map<number, string | undefined>();

  constructor(private readonly job: Job) {}

  async perform(steps: readonly Step[]): Promise<void> {
    const { cluster, session } = this.job;
    const { findings, messages } = session.invocation;
    const [writes, kinds] = [steps.flatMap((step) => (step.do === 'write-crd' ? step.write : [])), [] as string[]];
    for (const step of steps) {
      await session.interruption.unlessStopped(Promise.resolve());
      // All CRDs are written side by side, at the place of the first.
      const work =
        step.do === 'write-crd'
          ? writeCrds(writes.splice(0), cluster, (text) => messages.progress(text))
          : this.performOne(step);
      await findings.step('plan', async (recorder) => {
        await session.interruption.unlessStopped(work).catch(async (error: unknown) => {
          await Promise.race([work.catch(noop), sleep(GRACE_MILLISECONDS)]);
          throw error instanceof ClusterFailure && step.id
            ? new Failure(`${describe(step.id)}: ${error.message}`, error.remedy)
            : error;
        });
        if (step.do !== 'tell') recorder.change(step.why, step.id && { id: step.id, source: undefined });
      });
      if (step.do !== 'write-crd' || step.write.migration) messages.relay(`helm-fixup: ${stepLine(step)}`);
      if (step.do === 'create' && step.id.kind === 'CustomResourceDefinition') kinds.push(step.id.name ?? '');
    }
    if (kinds.length > 0) await session.interruption.unlessStopped(waitUntilServed(cluster, kinds));
  }

  async restoreManifests(): Promise<void> {
    for (const [revision, manifest] of this.originals) await this.job.store?.restore(revision, manifest);
    this.originals.clear();
  }

  private async performOne(step: Step): Promise<void> {
    const { job } = this;
    const { cluster, store, release } = job;
    switch (step.do) {
      case 'replace':
        return replace(step, job);
      case 'patch':
        return patchUnseen(step, job);
      case 'delete':
        return remove(step.id, step.uid, false, job);
      case 'create':
        // Under any other manager's name, Helm 4's next change to the object would be a conflict.
        return void (await cluster.patch(step.id, 'apply', step.body, { manager: HELM_MANAGER, force: true }));
      case 'disown': {
        const live = await cluster.get(step.id, { metadataOnly: true });
        return live && setManagers(step.id, managersWithout(live, step.fields), job);
      }
      case 'mark-failed':
        return store?.rewrite(step.revision, {
          status: 'failed',
          description: (old) => failedDescription(old, 'Marked failed by helm-fixup, since it was never finished'),
        });
      case 'amend':
        if (!step.lasts && !this.originals.has(step.revision))
          this.originals.set(step.revision, await store?.saveOriginal(step.revision));
        return store?.rewrite(step.revision, { manifest: (old) => amended(old, step, release.namespace) });
      case 'restore':
        return store?.restore(step.revision);
      default:
        // The others are in the manifests that Helm gets.
        return undefined;
    }
  }
}
