// Finds the objects at which Helm would stop half way. It only reads and dry-runs, and edits no manifest.
import type { LiveObjects } from '../../cluster/live-objects.ts';
import type { ObjectGlob } from '../../findings/globs.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { bodiesIn } from '../../plan/facts.ts';
import { stopsOf, type Stop } from '../../plan/stops.ts';
import type { Revision } from '../../release/history.ts';
import { hiderOf } from '../../secrets/hide.ts';
import { observe, type Observing } from './observe.ts';

export type { Stop };

export interface Upgrading extends Pick<Observing, 'verb' | 'release' | 'next' | 'scopes' | 'method' | 'consent'> {
  /** The revision that Helm compares with. Undefined for an install. */
  readonly base: Revision | undefined;
  /** The revisions after it, which failed. Their hooks may have been left behind. */
  readonly failed?: readonly Revision[];
  /** The kinds, as `Widget.example.com`, whose CRD is about to be written apart from the release. */
  readonly changingKinds?: readonly string[];
  /** What the pins have reported as drawn, so that no message shows it. */
  readonly drawn?: readonly string[];
}

/** What Helm's command line says of how it will write. `verb` is what it will do, and `recreate` is our own --recreate. */
export function howHelmWrites(
  line: HelmCommandLine,
  verb: Observing['verb'],
  isServerSide: boolean,
  recreate: readonly ObjectGlob[],
): Pick<Observing, 'method' | 'consent'> {
  const [takesOwnership, isInstall] = [line.isOn('take-ownership'), verb === 'install'];
  return {
    method: {
      isServerSide,
      forcesConflicts: line.isOn('force-conflicts'),
      replaces: line.isOn('force', 'force-replace'),
      mergesCustomKinds: takesOwnership && isInstall,
    },
    consent: {
      recreate,
      takesOwnership,
      createsNamespace: line.isOn('create-namespace') && isInstall,
      runsHooks: !line.isOn('no-hooks'),
    },
  };
}

/** Empty where Helm would get through, and also where this user may not ask. */
export async function findStops(upgrading: Upgrading, reader: LiveObjects): Promise<Stop[]> {
  const { base, failed = [], next, changingKinds = [], drawn } = upgrading;
  const facts = await observe(
    {
      ...upgrading,
      revision: base?.revision,
      before: { objects: base?.objects ?? [], hooks: base?.hooks ?? [] },
      earlierHooks: failed.flatMap(({ hooks }) => hooks),
      storedFolders: () => [],
      folderObjects: [],
      changingKinds,
      crds: next.objects.filter(isCrd),
      served: reader.served.kinds,
      handedOver: new Set(),
      unjudged: new Set(),
    },
    reader,
  );
  const hide = hiderOf(bodiesIn(facts), drawn);
  return stopsOf(facts).map((stop) => ({ ...stop, problem: hide(stop.problem) }));
}
