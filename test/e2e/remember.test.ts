import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../scripts/support/paths.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith, textOf } from '../support/files.ts';
import { claim, configMap, crd } from '../support/objects.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';
import { editManifest } from '../support/stored-release.ts';

const STORED = join(ROOT, 'test/stored');
const patchOf = (name: string, data: object) => configMap(name, data);

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const wrapped = (args: string[], cwd?: string) => cluster.user.run('helm', ['fixup', ...args], cwd ? { cwd } : {});
  const dataOf = async (name: string) => (await cluster.user.live(`configmap/${name}`)).data;
  const labelsOf = async (name: string) => (await cluster.user.live(`configmap/${name}`)).metadata.labels;
  const secretOf = (release: string) => cluster.user.live(`secret/${release}-helm-fixup-options`);
  const withRecord = (release: string, record: string) =>
    editManifest(cluster.user, [release, 1], (manifest) => manifest.replace(/(?<=options\.json: ).*/, btoa(record)));

  it('options and their files survive an upgrade from another folder, and follow a rollback', async () => {
    const { user } = cluster;
    const chart = chartOf([configMap('kept'), claim('kept')]);
    const folder = folderWith({
      'fixup.yaml':
        'protect: true\nlabel: {team: web}\npatch-file: patches/a.yaml\nkustomize: overlay\npatch: [{path: patches/c.yaml}]\n',
      'patches/a.yaml': patchOf('kept', { a: 'file' }),
      'patches/c.yaml': patchOf('kept', { c: 'inline' }),
      'overlay/kustomization.yaml': 'resources: [all.yaml, extra.yaml]\npatches: [{path: b.yaml}]\n',
      'overlay/b.yaml': patchOf('kept', { b: 'overlay' }),
      'overlay/extra.yaml': configMap('extra'),
    });
    const patched = { key: 'value', a: 'file', b: 'overlay', c: 'inline' };
    await ok(wrapped(['install', 'kept', chart, '--config=fixup.yaml'], folder));
    const first = await secretOf('kept');
    expect(atob(first.data['options.json'])).not.toContain(folder);
    expect(first.metadata.labels.team).toBe('web');
    rmSync(folder, { recursive: true });

    expect((await ok(wrapped(['upgrade', 'kept', chart]))).stderr).toMatch(
      /reused from revision 1: .*--label.*--protect/,
    );
    expect([await dataOf('kept'), (await secretOf('kept')).data]).toEqual([patched, first.data]);
    expect(await dataOf('extra')).toBeDefined();

    await ok(wrapped(['upgrade', 'kept', chart, '--label=team=data']));
    expect([(await labelsOf('kept')).team, await dataOf('kept')]).toEqual(['data', patched]);

    await ok(user.helm('rollback', 'kept', '2'));
    expect((await ok(user.fixed(['upgrade', 'kept', chart]))).stderr).toContain('reused from revision 4');
    expect([(await labelsOf('kept')).team, await dataOf('kept')]).toEqual(['web', patched]);

    await ok(user.helm('uninstall', 'kept'));
    expect(await user.live('pvc/kept')).toBeDefined();
    expect(await secretOf('kept')).toBeUndefined();
  });

  it('--config replaces them all, --reset-options forgets them, and with none there is no Secret', async () => {
    const chart = chartOf([configMap('reset')]);
    await ok(wrapped(['install', 'reset', chart, '--strict']));
    expect(await secretOf('reset')).toBeUndefined();
    await ok(wrapped(['upgrade', 'reset', chart, '--label=old=yes']));
    await ok(wrapped(['upgrade', 'reset', chart, `--config=${folderWith({ c: 'annotation: [new=yes]' })}/c`]));
    await ok(wrapped(['upgrade', 'reset', chart]));
    const { labels, annotations } = (await cluster.user.live('configmap/reset')).metadata;
    expect([labels.old, annotations.new]).toEqual([undefined, 'yes']);
    await ok(wrapped(['upgrade', 'reset', chart, '--reset-options']));
    expect([(await cluster.user.live('configmap/reset')).metadata.annotations.new, await secretOf('reset')]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('the plain filter remembers only when asked, and then goes on doing so', async () => {
    const { user } = cluster;
    const chart = chartOf([configMap('plain')]);
    await ok(user.fixed(['install', 'plain', chart], ['--label=a=b']));
    expect(await secretOf('plain')).toBeUndefined();
    await ok(user.fixed(['upgrade', 'plain', chart], ['--label=a=c', '--remember', '--no-guard']));
    for (const args of [[], ['--no-guard']]) await ok(user.fixed(['upgrade', 'plain', chart], args));
    expect((await labelsOf('plain')).a).toBe('c');
    expect(JSON.parse(atob((await secretOf('plain')).data['options.json']))).toEqual({
      version: 1,
      options: { label: { value: ['a=c'] } },
      used: [],
    });
  });

  it.for(['then', 'crds-from'])('an upgrade without the --%s of the last one is refused', async (name) => {
    const { user } = cluster;
    const chart = chartOf([configMap(name)]);
    const args =
      name === 'then'
        ? ['--then=cat']
        : ['--crds=apply', `--crds-from=${folderWith({ 'a.yaml': crd('from.example') })}`];
    await ok(user.fixed(['install', name, chart], ['--remember', ...args]));
    expect(await failed(user.fixed(['upgrade', name, chart]))).toContain(
      `was made with --${name}, and this upgrade lacks it`,
    );
    await ok(user.fixed(['upgrade', name, chart], args));
    await ok(user.fixed(['upgrade', name, chart], ['--reset-options']));
  });

  it('a record that was edited to name a program or a path runs and reads nothing', async () => {
    const chart = chartOf([configMap('edited')]);
    const folder = folderWith({
      program: '#!/bin/sh\ntouch "$0.ran"\ncat\n',
      'patch.yaml': patchOf('edited', { read: 'yes' }),
    });
    const recordOf = (options: object) =>
      JSON.stringify({
        version: 1,
        used: [],
        options: Object.fromEntries(Object.entries(options).map(([name, value]) => [name, { value }])),
      });
    await ok(wrapped(['install', 'edited', chart, '--protect']));

    for (const options of [
      { 'patch-file': [`${folder}/patch.yaml`] },
      { patch: [{ path: `${folder}/patch.yaml` }] },
      { kustomize: [folder] },
    ]) {
      await withRecord('edited', recordOf(options));
      await failed(wrapped(['upgrade', 'edited', chart]));
    }
    const forbidden = {
      then: `${folder}/program`,
      report: `${folder}/report`,
      'crds-out': `${folder}/out`,
      'crds-from': [folder],
      config: `${folder}/patch.yaml`,
      kubeconfig: `${folder}/patch.yaml`,
      'no-guard': true,
    };
    await withRecord('edited', recordOf(forbidden));
    const { stderr } = await ok(wrapped(['upgrade', 'edited', chart]));
    for (const name of Object.keys(forbidden))
      expect(stderr).toContain(`--${name}, which is never taken from a release`);
    expect([readdirSync(folder).sort(), await dataOf('edited')]).toEqual([['patch.yaml', 'program'], { key: 'value' }]);
  });

  it('a record that is damaged, or of a later format, stops the upgrade until it is reset', async () => {
    const chart = chartOf([configMap('later')]);
    await ok(wrapped(['install', 'later', chart, '--protect']));
    for (const [record, message] of [
      ['{"version": 2}', 'are in format 2'],
      ['{"version": 1, "opt', 'are damaged'],
    ]) {
      await withRecord('later', record);
      expect(await failed(wrapped(['upgrade', 'later', chart]))).toContain(message);
    }
    await ok(wrapped(['upgrade', 'later', chart, '--reset-options']));
  });

  const releases = readdirSync(STORED).filter((release) => existsSync(join(STORED, release, 'remembered.yaml')));

  it.for(releases)('the record that %s wrote opens whole', async (release) => {
    const { user } = cluster;
    const stored = (name: string) => textOf(STORED, release, name);
    const namespace = ['-n', 'shop', '--create-namespace'];
    await ok(user.helm('install', 'app', chartOf([stored('remembered.yaml')]), ...namespace));
    const before = await user.live('secret/app-helm-fixup-options', 'shop');
    await ok(user.fixed(['upgrade', 'app', chartOf([stored('input.yaml')]), ...namespace]));
    const { data, metadata } = await user.live('configmap/settings', 'shop');
    expect([data, metadata.labels.team]).toEqual([
      expect.objectContaining({ inline: 'patched', file: 'patched', overlay: 'patched' }),
      'web',
    ]);
    const recordIn = (secret: any) => JSON.parse(atob(secret.data['options.json']));
    expect(recordIn(await user.live('secret/app-helm-fixup-options', 'shop'))).toEqual(recordIn(before));
    await ok(user.helm('uninstall', 'app', '-n', 'shop'));
  });
});
