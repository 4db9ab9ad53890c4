// A release that was installed on an older Kubernetes, whose stored manifest today's server cannot read.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { PROGRAM } from '../../scripts/support/paths.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf } from '../support/files.ts';
import { configMap, object, stream } from '../support/objects.ts';
import { relay } from '../support/relay.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';
import { editManifest } from '../support/stored-release.ts';

const oldObjects = (name: string) => [
  object('policy/v1beta1', 'PodSecurityPolicy', name, { spec: { privileged: false } }),
  object('extensions/v1beta1', 'Ingress', name, { spec: { backend: { serviceName: 'web', servicePort: 80 } } }),
  configMap(name),
];

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);

  /** Gives its chart, and the flags that keep to its storage. */
  async function oldRelease(name: string, kind: 'secret' | 'configmap' = 'secret') {
    const { user } = cluster;
    const [chart, options] = [chartOf(oldObjects(name)), { env: { HELM_DRIVER: kind } }];
    await ok(user.fixed(['install', name, chart], ['--upgrade-apis'], options));
    await editManifest(user, [name, 1], () => stream(...oldObjects(name)), kind);
    const run = (...args: string[]) => user.run('helm', args, options);
    const history = async () =>
      JSON.parse((await ok(run('history', name, '-o', 'json'))).stdout).map(({ status }: any) => status);
    return { chart, run, history, uid: (await user.live(`ingress/${name}`)).metadata.uid };
  }

  it.for(['secret', 'configmap'] as const)('upgrades, and its history is whole, in a %s', async (kind) => {
    const { chart, run, history, uid } = await oldRelease(kind, kind);
    expect(await failed(run('upgrade', kind, chartOf([configMap(kind)])))).toContain('no matches for kind');
    const manifest = async () => (await ok(run('get', 'manifest', kind, '--revision=1'))).stdout;
    expect((await ok(run('fixup', 'upgrade', kind, chart, '--dry-run=server'))).stderr).toContain(
      'planned: revision 1 is converted',
    );
    expect(await failed(run('fixup', 'upgrade', kind, chart, '--dryrun'))).toContain('unknown flag');
    expect((await manifest()).trim()).toBe(stream(...oldObjects(kind)).trim());

    expect((await ok(run('fixup', 'upgrade', kind, chart))).stderr).toContain('revision 1 is converted');
    expect(await history()).toEqual(['superseded', 'deployed']);
    expect(await manifest()).toSatisfy((text: string) => !/v1beta1/.test(text) && text.includes(configMap(kind)));
    expect((await cluster.user.live(`ingress/${kind}`)).metadata.uid).toBe(uid);

    await ok(run('rollback', kind, '1'));
    await ok(run('uninstall', kind));
    expect(await cluster.user.live(`ingress/${kind}`)).toBeUndefined();
  });

  it('is uninstalled, and rolled back to, though its manifest is of the old kind', async () => {
    const { chart, run, history } = await oldRelease('back');
    await ok(run('fixup', 'upgrade', 'back', chart));
    await editManifest(cluster.user, ['back', 1], () => stream(...oldObjects('back')));
    await ok(run('fixup', 'rollback', 'back'));
    expect(await history()).toEqual(['superseded', 'superseded', 'deployed']);
    await editManifest(cluster.user, ['back', 3], () => stream(...oldObjects('back')));
    await ok(run('fixup', 'uninstall', 'back'));
    expect(await cluster.user.live('ingress/back')).toBeUndefined();
  });

  it.for([1, 2])('loses nothing when it is killed at write %i', async (fatal) => {
    const name = `killed-${fatal}`;
    const { chart, run, history, uid } = await oldRelease(name);
    let writes = 0;
    const flags = await relay(cluster.server, ({ method, url }) => {
      if (method === 'GET' || url!.includes('dryRun') || !url!.includes('/secrets') || ++writes < fatal)
        return undefined;
      if (writes === fatal) process.kill(-child.pid!, 'SIGKILL');
      return 'hang';
    });
    const child = spawn(PROGRAM, ['upgrade', name, chart, ...flags], {
      env: cluster.user.env,
      detached: true,
      stdio: 'ignore',
    });
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
    await ok(run('fixup', 'upgrade', name, chart));
    expect(await history()).toEqual(['superseded', 'deployed']);
    expect((await cluster.user.live(`ingress/${name}`)).metadata.uid).toBe(uid);
  });
});
