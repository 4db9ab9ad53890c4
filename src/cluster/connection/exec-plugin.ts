// Asks a credential plugin, the `exec` of a kubeconfig.
import * as v from 'valibot';
import { Failure } from '../../findings/failure.ts';
import { locateProgram, runProgram } from '../../system/programs.ts';
import type { Target } from '../kubeconfig.ts';
import type { Exec } from '../kubeconfig/schema.ts';
import { fileOrData, type KeyPair } from './transport.ts';

export interface Granted {
  readonly token?: string;
  readonly keyPair?: KeyPair;
  /** In milliseconds since 1970. */
  readonly expires?: number;
}

const API_VERSIONS = ['client.authentication.k8s.io/v1', 'client.authentication.k8s.io/v1beta1'];
const CLUSTER_EXTENSION = 'client.authentication.k8s.io/exec';
const SEE_KUBECTL = 'Make "kubectl version" work with this kubeconfig, then run the same command again.';

/** A person may have to type a code into a browser. */
const SIGN_IN_SECONDS = 300;

const TEXT = v.nullish(v.string(), '');
const REPLY = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    apiVersion: TEXT,
    status: v.object({ token: TEXT, clientCertificateData: TEXT, clientKeyData: TEXT, expirationTimestamp: TEXT }),
  }),
);

export async function askPlugin(exec: Exec, target: Target): Promise<Granted> {
  const { command = '', apiVersion = '', args = [], installHint } = exec;
  const fault = (what: string, remedy = SEE_KUBECTL): Failure =>
    new Failure(`the credential plugin ${command} ${what}`, remedy);
  if (!API_VERSIONS.includes(apiVersion)) throw fault(`has the unknown apiVersion ${apiVersion}`);
  const program = locateProgram(command, target);
  if (!program) throw fault('is not on PATH', installHint ?? 'Install it, or give its path in the kubeconfig.');
  // Our stdin holds the manifests, so the plugin can ask the user nothing.
  const spec = { cluster: exec.provideClusterInfo ? clusterInfo(target) : undefined, interactive: false };
  const env = {
    ...target.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ kind: 'ExecCredential', apiVersion, spec }),
  };
  const { stdout, problem } = await runProgram(program, args, {
    env,
    cwd: target.cwd,
    timeoutSeconds: SIGN_IN_SECONDS,
    onStderr: target.tell,
  });
  if (problem) throw fault(problem);
  // What it printed is a credential, so no message quotes it.
  const { success, output } = v.safeParse(REPLY, stdout.toString());
  if (!success) throw fault('printed no ExecCredential in JSON');
  if (output.apiVersion && output.apiVersion !== apiVersion) throw fault(`did not answer in ${apiVersion}`);
  const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp } = output.status;
  if (!cert !== !key || !(token || cert)) throw fault('gave neither a token nor a certificate with its key');
  return { token, keyPair: cert ? { cert, key } : undefined, expires: Date.parse(expirationTimestamp) || undefined };
}

function clusterInfo({ cluster }: Target): object {
  const ca = fileOrData(cluster['certificate-authority'], cluster['certificate-authority-data']);
  return {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'] || undefined,
    'certificate-authority-data': ca?.toString('base64'),
    'proxy-url': cluster['proxy-url'],
    'disable-compression': cluster['disable-compression'] || undefined,
    config: cluster.extensions?.find(({ name }) => name === CLUSTER_EXTENSION)?.extension ?? null,
  };
}
