// What install, upgrade and rollback share: from the next manifest to a checked plan.
import { isEqual } from 'lodash-es';
import type { LiveObjects } from '../../cluster/live-objects.ts';
import { judgeTemplatedCrds } from '../../crds/apply/index.ts';
import type { CallingHelm } from '../../helm/calling-helm.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import { observe, type Observing } from '../../pipeline/check/observe.ts';
import type { Run } from '../../pipeline/run.ts';
import { describeCrdWrite, type CrdWrite } from '../../plan/crd-write.ts';
import type { Facts } from '../../plan/facts.ts';
import { makePlan, type Plan } from '../../plan/index.ts';
import { scrubberOf, type Scrub } from '../../plan/scrub.ts';
import type { Replace, Step, Verdict } from '../../plan/steps.ts';
import type { Revision } from '../../release/history.ts';
import { checkPlan } from '../execute/check.ts';
import type { Job } from '../place.ts';

export interface Transition
  extends
    Pick<Observing, 'verb' | 'next' | 'scopes'>,
    Partial<Pick<Observing, 'folderObjects' | 'changingKinds' | 'served'>> {
  readonly helm: CallingHelm;
  readonly isServerSide: boolean;
  /** The revision that Helm starts from, with its objects in versions that are served. */
  readonly from: { readonly revision: Revision; readonly objects: readonly KubeObject[] } | undefined;
  /** The CRDs that are in no release. */
  readonly crdsApart?: readonly KubeObject[];
  /** What an interrupted command has left to do. The objects concerned cannot be judged until that is done. */
  readonly unfinished: readonly Replace[];
  readonly earlier: readonly Verdict[];
}

export interface Checked {
  readonly plan: Plan;
  readonly scrub: Scrub;
}

export function crdStep(write: CrdWrite): Step {
  return { do: 'write-crd', write, why: describeCrdWrite(write) };
}

export async function planTransition(
  transition: Transition,
  reader: LiveObjects,
  run: Run,
  job: Job,
): Promise<Checked> {
  const { helm, from, next, isServerSide, unfinished, crdsApart = [] } = transition;
  const line = helm.commandLine;
  const observing: Observing = {
    folderObjects: [],
    changingKinds: [],
    served: reader.served.kinds,
    ...transition,
    release: job.release,
    revision: from?.revision.revision,
    before: { objects: from?.objects ?? [], hooks: from?.revision.hooks ?? [] },
    storedFolders: () =>
      (from?.revision.crdFiles() ?? []).flatMap((text) => objectsIn(readStream(text, 'crds/ of the stored release'))),
    crds: [...crdsApart, ...next.objects.filter(isCrd)],
    method: {
      isServerSide,
      forcesConflicts: line.isOn('force-conflicts'),
      replaces: line.isOn('force', 'force-replace'),
    },
    consent: {
      recreate: run.settings.recreate,
      takesOwnership: line.isOn('take-ownership'),
      createsNamespace: line.isOn('create-namespace') && transition.verb === 'install',
      runsHooks: !line.isOn('no-hooks'),
    },
  };
  const observed = await run.findings.step('plan', (recorder) => observe(observing, reader, recorder));
  const waiting = new Set(unfinished.map(({ id }) => objectKey(id)));
  const objects = observed.facts.objects.map((each) =>
    waiting.has(objectKey(each.id)) ? { ...each, trial: { kind: 'open' } as const } : each,
  );
  const crds = objects.filter(({ object, live, stored, wanted }) => isCrd(object) && live && !isEqual(stored, wanted));
  const migrations = await run.findings.step('crds', () =>
    judgeTemplatedCrds({ crds: crds.map(({ object }) => object), cluster: job.cluster, settings: run.settings }),
  );
  // The server refuses to drop a version until its objects are migrated, and the migration has been tried with the new CRD.
  const migrated = new Set<string | undefined>(migrations.map(({ name }) => name));
  const facts: Facts = {
    ...observed.facts,
    objects: objects.map((each) =>
      isCrd(each.object) && migrated.has(each.id.name) ? { ...each, trial: { kind: 'open' } } : each,
    ),
  };
  const plan = makePlan(facts, [...transition.earlier, ...migrations.map(crdStep), ...observed.told]);
  const scrub = scrubberOf(facts);
  const checked = await run.findings.step('plan', (recorder) => checkPlan(plan, job, scrub, recorder));
  return { plan: { ...checked, steps: [...unfinished, ...checked.steps] }, scrub };
}
