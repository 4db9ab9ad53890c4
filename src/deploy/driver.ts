// The one way through install, upgrade, rollback and uninstall. A verb gives an `Operation`, which holds only what differs.
import { Failure } from '../findings/failure.ts';
import { Findings } from '../findings/recorder.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import type { Preview } from '../output/plan.ts';
import type { Run } from '../pipeline/run.ts';
import { enforceStrict } from '../pipeline/strict.ts';
import { sortVerdicts, type Plan } from '../plan/index.ts';
import { resume } from '../plan/left-steps.ts';
import type { Step, Verdict } from '../plan/steps.ts';
import type { Revision } from '../release/history.ts';
import type { Hide } from '../secrets/hide.ts';
import { checkPlan } from './execute/check.ts';
import { execute, executeFirstSteps, handBackIfDue, type RunHelm } from './execute/index.ts';
import type { Job } from './job.ts';
import { preview } from './preview.ts';
import { HelmExit } from './session.ts';

export interface Operation {
  readonly job: Job;
  readonly run: Run;
  /** The release's last revision. Nothing is written once it has another. */
  readonly last: Revision | undefined;
  /** Renders, reads the live objects and plans. It writes nothing. */
  draft(run: Run, round: Round): Promise<Draft>;
  /** Given under --atomic. It takes back a revision that has failed, and says what it did. */
  readonly undo?: () => Promise<string>;
  /** Whether this operation is such an undoing, which tells only of its steps. */
  readonly isUndo?: boolean;
}

export interface Round {
  /** A second round follows where the first has had opening steps. */
  readonly isFirst: boolean;
  /** By `objectKey`: the objects that an unfinished step is about to make anew. */
  readonly unjudged: ReadonlySet<string>;
}

/** A plan whose steps have not been tried yet, and what the verb does around it. */
export interface Draft {
  readonly plan: Plan;
  readonly hide: Hide;
  readonly optionChanges: Preview['optionChanges'];
  /** The steps after which all must be planned again. With any, the rest of the plan is provisional. */
  readonly opening?: readonly Step[];
  /** Writes the files that the options ask for. */
  readonly writeFiles?: () => void;
  /** Tells the user, before the first step, what the run has found. */
  readonly announce: () => void;
  /** Prints what Helm prints for --dry-run. */
  readonly showDryRun: () => Promise<void> | void;
  readonly runHelm: RunHelm;
}

type Checked = Draft & { readonly opening: readonly Step[] };

/** Gives whether anything changes, for `diff`. */
export async function drive(operation: Operation): Promise<boolean> {
  const { job, last } = operation;
  const left = (await job.leftSteps()).flatMap((each) => resume(each, last));
  let checked = await planAndCheck(operation, true, left);
  if (job.session.mode !== 'run') return show(checked, operation);
  try {
    if (checked.opening.length > 0) {
      report(operation);
      await executeFirstSteps(checked.opening, last?.revision ?? 0, job);
      await job.cluster.rediscover();
      checked = await planAndCheck(operation, false, sortVerdicts(left).warnings);
    }
    await carryOut(checked, operation);
  } finally {
    await job.lock.letGo();
  }
  return true;
}

/**
 * `left` is what an interrupted command has left to do. A round has findings of its own, and those of a provisional plan do
 * not count, since the plan that follows it is made afresh.
 */
async function planAndCheck(operation: Operation, isFirst: boolean, left: readonly Verdict[]): Promise<Checked> {
  const { job, run } = operation;
  const { steps, warnings } = sortVerdicts(left);
  const unjudged = new Set(steps.flatMap((step) => (step.do === 'replace' ? objectKey(step.id) : [])));
  const findings = new Findings();
  const work = async (): Promise<Checked> => {
    const draft = await operation.draft({ ...run, findings }, { isFirst, unjudged });
    const { plan, hide, opening = [] } = draft;
    const whole = { ...plan, steps: [...steps, ...plan.steps], warnings: [...warnings, ...plan.warnings] };
    const passed = await findings.step('plan', (recorder) => checkPlan(whole, job, hide, recorder));
    const all = Object.assign(new Findings(), { acceptances: run.findings.acceptances });
    all.include([...run.findings.all, ...findings.all]);
    enforceStrict({ ...run, findings: all });
    const opens = isFirst && unjudged.size + opening.length > 0;
    return { ...draft, plan: passed, opening: opens ? [...steps, ...opening] : [] };
  };
  let checked: Checked | undefined;
  try {
    return (checked = await job.session.interruption.unlessStopped(work()));
  } finally {
    if (!checked?.opening.length || job.session.mode !== 'run') run.findings.include(findings.all);
  }
}

async function show(checked: Checked, { run, job }: Operation): Promise<boolean> {
  const isDryRun = job.session.mode === 'dry-run';
  if (isDryRun) run.findings.step('deliver', () => checked.writeFiles?.());
  const differs = preview({ ...checked, isProvisional: checked.opening.length > 0 }, run, job);
  if (isDryRun) await checked.showDryRun();
  return differs;
}

async function carryOut({ plan, runHelm, writeFiles, announce }: Checked, operation: Operation): Promise<void> {
  const { job, run, last, undo, isUndo } = operation;
  // The cluster comes last of all that can fail, so a report or a file that cannot be written must show itself before.
  report(operation);
  run.findings.step('deliver', () => writeFiles?.());
  if (!isUndo) announce();
  const after = last?.revision ?? 0;
  let isMade = false;
  try {
    await execute(plan, runHelm, after, job, () => (isMade = true));
  } catch (error) {
    if (isMade) await handBackIfDue(plan.steps, after + 1, job);
    if (isMade && undo && isFailure(error)) await undoAfter(error, undo, job);
    throw error;
  }
  report(operation);
}

async function undoAfter(error: Failure | HelmExit, undo: () => Promise<string>, { session }: Job): Promise<void> {
  session.interruption.resume();
  const undone = await undo().catch((fault: unknown) => {
    if (!isFailure(fault)) throw fault;
    return `the release could not be put back: ${fault.message}${fault instanceof Failure ? `\n${fault.remedy}` : ''}`;
  });
  if (error instanceof Failure) error.message += `; ${undone}`;
  else session.invocation.world.stderr.write(`helm-fixup: ${undone}\n`);
}

function isFailure(error: unknown): error is Failure | HelmExit {
  return error instanceof Failure || error instanceof HelmExit;
}

function report({ run, job, isUndo }: Operation): void {
  if (!isUndo) run.findings.step('deliver', () => job.session.invocation.report());
}
