// Where our own commands send credentials, and what they show or leave of secrets.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith, textOf } from '../support/files.ts';
import { configMap, object } from '../support/objects.ts';
import { serve } from '../support/relay.ts';
import { launch, leftovers } from '../support/running.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const secret = (name: string, stringData: object) => object('v1', 'Secret', name, { stringData });

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const fixup = (...args: string[]) => cluster.user.run('helm-fixup', args);

  it.for([false, true])(
    "sends a repository's password to the host that its index names as Helm does: %s",
    async (passes) => {
      const { user } = cluster;
      const [folder, heard] = [folderWith(), [] as unknown[]];
      const elsewhere = await serve(({ url, headers }, response) => {
        heard.push(headers.authorization);
        response.end(readFileSync(join(folder, url!)));
      });
      await ok(user.helm('package', chartOf([]), '-d', folder));
      await ok(user.helm('repo', 'index', folder, '--url', `http://${elsewhere}`));
      const repository = await serve((_, response) => void response.end(textOf(folder, 'index.yaml')));
      const flags = [
        '--repo',
        `http://${repository}`,
        '--username=me',
        '--password=hunter2',
        `--pass-credentials=${passes}`,
      ];
      await ok(user.helm('install', `plain-${passes}`, 'test', ...flags));
      await ok(fixup('install', `ours-${passes}`, 'test', ...flags));
      await ok(fixup('template', 'test', ...flags));
      expect(heard).toEqual(Array(3).fill(passes ? `Basic ${btoa('me:hunter2')}` : undefined));
    },
  );

  it('sweeps away the values that a killed command has left', async () => {
    const { user } = cluster;
    const slow = join(folderWith({ slow: '#!/bin/sh\ntouch started\nsleep 200\n' }), 'slow');
    const script = 'exec helm-fixup install killed "$1" --then "$2" -f <(echo "password: hunter2")';
    const running = launch(user, 'bash', ['-c', script, 'bash', chartOf([configMap('killed')]), slow]);
    await running.until(() => existsSync(join(user.home, 'started')));
    const [folder] = leftovers(user);
    await ok(fixup('template', chartOf([])));
    expect(readdirSync(join(user.home, folder))).toContain('input-0');
    running.signalGroup('SIGKILL');
    await running.result;
    await ok(fixup('template', chartOf([])));
    expect(leftovers(user)).toEqual([]);
  });

  it('hides every Secret under --hide-secret, the options too, and patches them all the same', async () => {
    const patch = '{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {more: hunter3}}';
    const args = [
      'install',
      'hidden',
      chartOf([secret('db', { password: 'hunter2' })]),
      '--patch',
      patch,
      '--hide-secret',
    ];
    for (const flags of [['--dry-run'], ['--dry-run=server']]) {
      const { stdout } = await ok(fixup(...args, ...flags));
      expect(stdout.match(/HIDDEN/g)).toHaveLength(2);
      expect(stdout).not.toMatch(/hunter|options\.json/);
    }
    const { chart } = JSON.parse((await ok(fixup(...args, '--dry-run=server', '-o=json'))).stdout);
    expect(chart.templates.map(({ data }: any) => atob(data)).join()).not.toMatch(/hunter|options\.json/);
    expect(await failed(fixup(...args))).toContain('--hide-secret needs --dry-run');
  });

  it("shows in a diff which of a Secret's keys change, and none of its data anywhere", async () => {
    const chart = (password: string) =>
      chartOf([
        secret('shown', { password, token: 'steadfast' }),
        configMap('shown', { conf: `pass = ${password}\nport = 1\n`, url: `db://me:${password}@db` }),
      ]);
    await ok(fixup('install', 'shown', chart('hunter2-old')));
    const { stdout, stderr } = await ok(fixup('diff', 'upgrade', 'shown', chart('hunter2-new')));
    expect(stdout).toMatch(/^ +\+ +password: \(hidden, changed\)$/m);
    expect(stdout).toMatch(/^ +token: \(hidden\)$/m);
    expect(stdout).toContain('pass = (hidden, changed)');
    for (const text of ['hunter2', 'steadfast', btoa('hunter2-n'), btoa('hunter2-o')])
      expect(stdout + stderr).not.toContain(text);
  });

  it('shows what a credential plugin says, and keeps a piped kubeconfig for Helm', async () => {
    const { user } = cluster;
    const config = JSON.parse((await user.kubectl(['config', 'view', '--raw', '--minify', '-o=json'])).stdout);
    const apiVersion = 'client.authentication.k8s.io/v1';
    const reply = JSON.stringify({ apiVersion, kind: 'ExecCredential', status: config.users[0].user });
    // Like a real one, it asks only until it has a token.
    const folder = folderWith({
      plugin: `#!/bin/sh\n[ -e "$0.done" ] || echo 'Enter the code WXYZ' >&2\ntouch "$0.done"\necho '${reply}'\n`,
    });
    config.users[0].user = { exec: { apiVersion, command: join(folder, 'plugin'), interactiveMode: 'Never' } };
    const env = { KUBECONFIG: join(folder, 'none'), CONFIG: JSON.stringify(config) };
    const install = (command: string) =>
      user.run(
        'bash',
        ['-c', `${command} install piped "$1" --kubeconfig <(echo "$CONFIG")`, 'bash', chartOf([configMap('piped')])],
        { env },
      );
    expect(await failed(install('helm fixup'))).toContain('run helm-fixup by itself');
    expect((await ok(install('helm-fixup'))).stderr).toContain('Enter the code WXYZ');
    expect(await user.live('configmap/piped')).toBeDefined();
  });
});
