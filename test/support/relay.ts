import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { TOKENS, type ServerAddress } from '../../scripts/support/server-address.ts';
import { folderWith } from './files.ts';

/** A server on loopback for the length of one test. Gives its `host:port`. */
export async function serve(listener: http.RequestListener) {
  const server = http.createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A status to answer with, `hang` for no answer, or nothing to let the request through. */
type Verdict = number | 'hang' | undefined;

/** A relay in front of the real API server, for a test that must act at one request. Gives the flags that name it. */
export async function relay(
  server: ServerAddress,
  judge: (request: http.IncomingMessage) => Verdict | Promise<Verdict>,
) {
  const ca = readFileSync(server.caFile);
  const address = await serve(async (request, response) => {
    const verdict = await judge(request);
    if (verdict === 'hang') return;
    if (verdict) return void response.writeHead(verdict).end();
    const headers = { ...request.headers, authorization: `Bearer ${TOKENS.admin}` };
    const onward = https.request(server.url + request.url, { method: request.method, headers, ca }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  const config = {
    clusters: [{ name: 'relay', cluster: { server: `http://${address}` } }],
    contexts: [{ name: 'relay', context: { cluster: 'relay' } }],
  };
  return ['--kubeconfig', join(folderWith({ config: JSON.stringify(config) }), 'config'), '--kube-context', 'relay'];
}

export const isWrite = ({ method, url }: http.IncomingMessage) => method === 'PATCH' && !url!.includes('dryRun');
