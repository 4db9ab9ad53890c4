// --crds apply over a CRD that someone else wrote first, or took over later.
import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rootCertificates } from 'node:tls';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { tool } from '../../scripts/support/tools.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { configMap, conversion, crd, INJECT, object, widget } from '../support/objects.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const APPLY = ['--crds=apply'];
const NO_CONVERSION = { strategy: 'None' };

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const liveOf = (group: string) => cluster.user.live(`crd/widgets.${group}`);
  const deploy = (release: string, chart: string, args: string[], ...flags: string[]) =>
    cluster.user.fixed(['upgrade', '--install', release, chart, ...flags], args);
  const patchAs = (manager: string, group: string, patch: object) =>
    cluster.user.kubectl([
      'patch',
      `crd/widgets.${group}`,
      '--type=merge',
      `--field-manager=${manager}`,
      '-p',
      JSON.stringify(patch),
    ]);

  describe('a conversion webhook that the chart has dropped goes', () => {
    const cases = ['templates', 'crds', 'apply'].flatMap((origin) => [
      { origin, injected: false, says: 'nothing' },
      { origin, injected: true, says: origin === 'crds' ? 'None' : 'nothing' },
    ]);
    it.for([...cases, { origin: 'templates', injected: false, says: 'None' }])(
      'made by $origin, injected: $injected, the chart now saying $says',
      async ({ origin, injected, says }) => {
        const name = `${origin}-${injected}-${says}`.toLowerCase();
        const group = `${name}.example`;
        const deployWith = (definition: string, isFirst: boolean) => {
          const chart =
            origin === 'crds' ? chartOf([configMap(name)], [definition]) : chartOf([definition, configMap(name)]);
          const args = origin === 'crds' ? [...APPLY, `--crds-from=${chart}`] : APPLY;
          return ok(deploy(name, chart, isFirst && origin !== 'apply' ? [] : args));
        };
        await deployWith(
          crd(group, { annotations: { [INJECT]: 'default/serving' }, spec: conversion('default') }),
          true,
        );
        if (injected) await patchAs('cainjector', group, { spec: conversion('default', btoa(rootCertificates[0])) });
        await deployWith(crd(group, { spec: says === 'None' ? { conversion: NO_CONVERSION } : {} }), false);
        const { spec, metadata } = await liveOf(group);
        expect([spec.conversion, metadata.annotations?.[INJECT]]).toEqual([NO_CONVERSION, undefined]);
      },
    );
  });

  it("takes off the names and labels of an earlier chart, and leaves an operator's and a person's", async () => {
    const names = { kind: 'Widget', plural: 'widgets', shortNames: ['wg'], categories: ['all'] };
    const old = parse(crd('names.example', { spec: { names } }));
    old.metadata.labels = { chart: 'old-1.0.0' };
    await ok(deploy('names', chartOf([JSON.stringify(old), configMap('names')]), []));
    await patchAs('operator', 'names.example', { spec: conversion('default') });
    await cluster.user.kubectl(['label', 'crd/widgets.names.example', 'team=web']);
    await ok(deploy('names', chartOf([crd('names.example'), configMap('names')]), APPLY));
    const { spec, metadata } = await liveOf('names.example');
    expect(spec.names).toEqual({ kind: 'Widget', listKind: 'WidgetList', plural: 'widgets', singular: 'widget' });
    expect(metadata.labels).toEqual({ 'app.kubernetes.io/managed-by': 'Helm', team: 'web' });
    expect([spec.conversion.strategy, metadata.annotations['meta.helm.sh/release-name']]).toEqual(['Webhook', 'names']);
  });

  it('lets a CRD from the time of v1beta1 stop keeping unknown fields only once no object has any', async () => {
    const { user, server } = cluster;
    await user.kubectl(['create', '-f', '-'], crd('ancient.example'));
    await user.established('widgets.ancient.example');
    const key = '/registry/apiextensions.k8s.io/customresourcedefinitions/widgets.ancient.example';
    const etcdctl = (...args: string[]) =>
      ok(user.run(join(dirname(tool('etcd')), 'etcdctl'), [`--endpoints=${server.etcdUrl}`, ...args]));
    const stored = JSON.parse((await etcdctl('get', '--print-value-only', key)).stdout);
    await etcdctl('put', key, JSON.stringify({ ...stored, spec: { ...stored.spec, preserveUnknownFields: true } }));
    const chart = chartOf([crd('ancient.example'), configMap('ancient')]);
    const odd = object('ancient.example/v1', 'Widget', 'odd', { spec: { unnamed: 1 } });
    await expect.poll(async () => (await liveOf('ancient.example')).spec.preserveUnknownFields).toBe(true);
    await user.kubectl(['create', '--validate=false', '-f', '-'], odd);
    expect(await failed(deploy('ancient', chart, APPLY))).toContain('Widget default/odd (spec.unnamed)');
    expect((await liveOf('ancient.example')).spec.preserveUnknownFields).toBe(true);
    await user.kubectl(['delete', 'widgets.ancient.example/odd']);
    await ok(deploy('ancient', chart, APPLY));
    expect((await liveOf('ancient.example')).spec.preserveUnknownFields).toBeUndefined();
  });

  it.for(['apply', 'templates'])('refuses a CRD that a CRD chart has taken over, after %s', async (origin) => {
    const { user } = cluster;
    const [release, group] = [`first-${origin}`, `${origin}.taken.example`];
    const chart = chartOf([crd(group), configMap(release)]);
    const wider = chartOf([crd(group, { properties: { size: { type: 'integer' }, colour: { type: 'string' } } })]);
    if (origin === 'templates') await ok(deploy(release, chart, []));
    await ok(deploy(release, chart, APPLY));
    // The server notes the time of a write in whole seconds.
    await sleep(1100);
    const folder = join(folderWith(), 'crds');
    await ok(user.fixed(['template', wider], [`--crds-chart=${folder}`]));
    await ok(
      user.helm(
        'install',
        `crds-${origin}`,
        folder,
        '--take-ownership',
        ...(helm === 'helm4' ? ['--force-conflicts'] : []),
      ),
    );
    const before = await liveOf(group);
    const refusal = `belongs to the release crds-${origin} in default`;
    expect(await failed(deploy(release, chart, APPLY))).toContain(refusal);
    const inPipe = user.run('helm-fixup', ['-n', 'default', '--kube-context=admin', ...APPLY], { input: crd(group) });
    expect(await failed(inPipe)).toContain(refusal);
    expect(await liveOf(group)).toEqual(before);
    await ok(deploy(release, chart, ['--crds=omit']));
  });

  it('lets any release apply a CRD that its first release has handed over', async () => {
    const chart = (name: string) => chartOf([crd('free.example'), configMap(name)]);
    await ok(deploy('giver', chart('giver'), []));
    await sleep(1100);
    await ok(deploy('giver', chart('giver'), APPLY));
    expect((await ok(deploy('taker', chart('taker'), APPLY))).stderr).toContain('0 warnings');
  });

  describe('with --crds-from and no --skip-crds', () => {
    const install = (release: string, chart: string, more: string[] = [], ...flags: string[]) =>
      cluster.user.fixed(['install', release, chart, ...flags], [...APPLY, `--crds-from=${chart}`, ...more]);

    it('installs again after an uninstall, and names the flag', async () => {
      const chart = chartOf([configMap('again')], [crd('again.example', { spec: conversion('system') })]);
      for (const round of [1, 2, 3]) {
        const { stderr } = await ok(install('again', chart, ['--move=system']));
        expect(stderr, `round ${round}`).toContain('give Helm --skip-crds');
        expect((await liveOf('again.example')).spec.conversion.webhook.clientConfig.service.namespace).toBe('default');
        await ok(cluster.user.helm('uninstall', 'again'));
      }
    });

    it('mends a CRD with a dummy caBundle that Helm wrote and gave up on', async () => {
      const definition = crd('dummy.example', { spec: conversion('default', 'Cg==') });
      await cluster.user.kubectl(['create', '--field-manager=helm', '-f', '-'], definition);
      await ok(install('dummy', chartOf([widget('dummy.example')], [definition]), [], '--skip-crds'));
      expect(await cluster.user.live('widgets.dummy.example/first')).toBeDefined();
    });

    it('names both flags for a v1beta1 CRD, and installs with them', async () => {
      const spec = { group: 'beta.example', version: 'v1', names: { kind: 'Widget', plural: 'widgets' } };
      const old = object('apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 'widgets.beta.example', { spec });
      const chart = chartOf([widget('beta.example')], [old]);
      expect(await failed(install('beta', chart, [], '--skip-crds'))).toContain(
        '--upgrade-apis, and give Helm --skip-crds',
      );
      await ok(install('beta', chart, ['--upgrade-apis'], '--skip-crds'));
      expect(await cluster.user.live('widgets.beta.example/first')).toBeDefined();
    });
  });

  it('installs a CRD chart whose descriptions would not have fitted its release', async () => {
    const size = { type: 'integer', description: randomBytes(400_000).toString('hex') };
    const folder = join(folderWith(), 'large');
    const input = crd('large.example', { properties: { size } });
    await ok(cluster.user.run('helm-fixup', [`--crds-chart=${folder}`, '--no-guard'], { input }));
    await ok(cluster.user.helm('install', 'large', folder));
    expect(await liveOf('large.example')).toBeDefined();
  });

  it('installs and upgrades a chart that renders nothing', async () => {
    const chart = chartOf(['# Turned off by the values.\n']);
    for (const each of [chart, chartOf([])]) await ok(deploy('nothing', each, ['--strict']));
    expect((await ok(cluster.user.helm('history', 'nothing'))).stdout).toMatch(/^2\s.*deployed/m);
  });
});
