// Decides from the release's history what an install or an upgrade is.
import { Failure } from '../../findings/failure.ts';
import { Refused } from '../../findings/refusal.ts';
import { commandLine } from '../../findings/words.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { restorations } from '../../plan/amend.ts';
import { clearPending, isPending } from '../../plan/pending.ts';
import type { Step } from '../../plan/steps.ts';
import { readRelease, revisionsInPlay, type ReleaseState, type Revision } from '../../release/history.ts';
import type { Fields } from '../../yaml/value.ts';
import { judgeLast } from '../execute/trace.ts';
import type { Job } from '../job.ts';

export interface Start {
  /** What Helm will do. */
  readonly verb: 'install' | 'upgrade';
  /** Where the options are remembered. An install that is taken up again inherits none, and no values. */
  readonly state: ReleaseState;
  /** The revision whose objects are in the cluster. */
  readonly base?: Revision;
  readonly last?: Revision;
  /** The last revision, and those before it whose objects may still be live. */
  readonly recent: readonly Revision[];
  /** Whether the last revision was left unfinished. */
  readonly isRepeat: boolean;
  /** The history that the render is given. */
  readonly releases: Fields[];
  readonly steps: readonly Step[];
  /** The user's command line, as the Helm that writes needs it. */
  helmLine(line: HelmCommandLine): HelmCommandLine;
}

const UPGRADE_ONLY = ['install', 'reset-values', 'history-max', 'cleanup-on-fail', 'recreate-pods'];
/** An install in two Helm runs left this on the release's Services between the two. */
const UNFINISHED = 'helm-fixup/unfinished-install';

export const FRESH: Start = {
  verb: 'install',
  state: { kind: 'absent' },
  isRepeat: false,
  recent: [],
  releases: [],
  steps: [],
  helmLine: (line) => line,
};

export async function startOf(job: Job): Promise<Start> {
  const line = job.session.helm.commandLine;
  const mayInstall = line.verb === 'install' || line.isOn('install');
  // Helm does not look at the name in a dry run of an install.
  if (line.verb === 'install' && job.session.mode === 'dry-run') return FRESH;
  const history = await job.history();
  const state = await readRelease(history, mayInstall);
  if (state.kind === 'unreadable')
    throw new Failure(`cannot read the release ${job.release.name}: ${state.failure.message}`, state.failure.remedy);
  if (state.kind === 'absent') {
    if (state.last && line.verb === 'install' && !line.isOn('replace'))
      throw inUse(job, 'Helm has kept its history, so add --replace.');
    return state.last && mayInstall
      ? { ...FRESH, last: state.last, recent: [state.last], helmLine: asInstall }
      : { ...FRESH, last: state.last };
  }
  const { base, last } = state;
  const wayOut = (verb: string): string =>
    commandLine(['helm', 'fixup', verb, job.release.name, '-n', job.release.namespace]);
  if (last.status === 'uninstalling')
    throw new Refused([
      { do: 'refuse', problem: 'the release is being uninstalled', remedy: `Finish that with: ${wayOut('uninstall')}` },
    ]);
  const verdicts = clearPending(judgeLast(last, job), job.timeoutSeconds, wayOut('rollback'));
  const refusals = verdicts.filter((each) => each.do === 'refuse');
  if (refusals.length > 0) throw new Refused(refusals);
  const isRepeat = verdicts.length > 0 || isPending(last) || last.status === 'failed';
  const steps = [...restorations(await history.list()), ...verdicts.filter((each) => each.do !== 'refuse')];
  const common = {
    ...FRESH,
    base,
    last,
    isRepeat,
    steps,
    recent: [last, ...(isRepeat ? await revisionsInPlay(history) : [])],
  };

  if (
    isRepeat &&
    mayInstall &&
    base === last &&
    last.isInstall &&
    !line.isOn('reuse-values', 'reset-then-reuse-values')
  )
    return { ...common, helmLine: asInstall };
  if (line.verb === 'upgrade')
    return { ...common, verb: 'upgrade', state, releases: [await asDeployed(job, base, last)] };
  if (!base.objects.some((object) => object.annotation(UNFINISHED) !== undefined))
    throw inUse(job, 'Use "upgrade --install", or another name.');
  const helmLine = (given: HelmCommandLine): HelmCommandLine =>
    given.without(['replace', 'server-side']).as('upgrade', given.operands).with({ 'no-hooks': true });
  return { ...common, verb: 'upgrade', isRepeat: true, helmLine };
}

export function inUse({ release }: Job, remedy: string): Failure {
  return new Failure(
    `refused: cannot re-use a name that is still in use: ${release.name} in ${release.namespace}`,
    remedy,
  );
}

function asInstall(line: HelmCommandLine): HelmCommandLine {
  const dropped = line.value('server-side') === 'auto' ? [...UPGRADE_ONLY, 'server-side'] : UPGRADE_ONLY;
  return line.without(dropped).as('install', line.operands).with({ replace: true });
}

/** As much of a release as the render of an upgrade reads: the number of the last revision, and the values of the deployed one. */
async function asDeployed({ release, session }: Job, base: Revision, last: Revision): Promise<Fields> {
  const { config, defaults } = await base.values();
  const values = session.helm.commandLine.isOn('reuse-values') ? defaults : {};
  const chart = { metadata: { name: base.chart.name, version: base.chart.version }, values };
  return { ...release, version: last.revision, info: { status: 'deployed' }, config, chart };
}
