// Helm 3 shows a post-renderer no hooks, so an object that becomes one looks like one that the chart has dropped.
import type { Recorder } from '../../findings/recorder.ts';
import { describe, someOf } from '../../findings/words.ts';
import type { Change } from '../../guard/change.ts';
import type { Departure } from '../../guard/departures.ts';
import { holdsData } from '../../guard/holds-data.ts';
import { helmOf } from '../../helm/caller.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Run } from '../run.ts';

/** Gives the hooks that the host has not sent, or undefined where it cannot be asked. */
export type AskHooks = () => Promise<readonly KubeObject[] | undefined>;

/** Asks Helm for the hooks only where the chart drops something that holds data. Helm deletes no CRD for a hook. */
export async function withUnseenHooks<T extends Change & { readonly unseenHooks?: AskHooks }>(
  change: T,
  departures: readonly Departure[],
  { caller }: Run,
  recorder: Recorder,
): Promise<T> {
  const helm = helmOf(caller);
  const dropped = departures.filter(({ manifest, inInput }) => !inInput && holdsData(manifest) && !isCrd(manifest));
  if (helm?.major !== 3 || dropped.length === 0) return change;
  const hooks = await change.unseenHooks?.();
  if (hooks) return { ...change, after: [...change.after, ...hooks] };
  const message = `cannot tell whether the chart makes a hook of ${someOf(dropped.map(({ id }) => describe(id)))}, which Helm 3 would delete though it is marked keep`;
  recorder.warn(message, 'Give Helm its values in files, or upgrade with "helm fixup upgrade".');
  return change;
}
