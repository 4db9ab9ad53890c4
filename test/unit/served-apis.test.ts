import { expect, it } from 'vitest';
import { Findings } from '../../src/findings/recorder.ts';
import type { FixContext } from '../../src/fixes/fix.ts';
import { upgradeApis } from '../../src/fixes/repair/upgrade-apis/index.ts';
import { resourcesOver } from '../../src/fixes/resource.ts';
import { objectsIn, readStream } from '../../src/manifest/stream.ts';
import { object, stream } from '../support/objects.ts';

function on(served: string[], ...documents: string[]) {
  const objects = objectsIn(readStream(stream(...documents), 'stdin'));
  const findings = new Findings();
  const context = { options: { upgradeApis: false, drops: [] }, served: new Set(served) } as unknown as FixContext;
  findings.step('upgrade-apis', (recorder) => upgradeApis.run(resourcesOver(objects, recorder), context));
  return { objects, warnings: findings.at('warning') };
}

it('converts what the cluster does not serve, and leaves the rest with no warning', () => {
  const { objects, warnings } = on(
    ['batch/v1beta1/CronJob'],
    object('batch/v1beta1', 'CronJob', 'a'),
    object('rbac.authorization.k8s.io/v1beta1', 'Role', 'a'),
  );
  expect(objects.map(({ id }) => id.apiVersion)).toEqual(['batch/v1beta1', 'rbac.authorization.k8s.io/v1']);
  expect(warnings).toEqual([]);
});

it.for([
  [[], 'apps/v1'],
  [['apps/v1beta2/Deployment'], 'apps/v1beta2'],
] as const)('where %j is served, an autoscaler names its workload by %s', ([served, apiVersion]) => {
  const spec = { scaleTargetRef: { apiVersion: 'apps/v1beta2', kind: 'Deployment', name: 'a' } };
  const { objects } = on([...served], object('autoscaling/v1', 'HorizontalPodAutoscaler', 'a', { spec }));
  expect(objects[0].string(['spec', 'scaleTargetRef', 'apiVersion'])).toBe(apiVersion);
});

it('keeps a PodSecurityPolicy for a cluster that still has the kind', () => {
  const policy = object('extensions/v1beta1', 'PodSecurityPolicy', 'a');
  expect(on(['policy/v1beta1/PodSecurityPolicy'], policy).objects).toMatchObject([
    { dropped: false, id: { apiVersion: 'policy/v1beta1' } },
  ]);
  expect(on([], policy).objects).toMatchObject([{ dropped: true }]);
});
