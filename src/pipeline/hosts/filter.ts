// Helm, Terraform or a pipe as the host of the filter's pins. Nothing here writes to the cluster.
import { noop, uniqBy } from 'lodash-es';
import { Failure } from '../../findings/failure.ts';
import { CHECK_UPGRADE } from '../../fixes/index.ts';
import { helmOf } from '../../helm/caller.ts';
import { HOOK } from '../../kubernetes/annotations.ts';
import { namesRelease, ownerOf } from '../../kubernetes/ownership.ts';
import { baseIfReadable, revisionsInPlay, type ReleaseState, type Revision } from '../../release/history.ts';
import type { Host, Rendering } from '../host.ts';
import type { Run } from '../run.ts';

/** `state` is the release that the output will change. Undefined where its cluster cannot be asked. */
export async function filterHost(state: ReleaseState, run: Run, renders?: Rendering): Promise<Host | undefined> {
  const helm = helmOf(run.caller);
  const [found, name] = [await readerOf(run), run.releaseName ?? ''];
  const failure = state.kind === 'unreadable' ? state.failure : found instanceof Failure ? found : undefined;
  if (failure && state.kind !== 'absent') {
    const message = `no live value is kept and the upgrade is not checked: ${failure.message}`;
    run.findings.step('pins', (recorder) => recorder.warn(message, failure.remedy));
  }
  if (failure || found instanceof Failure) return undefined;
  // The check reads all of these, so they can arrive while the pins work.
  const isChecked = run.release.kind === 'stored' && !run.settings.skip.includes(CHECK_UPGRADE);
  if (isChecked) found.placed(baseIfReadable(state)?.objects ?? []).catch(noop);
  const release = { name, namespace: found.namespace };
  const mayAdopt = !helm || helm.commandLine.isOn('take-ownership');
  return {
    reader: found,
    revisions: await revisionsOf(state),
    // Helm puts no marks on a hook.
    isOurs: (live) =>
      namesRelease(live, release) || (!ownerOf(live) && (mayAdopt || live.metadata.annotations?.[HOOK] !== undefined)),
    ...renders,
  };
}

/** Gives a failure as a value, since Helm may sign in by a way that we lack and must then be free to go on. */
export async function readerOf(run: Run): ReturnType<Run['liveObjects']> {
  try {
    return await run.liveObjects();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

async function revisionsOf(state: ReleaseState): Promise<Revision[]> {
  if (state.kind !== 'stored') return [];
  const { last, base, history } = state;
  const between = last.revision === base.revision ? [] : (await revisionsInPlay(history)).toReversed();
  return uniqBy([last, ...between, base], 'revision');
}
