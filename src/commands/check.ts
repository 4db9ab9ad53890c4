import type { Finding } from '../findings/finding.ts';
import { formatCheck } from '../output/check.ts';
import { addChecksumsIfAsked } from '../pipeline/checksums.ts';
import { transformInput, warnIfEmpty } from '../pipeline/context.ts';
import { startRun } from '../pipeline/start.ts';
import { flagsBut, type Command } from './command.ts';

export const checkCommand: Command = {
  name: 'check',
  usage: '[options]',
  summary: 'list what the filter would change, and exit 1 if anything',
  details: `It reads manifests on stdin, and takes the filter's options. It writes no CRD files, and runs no --then and no guard.

Examples:
  helm template app ./chart -n shop | helm-fixup check -n shop --diff
  helm template app ./chart -n shop | helm-fixup check -n shop --conform --fail-on warning`,
  flags: [...flagsBut('recreate', 'pin', 'release'), 'diff'],
  readsStdin: true,
  async run(invocation) {
    invocation.mayReportOnStdout = true;
    const run = await startRun(invocation, invocation.layers(), { kind: 'person' });
    const { findings, settings, options } = run;
    const transformed = await transformInput(invocation.readStdin(), run);
    addChecksumsIfAsked(transformed.objects, run);
    findings.step('read', (recorder) => warnIfEmpty(transformed.input, recorder));
    findings.step('deliver', () => {
      invocation.report();
      if (options.config.quiet || invocation.reportsOnStdout) return;
      const notes = settings.chained
        ? [`--then was not run, so what ${settings.chained.program} changes is not shown`]
        : [];
      const diffed = invocation.flags.control.diff ? transformed : { parts: [], added: [] };
      invocation.print(formatCheck(findings, diffed, notes, invocation.world));
    });
    const failOn = options.config['fail-on'] ?? 'change';
    const fails = (level: Finding['level']): boolean => level === failOn || (level === 'warning' && settings.strict);
    return findings.all.some((finding) => fails(finding.level) && !findings.isAccepted(finding)) ? 1 : 0;
  },
};
