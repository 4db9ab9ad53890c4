import { join } from 'node:path';
import { isolatedEnv } from '../../scripts/support/paths.ts';
import { exec } from './exec.ts';
import { folderWith } from './files.ts';
import { ADDRESS, LOOPBACK, NAME } from './witnesses.ts';

const MOUNTS = `mount --bind hosts /etc/hosts && mount --bind run /var/run && mount --bind roots /etc/ssl/certs && exec "$@"`;

/**
 * A home folder, and a way to run programs in it, each in a mount namespace of its own. There, `run/` is /var/run,
 * where a pod has its service account; `roots/` holds the system's roots; and names resolve to the witnesses.
 */
export function privateMachine(files: Record<string, string>, env: NodeJS.ProcessEnv = {}) {
  const hosts = `${LOOPBACK} localhost\n${ADDRESS} ${NAME} unnamed.test\n`;
  const home = folderWith({ hosts, 'run/.keep': '', 'roots/.keep': '', ...files });
  const filled = Object.entries(env).map(([name, value]) => [name, value?.replaceAll('~', home)]);
  const base = {
    ...isolatedEnv(home),
    PATH: `${join(home, 'bin')}:${process.env.PATH}`,
    ...Object.fromEntries(filled),
  };
  const run = (program: string, args: string[], more: NodeJS.ProcessEnv = {}) =>
    exec('unshare', ['--mount', 'sh', '-c', MOUNTS, 'sh', program, ...args], { cwd: home, env: { ...base, ...more } });
  return { home, run };
}

/** The files and the environment of a pod whose API server is the witness `other`. */
export function pod(ca: string, port: number) {
  const account = 'run/secrets/kubernetes.io/serviceaccount';
  return {
    files: { [`${account}/token`]: 'of-pod\n', [`${account}/ca.crt`]: ca, [`${account}/namespace`]: 'of-pod\n' },
    env: { KUBERNETES_SERVICE_HOST: ADDRESS, KUBERNETES_SERVICE_PORT: String(port) },
  };
}
