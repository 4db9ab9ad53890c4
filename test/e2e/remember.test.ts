import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../../scripts/support/paths.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith, textOf } from '../support/files.ts';
import { claim, configMap, crd, deployment, object } from '../support/objects.ts';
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

  it('with nothing to remember there is no Secret, but in the revision that gives the options up', async () => {
    const chart = chartOf([configMap('reset')]);
    await ok(wrapped(['install', 'reset', chart, '--strict']));
    expect(await secretOf('reset')).toBeUndefined();
    await ok(wrapped(['upgrade', 'reset', chart, '--label=old=yes']));
    await ok(wrapped(['upgrade', 'reset', chart, '--remember=false']));
    expect((await labelsOf('reset')).old).toBe('yes');
    await ok(wrapped(['upgrade', 'reset', chart]));
    expect([(await labelsOf('reset')).old, await secretOf('reset')]).toEqual([undefined, undefined]);
  });

  it('options that were rolled back, or were those of an earlier release, are not recovered', async () => {
    const { user } = cluster;
    const chart = chartOf([configMap('gone')]);
    const upgrade = async (...args: string[]) => {
      await ok(user.fixed(['upgrade', 'gone', chart], args));
      return (await labelsOf('gone')).a;
    };
    await ok(user.helm('install', 'gone', chart));
    await upgrade('--remember', '--label=a=b');
    await ok(user.helm('rollback', 'gone', '1'));
    expect(await upgrade()).toBeUndefined();
    await ok(user.helm('rollback', 'gone', '2'));
    await ok(user.helm('upgrade', 'gone', chart));
    await ok(user.helm('rollback', 'gone', '6'));
    expect(await upgrade()).toBe('b');
    await ok(user.helm('uninstall', 'gone', '--keep-history'));
    await ok(user.helm('install', 'gone', chart, '--replace'));
    expect(await upgrade()).toBeUndefined();
  });

  it('a remembered patch or image that no longer matches says how to be rid of it', async () => {
    const [before, after] = [chartOf([configMap('old'), deployment('old')]), chartOf([configMap('new')])];
    const folder = folderWith({ c: 'label: {a: b}\npatch-file: p', p: patchOf('old', { a: 'b' }), d: 'label: {a: b}' });
    const upgrade = (...args: string[]) => wrapped(['upgrade', 'stale', after, ...args], folder);
    await ok(wrapped(['install', 'stale', before, '--config=c', '--image=web:2'], folder));
    expect(await failed(upgrade())).toContain('correct that file and give it with --config');
    expect(await failed(upgrade('--config=d'))).toContain('to drop it, give --image NAME-');
    expect((await ok(upgrade('--config=d', '--image=web-'))).stderr).toContain(
      'dropped: --patch-file p, --image web:2',
    );
  });

  it("a patch of a Secret is not printed, and the release's next upgrade fills it in", async () => {
    const secret = (stringData: object) => object('v1', 'Secret', 'db', { stringData });
    const chart = chartOf([secret({ password: 'chart' })]);
    const installed = await ok(wrapped(['install', 'db', chart, `--patch=${secret({ password: 'hunter2' })}`]));
    const printed = await ok(wrapped(['options', 'db']));
    expect(installed.stderr + printed.stdout + printed.stderr).not.toContain('hunter2');
    const config = `--config=${folderWith({ c: printed.stdout })}/c`;
    expect(await failed(wrapped(['template', 'db', chart, config]))).toContain('Put the original in its place');
    await ok(wrapped(['upgrade', 'db', chart, '--reset-options', config]));
    expect(atob((await cluster.user.live('secret/db')).data.password)).toBe('hunter2');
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
      version: 2,
      config: { options: {}, used: [] },
      flags: { options: { label: ['a=c'] }, used: [] },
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
      ['{"version": 3}', 'are in format 3'],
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
    const before = await ok(wrapped(['options', 'app', '-n', 'shop']));
    const { stderr } = await ok(wrapped(['upgrade', 'app', chartOf([stored('input.yaml')]), ...namespace]));
    expect(stderr).not.toMatch(/options (?:added|dropped)/);
    const { data, metadata } = await user.live('configmap/settings', 'shop');
    expect([data, metadata.labels.team]).toEqual([
      expect.objectContaining({ inline: 'patched', file: 'patched', overlay: 'patched' }),
      'web',
    ]);
    const after = await ok(wrapped(['options', 'app', '-n', 'shop']));
    expect(parse(after.stdout)).toEqual(parse(before.stdout));
    await ok(user.helm('uninstall', 'app', '-n', 'shop'));
  });
});
