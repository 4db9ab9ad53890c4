// The cures that write CRDs or the history, killed after each write or stopped by a hook.
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { crd, object, stream } from '../support/objects.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { editManifest } from '../support/stored-release.ts';
import { versionedCrd, widget, wordyCrds } from './crd-shapes.ts';
import { chart, GATE, make, Scenario } from './plan-scenario.ts';

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  /** Each brings a release to where its cures are due, and gives the next chart and what must hold after it. */
  const CURES = {
    async 'a dropped CRD version, an adopted CRD and a pending revision'(release: Scenario, group: string) {
      const widgets = (...names: string[]) => versionedCrd(group, 'Widget', names);
      const gadgets = crd(group, { kind: 'Gadget' });
      await release.install(chart([widgets('v1')], { 'crds/gadgets.yaml': gadgets }));
      const theirs = await release.create(widget(group, 'theirs', { size: 7 }));
      await ok(release.helm('upgrade', chart([widgets('v1', 'v2')])));
      await release.leavePending(90);
      async function expectCured() {
        expect((await release.get('CustomResourceDefinition', `widgets.${group}`)).status.storedVersions).toEqual([
          'v2',
        ]);
        const { annotations } = (await release.get('CustomResourceDefinition', `gadgets.${group}`)).metadata;
        expect(annotations).toMatchObject({ 'meta.helm.sh/release-name': 'rel', 'helm.sh/resource-policy': 'keep' });
        // Plain Helm's uninstall goes by the stored manifest.
        expect((await ok(release.helm('get manifest'))).stdout).toContain('helm.sh/resource-policy: keep');
      }
      return { theirs, version: 'v2', next: chart([widgets('v2'), gadgets, GATE]), expectCured };
    },
    async 'a release that is too large'(release: Scenario, group: string) {
      await release.install(chart(wordyCrds(group, 1)));
      const theirs = await release.create(widget(group, 'theirs', { size: 7 }));
      async function expectCured() {
        expect((await ok(release.helm('get manifest'))).stdout).not.toContain('openAPIV3Schema');
        const { spec } = await release.get('CustomResourceDefinition', `widgets.${group}`);
        expect(JSON.stringify(spec).length).toBeGreaterThan(300_000);
      }
      return { theirs, version: 'v1', next: chart([...wordyCrds(group, 6000), GATE]), expectCured };
    },
  };

  async function prepared(cure: keyof typeof CURES) {
    const release = await Scenario.create(cluster, 'interrupted');
    const group = `${release.namespace}.example`;
    const { theirs, version, next, expectCured } = await CURES[cure](release, group);
    async function expectNothingLost() {
      const { metadata, spec } = await release.user.live(`widgets.${version}.${group}/theirs`, release.namespace);
      expect([metadata.uid, spec]).toEqual([theirs.metadata.uid, { size: 7 }]);
    }
    async function expectFinished() {
      await expectNothingLost();
      await expectCured();
      expect((await release.history()).filter((status) => !/superseded|failed/.test(status))).toEqual(['deployed']);
    }
    return { release, next, expectNothingLost, expectFinished };
  }

  describe.each(Object.keys(CURES) as (keyof typeof CURES)[])('%s', (cure) => {
    it('loses nothing where it is killed after each write in turn', async () => {
      const { release, next, expectNothingLost, expectFinished } = await prepared(cure);
      expect(await release.killedAtEachWrite(['upgrade', next], expectNothingLost)).toBeGreaterThan(4);
      await expectFinished();
    });

    it('loses nothing where the pre-upgrade hook fails, and the same command then finishes', async () => {
      const { release, next, expectNothingLost, expectFinished } = await prepared(cure);
      await release.create(make('ConfigMap', 'closed'));
      expect(await failed(release.fixup('upgrade', next))).toContain('pre-upgrade');
      await expectNothingLost();
      await release.delete('ConfigMap', 'closed');
      await ok(release.fixup('upgrade', next));
      await expectFinished();
    });
  });

  // test/e2e/stored-apis.test.ts kills this cure.
  it('leaves a release that Helm can use where the hook fails after its stored manifest was converted', async () => {
    const release = await Scenario.create(cluster, 'converted');
    const ingress = (servicePort: number) =>
      object('extensions/v1beta1', 'Ingress', 'web', { spec: { backend: { serviceName: 'web', servicePort } } });
    const live = async () => {
      const { metadata, spec } = await release.user.live('ingress/web', release.namespace);
      return [metadata.uid, spec.defaultBackend.service.port.number];
    };
    await ok(release.fixup('install', chart([ingress(80)])));
    await editManifest(release.user, ['rel', 1, release.namespace], () => stream(ingress(80)));
    const [uid] = await live();
    const next = chart([ingress(81), GATE]);

    await release.create(make('ConfigMap', 'closed'));
    expect(await failed(release.fixup('upgrade', next))).toMatch(/revision 1 is converted[^]*pre-upgrade/);
    expect(await release.history()).toEqual(['deployed', 'failed']);
    expect(await live()).toEqual([uid, 80]);

    await release.delete('ConfigMap', 'closed');
    await ok(release.fixup('upgrade', next));
    expect(await live()).toEqual([uid, 81]);
    await ok(release.helm('rollback', '1'));
    expect(await live()).toEqual([uid, 80]);
  });
});
