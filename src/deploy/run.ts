import type { Layer } from '../config/options.ts';
import { Findings } from '../findings/recorder.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import type { Run } from '../pipeline/run.ts';
import { startRun, type Known } from '../pipeline/start.ts';
import { enforceStrict } from '../pipeline/strict.ts';
import { DISK } from '../system/files.ts';
import type { Session } from './session.ts';

/** The filter's run, with what our own commands do unasked. */
export function startDeployRun({ invocation, layers }: Session, helm: CallingHelm, known: Known): Promise<Run> {
  const remember = (helm.verb === 'install' || helm.verb === 'upgrade') && !invocation.flags.isPostRenderer;
  const defaults: Layer = { given: { conform: true, ...(remember && { remember }) }, files: DISK, isDefault: true };
  return startRun(invocation, [defaults, ...layers], { kind: 'helm', helm }, known);
}

/**
 * Does the checks with findings of their own, and holds them to --strict. Those of a provisional plan are not the run's,
 * since the plan that follows it is made afresh.
 */
export async function checked<T>(
  run: Run,
  check: (run: Run) => Promise<T>,
  isProvisional: (result: T) => boolean = () => false,
): Promise<T> {
  const [own, all] = [new Findings(), Object.assign(new Findings(), { acceptances: run.findings.acceptances })];
  let counts = true;
  try {
    const result = await check({ ...run, findings: own });
    all.include([...run.findings.all, ...own.all]);
    enforceStrict({ ...run, findings: all });
    counts = !isProvisional(result);
    return result;
  } finally {
    if (counts) run.findings.include(own.all);
  }
}
