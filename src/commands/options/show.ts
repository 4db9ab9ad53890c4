import { UsageFailure, Failure } from '../../findings/failure.ts';
import { didYouMean } from '../../findings/nearest.ts';
import { CallingHelm } from '../../helm/calling-helm.ts';
import { HelmCommandLine, HOME_FLAGS, PLACE_FLAGS } from '../../helm/command-line.ts';
import { askVersion, helmProgram, majorOf } from '../../helm/version.ts';
import type { Invocation } from '../../pipeline/invocation.ts';
import { readRelease } from '../../release/history.ts';
import { clusterOf, quickHistory } from '../../release/quick-history.ts';
import { NOTHING } from '../../remember/format.ts';
import { findRecord } from '../../remember/history.ts';
import { printRecord } from '../../remember/print.ts';
import { listReleases } from './list.ts';

const HELM_FLAGS = [...PLACE_FLAGS, ...HOME_FLAGS, 'debug'];

export async function showOptions(invocation: Invocation): Promise<number> {
  const { flags, world } = invocation;
  const commandLine = HelmCommandLine.parse(['options', ...flags.operands]);
  const everywhere = flags.control['all-namespaces'] ?? false;
  checkUsage(commandLine, everywhere);
  const surroundings = { env: world.env, cwd: process.cwd() };
  const program = helmProgram(world.env);
  const version = await askVersion(program, surroundings);
  const helm = new CallingHelm({ ...surroundings, program, commandLine, version, major: majorOf(version) });
  const [release] = commandLine.operands;
  if (release === undefined) return listReleases(helm, everywhere, invocation);

  const state = await readRelease(
    quickHistory(
      helm,
      release,
      clusterOf(helm, (text) => world.stderr.write(text)),
    ),
    false,
  );
  if (state.kind === 'unreadable') throw state.failure;
  if (state.kind === 'absent') {
    const remedy = 'Check the name and -n. "helm fixup options -A" lists the releases.';
    throw new Failure(`there is no release ${JSON.stringify(release)} in this namespace`, remedy);
  }
  const found = await findRecord(state);
  const heading = found
    ? `The options of ${release}, as revision ${found.revision} remembers them.`
    : `${release} remembers no options.`;
  const { text, gaps } = printRecord(found?.read().remembered ?? NOTHING, heading);
  const lost =
    found?.lostIn && `Revision ${found.lostIn} has lost these options. The next upgrade takes them up again.`;
  invocation.print(text);
  for (const line of [...(lost ? [lost] : []), ...gaps]) invocation.messages.relay(`helm-fixup: ${line}`);
  return 0;
}

function checkUsage(commandLine: HelmCommandLine, everywhere: boolean): void {
  const [, flag = ''] = commandLine.without(HELM_FLAGS).args;
  if (flag !== '--') {
    const [name = ''] = flag.split(/[=\s]/);
    const known = [...PLACE_FLAGS, 'all-namespaces'].map((each) => `--${each}`);
    throw new UsageFailure(
      `options does not take ${name}`,
      didYouMean(name, known, 'See "helm-fixup options --help".'),
    );
  }
  if (commandLine.operands.length > 1)
    throw new UsageFailure('options takes one release, or none', 'Write "options RELEASE".');
  if (commandLine.operands.length > 0 && everywhere)
    throw new UsageFailure('-A lists the releases, and takes no name', "Give the release's namespace with -n.");
}
