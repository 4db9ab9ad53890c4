// From two stored revisions to the plan of a rollback. Nothing is written here.
import { LiveObjects } from '../../cluster/live-objects.ts';
import { holdsData } from '../../guard/holds-data.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { manifestText } from '../../helm/stand-in.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { Scopes } from '../../kubernetes/scopes.ts';
import { readManifests } from '../../manifest/manifests.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { howHelmWrites } from '../../pipeline/check/index.ts';
import { guardOutput } from '../../pipeline/guard/index.ts';
import { withKeptMarks } from '../../pipeline/guard/marks.ts';
import { runPins } from '../../pipeline/pins/index.ts';
import type { Run } from '../../pipeline/run.ts';
import { delivery } from '../../plan/amend.ts';
import { hasGrownTemplate, keepClaimSize } from '../../plan/claim-size.ts';
import type { Step, Verdict } from '../../plan/steps.ts';
import { readableManifest } from '../../plan/stored-apis.ts';
import { startingPoint } from '../../plan/unfinished.ts';
import type { Revision } from '../../release/history.ts';
import type { Draft } from '../driver.ts';
import { keepAdoptedCrds } from '../observe/adopted-crds.ts';
import { mayHandOver } from '../observe/hand-overs.ts';
import { deployHost } from '../observe/host.ts';
import { planTransition } from '../observe/transition.ts';
import type { Job } from '../job.ts';
import { kindsOf } from '../render/chart-crds.ts';
import { replaceHookImages } from './hook-images.ts';

interface Between {
  readonly last: Revision;
  readonly target: Revision;
  /** The revisions before the last whose objects may still be live. */
  readonly inPlay: readonly Revision[];
  readonly unjudged: ReadonlySet<string>;
  readonly cleared: readonly Verdict[];
  readonly isServerSide: boolean;
}

export interface PlannedRollback extends Pick<Draft, 'plan' | 'hide'> {
  readonly held: readonly KubeObject[];
}

export async function planRollback(
  { last, target, inPlay, unjudged, cleared, isServerSide }: Between,
  line: HelmCommandLine,
  run: Run,
  job: Job,
): Promise<PlannedRollback> {
  const { namespace } = job.release;
  const reader = new LiveObjects(job.cluster, await job.cluster.rediscover(), namespace);
  const { kinds } = reader.served;
  const stored = readableManifest(last, kinds, namespace);
  // The older revision may bring back the CRDs of its own objects.
  const to = readableManifest(target, new Set([...kinds, ...target.objects.filter(isCrd).flatMap(kindsOf)]), namespace);
  const manifests = readManifests(to.manifest, `revision ${target.revision}`);
  const { objects } = manifests;
  const scopes = new Scopes(objects, run.settings.scopes);
  // Where the target is the last revision, Helm reads one manifest for both.
  const earlier = (target === last ? [] : inPlay).flatMap((each) => readableManifest(each, kinds, namespace).objects);
  const [ofEarlier = [], ofLast = [], ofTarget = []] = await Promise.all(
    [earlier, stored.objects, objects].map((each) => reader.placed(each, scopes)),
  );
  const from = startingPoint({
    revision: last.revision,
    release: job.release,
    earlier: ofEarlier,
    last: ofLast,
    target: ofTarget,
  });
  const keyIn = (object: KubeObject): string => objectKey(reader.place(object, scopes));
  const [staying, old] = [new Set(objects.map(keyIn)), { input: [], scopes, appliedApart: new Set<string>() }];
  const start = { revision: last, objects: from.objects };
  const writing = howHelmWrites(line, 'rollback', isServerSide, run.settings.recreate);
  const host = deployHost(reader, job, writing.consent, [last, ...inPlay]);
  const sizes = await run.findings.step('plan', async (recorder) => {
    await keepAdoptedCrds(objects, start, job.release, reader, recorder);
    const goBack = await Promise.all(
      ofTarget.map(async (each) => hasGrownTemplate(each) && mayHandOver(each, reader, writing.consent, job)),
    );
    return ofTarget.flatMap((each, index) => (goBack[index] ? [] : keepClaimSize(each, recorder)));
  });
  const { heldBack, drawn } = await runPins({
    objects,
    scopes,
    host,
    // The older revision's passwords are what a rollback is asked for.
    run: { ...run, settings: { ...run.settings, skip: [...run.settings.skip, 'pin-secrets'] } },
    fixAgain: () => Promise.resolve(objects),
  });
  await run.findings.step('protect-data', (recorder) =>
    withKeptMarks(manifests, { ...old, before: from.objects }, run, recorder),
  );
  // The plan leaves the other holders of data in the cluster, so the guard need not stop at them.
  const before = from.objects.filter((object) => staying.has(keyIn(object)) || !holdsData(object));
  const after = [...objects, ...target.hooks];
  await run.findings.step('guard', (recorder) =>
    guardOutput({ ...old, before, after, verb: 'rollback', forgetsOthers: true }, run, recorder),
  );
  const { plan, hide } = await planTransition(
    {
      verb: 'rollback',
      ...writing,
      scopes,
      unjudged,
      handedOver: host.handedOver,
      recent: [target, ...inPlay],
      drawn,
      next: { objects, hooks: target.hooks },
      from: start,
      earlier: [
        ...sizes,
        ...heldBack.map((each): Step => ({ do: 'tell', isPin: true, ...each })),
        ...cleared,
        ...replaceHookImages(target, run, job),
        ...stored.verdicts,
        ...from.steps,
        ...(target === last ? [] : to.verdicts),
      ],
    },
    reader,
    run,
    job,
  );
  const { given, held } = delivery(objects, plan.steps, namespace);
  if (held.length === 0 && !objects.some(({ document }) => document.edited)) return { plan, hide, held };
  // Helm takes no post-renderer for a rollback, so it finds the planned manifest in the older revision.
  const amend: Step = {
    do: 'amend',
    revision: target.revision,
    manifest: manifestText(given, target.chart.name),
    why: `revision ${target.revision} is rolled back to with these changes`,
  };
  return { plan: { ...plan, steps: [...plan.steps, amend] }, hide, held };
}
