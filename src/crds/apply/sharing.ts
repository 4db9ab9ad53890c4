// A CRD outside any release is shared. These rules say when it is not this chart's to change.
import coerce from 'semver/functions/coerce.js';
import { commandLine } from '../../findings/words.ts';
import { WRITTEN_BY } from '../../kubernetes/annotations.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { CrdObject } from './crd-object.ts';

export interface Chart {
  readonly name: string;
  readonly version: string;
}

/** Where the CRDs come from. */
export type CrdOrigin =
  | {
      /** A chart's crds/, which nobody asked us to write. */
      readonly kind: 'folder';
      readonly chart: Chart;
      /** That of the chart of the stored release. */
      readonly previousVersion?: string;
      readonly isFirstInstall: boolean;
    }
  | {
      /** --crds apply. */
      readonly kind: 'asked';
      readonly chart?: Chart;
      /** Those that Helm may also install by itself. */
      readonly fromCrdsFolder: ReadonlySet<KubeObject>;
    };

export interface ReasonToStay {
  readonly reason: string;
  readonly remedy: string;
}

const APPLY_ANYWAY = "To write this chart's CRDs all the same, add --crds apply.";

export function stampOf({ name, version }: Chart): string {
  return `${name} ${version}`;
}

/** `narrows` says that the chart's CRD lacks a version or a field of the live one. */
export function reasonToStay(
  name: string,
  live: CrdObject,
  origin: CrdOrigin,
  narrows: boolean,
): ReasonToStay | undefined {
  const { chart } = origin;
  const stamp = live.metadata.annotations[WRITTEN_BY];
  const [, writer, version] = /^(.*) (\S+)$/.exec(stamp ?? '') ?? [];
  if (!chart) return undefined;
  if (writer === chart.name) {
    const forget = commandLine(['kubectl', 'annotate', `crd/${name}`, `${WRITTEN_BY}-`]);
    const remedy = `An older chart usually works with newer CRDs. To go back all the same, add --crds apply after: ${forget}`;
    return isNewer(version, chart.version)
      ? { reason: `${stamp} wrote the live CRD, and is newer`, remedy }
      : undefined;
  }
  if (origin.kind === 'asked') return undefined;
  if (origin.isFirstInstall) {
    const reason = stamp ? `another chart, ${stamp}, wrote the live CRD` : 'the live CRD is of unknown origin';
    return { reason: `${reason}, and this is a first install`, remedy: APPLY_ANYWAY };
  }
  if (stamp && narrows)
    return {
      reason: `another chart, ${stamp}, wrote the live CRD, which has more than this one`,
      remedy: APPLY_ANYWAY,
    };
  if (isNewer(origin.previousVersion, chart.version))
    return { reason: `the release had the newer chart ${origin.previousVersion}`, remedy: APPLY_ANYWAY };
  return undefined;
}

/** Helm also takes `v1.2` for a version. */
function isNewer(version: string | undefined, other: string): boolean {
  const [one, two] = [version, other].map((each) => coerce(each, { includePrerelease: true }));
  return Boolean(one && two && one.compare(two) > 0);
}
