// The commands that run Helm, from the user's command line to the exit status.
import { UsageFailure } from '../findings/failure.ts';
import { HelmCommandLine } from '../helm/command-line.ts';
import type { Invocation } from '../pipeline/invocation.ts';
import { HelmExit, Session } from './session.ts';
import { rollback } from './verbs/rollback.ts';
import { clientDryRun, template } from './verbs/template.ts';
import { uninstall } from './verbs/uninstall.ts';
import { upgrade } from './verbs/upgrade.ts';

const VERBS: Readonly<Record<string, (session: Session) => Promise<boolean>>> = {
  install: upgrade,
  upgrade,
  rollback,
  uninstall,
};

/** The invocation's operands are Helm's whole command line. */
export async function deploy(invocation: Invocation, isDiff: boolean): Promise<number> {
  const line = HelmCommandLine.parse(invocation.flags.operands);
  const act = Object.hasOwn(VERBS, line.verb ?? '') ? VERBS[line.verb ?? ''] : undefined;
  if (isDiff && !act)
    throw new UsageFailure(
      'diff takes one of install, upgrade, rollback and uninstall',
      'Put "diff" before the command that you would run.',
    );
  const session = new Session(invocation, line, isDiff ? 'diff' : line.isOn('dry-run') ? 'dry-run' : 'run');
  try {
    if (!act) await template(session);
    else if (session.mode === 'dry-run' && act === upgrade && line.value('dry-run') !== 'server')
      await clientDryRun(session);
    else if ((await act(session)) && invocation.flags.control['detailed-exitcode']) return 2;
    return 0;
  } catch (error) {
    if (!(error instanceof HelmExit)) throw error;
    invocation.findings.step('helm', (recorder) => recorder.add({ level: 'error', message: error.message }));
    invocation.report();
    return invocation.flags.control['detailed-exitcode'] ? 1 : error.status;
  } finally {
    session.close();
  }
}
