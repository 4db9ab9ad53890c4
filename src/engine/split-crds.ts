import type { CrdOptions } from '../config/settings.ts';
import { Failure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import type { Resource } from '../fixes/resource.ts';
import { markKeep } from '../fixes/shared/keep.ts';
import { isCrd } from '../kubernetes/crd.ts';
import type { KubeObject } from '../manifest/object.ts';

const NO_CRDS = "Helm shows a post-renderer nothing from a chart's crds/ folder. Take those in with --crds-from CHART.";

/** Decides what stays in the stream, and gives the repaired CRDs, wherever they are bound. */
export function splitCrds(
  resources: readonly Resource[],
  takenIn: ReadonlySet<KubeObject>,
  options: CrdOptions,
  recorder: Recorder,
): KubeObject[] {
  const staying = resources.filter((resource) => !resource.dropped);
  const crds = staying.filter(isCrd);
  const ownRelease = options.crds === 'only' || options.crdsChart !== undefined;
  if (crds.length === 0 && ownRelease) throw new Failure('there is no CRD in the input', NO_CRDS);
  if (crds.length === 0 && (options.crds === 'apply' || options.crdsOut !== undefined)) {
    recorder.warn('there is no CRD in the input', NO_CRDS);
  }
  // Helm never deletes what it installs from crds/, and that must stay so.
  const becomeTemplates = options.crds === 'inline' ? crds.filter((crd) => takenIn.has(crd.object)) : [];
  (ownRelease ? crds : becomeTemplates).forEach(markKeep);
  const leaving = options.crds === 'only' ? staying.filter((each) => !isCrd(each)) : crds;
  if (options.crds !== 'inline') for (const resource of leaving) resource.drop(`left out by --crds ${options.crds}`);
  return crds.map((crd) => crd.object);
}
