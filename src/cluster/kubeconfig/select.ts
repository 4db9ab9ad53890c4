// Picks a cluster and a user from the kubeconfigs, and lays Helm's flags over them, as Go's client does.
import { dirname, resolve, sep } from 'node:path';
import type { ClusterChoice } from '../../helm/helm.ts';
import { faultOf } from './faults.ts';
import { kubeconfigsOf, readKubeconfigs, type KubeconfigFile } from './files.ts';
import type { ClusterEntry, User } from './schema.ts';
import { UnknownCluster } from './unknown-cluster.ts';

export interface UserEntry {
  readonly file: string;
  readonly name: string;
}

/** Every path in it is absolute. */
export interface ChosenContext {
  /** Empty where there is none. */
  readonly context: string;
  readonly namespace: string | undefined;
  readonly cluster: ClusterEntry;
  readonly user: User;
  /** Where the user is written down, for tokens that are renewed. */
  readonly userEntry?: UserEntry;
}

/** The first file to hold a name gives the whole entry; entries are never mixed. */
export function select(choice: ClusterChoice): ChosenContext {
  const files = readKubeconfigs(choice);
  const first = <Entry extends { name: string }>(
    listOf: (file: KubeconfigFile) => readonly Entry[],
    wanted = '',
  ): (Entry & { file: string }) | undefined =>
    files.flatMap((file) =>
      listOf(file).flatMap((entry) => (entry.name === wanted ? { ...entry, file: file.path } : [])),
    )[0];

  const name = choice.context ?? files.map((file) => file['current-context']).find(Boolean) ?? '';
  const context = first((file) => file.contexts, name)?.context;
  if (!context && name) throw new UnknownCluster(`${kubeconfigsOf(choice).join(', ')} has no context ${name}`);
  const clusterEntry = first((file) => file.clusters, context?.cluster);
  const userEntry = first((file) => file.users, context?.user);
  const cluster = overrideCluster(clusterEntry ? placeCluster(clusterEntry.cluster, clusterEntry.file) : {}, choice);
  const user = overrideUser(userEntry ? placeUser(userEntry.user, userEntry.file) : {}, choice);
  const fault = faultOf(cluster, user);
  if (fault)
    throw new UnknownCluster(
      name ? `in context ${name}, ${fault}` : fault,
      'Correct the kubeconfig; Helm and kubectl refuse it too.',
    );
  return {
    context: name,
    namespace: context?.namespace,
    cluster,
    user,
    userEntry: userEntry && { file: userEntry.file, name: userEntry.name },
  };
}

function beside(file: string, path: string | undefined): string | undefined {
  return path && resolve(dirname(file), path);
}

function placeCluster(cluster: ClusterEntry, file: string): ClusterEntry {
  return { ...cluster, 'certificate-authority': beside(file, cluster['certificate-authority']) };
}

function placeUser({ exec, ...user }: User, file: string): User {
  return {
    ...user,
    tokenFile: beside(file, user.tokenFile),
    'client-certificate': beside(file, user['client-certificate']),
    'client-key': beside(file, user['client-key']),
    // A bare name is looked for on PATH.
    exec: exec?.command?.includes(sep) ? { ...exec, command: beside(file, exec.command) } : exec,
  };
}

function overrideCluster(
  cluster: ClusterEntry,
  { server, tlsServerName, insecure, caFile, env }: ClusterChoice,
): ClusterEntry {
  return {
    ...cluster,
    server: server ?? cluster.server ?? (env.KUBERNETES_MASTER || undefined),
    ...((server ?? tlsServerName) && { 'tls-server-name': tlsServerName }),
    ...((insecure || caFile) && {
      'insecure-skip-tls-verify': insecure,
      'certificate-authority': caFile,
      'certificate-authority-data': undefined,
    }),
  };
}

function overrideUser(user: User, { token, asUser, asGroups }: ClusterChoice): User {
  return {
    ...user,
    token: token ?? user.token,
    as: asUser ?? user.as,
    'as-groups': asGroups ? [...asGroups] : user['as-groups'],
  };
}
