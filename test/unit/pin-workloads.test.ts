// pin-claim-templates, pin-jobs and pin-replicas on typed facts.
import { describe, expect, it } from 'vitest';
import { pinClaimTemplates } from '../../src/fixes/pin/pin-claim-templates.ts';
import { pinJobs } from '../../src/fixes/pin/pin-jobs.ts';
import { pinReplicas } from '../../src/fixes/pin/pin-replicas.ts';
import type { LiveObject } from '../../src/kubernetes/live-object.ts';
import type { Fields } from '../../src/yaml/value.ts';
import { asLive, manifest, pinned, read, workload, type Situation, type Strings } from '../support/pin-facts.ts';

describe('pin-claim-templates', () => {
  const set = (metadata: Fields, storage = '1Gi') =>
    manifest('apps/v1', 'StatefulSet', 'db', {
      spec: {
        volumeClaimTemplates: [
          { metadata: { name: 'data', ...metadata }, spec: { resources: { requests: { storage } } } },
        ],
      },
    });
  const old = { labels: { chart: 'db-1' } };

  it.for<Fields>([{ labels: { chart: 'db-2' } }, {}, { ...old, annotations: { backup: 'daily' } }])(
    'keeps the live metadata: %j',
    (next) => {
      const live = [set({ ...old, creationTimestamp: null })];
      const { output, held } = pinned(pinClaimTemplates, [set(old)], [set(next, '1024Mi')], { live });
      expect([output, held]).toEqual([[set(old, '1024Mi')], ['StatefulSet/db']]);
    },
  );

  it.for([
    set({ name: 'store' }),
    set({ annotations: { 'volume.beta.kubernetes.io/storage-class': 'fast' } }),
    set({}, '2Gi'),
    set({ ...old, annotations: {} }),
  ])('leaves alone another claim, and equal metadata: %#', (next) => {
    const { output, held } = pinned(pinClaimTemplates, [set(old)], [next]);
    expect([output, held]).toEqual([[next], []]);
  });
});

describe.each([{}, { storesNothing: true }] as const)('pin-jobs %j', (host) => {
  const job = (labels: Strings, container: Fields = {}, annotations: Strings = { 'checksum/script': 'a' }) =>
    manifest('batch/v1', 'Job', 'seed', {
      spec: {
        template: {
          metadata: { labels, annotations },
          spec: { containers: [{ image: 'seed:1', resources: { limits: { cpu: 0.5 } }, ...container }] },
        },
      },
    });
  const [old, next] = [{ chart: 'app-1' }, { chart: 'app-2', team: 'web' }];
  const controllers = { 'batch.kubernetes.io/controller-uid': '1', 'controller-uid': '1', 'job-name': 'seed' };
  const live = [
    job({ ...old, ...controllers }, { imagePullPolicy: 'IfNotPresent', resources: { limits: { cpu: '500m' } } }),
  ];
  const upgrade = (chart: LiveObject, more: Situation = {}) =>
    pinned(pinJobs, [job(old)], [chart], { ...host, live, ...more });

  it("keeps the old labels, without the controller's", () => {
    const { output, held } = upgrade(job(next));
    expect([output, held]).toEqual([[job(old)], ['Job/seed']]);
  });

  it.for<[string, LiveObject, Situation?]>([
    ['is the same', job(old)],
    ['runs something else', job(next, { image: 'seed:2' })],
    ['has another checksum', job(next, {}, { 'checksum/script': 'b' })],
    ['is gone', job(next), { live: [] }],
    ['is to be made anew', job(next), { recreate: [{ kind: 'Job', name: 'seed' }] }],
    ['is a hook', { ...job(next), metadata: { name: 'seed', annotations: { 'helm.sh/hook': 'post-upgrade' } } }],
  ])('leaves alone a Job that %s', ([, chart, more]) => {
    const { output, held } = upgrade(chart, more);
    expect([output, held]).toEqual([[chart], []]);
  });
});

describe('pin-replicas', () => {
  const web = (replicas: number) => workload('web', { app: 'web' }, {}, {}, { replicas });
  const autoscaler = (name: string) =>
    manifest('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
      spec: { scaleTargetRef: { kind: 'Deployment', name } },
    });
  const own = autoscaler('web');
  const managedFields = [{ manager: 'kube-controller-manager', fieldsV1: { 'f:spec': { 'f:replicas': {} } } }];
  const scaledTo = (count: number) => ({ live: [{ ...web(count), metadata: { name: 'web', managedFields } }] });
  const count = (installed: LiveObject[], chart: LiveObject[], situation: Situation) =>
    (pinned(pinReplicas, installed, chart, { autoscalers: [asLive(own)], ...situation }).output[0]!.spec as Fields)
      .replicas;

  it('keeps the live count, at the next upgrade too, whoever made the autoscaler', () => {
    expect(count([web(2), own], [web(2), own], scaledTo(5))).toBe(5);
    expect(count([web(5), own], [web(2), own], scaledTo(5))).toBe(5);
    expect(count([web(2)], [web(2)], scaledTo(5))).toBe(5);
  });

  it("takes the chart's count where no autoscaler has chosen, or will go on choosing", () => {
    expect(count([web(2), own], [web(3), own], {})).toBe(3);
    expect(count([web(2)], [web(3)], { ...scaledTo(5), autoscalers: [] })).toBe(3);
    expect(count([web(2), own], [web(3)], scaledTo(5))).toBe(3);
    expect(count([web(2), own], [web(3), autoscaler('api')], scaledTo(5))).toBe(3);
  });

  it('lets the chart stop a workload, and start one that a person has stopped', () => {
    expect(count([web(2), own], [web(0), own], scaledTo(5))).toBe(0);
    expect(count([web(2), own], [web(2), own], scaledTo(0))).toBe(2);
  });

  it('keeps the 0 of a scaler that runs the autoscaler, while that stays', () => {
    const keda = manifest('keda.sh/v1alpha1', 'ScaledObject', 'web', {});
    const ownerReferences = [{ apiVersion: keda.apiVersion, kind: keda.kind, name: 'web', uid: '1' }];
    const situation = {
      ...scaledTo(0),
      autoscalers: [asLive({ ...own, metadata: { name: 'keda-web', ownerReferences } })],
    };
    expect(count([web(2), keda], [web(2), keda], situation)).toBe(0);
    expect(count([web(2), keda], [web(2)], situation)).toBe(2);
  });

  it('leaves the count out where hooks could make it stale, but only under a server-side apply', () => {
    const hooked = { ...scaledTo(5), earlyHooks: read([manifest('batch/v1', 'Job', 'migrate', {})]) };
    expect(count([web(2)], [web(2)], { ...hooked, applyMethod: 'server-side' })).toBeUndefined();
    expect(count([web(2)], [web(2)], hooked)).toBe(5);
  });
});
