// Puts on the final output the marks that the guard wants there.
import { union } from 'lodash-es';
import type { Recorder } from '../../findings/recorder.ts';
import { resourcesOver } from '../../fixes/resource.ts';
import { markKeep, retainClaims } from '../../fixes/shared/keep.ts';
import { markNeverPruned } from '../../fixes/shared/sync-options.ts';
import { placed, type Change } from '../../guard/change.ts';
import {
  marksThatStay,
  marksUnderArgoCd,
  marksUnderTerraform,
  unmarkedNewcomers,
  type Marks,
} from '../../guard/marks.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { isLiveKept } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { rewritten, type Manifests } from '../../manifest/manifests.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { baseIfReadable } from '../../release/history.ts';
import type { Run } from '../run.ts';
import type { Guarded } from './index.ts';
import { look } from './look.ts';

type Marking = Pick<Guarded, 'input' | 'scopes' | 'before' | 'appliedApart'>;

/** The objects stay the same ones. `--protect=false` lifts the marks. */
export async function withKeptMarks(
  manifests: Manifests,
  job: Marking,
  run: Run,
  recorder: Recorder,
): Promise<Manifests> {
  if (run.options.config.protect === false) return manifests;
  const change: Change = { ...job, after: manifests.objects, namespace: run.namespace.name };
  const marks = await marksFor(change, job, run);
  if (Object.values(marks).flat().length === 0) return manifests;
  put(marks, recorder);
  return rewritten(manifests);
}

async function marksFor(change: Change, job: Marking, run: Run): Promise<Marks> {
  const { caller } = run;
  if (caller.kind === 'argocd') return marksUnderArgoCd(change);
  const staying = await marksOfRelease(change, job, run);
  if (caller.kind !== 'provider') return staying;
  const { keep = [] } = marksUnderTerraform(change, caller.version);
  return { ...staying, keep: union(keep, staying.keep) };
}

async function marksOfRelease(change: Change, job: Marking, run: Run): Promise<Marks> {
  const { release } = run;
  const before = job.before ?? baseIfReadable(release)?.objects;
  if (!before) return {};
  const { keep = [], retainClaims } = marksThatStay(before, change);
  const newcomers = unmarkedNewcomers(before, change).filter(
    (each) => !(isCrd(each) && job.appliedApart.has(each.id.name)),
  );
  return { keep: [...keep, ...(await keptAmong(newcomers, change, run))], retainClaims };
}

/** Helm reads the same objects next, and stops if it cannot. */
async function keptAmong(objects: readonly KubeObject[], change: Change, run: Run): Promise<KubeObject[]> {
  const named = objects.filter(({ id }) => id.name);
  if (named.length === 0) return [];
  const seen = await look({ objects: named.map(({ id }) => placed(id, change)), claimsIn: [] }, run);
  return 'reason' in seen ? [] : named.filter(({ id }) => isLiveKept(seen.objects.get(objectKey(placed(id, change)))));
}

function put(marks: Marks, recorder: Recorder): void {
  resourcesOver(marks.keep ?? [], recorder).forEach(markKeep);
  resourcesOver(marks.neverPrune ?? [], recorder).forEach(markNeverPruned);
  resourcesOver(marks.retainClaims ?? [], recorder).forEach(retainClaims);
}
