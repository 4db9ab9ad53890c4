// What install and upgrade do ahead of Helm: CRDs and namespaces.
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { configMap, crd, INJECT, namespace, object, widget } from '../support/objects.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const chartYaml = (name: string, more = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;
const SIZE = { size: { type: 'integer' } };

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const fixup = (...args: string[]) => cluster.user.run('helm-fixup', args);
  const manifestOf = async (release: string, ...flags: string[]) =>
    (await ok(cluster.user.helm('get', 'manifest', release, ...flags))).stdout;

  describe('crds/', () => {
    it('is repaired and applied, upgraded by a newer chart, and left by an older one', async () => {
      const { user } = cluster;
      const version = (properties: object) =>
        folderWith(
          { 'Chart.yaml': chartYaml('test').replace('1.0.0', `${Object.keys(properties).length}.0.0`) },
          chartOf(
            [widget('a.example')],
            [crd('a.example', { properties, annotations: { [INJECT]: '$(NS)/$(NAME)' } })],
          ),
        );
      const live = () => user.live('crd/widgets.a.example');
      const fields = async () =>
        Object.keys((await live()).spec.versions[0].schema.openAPIV3Schema.properties.spec.properties);
      await ok(fixup('install', 'a', version(SIZE)));
      expect((await live()).metadata.annotations?.[INJECT]).toBeUndefined();
      expect(await manifestOf('a')).not.toContain('CustomResourceDefinition');

      const newer = version({ ...SIZE, colour: { type: 'string' } });
      await ok(fixup('upgrade', 'a', newer, '--skip-crds'));
      expect(await fields()).toEqual(['size']);
      await ok(fixup('upgrade', 'a', newer));
      expect(await fields()).toEqual(['colour', 'size']);
      expect((await ok(fixup('upgrade', 'a', version(SIZE)))).stderr).toMatch(/stays as it is/);
      await ok(user.helm('uninstall', 'a'));
      expect(await fields()).toEqual(['colour', 'size']);
    });

    it('is taken from the enabled subcharts only, by the values that an upgrade reuses too', async () => {
      const { user } = cluster;
      const dependency = (name: string) => `- {name: ${name}, version: 1.0.0, condition: ${name}.enabled}\n`;
      const chart = folderWith({
        'Chart.yaml': chartYaml('parent', `dependencies:\n${dependency('packed')}${dependency('plain')}`),
        'values.yaml': 'packed: {enabled: false}\nplain: {enabled: true}\n',
        // It applies to the files of the folder, and not within an archive.
        '.helmignore': '*.json\n',
        'charts/plain/Chart.yaml': chartYaml('plain'),
        'charts/plain/crds/crd.yaml': crd('plain.b.example'),
      });
      const packed = folderWith({
        'Chart.yaml': chartYaml('packed'),
        'crds/deep/crd.json': JSON.stringify(parse(crd('packed.b.example'))),
        'crds/README.md': 'No manifest.',
      });
      await ok(user.helm('package', packed, '-d', `${chart}/charts`));
      const input = 'packed: {enabled: true}\nplain: {enabled: false}\n';
      await ok(user.run('helm-fixup', ['install', 'b', chart, '-f', '-'], { input }));
      await user.kubectl(['delete', 'crd/widgets.packed.b.example']);
      await ok(fixup('upgrade', 'b', chart));
      expect(await user.crds('.b.example')).toEqual([expect.stringContaining('widgets.packed.b.example')]);
    });

    it.for([
      ['looks for', '{{ if .Capabilities.APIVersions.Has "GROUP/v1" }}\nWIDGET{{ end }}'],
      ['looks up objects of', '{{ $all := lookup "GROUP/v1" "Widget" "" "" }}\nWIDGET'],
      [
        'finds',
        '{{ if not (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "widgets.GROUP") }}{{ fail "no CRD" }}{{ end }}\nWIDGET',
      ],
      ['demands', '{{ if not (.Capabilities.APIVersions.Has "GROUP/v1") }}{{ fail "no CRD" }}{{ end }}\nWIDGET'],
    ])('is served by the time that a template %s it', async ([how, template]) => {
      const name = how!.replaceAll(' ', '-');
      const group = `${name}.example`;
      const chart = folderWith({
        'Chart.yaml': chartYaml(name),
        'crds/crd.yaml': `${crd(group)}---\n${configMap(name)}`,
        'templates/widget.yaml': template!.replace('GROUP', group).replace('WIDGET', widget(group)),
      });
      const patch = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.${group}, labels: {a: b}}}`;
      const { stderr } = await ok(fixup('install', name, chart, '--patch', patch));
      expect(stderr).toMatch(/^helm-fixup: \d+ changes, 0 warnings$/m);
      expect(await cluster.user.live(`widgets.${group}/first`)).toBeDefined();
      expect(await cluster.user.live(`configmap/${name}`)).toBeDefined();
      expect((await cluster.user.live(`crd/widgets.${group}`)).metadata.labels).toEqual({ a: 'b' });
    });

    it('is converted where the cluster no longer serves its API', async () => {
      const spec = {
        group: 'old.example',
        version: 'v1',
        scope: 'Namespaced',
        names: { kind: 'Widget', plural: 'widgets' },
      };
      const metadata = { name: 'widgets.old.example', annotations: { 'helm.sh/hook': 'crd-install' } };
      const old = object('apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', metadata, { spec });
      const chart = chartOf([widget('old.example'), old], [old]);
      await ok(fixup('install', 'old', chart));
      expect((await cluster.user.live('widgets.old.example/first')).spec).toEqual({ size: 3 });
      expect((await ok(fixup('template', chart, '--include-crds'))).stdout).toMatch(
        /^---\n# Source: test\/crds\/0.yaml\napiVersion: apiextensions.k8s.io\/v1\n/,
      );
      expect((await ok(fixup('template', chart))).stdout).not.toContain('CustomResourceDefinition');
    });

    it('takes nothing along that belongs in the release', async () => {
      const kustomization = folderWith({
        'kustomization.yaml': 'resources: [all.yaml, more.yaml]\n',
        'more.yaml': configMap('added'),
      });
      await ok(
        fixup('install', 'along', chartOf([configMap('along')], [crd('along.example')]), '--kustomize', kustomization),
      );
      const { stdout } = await ok(cluster.user.helm('get', 'manifest', 'along'));
      expect(stdout.match(/(?<=^ {2}name: ).*/gm)!.sort()).toEqual(['added', 'along', 'along-helm-fixup-options']);
    });

    it('does not take a CRD out of a release that had it as a template', async () => {
      const { user } = cluster;
      await ok(fixup('install', 'c', chartOf([crd('c.example'), widget('c.example')])));
      const { uid } = (await user.live('widgets.c.example/first')).metadata;
      await ok(fixup('upgrade', 'c', chartOf([widget('c.example')], [crd('c.example')])));
      expect((await user.live('widgets.c.example/first')).metadata.uid).toBe(uid);
      await ok(user.helm('uninstall', 'c'));
      expect(await user.live('crd/widgets.c.example')).toBeDefined();
    });

    it('is not written where Helm, or --strict, refuses the command', async () => {
      const odd = object('v1', 'ConfigMap', 'odd', { datta: {} });
      const chart = chartOf([odd], [crd('d.example')]);
      expect(await failed(fixup('install', 'd', chart, '--wiat'))).toContain('unknown flag: --wiat');
      expect(await failed(fixup('install', 'd', chart, '--strict'))).toMatch(/datta[^]*1 warning under --strict/);
      expect(await failed(fixup('install', 'd', chart, '-n', 'nowhere'))).toContain('Add --create-namespace');
      const demanding = folderWith(
        { 'templates/need.yaml': '{{ required "give a name" .Values.name }}' },
        chartOf([], [crd('d.example')]),
      );
      expect(await failed(fixup('install', 'd', demanding))).toContain('give a name');
      const needy = folderWith(
        {
          'templates/need.yaml':
            '{{ if not (.Capabilities.APIVersions.Has "d.example/v1") }}{{ fail "no CRD" }}{{ end }}',
        },
        chartOf([], [crd('d.example')]),
      );
      expect(await failed(fixup('install', 'd', needy, '--crds=omit'))).toContain('no CRD');
      expect(await cluster.user.crds('.d.example')).toEqual([]);
    });
  });

  describe('a templated CRD', () => {
    it('is created first and stays in the release, which plain Helm then upgrades and uninstalls', async () => {
      const { user } = cluster;
      const chart = (properties: object) => chartOf([crd('e.example', { properties }), widget('e.example')]);
      await ok(fixup('install', 'e', chart(SIZE)));
      expect(await manifestOf('e')).toContain('name: widgets.e.example');
      await ok(user.helm('upgrade', 'e', chart({ ...SIZE, colour: { type: 'string' } })));
      await ok(user.helm('rollback', 'e'));
      await ok(user.helm('uninstall', 'e'));
      expect(await user.live('crd/widgets.e.example')).toBeUndefined();
    });

    it('gets a new version ahead of the upgrade that uses it, but only from its own release', async () => {
      const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
      const versions = ['v1', 'v2'].map((name) => ({ name, served: true, storage: name === 'v1', schema }));
      const newer = chartOf([crd('f.example', { spec: { versions } }), widget('f.example').replace('/v1', '/v2')]);
      await ok(fixup('install', 'f', chartOf([crd('f.example')])));
      expect(await failed(fixup('install', 'other', newer))).toContain('belongs to the release f in default');
      await ok(fixup('upgrade', 'f', newer));
      expect(await cluster.user.live('widgets.v2.f.example/first')).toBeDefined();
    });
  });

  it('writes nothing on a dry run', async () => {
    const objects = [crd('one.g.example'), widget('one.g.example'), widget('two.g.example'), configMap('g')];
    const chart = chartOf(objects, [crd('two.g.example')]);
    const { stdout, stderr } = await ok(fixup('install', 'g', chart, '--dry-run=server'));
    expect(stdout).toContain('kind: ConfigMap');
    expect(stderr).toContain('planned: create the CRD widgets.two.g.example');
    expect(stdout).toContain('kind: Widget');
    await ok(fixup('upgrade', '--install', 'g', chart, '--dry-run'));
    expect(await cluster.user.crds('.g.example')).toEqual([]);
    await failed(cluster.user.helm('status', 'g'));
  });

  describe('namespaces', () => {
    it('stops before any write at one that will not exist, and prints the --move for it', async () => {
      const chart = chartOf([configMap({ name: 'h', namespace: 'elsewhere' })], [crd('h.example')]);
      expect(await failed(fixup('install', 'h', chart))).toMatch(/ConfigMap elsewhere\/h.* with: --move elsewhere\n$/);
      expect(await cluster.user.crds('.h.example')).toEqual([]);
      await ok(fixup('install', 'h', chart, '--move', 'elsewhere'));
      expect(await cluster.user.live('configmap/h')).toBeDefined();
    });

    it('takes one that a hook creates for one that will exist', async () => {
      const hook = object('v1', 'Namespace', { name: 'hooked', annotations: { 'helm.sh/hook': 'pre-install' } });
      await ok(fixup('install', 'i', chartOf([hook, configMap({ name: 'i', namespace: 'hooked' })])));
    });

    it.for([
      ['exists', [], false],
      ['created', ['--create-namespace'], helm === 'helm4'],
      ['absent', [], true],
      ['client-side', ['--create-namespace', ...(helm === 'helm4' ? ['--server-side=false'] : [])], false],
    ] as const)("installs a chart that has the release's own: %s", async ([name, flags, stays]) => {
      if (name === 'exists') await cluster.user.kubectl(['create', 'namespace', name]);
      const release = ['own', chartOf([namespace(name), configMap('own')]), '-n', name, '--strict'];
      await ok(fixup('install', ...release, ...flags));
      await ok(fixup('upgrade', ...release));
      expect((await manifestOf('own', '-n', name)).includes('kind: Namespace')).toBe(stays);
      expect(await cluster.user.live(`namespace/${name}`)).toBeDefined();
    });
  });
});
