// The states and events here are worded as a kubelet and a scheduler word them.
import { expect, it } from 'vitest';
import { causesOf, causesOfDeleted } from '../../src/deploy/explain/causes.ts';
import type { LiveObject } from '../../src/kubernetes/live-object.ts';
import { whyNotReady } from '../../src/kubernetes/readiness.ts';

const live = (apiVersion: string, kind: string, name: string, { metadata, ...rest }: any = {}): LiveObject => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'shop', uid: name, ...metadata },
  ...rest,
});
const WEB = live('apps/v1', 'Deployment', 'web');
const pod = (name: string, status: object, rest: any = {}) =>
  live('v1', 'Pod', name, {
    status: { phase: 'Pending', ...status },
    ...rest,
    metadata: { labels: { 'pod-template-hash': 'abc' }, ownerReferences: [{ name: 'web-abc' }], ...rest.metadata },
  });
const container = (state: object, lastState?: object) => ({
  containerStatuses: [{ name: 'app', image: 'app:1', ready: false, state, lastState }],
});
const waiting = (reason: string, message?: string) => container({ waiting: { reason, message } });
const event = (about: string, reason: string, message: string, second = 0) =>
  live('v1', 'Event', 'event', {
    involvedObject: { kind: 'Pod', name: about, uid: about },
    reason,
    message,
    lastTimestamp: new Date(second * 1000).toISOString(),
  });
const causes = (pods: LiveObject[], events: LiveObject[] = [], claims: LiveObject[] = []) =>
  causesOf(WEB, { pods, events, claims });

it('names a missing Secret, in a variable or in a volume', () => {
  const missing = 'secret "db" not found';
  expect(
    causes([pod('a', waiting('CreateContainerConfigError', missing))], [event('a', 'Failed', missing)]).lines,
  ).toEqual([`Pod a: container app has not started: CreateContainerConfigError: ${missing}`]);
  const mount = `MountVolume.SetUp failed for volume "tls" : ${missing}`;
  expect(causes([pod('a', waiting('ContainerCreating'))], [event('a', 'FailedMount', mount)]).lines).toEqual([
    'Pod a: container app has not started: ContainerCreating',
    `event: FailedMount: ${mount}`,
  ]);
});

it('follows a pod that has no node to its claim', () => {
  const conditions = [
    { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: '0/3 nodes are available' },
  ];
  const spec = { volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] };
  const claims = ['data', 'other'].map((name) => live('v1', 'PersistentVolumeClaim', name));
  expect(
    causes([pod('a', { conditions }, { spec })], [event('data', 'ProvisioningFailed', 'no class')], claims).lines,
  ).toEqual([
    'Pod a: it has no node: Unschedulable: 0/3 nodes are available',
    'PersistentVolumeClaim shop/data: it is not bound to a volume',
    'event: ProvisioningFailed: no class',
  ]);
});

it("tells pods with one cause once, and leaves out ready ones and another workload's", () => {
  const pulling = waiting('ErrImagePull', 'not found');
  const pods = [
    pod('old', waiting('x'), { metadata: { deletionTimestamp: 'now' } }),
    ...['a', 'b', 'c'].map((name) => pod(name, pulling)),
    pod('ready', { conditions: [{ type: 'Ready', status: 'True' }] }),
    pod('other', waiting('y'), { metadata: { ownerReferences: [{ name: 'web-admin-abc' }] } }),
  ];
  expect(causes(pods)).toEqual({
    lines: [
      'Pod a, and 2 more like it: container app cannot pull app:1: ErrImagePull: not found',
      'Pod old: it is being deleted',
    ],
    logs: undefined,
    cannotPull: true,
  });
});

it('blames the init container that has not ended well', () => {
  const initContainerStatuses = [
    { name: 'first', state: { terminated: { exitCode: 0 } } },
    { name: 'second', state: { terminated: { exitCode: 3, reason: 'Error' } } },
  ];
  expect(causes([pod('a', { initContainerStatuses, ...waiting('PodInitializing') })])).toMatchObject({
    lines: ['Pod a: container second exited with 3 (Error)'],
    logs: ['a', '-c', 'second', '-n', 'shop'],
  });
});

it('shows the latest events, and nothing that a container has printed', () => {
  const terminated = { exitCode: 137, reason: 'OOMKilled', message: 'PRINTED' };
  const events = [
    event('a', 'Unhealthy', 'Readiness probe failed: HTTP probe failed with statuscode: 503', 4),
    event('a', 'Unhealthy', 'Liveness probe failed: PRINTED', 3),
    event('a', 'FailedPostStartHook', 'Exec lifecycle hook failed - message: "PRINTED"', 2),
    event('a', 'Oldest', 'is left out', 1),
    event('b', 'Foreign', 'is left out', 5),
  ];
  expect(
    causes([pod('a', container({ waiting: { reason: 'CrashLoopBackOff' } }, { terminated }))], events).lines,
  ).toEqual([
    'Pod a: container app is in CrashLoopBackOff; it last exited with 137 (OOMKilled)',
    'event: FailedPostStartHook',
    'event: Unhealthy: Liveness probe failed',
    'event: Unhealthy: Readiness probe failed: HTTP probe failed with statuscode: 503',
  ]);
});

it('names the pod that holds a deleted claim', () => {
  const claim = live('v1', 'PersistentVolumeClaim', 'data', { metadata: { deletionTimestamp: 'now' } });
  const user = pod('debug', {}, { spec: { volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] } });
  expect(causesOf(claim, { pods: [user, pod('other', {})], claims: [], events: [] }).lines).toEqual([
    'Pod debug still mounts it',
  ]);
});

it("takes only this run's events for a hook that is gone", () => {
  const events = [
    event('migrate-x7k2p', 'Failed', 'new', 9),
    event('migrate-b4n8q', 'Failed', 'old', 1),
    event('migrate-db-x7k2p', 'Failed', 'foreign', 9),
  ];
  expect(causesOfDeleted('Job', 'migrate', events, new Date(5000)).lines).toEqual(['event: Failed: new']);
});

const SET = { spec: { replicas: 2 }, status: { replicas: 2, readyReplicas: 2, updatedReplicas: 1 } };

it.for([
  ['apps/v1', 'StatefulSet', SET, '2 of 2 pods ready, 1 up to date'],
  ['apps/v1', 'StatefulSet', { ...SET, spec: { replicas: 2, updateStrategy: { type: 'OnDelete' } } }, undefined],
  ['apps/v1', 'Deployment', { spec: { replicas: 0 }, status: {} }, undefined],
  [
    'apps/v1',
    'DaemonSet',
    { status: { desiredNumberScheduled: 3, numberReady: 1, updatedNumberScheduled: 3 } },
    '1 of 3 pods ready',
  ],
  ['v1', 'Service', { spec: { type: 'LoadBalancer' } }, 'its load balancer has no address'],
  ['v1', 'Service', { spec: { type: 'ClusterIP' } }, undefined],
  [
    'a.io/v1',
    'Certificate',
    { status: { conditions: [{ type: 'Ready', status: 'False', reason: 'NoIssuer' }] } },
    'it is not ready: NoIssuer',
  ],
  ['a.io/v1', 'Deployment', { status: { conditions: 'fine' } }, undefined],
] as const)('%s %s %j', ([apiVersion, kind, rest, state]) => {
  expect(whyNotReady(live(apiVersion, kind, 'x', rest))).toBe(state);
});
