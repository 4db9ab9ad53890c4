// The binary has a Node of its own, so only a run of it shows whether connections are kept.
import { once } from 'node:events';
import net, { type AddressInfo } from 'node:net';
import { range } from 'lodash-es';
import { expect, it, onTestFinished } from 'vitest';
import { ok } from '../support/exec.ts';
import { chartOf } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { useCluster } from '../support/sandbox.ts';

const cluster = useCluster('helm4');

it('reads and tries 40 objects over a few connections', async () => {
  let connections = 0;
  const counter = net.createServer((socket) => {
    connections++;
    const upstream = net.connect(Number(new URL(cluster.server.url).port), '127.0.0.1');
    for (const [from, to] of [
      [socket, upstream],
      [upstream, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(counter.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void counter.close());
  const chart = chartOf(range(40).map((index) => configMap(`c${index}`)));
  const address = `--kube-apiserver=https://127.0.0.1:${(counter.address() as AddressInfo).port}`;
  await ok(cluster.user.run('helm-fixup', ['diff', 'install', 'many', chart, address]));
  expect(connections).toBeGreaterThan(0);
  expect(connections).toBeLessThan(15);
});
