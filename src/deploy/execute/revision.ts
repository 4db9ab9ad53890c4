// One Helm makes one revision, and the held-back objects join it meanwhile.
import { Failure } from '../../findings/failure.ts';
import type { Plan } from '../../plan/index.ts';
import { failedDescription, isPending } from '../../plan/pending.ts';
import type { HoldBack } from '../../plan/steps.ts';
import type { Outcome, RunOptions } from '../../system/programs.ts';
import { signalTree } from '../../system/signals.ts';
import type { Job } from '../job.ts';
import { HelmExit } from '../session.ts';
import { addHeldBack, movedOn } from './hold-back.ts';

export interface HelmRun {
  /** The revision that was the last when the plan was made; 0 for none. */
  readonly after: number;
  readonly isServerSide: boolean;
  /** The held-back objects, as they are to stand in the stored manifest. */
  readonly heldText: string;
  /** Whether Helm's stdout is left out. */
  readonly isSilent?: boolean;
  /** Runs Helm. It calls `beforeWriting` as late as it can, and lets Helm write only if that succeeds. */
  start(options: RunOptions, beforeWriting: () => Promise<void>): Promise<Outcome>;
}

/** Throws unless the history is still the one that the plan was made for, and no other run holds the lock. */
export async function assertUnmoved(after: number, job: Job): Promise<void> {
  const [listed] = await Promise.all([(await job.history()).list(), job.lock.assertFree()]);
  const last = listed.at(-1);
  if ((last?.revision ?? 0) !== after) throw movedOn(last?.revision);
}

export interface HelmListener {
  /** Helm is about to write. */
  onWriting(pid: number): void;
  onMade(): void;
}

export class RevisionMaker {
  private readonly revision: number;
  private readonly held: readonly HoldBack[];
  private pid = 0;
  /** Helm's, once it has ended. */
  private status: number | undefined;
  /** The adding of the held-back objects. It never rejects, and leaves its failure in `fault`. */
  private adding: Promise<void> | undefined;
  private fault: unknown;
  /** Whether they are added, or given up on. */
  private isOver = false;

  constructor(
    private readonly plan: Plan,
    private readonly helm: HelmRun,
    private readonly job: Job,
  ) {
    this.revision = helm.after + 1;
    this.held = plan.steps.filter((step) => step.do === 'hold-back');
  }

  async make(listener: HelmListener): Promise<void> {
    const { status, stdout } = await this.runHelm(listener);
    if (!this.adding)
      throw status === 0
        ? new Failure('Helm ended without running its post-renderer', 'Check that HELM_BIN names Helm.')
        : new HelmExit(status);
    if (status === 0 && this.held.length === 0) return listener.onMade();
    await this.conclude(status, this.adding, listener);
    if (this.fault) throw this.fault as Error;
    if (status !== 0) throw new HelmExit(status);
    if (!this.helm.isSilent) this.job.session.invocation.print(stdout.toString());
  }

  private async runHelm(listener: HelmListener): Promise<Outcome> {
    const { helm, held, job } = this;
    const { interruption, invocation } = job.session;
    const beforeWriting = async (): Promise<void> => {
      await interruption.unlessStopped(assertUnmoved(helm.after, job));
      this.adding = this.add();
      if (this.pid) listener.onWriting(this.pid);
    };
    const onStart = (pid: number): void => {
      this.pid = pid;
      if (this.adding) listener.onWriting(pid);
    };
    invocation.messages.endProgress();
    // Helm says that the release is deployed, which is not true until the held-back objects are there.
    const shares =
      held.length > 0 || helm.isSilent ? (['stdin', 'stderr'] as const) : (['stdin', 'stdout', 'stderr'] as const);
    const outcome = await helm.start({ shares, onStart }, beforeWriting);
    this.status = outcome.status;
    return outcome;
  }

  private async add(): Promise<void> {
    const { held, plan, revision, helm, job } = this;
    const making = {
      revision,
      isServerSide: helm.isServerSide,
      helmStatus: (): number | undefined => this.status,
      isOver: (): boolean => this.isOver,
    };
    try {
      if (held.length > 0) await addHeldBack(held, plan, making, job);
    } catch (error) {
      this.fault = error;
      // Helm may be waiting for a workload that needs these objects.
      if (this.status === undefined) signalTree(this.pid, 'SIGTERM');
    }
    this.isOver = true;
  }

  /** Puts the held-back objects into the stored revision, waits for them, and gives the revision its true status. */
  private async conclude(status: number, adding: Promise<void>, listener: HelmListener): Promise<void> {
    const { revision, job } = this;
    const { session, store } = job;
    const last = (await (await job.history()).list()).at(-1);
    // A revision that is pending under a Helm that ended in its own time is another run's, which came just before it.
    const isCutShort = last !== undefined && isPending(last) && status > 128;
    // A Helm that a signal stops may still finish its work in the background, and record that as a success.
    const isOvertaken = status !== 0 && last?.status === 'deployed' && session.interruption.hasCome;
    const isOurs =
      last?.revision === revision && (status === 0 || last.status === 'failed' || isCutShort || isOvertaken);
    if (isOurs) listener.onMade();
    if (status !== 0) this.isOver = true;
    // While we wait the revision is pending, so that Helm lets no other upgrade in.
    const isReopened = isOurs && !this.isOver;
    if (this.held.length > 0 && (isOurs || status === 0))
      await store?.rewrite(revision, {
        manifest: (old) => `${old}\n${this.helm.heldText}`,
        status: isReopened ? `pending-${this.plan.verb}` : undefined,
      });
    await session.interruption.unlessStopped(adding).catch((error: unknown) => {
      if (status === 0) this.fault ??= error;
    });
    this.isOver = true;
    session.invocation.messages.endProgress();
    if (!isOurs) return;
    if (this.fault ?? (isCutShort || isOvertaken)) {
      const reason = this.fault instanceof Failure ? this.fault.message : 'Helm was stopped';
      await store?.rewrite(revision, {
        status: 'failed',
        description: (old) => failedDescription(old, `Failed: ${reason}`),
      });
    } else if (isReopened) {
      const isStillLast = (await (await job.history()).list()).at(-1)?.revision === revision;
      await store?.rewrite(revision, { status: isStillLast ? 'deployed' : 'superseded' });
    }
  }
}
