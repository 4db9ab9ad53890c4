// The program in Helm's place: what it passes on, and what Helm's plugin loader does to its arguments.
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { PROGRAM } from '../../scripts/support/paths.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const INSECURE = '--kube-insecure-skip-tls-verify';
const chartWith = (value: string) => chartOf([configMap('settings', { value })]);

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const fixup = (...args: string[]) => cluster.user.run('helm-fixup', args);
  const firstOnPath = (folder: string) => ({ env: { PATH: [folder, cluster.user.env.PATH].join(delimiter) } });

  it.for([
    'version --short',
    '--burst-limit 5 --debug -n list ls --short',
    'status nothing',
    'repo list --help',
    'env HELM_NAMESPACE --namespace=upgrade',
  ])('passes on "%s" with its output and exit status', async (line) => {
    const words = line.split(' ');
    const [ours, helms] = [await fixup(...words), await cluster.user.helm(...words)];
    expect([ours.status, ours.stdout]).toEqual([helms.status, helms.stdout]);
    if (helms.status !== 0) expect(ours.stderr).toBe(helms.stderr);
  });

  it('passes on a plugin, with its stdin', async () => {
    const plugins = folderWith({ 'any/plugin.yaml': 'name: parrot\nversion: 1.0.0\ncommand: cat\n' });
    const run = cluster.user.run('helm-fixup', ['parrot'], { env: { HELM_PLUGINS: plugins }, input: 'hello' });
    expect((await ok(run)).stdout).toBe('hello');
  });

  it('linked as helm, runs the next helm on PATH', async () => {
    const folder = folderWith();
    symlinkSync(PROGRAM, join(folder, 'helm'));
    const asHelm = (...args: string[]) => ok(cluster.user.run('helm', args, firstOnPath(folder)));
    expect((await asHelm('version', '--short')).stdout).toContain(`v${helm.at(-1)}.`);
    for (const start of [[], ['fixup']])
      expect((await asHelm(...start, 'template', 'a', chartWith('1'), '-n', 'x')).stdout).toContain('namespace: x');
  });

  it('stops where a script named helm leads back to it', async () => {
    const folder = folderWith({ helm: '#!/bin/sh\nexec helm-fixup "$@"\n' });
    expect(await failed(cluster.user.run('helm', ['list'], firstOnPath(folder)))).toContain('Set HELM_BIN to the path');
  });

  it('refuses a major version of Helm that it does not know', async () => {
    const folder = folderWith({ next: '#!/bin/sh\n[ "$1" = version ] && echo v5.0.0 || exec helm "$@"\n' });
    const env = { HELM_BIN: join(folder, 'next') };
    const run = cluster.user.run('helm-fixup', ['install', 'next', chartWith('1')], { env });
    expect(await failed(run)).toContain('is Helm 5.0.0, and this helm-fixup knows only Helm 3 and 4');
    await failed(cluster.user.helm('status', 'next'));
  });

  it('puts back the word that the plugin loader swallows', async () => {
    const { user } = cluster;
    const place = ['--create-namespace', '-n', 'swallowed'];
    await ok(user.helm('install', 'fixup', chartWith('old'), ...place));
    const upgrade = ['upgrade', 'fixup', chartWith('new'), ...place];
    for (const words of [
      [INSECURE, 'fixup', 'diff', ...upgrade],
      ['fixup', INSECURE, 'diff', ...upgrade],
      ['fixup', 'diff', INSECURE, ...upgrade],
      ['fixup', 'diff', ...upgrade, INSECURE],
      ['fixup', `${INSECURE}=true`, 'diff', ...upgrade],
    ]) {
      expect((await ok(user.helm(...words))).stdout, words.join(' ')).toContain('~ ConfigMap swallowed/settings');
    }
    expect((await user.live('configmap/settings', 'swallowed')).data.value).toBe('old');
    await ok(user.helm(INSECURE, 'fixup', ...upgrade));
    expect((await user.live('configmap/settings', 'swallowed')).data.value).toBe('new');
  });

  it.for(['un', 'del', 'delete'])('takes %s for uninstall', async (alias) => {
    const { user } = cluster;
    await ok(user.helm('install', alias, chartWith('1'), '--create-namespace', '-n', alias));
    await user.kubectl(['annotate', 'configmap/settings', 'helm.sh/resource-policy=keep', '-n', alias]);
    expect((await ok(fixup('diff', alias, alias, '-n', alias))).stdout).toContain('settings');
    await ok(fixup('-n', alias, alias, alias));
    await failed(user.helm('status', alias, '-n', alias));
    // Plain Helm would have deleted it.
    expect(await user.live('configmap/settings', alias)).toBeDefined();
  });
});
