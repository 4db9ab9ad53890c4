import { uniq } from 'lodash-es';
import type { Settings } from '../config/settings.ts';
import { Failure } from '../findings/failure.ts';
import type { Findings } from '../findings/recorder.ts';
import { count } from '../findings/words.ts';

/** To be called when nothing more can warn, and before anything is written. */
export function enforceStrict({ settings, findings }: { settings: Settings; findings: Findings }): void {
  findings.step('strict', () => {
    const warnings = findings.listedWarnings();
    if (!settings.strict || warnings.length === 0) return;
    const flags = uniq(warnings.map(({ fix }) => `--accept ${fix}`)).join(' ');
    throw new Failure(
      `${count(warnings.length, 'warning')} under --strict`,
      `Follow each remedy, or accept what you have read: ${flags}. For one object, write FIX=KIND/NAME.`,
    );
  });
}
