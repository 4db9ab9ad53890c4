// Inside a pod, Go's client falls back on the pod's service account.
import { join } from 'node:path';
import type { ClusterChoice } from '../../helm/helm.ts';
import { kindOfPath, readFile } from '../../system/files.ts';
import type { ChosenContext } from './select.ts';

const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

export function isInPod(env: NodeJS.ProcessEnv): boolean {
  return (
    Boolean(env.KUBERNETES_SERVICE_HOST && env.KUBERNETES_SERVICE_PORT) && kindOfPath(join(ACCOUNT, 'token')) === 'file'
  );
}

export function podNamespace(env: NodeJS.ProcessEnv): string | undefined {
  const file = join(ACCOUNT, 'namespace');
  return env.POD_NAMESPACE || (kindOfPath(file) && readFile(file).toString().trim()) || undefined;
}

/** Of Helm's flags, only the token and the CA apply to it. */
export function podSelection({ env, token, caFile }: ClusterChoice): Pick<ChosenContext, 'cluster' | 'user'> {
  const { KUBERNETES_SERVICE_HOST: host = '', KUBERNETES_SERVICE_PORT: port } = env;
  const ca = join(ACCOUNT, 'ca.crt');
  return {
    cluster: {
      server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
      'certificate-authority': caFile ?? (kindOfPath(ca) && ca),
    },
    user: token ? { token } : { tokenFile: join(ACCOUNT, 'token') },
  };
}
