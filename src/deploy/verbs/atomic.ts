// --atomic. Helm's own way back would stop at the same fixed fields as the way there, so we take it ourselves.
import { Findings } from '../../findings/recorder.ts';
import { PLACE_FLAGS, type HelmCommandLine } from '../../helm/command-line.ts';
import type { Run } from '../../pipeline/run.ts';
import type { Job } from '../job.ts';
import { rollBack } from './rollback.ts';
import type { Start } from './install-or-upgrade.ts';
import { uninstallOne } from './uninstall.ts';

export const ATOMIC_FLAGS = ['atomic', 'rollback-on-failure'];
const FOR_BOTH = [...PLACE_FLAGS, 'timeout', 'no-hooks', 'debug'];
const FOR_ROLLBACK = [...FOR_BOTH, 'wait', 'wait-for-jobs', 'force', 'force-replace', 'force-conflicts', 'server-side'];

/** The line for Helm, which must still wait as the flag makes it. */
export function withoutAtomic(line: HelmCommandLine): HelmCommandLine {
  const mustWait = line.isOn(...ATOMIC_FLAGS) && (!line.isOn('wait') || line.value('wait') === 'hookOnly');
  return line.without(ATOMIC_FLAGS).with({ wait: mustWait });
}

/** Takes back the revision that has just failed, and says what it did. */
export async function undo(line: HelmCommandLine, start: Start, given: Run, job: Job): Promise<string> {
  const { name } = job.release;
  const listed = await (await job.history()).list();
  const made = (start.last?.revision ?? 0) + 1;
  if (listed.at(-1)?.revision !== made) return 'another run has moved the release on, so nothing was undone';
  // A Job that the failed revision has started is no reason to stop, and neither is a warning.
  const settings = {
    ...given.settings,
    strict: false,
    recreate: [...given.settings.recreate, { kind: 'Job.batch', name: '*' }],
  };
  const run = { ...given, settings, findings: new Findings() };
  if (!start.base) {
    await uninstallOne(line.only([...FOR_BOTH, 'wait']).as('uninstall', [name]), run, job, true);
    return 'the release was uninstalled';
  }
  const good = listed.findLast(
    ({ revision, status }) => revision < made && ['deployed', 'superseded'].includes(status),
  );
  if (!good || start.verb === 'install')
    return 'no revision has succeeded yet, so what the earlier attempts made stays';
  await rollBack(
    line
      .only(FOR_ROLLBACK)
      .with({ 'history-max': '0' })
      .as('rollback', [name, String(good.revision)]),
    run,
    job,
    true,
  );
  return `the release was rolled back to revision ${good.revision}`;
}
