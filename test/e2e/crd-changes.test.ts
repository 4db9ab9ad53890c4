// A CRD's change is judged by the stored objects. Each test reads them back.
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tool } from '../../scripts/support/tools.ts';
import { fields, PRESERVE, version } from '../support/data-objects.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { configMap, conversion, crd, object } from '../support/objects.ts';
import { relay } from '../support/relay.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);

  /** One group of CRDs, and charts that hold them in crds/, as templates, or as templates under --crds apply. */
  function scene(test: string, way: 'folder' | 'template' | 'apply' = 'folder') {
    const { user } = cluster;
    const name = `${test}-${way}-${helm}`;
    const group = `${name}.example`;
    const widgets = (versions: object[], more = {}) => crd(group, { spec: { versions, ...more } });
    const deploy = (chartVersion: string, crds: string[], flags: string[] = [], release = name) => {
      const chart = way === 'folder' ? chartOf([configMap(release)], crds) : chartOf([configMap(release), ...crds]);
      folderWith({ 'Chart.yaml': `apiVersion: v2\nname: test\nversion: ${chartVersion}\n` }, chart);
      const line = ['upgrade', '--install', release, chart];
      return way === 'apply'
        ? user.fixed(line, ['--crds=apply', ...flags])
        : user.run('helm-fixup', [...line, ...flags]);
    };
    const store = async (spec: object, apiVersion = 'v1') => {
      await user.established(`widgets.${group}`);
      await user.kubectl(['create', '-f', '-'], object(`${group}/${apiVersion}`, 'Widget', 'first', { spec }));
    };
    const live = (plural = 'widgets') => user.live(`crd/${plural}.${group}`);
    return {
      name,
      group,
      widgets,
      deploy,
      store,
      live,
      stored: async () => (await user.live(`widgets.${group}/first`)).spec,
      fieldsOf: async (plural?: string) =>
        Object.keys((await live(plural)).spec.versions[0].schema.openAPIV3Schema.properties.spec.properties),
    };
  }

  // Only a templated CRD is applied by Helm, so only that needs both.
  describe.each(['template', helm === 'helm3' ? 'apply' : 'folder'] as const)('from %s', (way) => {
    it('refuses to drop a stored value, and drops a field that no object uses', async () => {
      const { widgets, deploy, store, stored, fieldsOf } = scene('values', way);
      const open = {
        free: { type: 'object', ...PRESERVE },
        map: { type: 'object', additionalProperties: { type: 'string' } },
      };
      const withSchema = (properties: object) => [widgets([version('v1', { properties })])];
      const spec = { colour: 'private', free: { any: 1 }, map: { key: 'value' } };
      await ok(deploy('1.0.0', withSchema({ ...open, ...fields('colour', 'unused').properties })));
      await store(spec);
      const closed = withSchema({ free: { type: 'object' }, map: { type: 'object' } });
      const refusal = await failed(deploy('2.0.0', closed));
      expect(refusal).toContain('dropped from Widget default/first (spec.colour, spec.free.any, spec.map.key)');
      expect(refusal).not.toContain('private');
      await ok(deploy('2.0.0', withSchema({ ...open, ...fields('colour').properties }), ['--strict']));
      expect([await fieldsOf(), await stored()]).toEqual([['colour', 'free', 'map'], spec]);
      await ok(deploy('3.0.0', closed, ['--no-guard']));
      await expect.poll(stored).toEqual({ free: {}, map: {} });
    });

    it('stores the objects anew before their version goes, and refuses while it is the storage version', async () => {
      const { group, widgets, deploy, store, stored, live } = scene('versions', way);
      const [old, next] = [version('v1beta1', fields('colour')), version('v1', fields('colour'))];
      await ok(deploy('1.0.0', [widgets([old])]));
      await store({ colour: 'red' }, 'v1beta1');
      expect(await failed(deploy('3.0.0', [widgets([next])]))).toContain(
        'Widget default/first would lose the storage version v1beta1',
      );
      await ok(deploy('2.0.0', [widgets([next, { ...old, storage: false }])]));
      await ok(deploy('3.0.0', [widgets([next])]));
      expect((await live()).status.storedVersions).toEqual(['v1']);
      const args = [`--endpoints=${cluster.server.etcdUrl}`, 'get', `/registry/${group}/widgets/default/first`];
      const inEtcd = await ok(cluster.user.run(join(dirname(tool('etcd')), 'etcdctl'), args));
      expect(inEtcd.stdout).toContain(`{"apiVersion":"${group}/v1",`);
      expect(await stored()).toEqual({ colour: 'red' });
    });

    it('drops the storage version of a CRD that has no object', async () => {
      const { widgets, deploy, live } = scene('unused', way);
      await ok(deploy('1.0.0', [widgets([version('v1beta1', fields('a'))])]));
      await ok(deploy('2.0.0', [widgets([version('v1', fields('a'))])]));
      await ok(deploy('3.0.0', [widgets([version('v1', fields('a', 'b'))])]));
      const { spec, status } = await live();
      expect([spec.versions.length, status.storedVersions]).toEqual([1, ['v1']]);
    });
  });

  it('refuses to take the conversion webhook from stored objects', async () => {
    const { widgets, deploy, store, live } = scene('webhook');
    const versions = [version('v1', PRESERVE), version('v2', PRESERVE, false)];
    await ok(deploy('1.0.0', [widgets(versions, conversion('default'))]));
    await store({ colour: 'red' });
    expect(await failed(deploy('1.0.0', [widgets(versions)]))).toContain('would lose the conversion webhook');
    expect((await live()).spec.conversion.strategy).toBe('Webhook');
  });

  it('leaves all of crds/ that a newer chart wrote, and creates what is absent', async () => {
    const { name, group, widgets, deploy, fieldsOf, live } = scene('shared');
    const gadgets = (...names: string[]) => crd(group, { kind: 'Gadget', ...fields(...names) });
    await ok(deploy('1.10.0', [widgets([version('v1', fields('a', 'b'))]), gadgets('a')]));
    const older = [widgets([version('v1', fields('a'))]), gadgets('a', 'old'), crd(group, { kind: 'Gizmo' })];
    const { stderr } = await ok(deploy('1.9.0', older, [], `${name}-other`));
    expect(stderr).toMatch(/test 1\.10\.0 wrote .* newer/);
    expect([await fieldsOf(), await fieldsOf('gadgets')]).toEqual([['a', 'b'], ['a']]);
    expect(await live('gizmos')).toBeDefined();
  });

  it('leaves a CRD of unknown origin on a first install, and moves it on at an upgrade', async () => {
    const { widgets, deploy, fieldsOf } = scene('unknown');
    await cluster.user.kubectl(['create', '-f', '-'], widgets([version('v1', fields('a', 'b'))]));
    expect((await ok(deploy('1.0.0', [widgets([version('v1', fields('a'))])]))).stderr).toContain('origin');
    expect(await fieldsOf()).toEqual(['a', 'b']);
    await ok(deploy('2.0.0', [widgets([version('v1', fields('a', 'c'))])]));
    expect(await fieldsOf()).toEqual(['a', 'c']);
  });

  it('upgrades for the admin of a namespace, who may not write CRDs, as plain Helm does', async () => {
    const { user } = cluster;
    const { name, widgets, deploy, fieldsOf } = scene('tenant');
    const asTenant = ['-n', name, `--kube-as-user=${name}`];
    const grant = async (kind: string, ...rule: string[]) => {
      const role = `${name}-${rule.length}`;
      await user.kubectl(['create', kind, role, '-n', name, ...rule]);
      await user.kubectl(['create', `${kind}binding`, role, '-n', name, `--${kind}=${role}`, `--user=${name}`]);
    };
    const newer = [widgets([version('v1', fields('a', 'b'))])];
    await ok(deploy('1.0.0', [widgets([version('v1', fields('a'))])], ['-n', name, '--create-namespace']));
    await grant('role', '--verb=*', '--resource=secrets,configmaps');
    expect((await ok(deploy('2.0.0', newer, asTenant))).stderr).toMatch(/warning: .*forbidden/);
    await grant('clusterrole', '--verb=get', '--verb=list', '--resource=customresourcedefinitions');
    expect((await ok(deploy('2.0.0', newer, asTenant))).stderr).toMatch(/warning: .*cannot patch/);
    expect(await fieldsOf()).toEqual(['a']);
  });
});

describe('--crds apply in a pipe', () => {
  const cluster = useCluster('helm3');
  const apply = (input: string, flags = ['--kube-context=admin']) =>
    cluster.user.run('helm-fixup', ['-n', 'default', '--crds=apply', ...flags], { input });

  it('takes any narrowing for a loss where the objects cannot be listed', async () => {
    const definition = (...names: string[]) => crd('unlisted.example', fields(...names));
    const flags = await relay(cluster.server, ({ url }) => (url!.includes('/v1/widgets') ? 403 : undefined));
    await ok(apply(definition('a'), flags));
    await ok(apply(definition('a', 'b'), flags));
    expect(await failed(apply(definition('a'), flags))).toContain('could lose v1: spec.b, and cannot be listed');
  });

  it('finishes a migration that was cut off at any write', async () => {
    const { user } = cluster;
    for (let stop = 1; stop <= 3; stop++) {
      const group = `cut-${stop}.example`;
      const [old, next] = [version('v1beta1', fields('a')), version('v1', fields('a'))];
      const withVersions = (...versions: object[]) => crd(group, { spec: { versions } });
      await ok(apply(withVersions(old)));
      await user.kubectl(['create', '-f', '-'], object(`${group}/v1beta1`, 'Widget', 'first', { spec: { a: 'b' } }));
      await ok(apply(withVersions(next, { ...old, storage: false })));
      let writes = 0;
      const cut = await relay(cluster.server, ({ method, url }) =>
        method === 'PATCH' && !url!.includes('dryRun') && ++writes >= stop ? 400 : undefined,
      );
      await failed(apply(withVersions(next), cut));
      await ok(apply(withVersions(next)));
      expect((await user.live(`widgets.v1.${group}/first`)).spec).toEqual({ a: 'b' });
    }
  });
});
