// Resolves a cluster as Go's client does. The JavaScript client merges files the other way round and guesses localhost.
import type { Cluster, KubeConfig, User } from '@kubernetes/client-node';
import { Failure, reasonOf } from '../findings/failure.ts';
import type { ClusterChoice } from '../helm/calling-helm.ts';
import { kindOfPath, readFile } from '../system/files.ts';

/** We cannot tell which cluster is meant, or cannot sign in to it as Helm does. */
export class UnknownCluster extends Failure {
  constructor(reason: string) {
    super(`the cluster is not known: ${reason}`, 'Name it with --kube-context, and --kubeconfig if need be.');
  }
}

export interface Target {
  readonly config: KubeConfig;
  readonly context: string;
  readonly server: string;
  readonly asGroups: readonly string[];
}

const POD_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';
/** The client runs the token command of the others through a shell. */
const SAFE_AUTH_PROVIDERS = ['oidc', 'tokenFile'];

export async function resolveTarget(choice: ClusterChoice): Promise<Target> {
  const { KubeConfig } = await import('@kubernetes/client-node');
  const files = choice.kubeconfigs.filter((file) => kindOfPath(file) === 'file' && readFile(file).length > 0);
  const configs = files.map((file) => load(new KubeConfig(), file));
  if (configs.length === 0 && !choice.server && process.env.KUBERNETES_SERVICE_HOST && kindOfPath(POD_TOKEN)) {
    const inPod = new KubeConfig();
    inPod.loadFromCluster();
    configs.push(inPod);
  }
  const first = <T>(find: (config: KubeConfig) => T | null): T | undefined =>
    configs.map(find).find(Boolean) ?? undefined;
  const name = choice.context ?? first((config) => config.currentContext) ?? '';
  const context = first((config) => config.getContextObject(name));
  if (!context && (name !== '' || !choice.server)) {
    throw new UnknownCluster(`${choice.kubeconfigs.join(', ')} has no ${name ? `context ${name}` : 'current context'}`);
  }
  const cluster = overrideCluster(
    first((config) => config.getCluster(context?.cluster ?? '')),
    choice,
  );
  const user = overrideUser(
    first((config) => config.getUser(context?.user ?? '')),
    choice,
  );
  const config = new KubeConfig();
  config.loadFromClusterAndUser(cluster, user);
  return { config, context: name, server: cluster.server, asGroups: choice.asGroups ?? [] };
}

function load(config: KubeConfig, file: string): KubeConfig {
  try {
    config.loadFromFile(file, { onInvalidEntry: 'filter' });
    return config;
  } catch (error) {
    // The lines after the first quote the file, keys and all.
    throw new UnknownCluster(`cannot read ${file}: ${reasonOf(error).split('\n')[0]}`);
  }
}

function overrideCluster(cluster: Cluster | undefined, choice: ClusterChoice): Cluster {
  const server = choice.server ?? cluster?.server;
  if (!server) throw new UnknownCluster('its context names no server');
  if (!/^https?:\/\//.test(server) || !URL.canParse(server))
    throw new UnknownCluster(`${server} is not an http or https URL`);
  const trust = choice.insecure || choice.caFile ? { caFile: choice.caFile, caData: undefined } : undefined;
  return {
    ...cluster,
    ...trust,
    name: 'cluster',
    server,
    // The client takes plain http only with this set.
    skipTLSVerify: server.startsWith('http:') || Boolean(trust ? choice.insecure : cluster?.skipTLSVerify),
    tlsServerName: choice.tlsServerName ?? (choice.server ? undefined : cluster?.tlsServerName),
  };
}

function overrideUser(user: User | undefined, choice: ClusterChoice): User {
  const token = choice.token && { token: choice.token, exec: undefined, authProvider: undefined };
  const merged = { ...user, ...token, name: 'user', impersonateUser: choice.asUser ?? user?.impersonateUser };
  const provider = (merged.authProvider as { name?: string } | null | undefined)?.name;
  if (provider && !SAFE_AUTH_PROVIDERS.includes(provider))
    throw new UnknownCluster(`its user signs in by the auth provider ${provider}`);
  return merged;
}
