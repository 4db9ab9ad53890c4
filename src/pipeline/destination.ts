// What the calling Helm's command line says of where the output goes.
import type { Destination } from '../fixes/fix.ts';
import { memoize } from 'lodash-es';
import { helmOf, type Caller } from '../helm/caller.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import { askedHistory } from '../release/asked-history.ts';
import { baseIfReadable, readRelease, type ReleaseState } from '../release/history.ts';
import type { Run } from './run.ts';

export async function destinationOf(run: Run): Promise<Destination> {
  const { caller, release } = run;
  const [helm, state] = [helmOf(caller), await releaseAhead(run)];
  return {
    forArgoCd: caller.kind === 'argocd',
    stored: state && baseIfReadable(state)?.objects,
    applyMethod: helm ? applyMethodOf(helm, state) : applyMethodWithoutHelm(caller, release),
    kubeVersion: helm?.commandLine.value('kube-version'),
  };
}

function applyMethodWithoutHelm({ kind }: Caller, release: ReleaseState): Destination['applyMethod'] {
  if (kind === 'provider') return 'client-side';
  if (release.kind !== 'stored') return 'unknown';
  return release.last.isServerSide ? 'server-side' : 'client-side';
}

/** The release that the output is for. Undefined where Helm asks no cluster, so that we may not either. */
export async function releaseAhead({ caller, release }: Run): Promise<ReleaseState | undefined> {
  const helm = helmOf(caller);
  const isUnread = helm && release.kind === 'absent' && previewsUpgrade(helm);
  return !isUnread ? release : helm.asksCluster ? previewedRelease(helm) : undefined;
}

/** As helm-diff runs it. The preview must show what the upgrade would do. */
export function previewsUpgrade(helm: CallingHelm): boolean {
  return helm.verb === 'template' && helm.commandLine.isOn('is-upgrade');
}

const previewedRelease = memoize((helm: CallingHelm): Promise<ReleaseState> =>
  readRelease(askedHistory(helm, helm.release), false),
);

/** `release` is undefined where Helm asks no cluster, so that we may not either. */
function applyMethodOf(helm: CallingHelm, release: ReleaseState | undefined): Destination['applyMethod'] {
  const isSaid = helm.major === 3 || helm.commandLine.value('server-side') !== undefined;
  if (helm.verb === 'template' && !isSaid && !previewsUpgrade(helm)) return 'unknown';
  // Where the release is not known, duplicates stay, which can only make Helm fail. Taking one out could lose both.
  const was = release?.kind === 'absent' ? undefined : release?.kind === 'stored' && release.last.isServerSide;
  return helm.appliesServerSide(was) ? 'server-side' : 'client-side';
}
