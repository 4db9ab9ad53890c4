// Helm refuses to install over a release. Where that release is only the first step of this same install, we finish it.
import type { Layer } from '../../config/options.ts';
import { CallingHelm } from '../../helm/calling-helm.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { helmArgs, startJob, type Job } from './job.ts';
import { INSTALL_ONLY_FLAGS, type Request } from './request.ts';

/** On the release's Services, from the first step until the second. Its value is the chart's name. */
const UNFINISHED = 'helm-fixup/unfinished-install';

async function chartName({ chartFiles }: Job): Promise<string> {
  const chartYaml = (await chartFiles()).find(({ path }) => path === 'Chart.yaml');
  return /^name:\s*["']?([^\s"']+)/m.exec(chartYaml?.read().toString() ?? '')?.[1] ?? '';
}

export async function markUnfinished(objects: readonly KubeObject[], job: Job): Promise<void> {
  const name = await chartName(job);
  for (const service of objects.filter(({ groupKind }) => groupKind === 'Service'))
    service.set(['metadata', 'annotations', UNFINISHED], name);
}

/** The upgrade that finishes an install, if this one has been started before. */
export async function finishingJob(job: Job, layers: readonly Layer[]): Promise<Job | undefined> {
  if (job.request.verb !== 'install' || !job.helm.writesToCluster) return undefined;
  const request: Request = { ...job.request, verb: 'upgrade', flags: job.request.flags.without(INSTALL_ONLY_FLAGS) };
  const helm = new CallingHelm({ ...job.helm.call, args: helmArgs(request) });
  const [stored, name] = [storedIfReadable({ kind: 'helm', helm }), await chartName(job)];
  if (!stored?.objects.some((object) => object.annotation(UNFINISHED) === name)) return undefined;
  job.run.messages.relay(
    `helm-fixup: ${request.release} is an install that stopped after its first step; finishing it`,
  );
  return startJob(request, layers, job.invocation, job.helmRuns);
}
