// A webhook that answers without a pod. It needs the private network, whose addresses the API server takes as endpoints.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { assertPrivateNetwork } from '../../scripts/support/private-network.ts';
import { KUBERNETES_MINOR } from '../../scripts/support/tools.ts';
import { folderWith, textOf } from './files.ts';
import { object } from './objects.ts';
import type { Sandbox } from './sandbox.ts';

const ADDRESS = '10.200.0.2';

/** Serves for the length of one test. The API server finds it only after `becomeReady`. */
export async function standInWebhook(user: Sandbox, namespace: string, service: string) {
  assertPrivateNetwork();
  const folder = folderWith();
  const making = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=webhook`;
  const names = `subjectAltName=DNS:${service}.${namespace}.svc`;
  execFileSync('openssl', [...making.split(' '), '-addext', names], { cwd: folder, stdio: 'pipe' });
  const webhook = {
    caBundle: btoa(textOf(folder, 'cert')),
    /** The admission requests that were no dry runs, as `CREATE first`. */
    admitted: [] as string[],
    allows: true,
    becomeReady: () => user.kubectl(['apply', '-f', '-'], KUBERNETES_MINOR < 34 ? endpoints : slice),
    becomeUnready: () => user.kubectl(['delete', '-f', '-'], KUBERNETES_MINOR < 34 ? endpoints : slice),
  };
  const server = https.createServer(
    { key: textOf(folder, 'key'), cert: textOf(folder, 'cert') },
    async (asked, reply) => {
      const { apiVersion, kind, request } = (await json(asked)) as any;
      if (request.operation && !request.dryRun) webhook.admitted.push(`${request.operation} ${request.name}`);
      const convertedObjects = request.objects?.map((each: any) => ({
        ...each,
        apiVersion: request.desiredAPIVersion,
      }));
      const response = { uid: request.uid, allowed: webhook.allows, convertedObjects, result: { status: 'Success' } };
      reply.setHeader('Content-Type', 'application/json').end(JSON.stringify({ apiVersion, kind, response }));
    },
  );
  await once(server.listen(0, ADDRESS), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  const slice = object(
    'discovery.k8s.io/v1',
    'EndpointSlice',
    { name: service, namespace, labels: { 'kubernetes.io/service-name': service } },
    {
      addressType: 'IPv4',
      endpoints: [{ addresses: [ADDRESS], conditions: { ready: true } }],
      ports: [{ name: '', port }],
    },
  );
  // An older API server looks a webhook up in these alone.
  const endpoints = object(
    'v1',
    'Endpoints',
    { name: service, namespace },
    { subsets: [{ addresses: [{ ip: ADDRESS }], ports: [{ port }] }] },
  );
  return webhook;
}
