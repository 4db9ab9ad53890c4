// What the client makes of replies that are wrong, late or passing. Kubeconfigs are in test/hosts.
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { Client, type Request } from '../../src/cluster/client.ts';
import { resolveTarget } from '../../src/cluster/kubeconfig.ts';
import { runProgram } from '../../src/system/programs.ts';
import { failed } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { claim } from '../support/objects.ts';
import { serve } from '../support/relay.ts';

async function kubeconfigFor(listener: RequestListener) {
  const clusters = [{ name: 'test', cluster: { server: `http://bob:hunter2@${await serve(listener)}` } }];
  const contexts = [{ name: 'test', context: { cluster: 'test' } }];
  return join(folderWith({ config: JSON.stringify({ clusters, contexts }) }), 'config');
}

describe('a reply of the wrong shape', () => {
  const CLAIM = '/api/v1/namespaces/shop/persistentvolumeclaims/data';
  const RIGHT: Record<string, object> = {
    '/version': { gitVersion: 'v1.29.0' },
    '/api': { kind: 'APIVersions' },
    '/apis': { kind: 'APIGroupList', groups: [] },
    '/api/v1': {
      groupVersion: 'v1',
      resources: [{ name: 'persistentvolumeclaims', kind: 'PersistentVolumeClaim', namespaced: true }],
    },
  };

  it.for([
    ['/apis', '{"kind":"APIGroupList"}', 'has no valid groups'],
    ['/apis', 'null', 'is no JSON object'],
    ['/apis', '<html>hunter2</html>', 'is no JSON object'],
    ['/api/v1', '{}', 'has no valid groupVersion'],
    ['/api/v1', '{"groupVersion":"v1","resources":[{"name":1}]}', 'has no valid resources.0.name'],
    [CLAIM, '{}', 'has no valid metadata'],
    [CLAIM, '{"metadata":{"name":"data","annotations":"hunter2"}}', 'has no valid metadata.annotations'],
  ])('from %s is a short refusal: %s', async ([path, body, fault]) => {
    const kubeconfig = await kubeconfigFor(({ url }, response) =>
      response.end(url === path ? body : JSON.stringify(RIGHT[url!])),
    );
    const args = ['-n', 'shop', '--drop=*/data', `--kubeconfig=${kubeconfig}`, '--kube-context=test'];
    const refusal = await failed(fixup(args, claim('data'), { stdout: 'pipe' }));
    expect(refusal).toContain(`does not answer as a Kubernetes API server: its reply to ${path} ${fault}`);
    expect(refusal).not.toContain('hunter2');
    expect(refusal.length).toBeLessThan(1000);
  });
});

describe('a request', () => {
  /** The server gives `first` once, and then agrees. A status of 0 is a dropped connection. */
  async function tried(request: Partial<Request>, first: number) {
    const methods: string[] = [];
    const kubeconfig = await kubeconfigFor(({ method, socket }, response) => {
      if (methods.push(method!) > 1) response.end('{}');
      else if (first === 0) socket.destroy();
      else response.writeHead(first, { location: '/moved' }).end();
    });
    const client = new Client(resolveTarget({ kubeconfig, context: 'test', env: {}, cwd: '/' }), 50);
    const outcome = await client.send({ ...request, path: '/', shape: v.object({}) }).then(
      () => 'done',
      (error) => error.status ?? 'failed',
    );
    return [methods.join(' '), outcome];
  }

  it.for<[Partial<Request>, number, string, string | number]>([
    [{}, 503, 'GET GET', 'done'],
    [{}, 0, 'GET GET', 'done'],
    [{}, 403, 'GET', 403],
    [{ method: 'PATCH' }, 409, 'PATCH', 409],
    [{ method: 'PUT', retries: false }, 409, 'PUT', 409],
    [{ method: 'POST' }, 500, 'POST', 500],
    [{ method: 'POST' }, 0, 'POST', 'failed'],
    [{ method: 'POST' }, 429, 'POST POST', 'done'],
    [{ method: 'PATCH' }, 307, 'PATCH PATCH', 'done'],
    [{ method: 'PATCH' }, 302, 'PATCH', 'failed'],
  ])('%j that meets %d goes out as: %s', async ([request, first, ...wanted]) => {
    expect(await tried(request, first)).toEqual(wanted);
  });
});

describe('a credential plugin', () => {
  const run = (script: string, timeoutSeconds?: number) => runProgram('/bin/sh', ['-c', script], { timeoutSeconds });

  it('is ended at the deadline', async () => {
    expect((await run('exec sleep 600', 0.05)).problem).toBe('gave no answer in 0.05 s');
  });

  it('may leave a process behind that holds its stderr', async () => {
    const { stdout, problem } = await run('sleep 600 > /dev/null & echo $!');
    expect(problem).toBeUndefined();
    process.kill(parseInt(stdout.toString()));
  });
});
