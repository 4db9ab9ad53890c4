// tsx scripts/survey-argocd.ts native|plugin FOLDER RESULTS [NAME...]: how real charts end under Argo CD.
// Each subfolder of FOLDER is a chart with its dependencies in place. It is synced, hard-refreshed, synced and
// hard-refreshed again, in each apply mode. RESULTS gets a line of JSON for each run, and none that it has is run again.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { countBy, isEqual } from 'lodash-es';
import { reasonOf } from '../src/findings/failure.ts';
import { APPLICATIONS, applicationOf, ArgoCd, type Application } from './support/argocd/index.ts';
import { LiveCluster } from './support/live-cluster.ts';
import { isPrivateNetwork, runInPrivateNetwork } from './support/private-network.ts';
import { tool } from './support/tools.ts';
import { SharedObjects } from './survey/shared-objects.ts';

const MODES = { 'client-side': [], 'server-side': ['ServerSideApply=true'] };
const SOURCES = {
  native: { helm: { releaseName: 'rel' } },
  plugin: { plugin: { name: 'helm-fixup', parameters: [{ name: 'release-name', string: 'rel' }] } },
};
/** Nothing here gives these an address, a backend or metrics, and a later wave would wait for that. */
const NEVER_HEALTHY = [
  'Service',
  'networking.k8s.io_Ingress',
  'apiregistration.k8s.io_APIService',
  'autoscaling_HorizontalPodAutoscaler',
];
/** Argo CD 3.4 fails a sync if it looks at a new CRD in the moment before that is established. */
const HEALTHY_TOO_LATE = 'apiextensions.k8s.io_CustomResourceDefinition';
const PATIENCE_SECONDS = 120;
const SETTLING_SECONDS = 2;

interface Verdict {
  outcome: 'right' | 'changed a Secret' | 'OutOfSync' | 'failed';
  detail?: string;
}
interface Result extends Verdict {
  name: string;
  mode: string;
}

async function secretsIn(cluster: LiveCluster, namespace: string): Promise<Map<string, unknown>> {
  const response = await cluster.request('GET', `/api/v1/namespaces/${namespace}/secrets`);
  const { items } = (await json(response)) as { items: { metadata: { name: string }; data?: object }[] };
  return new Map(items.map(({ metadata, data }) => [metadata.name, data]));
}

/** Gives what is OutOfSync after a hard refresh. */
async function syncOnce(argoCd: ArgoCd, application: Application): Promise<string[]> {
  const { name } = application.metadata;
  await argoCd.sync(application);
  let status = await argoCd.refresh(name, 'hard');
  if (status.sync.status === 'OutOfSync') {
    await argoCd.settlesAs(name, 'Synced', SETTLING_SECONDS).catch(() => undefined);
    status = await argoCd.refresh(name);
  }
  if (status.sync.status === 'Unknown') throw new Error(JSON.stringify(status.conditions));
  return (status.resources ?? [])
    .filter((each) => each.status === 'OutOfSync')
    .map((each) => `${each.kind}/${each.name}`);
}

async function judge(cluster: LiveCluster, argoCd: ArgoCd, application: Application): Promise<Verdict> {
  const { name } = application.metadata;
  try {
    const first = await syncOnce(argoCd, application);
    const before = await secretsIn(cluster, name);
    const differing = new Set([...first, ...(await syncOnce(argoCd, application))]);
    const after = await secretsIn(cluster, name);
    const changed = [...before].filter(([secret, data]) => !isEqual(after.get(secret), data)).map(([secret]) => secret);
    if (changed.length > 0) return { outcome: 'changed a Secret', detail: changed.join(' ') };
    return differing.size > 0 ? { outcome: 'OutOfSync', detail: [...differing].join(' ') } : { outcome: 'right' };
  } catch (error) {
    const { message, syncResult } = (await argoCd.read(name)).status?.operationState ?? {};
    const refused = syncResult?.resources?.filter(({ status }) => status === 'SyncFailed').map((each) => each.message);
    return { outcome: 'failed', detail: [message, ...(refused ?? []), reasonOf(error)].join('\n').slice(0, 1500) };
  }
}

function committed(chart: string, repository: string): void {
  rmSync(repository, { recursive: true, force: true });
  cpSync(chart, repository, { recursive: true, dereference: true });
  const identity = ['-c', 'user.name=survey', '-c', 'user.email=survey@test.invalid'];
  for (const args of [
    ['init', '--initial-branch=main'],
    ['add', '--force', '.'],
    ['commit', '--message=chart'],
  ])
    execFileSync('git', [...identity, ...args], { cwd: repository, stdio: 'ignore' });
}

async function survey(source: object, folder: string, file: string, names: readonly string[]): Promise<Result[]> {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  const results = lines.map((line) => JSON.parse(line) as Result);
  // No container runs, so no webhook could answer.
  const cluster = await LiveCluster.start([
    '--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook',
  ]);
  const argoCd = new ArgoCd(cluster, PATIENCE_SECONDS);
  try {
    const healthy = [...NEVER_HEALTHY, HEALTHY_TOO_LATE].map((kind) => [
      `resource.customizations.health.${kind}`,
      'return {status = "Healthy"}',
    ]);
    const config = Object.fromEntries(healthy) as Record<string, string>;
    await argoCd.processes.start({ readsCluster: true, helm: 'helm3', config });
    const shared = await SharedObjects.of(cluster);
    for (const [index, name] of names.entries()) {
      const repository = join(cluster.folder, `chart-${index}`);
      for (const [mode, options] of Object.entries(MODES)) {
        if (results.some((each) => each.name === name && each.mode === mode)) continue;
        if (!existsSync(repository)) committed(join(folder, name), repository);
        const namespace = `${mode}-${index}`;
        const result = {
          name,
          mode,
          ...(await judge(cluster, argoCd, applicationOf(namespace, repository, source, ...options))),
        };
        appendFileSync(file, `${JSON.stringify(result)}\n`);
        results.push(result);
        console.log(`${name}, ${mode}: ${result.outcome}`);
        await cluster
          .request('PATCH', `${APPLICATIONS}/${namespace}`, { metadata: { finalizers: null } })
          .then((reply) => reply.resume());
        (await cluster.request('DELETE', `${APPLICATIONS}/${namespace}`)).resume();
        await shared.clean(namespace);
      }
    }
  } finally {
    await argoCd.processes.stop();
    await cluster.stop();
  }
  return results;
}

const [way, folder, file, ...chosen] = process.argv.slice(2);
if ((way !== 'native' && way !== 'plugin') || !folder || !file) {
  console.error('usage: tsx scripts/survey-argocd.ts native|plugin FOLDER RESULTS [NAME...]');
  process.exit(2);
}

if (isPrivateNetwork()) {
  const results = await survey(SOURCES[way], folder, file, chosen.length > 0 ? chosen : readdirSync(folder));
  console.table(countBy(results, ({ mode, outcome }) => `${mode}: ${outcome}`));
} else {
  for (const name of ['helm3', 'kubectl', 'etcd', 'apiserver', 'controllers', 'argocd', 'redis'] as const) tool(name);
  process.exitCode = runInPrivateNetwork([process.execPath, ...process.execArgv, ...process.argv.slice(1)]);
}
