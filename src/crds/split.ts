import { Failure } from '../findings/failure.ts';
import type { Findings } from '../findings/finding.ts';
import { markKeep } from '../kubernetes/annotations.ts';
import { isCrd } from '../kubernetes/crd.ts';
import type { Resource } from '../manifest/resource.ts';

export const CRD_MODES = ['inline', 'omit', 'only', 'apply'] as const;

export interface CrdOptions {
  readonly crds: (typeof CRD_MODES)[number];
  readonly crdsOut: string | undefined;
  readonly crdsChart: string | undefined;
  readonly crdsFrom: readonly string[];
}

const NO_CRDS = "Helm shows a post-renderer nothing from a chart's crds/ folder. Take those in with --crds-from CHART.";

/** Decides what stays in the stream, and gives the repaired CRDs, wherever they are bound. */
export function splitCrds(
  resources: readonly Resource[],
  takenIn: readonly Resource[],
  options: CrdOptions,
  findings: Findings,
): Resource[] {
  const staying = resources.filter((resource) => !resource.dropped);
  const crds = staying.filter(isCrd);
  const ownRelease = options.crds === 'only' || options.crdsChart !== undefined;
  if (crds.length === 0 && ownRelease) throw new Failure('there is no CRD in the input', NO_CRDS);
  if (crds.length === 0 && (options.crds === 'apply' || options.crdsOut !== undefined)) {
    findings.warn('there is no CRD in the input', NO_CRDS);
  }
  // Helm never deletes what it installs from crds/, and that must stay so.
  const becomeTemplates = options.crds === 'inline' ? takenIn.filter((crd) => !crd.dropped) : [];
  (ownRelease ? crds : becomeTemplates).forEach(markKeep);
  if (options.crds === 'inline') return crds;
  for (const resource of options.crds === 'only' ? staying.filter((each) => !isCrd(each)) : crds) {
    resource.drop(`left out by --crds ${options.crds}`);
  }
  return crds;
}
