// What Argo CD and its sidecar need in the cluster.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isolatedEnv, ROOT } from '../paths.ts';
import type { ServerAddress } from '../server-address.ts';
import { tool } from '../tools.ts';

export const GROUP = 'argoproj.io';

async function kubectl(server: ServerAddress, args: readonly string[], items: readonly object[] = []): Promise<string> {
  const running = promisify(execFile)(tool('kubectl'), args, { env: isolatedEnv(server.folder) });
  running.child.stdin?.end(items.length > 0 ? JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) : undefined);
  return (await running).stdout;
}

/** The controller writes an Application's status in the object itself, so there is no status subresource. */
function openCrd(kind: string): object {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name: 'v1alpha1', served: true, storage: true, schema }];
  const spec = { group: GROUP, scope: 'Namespaced', names: { kind, plural }, versions };
  const metadata = { name: `${plural}.${GROUP}` };
  return { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', metadata, spec };
}

export async function install(server: ServerAddress, config: Readonly<Record<string, string>>): Promise<void> {
  const create = (...items: object[]): Promise<string> =>
    kubectl(server, ['create', '--validate=false', '-f', '-'], items);
  const named = (name: string): object => ({
    name,
    namespace: 'argocd',
    labels: { 'app.kubernetes.io/part-of': 'argocd' },
  });
  const spec = {
    sourceRepos: ['*'],
    destinations: [{ server: '*', namespace: '*' }],
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
  };
  await create(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'argocd' } },
    openCrd('Application'),
    openCrd('AppProject'),
  );
  await kubectl(server, ['wait', '--for=condition=Established', `crd/appprojects.${GROUP}`]);
  await create(
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: named('argocd-cm'), data: config },
    { apiVersion: 'v1', kind: 'Secret', metadata: named('argocd-secret'), stringData: { 'server.secretkey': 'test' } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: named('argocd-repo-server') },
    { apiVersion: `${GROUP}/v1alpha1`, kind: 'AppProject', metadata: named('default'), spec },
  );
}

/** Applies the example's role, and puts its account where a kubelet would. Gives the environment of such a pod. */
export async function mountAccount(server: ServerAddress, varRun: string): Promise<NodeJS.ProcessEnv> {
  await kubectl(server, ['apply', '--validate=false', '-f', join(ROOT, 'examples/argocd/cluster/rbac.yaml')]);
  const token = await kubectl(server, ['create', 'token', 'argocd-repo-server', '-n=argocd', '--duration=24h']);
  const folder = join(varRun, 'secrets/kubernetes.io/serviceaccount');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'token'), token);
  copyFileSync(server.caFile, join(folder, 'ca.crt'));
  const { hostname, port } = new URL(server.url);
  return { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port };
}
