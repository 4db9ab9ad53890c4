// Prints a plan instead of executing it.
import { formatPlan, hasChanges, stepLine, type Preview } from '../output/plan.ts';
import { formatPlanData } from '../output/plan-data.ts';
import { isData, planViewOf } from '../output/plan-view.ts';
import type { Run } from '../pipeline/run.ts';
import type { Job } from './job.ts';

/** Gives whether anything would change. A dry run leaves stdout to Helm, and so tells only of the steps. */
export function preview(shown: Preview, { findings, messages }: Run, { session }: Job): boolean {
  const { invocation, mode } = session;
  findings.step('deliver', () => invocation.report());
  if (mode === 'dry-run') for (const step of shown.plan.steps) messages.note(`planned: ${stepLine(step)}`);
  if (mode === 'dry-run' && shown.isProvisional)
    messages.note('the chart is rendered again after the first steps, so the rest is provisional');
  // The tally counts edits of the chart's text, which would read as a second summary beside that of the diff.
  if (mode === 'dry-run') messages.succeeded(findings);
  else messages.warned(findings);
  if (mode === 'diff') {
    const view = planViewOf(invocation.flags, invocation.world);
    invocation.print(isData(view) ? formatPlanData(shown, findings, view) : formatPlan(shown, view));
  }
  return hasChanges(shown);
}
