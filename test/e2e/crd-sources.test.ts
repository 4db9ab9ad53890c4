// CRDs from a chart's crds/ folder, and to a chart of their own.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { kubectlReads } from '../support/kubectl-reading.ts';
import { configMap, conversion, crd, INJECT, widget } from '../support/objects.ts';
import { registryOf } from '../support/registry.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

/** Two files in crds/, neither of which starts with `---`. */
function chartWithCrds(group: string) {
  const annotations = { [INJECT]: '$(CERTIFICATE_NAMESPACE)/$(CERTIFICATE_NAME)', note: 'stays' };
  return chartOf([configMap(group)], [crd(group, { annotations }), crd(group, { kind: 'Gadget' })]);
}

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);

  async function expectRepaired(group: string) {
    const { annotations } = (await cluster.user.live(`crd/widgets.${group}`)).metadata;
    expect([annotations[INJECT], annotations.note]).toEqual([undefined, 'stays']);
    expect(await cluster.user.live(`crd/gadgets.${group}`)).toBeDefined();
  }

  async function packed(chart: string) {
    const folder = folderWith();
    await ok(cluster.user.helm('package', chart, '--destination', folder));
    return join(folder, 'test-1.0.0.tgz');
  }

  it("repairs a chart folder's CRDs after Helm has installed them", async () => {
    const chart = chartWithCrds('folder.example');
    await ok(cluster.user.fixed(['install', 'folder', chart], ['--crds=apply', `--crds-from=${chart}`]));
    await expectRepaired('folder.example');
  });

  it('takes them from an archive', async () => {
    const chart = await packed(chartWithCrds('archive.example'));
    await ok(
      cluster.user.fixed(['install', 'archive', chart, '--skip-crds'], ['--crds=apply', `--crds-from=${chart}`]),
    );
    await expectRepaired('archive.example');
  });

  it("takes them from a registry, with the calling Helm's flags", async () => {
    const chart = `oci://${await registryOf(readFileSync(await packed(chartWithCrds('oci.example'))))}/charts/test`;
    await ok(
      cluster.user.fixed(
        ['install', 'oci', chart, '--version=1.0.0', '--plain-http'],
        ['--crds=apply', `--crds-from=${chart}`],
      ),
    );
    await expectRepaired('oci.example');
  });

  it('takes them from a registry with no option, under helm fixup install', async () => {
    const chart = `oci://${await registryOf(readFileSync(await packed(chartWithCrds('pulled.example'))))}/charts/test`;
    await ok(cluster.user.helm('fixup', 'install', 'pulled', chart, '--version=1.0.0', '--plain-http'));
    await expectRepaired('pulled.example');
  });

  it('keeps them inline only with --skip-crds, and then marks them', async () => {
    const { user } = cluster;
    const chart = chartWithCrds('inline.example');
    const args = ['--crds=inline', `--crds-from=${chart}`];
    expect(await failed(user.fixed(['template', chart], args))).toContain('Give Helm --skip-crds');
    await ok(user.fixed(['install', 'inline', chart, '--skip-crds'], args));
    await ok(user.helm('uninstall', 'inline'));
    await expectRepaired('inline.example');
  });

  it('uses the Helm on PATH in a pipe, and doubles no CRD', async () => {
    const { user } = cluster;
    const chart = chartWithCrds('pipe.example');
    for (const flags of [[], ['--include-crds']]) {
      const { stdout: input } = await ok(user.helm('template', chart, ...flags));
      const { stdout } = await ok(
        user.run('helm-fixup', ['-n', 'shop', '--crds=only', `--crds-from=${chart}`], { input }),
      );
      expect((await kubectlReads(stdout)).map(({ metadata }) => metadata.name)).toEqual([
        'widgets.pipe.example',
        'gadgets.pipe.example',
      ]);
    }
  });

  it('writes a chart that lints, installs anywhere, upgrades, and leaves its CRDs', async () => {
    const { user } = cluster;
    const description = 'Takes {{ .Values.x }}, {{- "}}" -}}, {{{, <no value> and `ticks`.';
    // Helm deletes `<no value>` from the source chart's output too.
    const inSource = description.replace('<no value>', '<no <no value>value>');
    const source = (more: object) =>
      chartOf([
        crd('chart.example', {
          annotations: { [INJECT]: 'operator/serving' },
          spec: conversion(undefined),
          properties: { size: { type: 'integer', description: inSource }, ...more },
        }),
        configMap('a'),
      ]);
    const folder = join(folderWith(), 'Widget CRDs');
    const deploy = async (more: object) => {
      await ok(user.fixed(['template', source(more), '-n', 'operator'], [`--crds-chart=${folder}`]));
      await ok(user.helm('lint', '--strict', folder));
      await ok(user.helm('upgrade', '--install', 'crds', folder, '-n', 'elsewhere', '--create-namespace'));
    };
    await deploy({});
    await deploy({ colour: { type: 'string' } });
    await user.kubectl(['create', '-f', '-'], widget('chart.example'));
    await ok(user.helm('uninstall', 'crds', '-n', 'elsewhere'));
    const { metadata, spec } = await user.live('crd/widgets.chart.example');
    expect(metadata.annotations[INJECT]).toBe('operator/serving');
    expect(spec.conversion.webhook.clientConfig.service.namespace).toBe('operator');
    expect(spec.versions[0].schema.openAPIV3Schema.properties.spec.properties).toEqual({
      colour: { type: 'string' },
      size: { type: 'integer', description },
    });
    expect(await user.live('widgets.chart.example/first')).toBeDefined();
  });

  it('hands the CRDs of a live release to their own chart, by the steps in the docs', async () => {
    const { user } = cluster;
    const [chart, folder] = [chartOf([crd('handed.example'), configMap('handed')]), join(folderWith(), 'handed-crds')];
    await ok(user.fixed(['install', 'handed', chart]));
    await user.established('widgets.handed.example');
    await user.kubectl(['create', '-f', '-'], widget('handed.example'));
    await ok(user.fixed(['upgrade', 'handed', chart], ['--protect']));
    await ok(user.fixed(['upgrade', 'handed', chart], [`--crds-chart=${folder}`]));
    await ok(user.helm('install', 'handed-crds', folder, '--take-ownership'));
    await ok(user.helm('upgrade', 'handed-crds', folder));
    await ok(user.helm('uninstall', 'handed', 'handed-crds'));
    expect(await user.live('widgets.handed.example/first')).toBeDefined();
  });
});
