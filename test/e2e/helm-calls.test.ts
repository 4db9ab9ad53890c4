// Each Helm that we start costs more than a whole repair, so they are counted.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ApiServer } from '../../scripts/support/api-server.ts';
import { tool } from '../../scripts/support/tools.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith, textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { configMap, object } from '../support/objects.ts';
import { HELMS, Sandbox } from '../support/sandbox.ts';

let server: ApiServer;
beforeAll(async () => void (server = await ApiServer.start()));
afterAll(() => server?.stop());

describe.each(HELMS)('%s', (helm) => {
  let user: Sandbox;
  const scaler = (version: string) =>
    object(`autoscaling/${version}`, 'HorizontalPodAutoscaler', helm, {
      spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
    });
  beforeAll(async () => {
    user = await Sandbox.create(helm, server);
    await user.kubectl(['config', 'set-context', 'admin', '--namespace=kube-public']);
  });

  /** Runs the filter as if under this command line. The Helm that it finds notes each call, and is then the real one. */
  async function callsUnder(words: string, input = scaler('v1'), kubeconfig = user.env.KUBECONFIG) {
    const variables = Object.entries(user.env).map(([name, value]) => `${name}='${value}'`);
    const folder = folderWith({
      calls: '',
      helm: `#!/bin/sh\nfor word; do case $word in -*) ;; *) echo $word; break; esac; done >> "\${0%/*}/calls"
exec env -i ${variables.join(' ')} '${tool(helm)}' "$@"\n`,
    });
    const argv = ['helm', ...words.split(' '), `--kubeconfig=${kubeconfig}`, '--post-renderer=helm-fixup'];
    const { stdout } = await ok(
      fixup([], input, {
        stdout: 'pipe',
        env: helm === 'helm4' ? { HELM_PLUGIN_NAME: 'helm-fixup' } : {},
        ancestors: [{ pid: -1, parent: -1, argv, executable: join(folder, 'helm') }],
      }),
    );
    return { calls: textOf(folder, 'calls').split('\n').filter(Boolean), stdout };
  }

  it.for(['template app chart', 'install app chart'])('is not started by %s, with no -n', async (words) => {
    expect(await callsUnder(words)).toEqual({ calls: [], stdout: expect.stringContaining('namespace: kube-public') });
  });

  it('is asked for the namespace only where the kubeconfig has a fault', async () => {
    const kubeconfig = join(folderWith({ config: 'current-context: absent' }), 'config');
    expect(await callsUnder('template app chart', undefined, kubeconfig)).toEqual({
      calls: ['env'],
      stdout: expect.stringContaining('namespace: default'),
    });
  });

  it('is not started by an upgrade, but for a new apiVersion', async () => {
    const upgrade = `upgrade --install ${helm} chart`;
    expect((await callsUnder(upgrade)).calls).toEqual([]);
    await ok(user.helm('install', helm, chartOf([scaler('v1')])));
    expect((await callsUnder(upgrade)).calls).toEqual([]);
    expect((await callsUnder(upgrade, scaler('v2'))).calls).toEqual(helm === 'helm4' ? ['version'] : []);
    await failed(user.helm('upgrade', helm, chartOf([configMap('Not_A_Name')])));
    expect((await callsUnder(upgrade)).calls).toEqual([]);
  });
});
