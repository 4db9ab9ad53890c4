// The pins of workloads, with the real Helm and controllers. Their verdicts are in test/unit/pin-*.test.ts.
import { set } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { chart, claimSpec, hook, job, make, Scenario, service, workload } from './plan-scenario.ts';

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  it('keeps what cannot change, also after a failed plain upgrade, and lets plain Helm roll back', async () => {
    const release = await Scenario.create(cluster, 'pins');
    const version = (n: number) => {
      const [labels, image, ofChart] = [{ app: `web-${n}` }, `app:${n}`, { chart: `app-${n}` }];
      const volumeClaimTemplates = [{ metadata: { name: 'data', labels: ofChart }, spec: claimSpec() }];
      return chart([
        service('web', { selector: labels }),
        workload('Deployment', 'web', { image, labels }),
        workload('StatefulSet', 'db', { image, volumeClaimTemplates }),
        set(job('seed', 'seed:1'), 'spec.template.metadata.labels', ofChart),
      ]);
    };
    const uids = () =>
      Promise.all(
        Object.entries({ Deployment: 'web', StatefulSet: 'db', Job: 'seed' }).map(
          async ([kind, name]) => (await release.get(kind, name)).metadata.uid,
        ),
      );
    const webImage = async () => (await release.get('Deployment', 'web')).spec.template.spec.containers[0].image;
    const selector = async () => (await release.get('Service', 'web')).spec.selector;
    await release.install(version(1));
    const [before, outages] = [await uids(), await release.watchOutages()];
    await failed(release.helm('upgrade', version(2)));
    expect(await selector()).toEqual({ app: 'web-2' });

    const { stderr } = await release.upgrade(version(2));
    for (const told of ['keeps its selector', 'keeps the metadata of its claim templates', 'does not run again'])
      expect(stderr).toContain(told);
    expect([await webImage(), await selector()]).toEqual(['app:2', { app: 'web-1' }]);

    await ok(release.helm('rollback', '1'));
    expect([await webImage(), await selector()]).toEqual(['app:1', { app: 'web-1' }]);
    expect([await uids(), outages]).toEqual([before, new Set()]);
  });

  it.runIf(helm === 'helm4')("leaves an autoscaler's count to the autoscaler while hooks run", async () => {
    const release = await Scenario.create(cluster, 'stale');
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
    const version = (n: number) =>
      chart([
        workload('Deployment', 'web', { image: `app:${n}` }),
        make('HorizontalPodAutoscaler', 'web', { spec: { maxReplicas: 9, scaleTargetRef } }),
        job('migrate', 'migrate:1', hook('pre-upgrade').annotations),
      ]);
    await release.install(version(1));
    await release.patch('Deployment', 'web/scale', { spec: { replicas: 3 } }, 'kube-controller-manager');
    await ok(release.fixup('upgrade', version(2)));
    expect((await release.get('Deployment', 'web')).spec.replicas).toBe(3);
    expect((await release.manifests()).at(-1)).not.toContain('replicas:');
  });
});
