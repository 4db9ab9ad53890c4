// What every step of install, upgrade and template works from.
import { once } from 'lodash-es';
import type { Layer } from '../../config/options.ts';
import { VALUES_FLAGS } from '../../helm/arguments.ts';
import { CallingHelm } from '../../helm/calling-helm.ts';
import { readChart, type ChartFile } from '../../helm/chart-files.ts';
import { CLUSTER_FLAGS } from '../../helm/command-line.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import { DISK } from '../../system/files.ts';
import { startRun, type Run } from '../filter/run.ts';
import type { Invocation } from '../invocation.ts';
import { readCluster, type Cluster } from './cluster.ts';
import type { Request } from './request.ts';
import type { HelmRuns } from './helm-runs.ts';
import { convertStoredApis } from './stored-apis.ts';

export interface Job {
  readonly request: Request;
  readonly invocation: Invocation;
  readonly helmRuns: HelmRuns;
  readonly helm: CallingHelm;
  readonly run: Run;
  readonly chartFiles: () => Promise<ChartFile[]>;
  /** Undefined where Helm itself asks no cluster. */
  readonly cluster: () => Promise<Cluster | undefined>;
}

/** The crds/ folders are ours to install. */
export function helmArgs({ verb, release, chart, flags }: Request): string[] {
  return [verb, ...flags.without(['include-crds']).words, '--skip-crds', '--', release, chart];
}

export function startJob(request: Request, layers: readonly Layer[], invocation: Invocation, helmRuns: HelmRuns): Job {
  const { verb, release, chart, flags } = request;
  const { env } = helmRuns;
  const defaults: Layer = { given: { conform: true, remember: verb !== 'template' }, files: DISK, isDefault: true };
  const helm = new CallingHelm({
    program: helmRuns.program,
    args: helmArgs(request),
    env,
    cwd: process.cwd(),
    release,
    namespace: flags.commandLine.value('namespace') || env.HELM_NAMESPACE || undefined,
    get major(): 3 | 4 | undefined {
      return helmRuns.major;
    },
  });
  const run = startRun(invocation, [defaults, ...layers], { kind: 'helm', helm });
  const chartFiles = once(() => readChart(chart));
  return { request, invocation, helmRuns, helm, run, chartFiles, cluster: once(() => readCluster(run, helm)) };
}

/** Converts the removed APIs in the release that is upgraded. Gives the job anew if that made a revision. */
export async function withStoredApisConverted(job: Job): Promise<Job> {
  const cluster = storedIfReadable(job.run.caller) && (await job.cluster());
  if (!cluster || !(await convertStoredApis(job.run, cluster.served.kinds))) return job;
  const helm = new CallingHelm(job.helm.call);
  return { ...job, helm, run: { ...job.run, caller: { kind: 'helm', helm } } };
}

/** Takes the line of progress off the terminal, before Helm writes there. */
export function endProgress({ invocation: { world, messages } }: Job): void {
  if (world.stderr.kind === 'terminal' && !messages.quiet) world.stderr.write('\r\x1b[K');
}

/** The flags that take another Helm command to the same cluster and namespace. */
export function clusterFlags({ request }: Job): string[] {
  return request.flags.only(['namespace', 'burst-limit', 'qps', ...Object.keys(CLUSTER_FLAGS)]);
}

/** The flags with which `helm template` sees the values and the cluster that the real command will. */
export async function renderingFlags(job: Job): Promise<string[]> {
  const { flags } = job.request;
  const served = (await job.cluster())?.served;
  const capabilities = served
    ? [`--kube-version=${served.version}`, ...served.apiVersions.map((each) => `--api-versions=${each}`)]
    : flags.only(['kube-version', 'api-versions']);
  return [...clusterFlags(job), ...capabilities, ...(await reusedValues(job)), ...flags.only(VALUES_FLAGS)];
}

/** An upgrade that is given no values takes the release's, and so does one that says so. */
async function reusedValues(job: Job): Promise<string[]> {
  const { helm, request, helmRuns, run } = job;
  const stored = storedIfReadable(run.caller);
  const isOn = (name: string): boolean => helm.commandLine.isOn(name);
  const reuses = isOn('reuse-values') || isOn('reset-then-reuse-values') || !request.flags.only(VALUES_FLAGS).length;
  if (!stored || !reuses || isOn('reset-values')) return [];
  const which = [`--revision=${stored.revision}`, `--all=${isOn('reuse-values')}`, '--output=json'];
  const values = await helmRuns.output(['get', 'values', ...clusterFlags(job), ...which, '--', request.release]);
  return [`--values=${helmRuns.scratch.write('reused-values.json', values)}`];
}
