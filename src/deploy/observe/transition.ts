// What install, upgrade and rollback share: from the next manifest, which is final, to a plan.
import { isEqual } from 'lodash-es';
import type { LiveObjects } from '../../cluster/live-objects.ts';
import { judgeTemplatedCrds } from '../../crds/apply/index.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import { observe, type Observing } from '../../pipeline/check/observe.ts';
import type { Run } from '../../pipeline/run.ts';
import { describeCrdWrite, type CrdWrite } from '../../plan/crd-write.ts';
import { bodiesIn, type Facts } from '../../plan/facts.ts';
import { makePlan } from '../../plan/index.ts';
import type { Step, Verdict } from '../../plan/steps.ts';
import type { Revision } from '../../release/history.ts';
import { hiderOf } from '../../secrets/hide.ts';
import type { Draft } from '../driver.ts';
import type { Job } from '../job.ts';

/** The revision that Helm starts from, with its objects in versions that are served. */
export interface From {
  readonly revision: Revision;
  readonly objects: readonly KubeObject[];
}

export interface Transition
  extends
    Pick<Observing, 'verb' | 'next' | 'scopes' | 'method' | 'consent' | 'handedOver' | 'unjudged'>,
    Partial<Pick<Observing, 'folderObjects' | 'changingKinds' | 'served'>> {
  readonly from: From | undefined;
  /** The revisions whose hooks may have been left behind. */
  readonly recent: readonly Revision[];
  /** The CRDs that are in no release. */
  readonly crdsApart?: readonly KubeObject[];
  /** What was decided before the objects could be looked at. */
  readonly earlier: readonly Verdict[];
  /** The values that the chart has drawn, which no output may show. */
  readonly drawn: readonly string[];
}

export function crdStep(write: CrdWrite): Step {
  return { do: 'write-crd', write, why: describeCrdWrite(write) };
}

export function folderObjectsOf(revision: Revision | undefined): KubeObject[] {
  return (revision?.crdFiles() ?? []).flatMap((text) => objectsIn(readStream(text, 'crds/ of the stored release')));
}

export async function planTransition(
  transition: Transition,
  reader: LiveObjects,
  run: Run,
  job: Job,
): Promise<Pick<Draft, 'plan' | 'hide'>> {
  const { from, next, recent, crdsApart = [] } = transition;
  const observing: Observing = {
    folderObjects: [],
    changingKinds: [],
    served: reader.served.kinds,
    ...transition,
    release: job.release,
    revision: from?.revision.revision,
    before: { objects: from?.objects ?? [], hooks: from?.revision.hooks ?? [] },
    earlierHooks: recent.flatMap(({ hooks }) => hooks),
    storedFolders: () => folderObjectsOf(from?.revision),
    crds: [...crdsApart, ...next.objects.filter(isCrd)],
  };
  const observed = await run.findings.step('plan', () => observe(observing, reader));
  const { objects } = observed;
  const crds = objects.filter(({ object, live, stored, wanted }) => isCrd(object) && live && !isEqual(stored, wanted));
  const migrations = await run.findings.step('crds', () =>
    judgeTemplatedCrds({ crds: crds.map(({ object }) => object), cluster: job.cluster, settings: run.settings }),
  );
  // The server refuses to drop a version until its objects are migrated, and the migration has been tried with the new CRD.
  const migrated = new Set<string | undefined>(migrations.map(({ name }) => name));
  const facts: Facts = {
    ...observed,
    objects: objects.map((each) =>
      isCrd(each.object) && migrated.has(each.id.name) ? { ...each, trial: { kind: 'open' } } : each,
    ),
  };
  return {
    plan: makePlan(facts, [...transition.earlier, ...migrations.map(crdStep)]),
    hide: hiderOf(bodiesIn(facts), transition.drawn),
  };
}
