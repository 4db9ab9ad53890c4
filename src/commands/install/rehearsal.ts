// A chart's templates must see the CRDs of its crds/ served, as under plain Helm. But nothing may be written until a render
// has passed every check. So where those CRDs are new, Helm renders once for the checks, and again for the release.
import { once } from 'lodash-es';
import { Failure } from '../../findings/failure.ts';
import { EACH } from '../../findings/path.ts';
import { Findings } from '../../findings/recorder.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { Messages } from '../../output/messages.ts';
import { transformInput } from '../filter/context.ts';
import { enforceStrict } from '../filter/prepare.ts';
import type { FolderObject } from './chart-crds.ts';
import { readCluster, type Cluster } from './cluster.ts';
import { prepareFolderCrds } from './folder-crds.ts';
import { endProgress, type Job } from './job.ts';
import { joined, notRendered } from './manifests.ts';
import { knownOf, plan } from './plan.ts';
import { HelmExit } from './helm-runs.ts';

export interface Rehearsed {
  readonly job: Job;
  /** Whether crds/ is in the cluster now, with every option applied to it. */
  readonly isWritten: boolean;
}

/** How Helm tells that a template called `fail` or `required`. */
const TEMPLATE_REFUSED = /execution error at/;
/** These fail where they match nothing, as they may among the CRDs alone. */
const NEED_A_MATCH = ['apply-patches', 'replace-images'];

export async function rehearse(job: Job, crds: readonly FolderObject[]): Promise<Rehearsed> {
  const { helm, run, helmRuns, invocation } = job;
  const writes = helm.writesToCluster && ['inline', 'apply'].includes(run.settings.crds);
  const cluster = writes && crds.length > 0 ? await job.cluster() : undefined;
  const unserved = crds.filter(({ object }) => cluster && isCrd(object) && !isServed(object, cluster));
  if (!cluster || unserved.length === 0) return { job, isWritten: false };

  const rendered = await helmRuns.render(helm.call.args, () => helm.major, 'both');
  if (!('status' in rendered)) {
    await rendered.abandon();
    await helmRuns.children.unlessStopped(checkAndWrite(rendered.manifests, crds, job));
  } else if (TEMPLATE_REFUSED.test(rendered.stderr) && !storedIfReadable(run.caller)) {
    await helmRuns.children.unlessStopped(writeUnchecked(unserved, job, cluster));
  } else {
    invocation.print(rendered.stdout.toString());
    invocation.world.stderr.write(`${rendered.stderr}\n`);
    throw new HelmExit(rendered.status);
  }
  endProgress(job);
  return { job: { ...job, cluster: once(() => readCluster(run, helm)) }, isWritten: !('status' in rendered) };
}

function isServed(crd: KubeObject, { served }: Cluster): boolean {
  const [group, kind = ''] = [crd.string(['spec', 'group']), crd.string(['spec', 'names', 'kind'])];
  const listed = crd.find(['spec', 'versions', EACH]).filter((path) => crd.get([...path, 'served']) !== false);
  const versions = [crd.string(['spec', 'version']), ...listed.map((path) => crd.string([...path, 'name']))];
  return versions.every((version) => !version || served.has({ apiVersion: `${group}/${version}`, kind }));
}

/** The real render brings the same findings again, so only those of the CRDs are kept, unless this one fails. */
async function checkAndWrite(manifests: Buffer, crds: readonly FolderObject[], job: Job): Promise<void> {
  const [trial, ofFolders] = [new Findings(), new Findings()];
  const messages = Object.assign(new Messages(job.invocation.world, undefined), { quiet: job.run.messages.quiet });
  try {
    const planned = await plan(manifests, crds, { ...job, run: { ...job.run, findings: trial, messages } }, ofFolders);
    const all = new Findings();
    for (const each of [job.run.findings, trial, ofFolders]) all.include(each.all);
    enforceStrict({ ...job.run, findings: all });
    job.invocation.report();
    await planned.prepared.apply?.();
    await ofFolders.step('crds', () => planned.writeFolderCrds?.());
  } catch (error) {
    if (error instanceof Failure) job.run.findings.include(trial.all);
    throw error;
  } finally {
    job.run.findings.include(ofFolders.all);
  }
}

/** For a chart that refuses to render without its CRDs. Plain Helm would have created these too. */
async function writeUnchecked(crds: readonly FolderObject[], job: Job, cluster: Cluster): Promise<void> {
  const settings = { ...job.run.settings, skip: [...job.run.settings.skip, ...NEED_A_MATCH] };
  const [run, nothing] = [{ ...job.run, settings, findings: new Findings() }, Buffer.alloc(0)];
  const transformed = await transformInput(joined(nothing, notRendered(crds, nothing)), run, knownOf(job, cluster));
  await run.findings.step('crds', async (recorder) =>
    (await prepareFolderCrds(transformed.crds, transformed, job, cluster, recorder))(),
  );
}
