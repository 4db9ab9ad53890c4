// Tells whether the filter knows its cluster. Only then is the code for one loaded.
import { UsageFailure } from '../findings/failure.ts';
import { helmOf } from '../helm/caller.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import { isInSecondRender } from './capture.ts';
import { previewsUpgrade, releaseAhead } from './destination.ts';
import type { Fixing } from './fix-manifests.ts';
import type { Host, Render, Rendering } from './host.ts';
import type { Invocation } from './invocation.ts';
import type { Run } from './run.ts';

/** Under Terraform and in a pipe, looks up the release. */
export async function withRelease(run: Run, read: () => Buffer): Promise<Run> {
  const { caller, settings, namespace } = run;
  const { release, kubeContext } = settings;
  const helm = helmOf(caller);
  if (helm && release !== undefined && release !== (helm.release ?? release)) {
    throw new UsageFailure(
      `our release is ${release}, but Helm's is ${helm.release}`,
      "Take --release away, since we read Helm's.",
    );
  }
  if (helm || caller.kind === 'argocd') return run;
  if (release !== undefined && kubeContext === undefined) {
    throw new UsageFailure('--release needs to know its cluster', 'Pass --kube-context NAME too.');
  }
  const mayBeMarked = kubeContext !== undefined && caller.kind !== 'person' && namespace.name !== undefined;
  if (release === undefined && !mayBeMarked) return run;
  const { withNamedRelease } = await import('./hosts/named-release.ts');
  const input = read();
  return run.findings.step('pins', () => withNamedRelease(run, input));
}

export function filterFixing(run: Run, invocation: Invocation): Fixing {
  const helm = helmOf(run.caller);
  const renders = helm && !isInSecondRender(invocation) ? rendersBy(helm, invocation) : undefined;
  const findHost = async (): Promise<Host | undefined> => {
    const isKnown = helm ? looksUp(helm) && renders !== undefined : run.releaseName !== undefined;
    const release = isKnown ? await releaseAhead(run) : undefined;
    return release && (await import('./hosts/filter.ts')).filterHost(release, run, renders);
  };
  return { findHost, unseenHooks: async () => renders?.unseenHooks?.() };
}

/** Any render shows the hooks, so those of an earlier one will do. */
function rendersBy(helm: CallingHelm, invocation: Invocation): Rendering {
  let latest: Promise<Render | undefined> | undefined;
  const renderAgain = (): Promise<Render | undefined> =>
    (latest = import('./hosts/second-render.ts').then((loaded) => loaded.renderAgain(helm, invocation)));
  return { renderAgain, unseenHooks: async () => (await (latest ?? renderAgain()))?.unseenHooks };
}

/** In a client dry run Helm looks nothing up and prints the Secrets, so no live value may get there. */
function looksUp(helm: CallingHelm): boolean {
  if (helm.verb === 'template') return previewsUpgrade(helm);
  return helm.writesToCluster || helm.commandLine.value('dry-run') === 'server';
}
