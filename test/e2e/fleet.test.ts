// One release's life under the policy and the exceptions of examples/.
import { cpSync } from 'node:fs';
import { omit } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const TEAM = 'example.com/team';
const CONFIGS = ['--config=policy.yaml', '--config=exceptions/disk-driver.yaml'];

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);

  it('lives through changes of the policy, flags, a plain upgrade, a rollback and a reset', async () => {
    const cwd = folderWith();
    cpSync(example(''), cwd, { recursive: true });
    const run = (...args: string[]) => cluster.user.run('helm', [...args, '-n', 'fleet'], { cwd });
    const upgrade = ['upgrade', 'disk', 'charts/disk-driver'];
    const podOf = async (name: string) => (await cluster.user.live(name, 'fleet')).spec.template;
    const controller = () => podOf('deployment/disk-controller');
    const labels = async () => {
      return omit((await controller()).metadata.labels, 'app');
    };
    const listed = async () => (await ok(run('fixup', 'options'))).stdout;

    /** Runs a command, and holds its message and its diff to these changes of the options. */
    async function step(args: string[], added: string[], dropped: string[]) {
      const diff = await run('fixup', 'diff', ...args, '--detailed-exitcode');
      expect(diff.status, diff.stderr).toBe(2);
      const announced = (sign: string) => diff.stdout.match(new RegExp(`(?<=options: [${sign}] ).*`, 'g')) ?? [];
      expect([announced('+'), announced('-')]).toEqual([added, dropped]);
      const { stderr } = await ok(run('fixup', ...args));
      const said = (verb: string) => new RegExp(`options ${verb}: (.*)`).exec(stderr)?.[1] ?? '';
      expect([said('added'), said('dropped')]).toEqual([added.join(', '), dropped.join(', ')]);
      return { stderr, announced: diff.stdout + diff.stderr };
    }

    await step(
      ['install', 'disk', 'charts/disk-driver', '--create-namespace', '--strict', ...CONFIGS],
      [
        '--patch of DaemonSet/*',
        '--image example/log-shipper=*:2.4 (optional)',
        '--registry mirror.example.com/{registry}',
        `--label ${TEAM}=storage`,
        '--pod-defaults imagePullSecrets: mirror-login',
        '--pod-defaults tolerations: {"key": "example.com/pool", "value": "shared", "effect": "NoSchedule"}',
        '--pod-security restricted',
        '--except DaemonSet/*-node',
      ],
      [],
    );
    const [node, first] = [await podOf('daemonset/disk-node'), await controller()];
    expect(node.spec).toMatchObject({
      imagePullSecrets: [{ name: 'mirror-login' }],
      containers: [{ image: 'mirror.example.com/registry.example/disk/node:1.4' }],
    });
    expect(node.spec.containers[0].securityContext).toEqual({ privileged: true });
    expect(first.spec.containers[0].securityContext.allowPrivilegeEscalation).toBe(false);
    expect(await labels()).toEqual({ [TEAM]: 'storage' });

    await step([...upgrade, '--label=cost=42'], ['--label cost=42'], []);
    expect(await labels()).toEqual({ [TEAM]: 'storage', cost: '42' });

    const policy = textOf(cwd, 'policy.yaml').replace('label:\n', 'label:\n  zone: eu\n');
    folderWith({ 'policy.yaml': policy.replace('pod-security: restricted\n', '') }, cwd);
    await step([...upgrade, ...CONFIGS], ['--label zone=eu'], ['--pod-security restricted']);
    expect(await labels()).toEqual({ [TEAM]: 'storage', cost: '42', zone: 'eu' });
    expect((await controller()).spec.containers[0].securityContext?.allowPrivilegeEscalation).toBeUndefined();

    await step([...upgrade, '--label=cost-', '--label=zone-'], [], ['--label zone=eu', '--label cost=42']);
    expect(await labels()).toEqual({ [TEAM]: 'storage' });
    const again = await ok(run('fixup', 'diff', ...upgrade, ...CONFIGS, '--detailed-exitcode'));
    expect(again.stdout + again.stderr).toContain("overrule the config's --label zone=eu");

    folderWith({ 'printed.yaml': (await ok(run('fixup', 'options', 'disk'))).stdout }, cwd);
    await ok(run('fixup', 'diff', ...upgrade, '--reset-options', '--config=printed.yaml', '--detailed-exitcode'));

    await ok(run(...upgrade));
    expect(await labels()).toEqual({});
    expect(await listed()).toMatch(/^disk +fleet +5 +lost; revision 4 had .*--label/m);
    const recovery = await step(upgrade, [], []);
    for (const text of Object.values(recovery)) expect(text).toMatch(/revision 5 has lost .* from revision 4: /);
    expect(await labels()).toEqual({ [TEAM]: 'storage' });

    await step(['rollback', 'disk', '2'], ['--label cost=42', '--pod-security restricted'], []);
    expect(await labels()).toEqual({ [TEAM]: 'storage', cost: '42' });
    await ok(run('fixup', 'diff', ...upgrade, '--detailed-exitcode'));
    expect(await listed()).toMatch(/^disk +fleet +7 +--patch, .*--pod-security/m);

    const { stderr } = await ok(run('fixup', ...upgrade, '--reset-options'));
    expect(stderr).toMatch(/options dropped: .*--registry .*--label cost=42/);
    await ok(run(...upgrade));
    expect((await ok(run('fixup', ...upgrade))).stderr).not.toMatch(/revision \d/);
    expect(await labels()).toEqual({});
    expect(await listed()).toMatch(/^disk +fleet +10 +none$/m);
  });

  it('lists the releases of every namespace, and names one that does not exist', async () => {
    const { user } = cluster;
    const chart = chartOf([configMap('listed')]);
    await ok(user.helm('install', 'plain', chart, '-n', 'list-a', '--create-namespace'));
    await ok(user.helm('fixup', 'install', 'ours', chart, '-n', 'list-b', '--create-namespace', '--protect'));
    const { stdout } = await ok(user.helm('fixup', 'options', '-A'));
    expect(stdout).toMatch(/^NAME +NAMESPACE +REVISION +OPTIONS$[^]*^ours +list-b +1 +--protect$/m);
    expect(stdout).toMatch(/^plain +list-a +1 +none$/m);
    expect((await ok(user.run('helm-fixup', ['options', '-n=list-b', 'ours']))).stdout).toContain('protect: true');
    expect(await failed(user.helm('fixup', 'options', 'ours', '-n', 'list-a'))).toContain('there is no release "ours"');
  });
});
