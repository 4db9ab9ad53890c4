// A network namespace with only loopback in it, for servers whose default addresses cannot be turned off.
import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';

/** Every address of this range is the namespace's own. The API server takes no loopback address as an endpoint. */
const RANGE = '10.200.0.1/24';

/** Runs a command in a new namespace, and gives its exit status. Nothing can be installed from in there. */
export function runInPrivateNetwork(command: readonly string[], env: NodeJS.ProcessEnv = process.env): number {
  const script = `ip link set lo up && ip address add ${RANGE} dev lo && exec "$@"`;
  const args = ['--map-root-user', '--net', 'sh', '-c', script, 'sh', ...command];
  const { status, error } = spawnSync('unshare', args, { stdio: 'inherit', env });
  if (error) throw new Error('These tests need Linux, with unshare (util-linux) and ip (iproute2) on PATH');
  return status ?? 1;
}

export function isPrivateNetwork(): boolean {
  const { lo = [], ...others } = networkInterfaces();
  return Object.keys(others).length === 0 && lo.some(({ cidr }) => cidr === RANGE);
}

export function assertPrivateNetwork(): void {
  if (!isPrivateNetwork()) {
    throw new Error('This test must run in a private network namespace: use "npm run test:hosts" or "test:corpus"');
  }
}
