// What the filter is told of one generation of manifests.
import { noop } from 'lodash-es';
import type { Destination } from '../../fixes/fix.ts';
import type { Application } from '../../kubernetes/tracking.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { fixUnheard, type Fixing } from '../../pipeline/fix-manifests.ts';
import type { Host } from '../../pipeline/host.ts';
import type { Run } from '../../pipeline/run.ts';
import { warnOfDrawnValues } from './drawn-values.ts';
import type { Renders } from './render.ts';

function loadHost(): Promise<typeof import('../../pipeline/hosts/argocd/index.ts')> {
  return import('../../pipeline/hosts/argocd/index.ts');
}

export function fixingFor(application: Application, renders: Renders, run: Run, env: NodeJS.ProcessEnv): Fixing {
  const known = { ...apisIn(env), seesLiveObjects: application.hasCluster };
  const fixAgain = (text: string): Promise<readonly KubeObject[]> => fixUnheard(text, run, known);
  // All this goes on while Helm renders. Its failures are met again below.
  renders.second?.catch(noop);
  if (application.hasCluster) Promise.all([run.liveObjects(), loadHost()]).catch(noop);

  async function findHost(objects: readonly KubeObject[]): Promise<Host | undefined> {
    const [first, second] = await Promise.all([renders.first, renders.second]);
    const isDrawing = second !== undefined && !second.equals(first);
    if (!application.hasCluster) {
      const other = isDrawing && (await fixAgain(second.toString()));
      if (other) run.findings.step('pin-secrets', (recorder) => warnOfDrawnValues(objects, other, recorder));
      return undefined;
    }
    const unused = second ? [second] : [];
    const renderLater = async (): Promise<string> => (await renders.more()).toString();
    const renderAgain = async (): Promise<string> => unused.pop()?.toString() ?? renderLater();
    const { argoCdHost } = await loadHost();
    return argoCdHost(
      objects,
      {
        application,
        chart: renders.chart,
        kubeVersion: known.kubeVersion,
        isDrawing,
        renderAgain,
        renderLater,
        fixAgain,
      },
      run,
    );
  }
  return { known, findHost };
}

/** Argo CD lists each kind too, as `apps/v1/Deployment`. A list with none tells nothing of what was removed. */
function apisIn({
  KUBE_VERSION,
  KUBE_API_VERSIONS = '',
}: NodeJS.ProcessEnv): Pick<Destination, 'kubeVersion' | 'served'> {
  const kinds = KUBE_API_VERSIONS.split(',').filter((each) => /\/[A-Z]\w*$/.test(each));
  return { kubeVersion: KUBE_VERSION || undefined, served: kinds.length > 0 ? new Set(kinds) : undefined };
}
