// Resolves a cluster and an identity as Go's client does, and so as Helm does. Nothing here uses the network.
import { pick } from 'lodash-es';
import type { ClusterChoice } from '../helm/helm.ts';
import type { Surroundings } from '../system/programs.ts';
import { kubeconfigsOf } from './kubeconfig/files.ts';
import { isInPod, podSelection } from './kubeconfig/pod.ts';
import { select, type ChosenContext } from './kubeconfig/select.ts';
import { UnknownCluster } from './kubeconfig/unknown-cluster.ts';

/** Its surroundings are Helm's: proxies, trusted roots and credential plugins follow them. */
export interface Target extends ChosenContext, Surroundings {
  /** The server's URL for messages, with no password in it. */
  readonly server: string;
  readonly url: URL;
  /** Takes what a credential plugin has to say to the user, such as a device code. */
  readonly tell?: (text: string) => void;
}

/** Where Go's client goes when nothing names a server. */
const DEFAULT_SERVER = 'http://localhost:8080';

export function resolveTarget(choice: ClusterChoice): Target {
  const selected = select(choice);
  const isDefault = [undefined, choice.env.KUBERNETES_MASTER || DEFAULT_SERVER].includes(selected.cluster.server);
  // Whatever else Go has read by then keeps it from falling back, as if the user had chosen that server.
  const isChosen = selected.user.as ?? selected.cluster['proxy-url'] ?? selected.cluster['disable-compression'];
  const selection = isDefault && !isChosen && isInPod(choice.env) ? { ...selected, ...podSelection(choice) } : selected;
  return targetOf(selection, choice);
}

/** The cluster that this pod runs in, whatever a kubeconfig says. */
export function podTarget(surroundings: Surroundings): Target {
  if (isInPod(surroundings.env))
    return targetOf({ context: '', namespace: undefined, ...podSelection(surroundings) }, surroundings);
  throw new UnknownCluster(
    'this container has no service account token, or runs in no pod',
    'Mount a token at /var/run/secrets/kubernetes.io/serviceaccount.',
  );
}

function targetOf(selection: ChosenContext, choice: ClusterChoice): Target {
  const { context, cluster, user } = selection;
  if (!cluster.server) {
    const files = kubeconfigsOf(choice).join(', ');
    throw new UnknownCluster(context ? `context ${context} names no server` : `${files} has no current context`);
  }
  const url = urlOf(cluster.server);
  const isSecure = url.protocol === 'https:';
  const provider = user['auth-provider']?.name;
  if (isSecure && provider !== undefined && provider !== 'oidc')
    throw new UnknownCluster(
      `its user signs in by the auth provider ${provider}`,
      'Use a credential plugin (exec) instead.',
    );
  if (
    isSecure &&
    cluster['insecure-skip-tls-verify'] &&
    (cluster['certificate-authority'] ?? cluster['certificate-authority-data'])
  )
    throw new UnknownCluster(
      'it has a certificate authority, and is also set to skip the check',
      'Take one of the two away.',
    );
  return {
    ...selection,
    ...pick(choice, 'env', 'cwd'),
    // No credential goes over plain HTTP, and no plugin is asked for one.
    user: isSecure ? user : pick(user, 'as', 'as-uid', 'as-groups', 'as-user-extra'),
    server: url.origin + url.pathname.replace(/\/$/, ''),
    url,
  };
}

/** A bare `host:port` is plain HTTP, even beside a certificate authority. */
function urlOf(server: string): URL {
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(server);
  const text = hasScheme ? server : `http://${server}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && (hasScheme || url.pathname === '/')) return url;
  const shown = server.replace(/[^/]*@/, '');
  throw new UnknownCluster(
    `${shown} is neither an http or https URL nor a host and port`,
    "Correct the server's address.",
  );
}
