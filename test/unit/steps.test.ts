// The rules by which a step does no harm, on facts alone. test/hosts/no-harm.test.ts has them on a real cluster.
import { merge } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import type { LiveObject } from '../../src/kubernetes/live-object.ts';
import { objectKey } from '../../src/kubernetes/object-key.ts';
import { marksOf } from '../../src/kubernetes/ownership.ts';
import { canRelabel } from '../../src/plan/cures/hand-over.ts';
import { managersWithout } from '../../src/plan/cures/leftover-fields.ts';
import type { Dependents, Observed, Trial } from '../../src/plan/facts.ts';
import { positionOf, resume, type LeftStep } from '../../src/plan/left-steps.ts';
import { withOwnErrorsOnly } from '../../src/plan/left-to-helm.ts';
import { stopsOf } from '../../src/plan/stops.ts';
import { planUninstall } from '../../src/plan/uninstall.ts';
import {
  body,
  CLIENT_SIDE,
  dependents,
  doings,
  factsOf,
  fixed,
  live,
  OPEN,
  ownedBy,
  plan,
  read,
  RECREATE_ALL,
  refusal,
  RELEASE,
  replaceIn,
  SAME,
  seen,
  workload,
  type MoreFacts,
} from '../support/plan-facts.ts';

const OTHERS = marksOf({ name: 'other', namespace: 'shop' });
const COMPLETE = { status: { conditions: [{ type: 'Complete', status: 'True' }] } };
const map = body('v1', 'ConfigMap', 'map', { immutable: true });
const keysOf = (...objects: LiveObject[]) => new Set(objects.map((each) => objectKey(read(each).id)));
const hook = (object: LiveObject, policy?: string, event = 'pre-upgrade') =>
  merge(
    { metadata: { annotations: { 'helm.sh/hook': event, ...(policy && { 'helm.sh/hook-delete-policy': policy }) } } },
    object,
  );

describe('a changed selector', () => {
  const [old, next] = [workload('Deployment', { app: 'web' }), workload('Deployment', { name: 'web' }, 'web:2')];
  const hashed = { app: 'web', 'pod-template-hash': 'abc' };
  const set = merge(workload('ReplicaSet', hashed), { metadata: { uid: 'set', labels: hashed } }, ownedBy('old'));
  const observed = seen(next, old, fixed('spec.selector'), {
    live: live(old, { spec: { replicas: 7 } }),
    dependents: dependents({ history: [set], owned: [set] }),
  });
  const made = plan([observed], { handedOver: keysOf(next) });

  it('hands the pods to a controller with the new selector, both labels, the old image and the live count', () => {
    expect(doings(made)).toEqual(['replace web']);
    const { successor, handOver, uid, owned } = replaceIn(made);
    const both = { template: { metadata: { labels: { app: 'web' } } }, replicas: 7 };
    expect(successor?.spec).toEqual(workload('Deployment', { name: 'web' }, 'web:1', both).spec);
    expect([uid, handOver?.selector, handOver?.labels, owned]).toEqual(['old', 'app=web', { name: 'web' }, undefined]);
    expect(made.changes).toMatchObject([{ action: 'remake' }]);
  });

  it('gives its ReplicaSets the same labels, so that nothing rolls', () => {
    const successor = replaceIn(made).handOver?.history[0]?.successor;
    const matchLabels = { name: 'web', 'pod-template-hash': 'abc' };
    expect(successor?.spec).toEqual(
      workload('ReplicaSet', matchLabels, 'web:1', { template: { metadata: { labels: hashed } } }).spec,
    );
    expect(successor?.metadata.ownerReferences).toBeUndefined();
  });

  it('is plain data', () => expect(JSON.parse(JSON.stringify(made))).toEqual(made));

  it('needs --recreate where it was neither pinned nor found safe', () => {
    expect([doings(plan([observed])), refusal(plan([observed]))]).toEqual([
      [],
      expect.stringMatching(/its pods restart[^]*--recreate Deployment\/web/),
    ]);
  });

  it("is no way round a cluster's policy on another field", () => {
    const policed = plan([seen(next, old, fixed('spec.template.spec.containers[0].image'))]);
    expect([doings(policed), refusal(policed)]).toEqual([[], expect.stringContaining('--recreate Deployment/web')]);
  });

  const pod = (labels: object, owner?: string) =>
    body('v1', 'Pod', 'pod', merge({ metadata: { labels } }, owner && ownedBy(owner)));
  const absent = { selector: { matchExpressions: [{ key: 'app', operator: 'DoesNotExist' }] } };
  it.for<[string, string, object, object, Partial<Dependents>, boolean]>([
    ['a key that comes', 'Deployment', { app: 'web', tier: 'a' }, {}, { pods: [pod(hashed, 'set')] }, true],
    ['a value that changes', 'Deployment', { app: 'shop' }, {}, {}, false],
    ['another value on an old pod', 'Deployment', { tier: 'a' }, {}, { pods: [pod({ tier: 'b' }, 'set')] }, false],
    ["another value on someone's pod", 'Deployment', { tier: 'a' }, {}, { pods: [pod({ tier: 'b' })] }, true],
    ['a label that would have to go', 'Deployment', { tier: 'a' }, absent, {}, false],
    ['a bare pod that a DaemonSet would adopt', 'DaemonSet', { tier: 'a' }, {}, { pods: [pod({ tier: 'a' })] }, false],
    ['pods that cannot be listed', 'Deployment', { tier: 'a' }, {}, { pods: undefined }, false],
  ])('with %s', ([, kind, labels, spec, around, isSafe]) => {
    const [stored, wanted] = [workload(kind, { app: 'web' }), workload(kind, labels, 'web:2', spec)];
    const subject = { id: read(wanted).id, wanted, stored, live: live(stored) };
    expect(canRelabel({ ...subject, dependents: dependents({ history: [set], ...around }) })).toBe(isSafe);
  });
});

describe("a StatefulSet's new Service", () => {
  const set = (serviceName: string) => workload('StatefulSet', { app: 'db' }, 'db', { serviceName });
  const podsIn = (subdomain: string) =>
    dependents({ pods: [body('v1', 'Pod', 'web-0', { metadata: { generateName: 'web-' }, spec: { subdomain } })] });

  it.for<[string, string, string, Trial, string[]]>([
    ['rolls the pods', 'b', 'a', fixed('spec'), ['replace web', 'patch web']],
    ['rolls them where an earlier command has handed them over', 'b', 'b', OPEN, ['patch web']],
    ['rolls none that has its name already', 'a', 'b', fixed('spec'), ['replace web']],
  ])('%s', ([, next, present, trial, steps]) => {
    const around = { live: live(set(present)), dependents: podsIn('a') };
    expect(doings(plan([seen(set(next), set('a'), trial, around)]))).toEqual(steps);
  });

  it.for([{ type: 'OnDelete' }, { rollingUpdate: { partition: 1 } }])('rolls no pod under %j', (updateStrategy) => {
    const renamed = seen(merge(set('b'), { spec: { updateStrategy } }), set('a'), fixed('spec'), {
      dependents: podsIn('a'),
    });
    const made = plan([renamed]);
    expect([doings(made), made.warnings.length]).toEqual([['replace web'], 1]);
    const old = body('v1', 'Service', 'a');
    expect(refusal(plan([renamed], { leaving: [seen(old, old, SAME)] }))).toContain('Service a when that is gone');
  });
});

describe('a claim template', () => {
  const spec = (storage: string, storageClassName = 'plain') => ({
    spec: { storageClassName, resources: { requests: { storage } } },
  });
  const set = (templates: Record<string, object>, more: object = {}) =>
    workload('StatefulSet', { app: 'db' }, 'db', {
      volumeClaimTemplates: Object.entries(templates).map(([name, rest]) => ({ metadata: { name }, ...rest })),
      ...more,
    });
  const claim = (name: string, size: string, of?: string) => body('v1', 'PersistentVolumeClaim', name, spec(size, of));
  const changed = (next: Record<string, object>, claims = [claim('data-web-0', '2Gi')]) =>
    seen(set(next), set({ data: spec('2Gi') }), fixed('spec'), { dependents: dependents({ claims }) });

  it('that has grown enlarges just its own claims, before the hand-over', () => {
    const claims = [claim('data-web-0', '2Gi'), claim('data-web-1', '9Gi'), claim('data-web-other-0', '2Gi')];
    expect(doings(plan([changed({ data: spec('5Gi') }, claims)]))).toEqual(['patch data-web-0', 'replace web']);
  });

  it('enlarges them after Helm where the same upgrade makes their class expandable', () => {
    const plain = body('storage.k8s.io/v1', 'StorageClass', 'plain');
    const objects = [changed({ data: spec('5Gi') }), seen({ ...plain, allowVolumeExpansion: true }, plain, OPEN)];
    expect(plan(objects).steps[0]).toMatchObject({ do: 'patch', isAfterHelm: true });
  });

  it('may go back to the size of the deployed revision, after an upgrade that did not finish', () => {
    const [deployed, grown] = [set({ data: spec('2Gi') }), set({ data: spec('5Gi') })];
    const around = { live: live(grown), dependents: dependents({ claims: [claim('data-web-0', '5Gi')] }) };
    const made = plan([seen(deployed, deployed, fixed('spec'), around)]);
    expect([doings(made), refusal(made)]).toEqual([['replace web'], '']);
  });

  it('is refused while a partition holds pods at an older revision', () => {
    const updateStrategy = { rollingUpdate: { partition: 2 } };
    const [old, next] = ['2Gi', '5Gi'].map((size) => set({ data: spec(size) }, { updateStrategy }));
    const at = (updateRevision: string) =>
      plan([
        seen(next!, old, fixed('spec'), { live: live(old!, { status: { currentRevision: 'a', updateRevision } }) }),
      ]);
    expect([refusal(at('b')), doings(at('a'))]).toEqual([expect.stringContaining('partition'), ['replace web']]);
  });

  it.for([
    [{ data: spec('2Gi', 'encrypted') }, 'another storage class'],
    [{ data: spec('1Gi') }, 'a smaller size'],
    [{ data: spec('2Gi'), wal: spec('1Gi') }, 'wal is new'],
    [{ other: spec('2Gi') }, 'data is dropped'],
  ] as const)('%j is refused', ([next, words]) => {
    const made = plan([changed(next)]);
    expect([doings(made), refusal(made)]).toEqual([[], expect.stringContaining(words)]);
  });

  it('may say what its live claims are already', () => {
    const made = plan([changed({ data: spec('1Gi', 'encrypted') }, [claim('data-web-0', '1Gi', 'encrypted')])]);
    expect([doings(made), refusal(made)]).toEqual([['replace web'], '']);
  });

  it("is refused with advice that keeps a set's own claims, where the set has a finalizer", () => {
    const owning = set({ data: spec('2Gi') }, { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } });
    const held = { live: live(owning, { metadata: { finalizers: ['a.example/hold'] } }) };
    expect(refusal(plan([seen(set({ data: spec('5Gi') }), owning, fixed('spec'), held)]))).toContain(
      '--cascade=orphan',
    );
  });

  it('is taken under --recreate, after the set has let go of its claims', () => {
    const owning = set({ data: spec('2Gi') }, { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } });
    const own = merge(claim('data-web-0', '2Gi'), ownedBy('old'));
    const around = { dependents: dependents({ claims: [own], owned: [own] }) };
    const made = plan([seen(set({ data: spec('2Gi', 'encrypted') }), owning, fixed('spec'), around)], RECREATE_ALL);
    expect(made.steps).toEqual([
      {
        do: 'replace',
        id: read(owning).id,
        uid: 'old',
        retainsClaims: true,
        why: expect.stringMatching(/pods restart$/),
      },
    ]);
    expect(made.warnings).toMatchObject([{ message: expect.stringContaining('another storage class') }]);
  });
});

describe('an object that is made anew', () => {
  const claim = body('v1', 'PersistentVolumeClaim', 'data', ownedBy('old', false));
  const remade = (more: Partial<Observed>, facts?: MoreFacts) => plan([seen(map, map, fixed('data'), more)], facts);

  it('has no finalizer, whatever the flags', () => {
    const made = remade({ live: live(map, { metadata: { finalizers: ['a.example/hold'] } }) }, RECREATE_ALL);
    expect([doings(made), refusal(made)]).toEqual([[], expect.stringContaining('finalizer a.example/hold')]);
  });

  it("is not by now another release's", () => {
    expect(refusal(remade({ live: live(map, OTHERS) }))).toMatch(/release other in shop[^]*--take-ownership/);
  });

  it('hands on what it owns, and takes nothing with it where that cannot be listed', () => {
    expect(replaceIn(remade({ dependents: dependents({ owned: [claim] }) })).owned).toMatchObject([
      { id: { name: 'data' }, reference: { uid: 'old', controller: false } },
    ]);
    expect(replaceIn(remade({ dependents: dependents({ isComplete: false }) })).owned).toEqual([]);
    expect(replaceIn(remade({})).owned).toBeUndefined();
  });

  it('owns nothing but its pods, where only Helm creates the next one', () => {
    const job = body('batch/v1', 'Job', 'seed');
    const owning = (...owned: LiveObject[]) =>
      plan([seen(job, job, fixed('spec.template'), { live: live(job, COMPLETE), dependents: dependents({ owned }) })]);
    const pod = body('v1', 'Pod', 'seed-x', ownedBy('old'));
    expect(doings(owning(pod))).toEqual(['replace seed']);
    expect(refusal(owning(pod, claim))).toContain('it owns PersistentVolumeClaim shop/data,');
  });

  describe('and is a Service', () => {
    const service = (spec: object) => body('v1', 'Service', 'db', { spec: { type: 'ClusterIP', ...spec } });
    const endpoints = body('v1', 'Endpoints', 'db', { metadata: { uid: 'gone' }, subsets: [{ ports: [] }] });
    const step = (next: object, old: object) =>
      replaceIn(
        plan([
          seen(service(next), service(old), fixed('spec.clusterIPs[0]'), { dependents: dependents({ endpoints }) }),
        ]),
      );

    it('gets its own Endpoints back', () => {
      expect(step({ clusterIP: 'None' }, {}).endpoints).toEqual({
        ...endpoints,
        metadata: { name: 'db', namespace: 'shop' },
      });
    });

    it('reaches the same pods on the same ports until Helm changes it', () => {
      const old = { selector: { app: 'a' }, ports: [{ port: 80 }] };
      const made = step({ clusterIP: 'None', selector: { app: 'b' }, ports: [{ port: 81 }] }, old);
      expect([made.successor?.spec, made.endpoints]).toEqual([
        { type: 'ClusterIP', clusterIP: 'None', ...old },
        undefined,
      ]);
    });
  });
});

describe("a conflict with Helm's own earlier write", () => {
  const entry = (manager: string, operation: string, ...keys: string[]) => ({
    manager,
    operation,
    fieldsV1: { 'f:data': Object.fromEntries(keys.map((key) => [`f:${key}`, {}])) },
  });
  const managed = (...managedFields: object[]) => live(map, { metadata: { managedFields } });
  const before = managed(entry('helm', 'Apply', 'a'), entry('helm', 'Update', 'b'), entry('person', 'Update', 'c'));
  const result = managed(entry('helm', 'Apply', 'a', 'b'), entry('person', 'Update', 'c'));
  const fields = [['f:data', 'f:b']];

  it('gives Helm just those fields', () => {
    const made = plan([seen(map, map, { kind: 'accepted', result, isForced: true }, { live: before })]);
    expect(made.steps).toMatchObject([{ do: 'disown', fields }]);
    expect(managersWithout(before, fields)).toEqual([
      entry('helm', 'Apply', 'a', 'b'),
      { manager: 'helm', operation: 'Update', fieldsV1: {} },
      entry('person', 'Update', 'c'),
    ]);
  });
});

describe('a hook that is still there', () => {
  const job = body('batch/v1', 'Job', 'migrate');
  const claim = body('v1', 'PersistentVolumeClaim', 'data');
  it.for<[string, LiveObject, object, boolean, MoreFacts, string]>([
    ['a finished Job', job, COMPLETE, true, CLIENT_SIDE, 'delete migrate'],
    ['a finished Job, server-side', job, COMPLETE, true, {}, 'delete migrate'],
    ['a ConfigMap', map, {}, true, CLIENT_SIDE, 'delete map'],
    ['a ConfigMap, which a server-side apply updates', map, {}, true, {}, ''],
    ['a running Job', job, {}, true, CLIENT_SIDE, 'is still running'],
    ['a Job that no revision has', job, COMPLETE, false, CLIENT_SIDE, "may not be this release's"],
    ['a claim', claim, {}, true, CLIENT_SIDE, 'may hold data'],
  ])('%s', ([, object, state, isStored, more, outcome]) => {
    const wanted = hook(object, 'hook-succeeded');
    const hooks = [seen(wanted, undefined, SAME, { live: merge({}, wanted, state) })];
    const made = plan([], { hooks, madeAside: isStored ? keysOf(object) : new Set(), ...more });
    expect(doings(made).join() + refusal(made)).toMatch(outcome || /^$/);
  });
});

describe('what another release has taken over', () => {
  const theirs = seen(map, map, SAME, { live: live(map, OTHERS) });
  const forgotten = [{ do: 'amend', forget: [theirs.id], why: expect.stringContaining('release other in shop') }];

  it.for(['upgrade', 'rollback'] as const)('stays at an %s', (verb) => {
    expect(plan([], { verb, leaving: [theirs] })).toMatchObject({ steps: forgotten, changes: [] });
  });

  it('stays at an uninstall, as does what is marked keep only when live', () => {
    const [kept, plain] = ['kept', 'plain'].map((name) => body('v1', 'ConfigMap', name)) as [LiveObject, LiveObject];
    const keep = { metadata: { annotations: { 'helm.sh/resource-policy': 'keep' } } };
    const objects = [seen(kept, kept, SAME, { live: live(kept, keep) }), theirs, seen(plain, plain, SAME)];
    expect(planUninstall({ release: RELEASE, revision: 3, objects, hooks: [], data: [], earlier: [] })).toMatchObject({
      steps: [{ do: 'amend', put: [{ body: keep }], lasts: true }, ...forgotten],
      changes: [{ action: 'delete', id: { name: 'plain' } }],
    });
  });
});

it.for([
  [{ isServerSide: true, replaces: true }, '--force-replace'],
  [{ isServerSide: false, forcesConflicts: true }, '--force-conflicts'],
] as const)('refuses flags that Helm would reject only after the steps: %j', ([method, flag]) => {
  expect(refusal(plan([], { method }))).toContain(`Helm cannot use ${flag}`);
});

describe("only an object's own error counts", () => {
  const judged = (trial: Trial, others: Observed[] = [], more?: MoreFacts) =>
    withOwnErrorsOnly(factsOf([seen(map, map, trial), ...others], more))[0]?.trial.kind;
  const changing = (apiVersion: string, kind: string) => [seen(body(apiVersion, kind, 'other'), undefined, OPEN)];
  const running = (...command: string[]) => {
    const job = body('batch/v1', 'Job', 'job', { spec: { template: { spec: { containers: [{ command }] } } } });
    return { hooks: [seen(hook(job), undefined, OPEN)] };
  };

  it('leaves a denial to Helm, unless nothing else happens', () => {
    const denied = { kind: 'denied', message: 'not yet' } as const;
    expect(judged(denied)).toBe('denied');
    expect(judged(denied, changing('v1', 'Service'))).toBe('open');
    expect(judged(denied, [], { leaving: changing('v1', 'Service') })).toBe('open');
    expect(judged(denied, [], running('true'))).toBe('open');
  });

  it('takes a denied change for a fixed field, unless the rules may change too', () => {
    const denied = { kind: 'denied', message: 'cannot grow', isOnlyAsChange: true } as const;
    expect(judged(denied, changing('v1', 'Service'))).toBe('blocked');
    expect(judged(denied, changing('storage.k8s.io/v1', 'StorageClass'))).toBe('open');
  });

  it('leaves a conflict to the hook that edits the object', () => {
    const web = workload('Deployment', { app: 'web' });
    const trialWith = (...command: string[]) => {
      const job = body('batch/v1', 'Job', 'before', { spec: { template: { spec: { containers: [{ command }] } } } });
      const objects = [seen(web, web, { kind: 'conflict', causes: [] })];
      return withOwnErrorsOnly(factsOf(objects, { hooks: [seen(hook(job), undefined, OPEN)] }))[0]?.trial.kind;
    };
    expect([trialWith('kubectl', 'scale', 'deploy/web'), trialWith('curl', 'web')]).toEqual(['open', 'conflict']);
  });

  it('leaves an object to the hook that deletes it', () => {
    expect(judged(fixed('data'), [], running('kubectl', 'delete', 'cm', 'map'))).toBe('open');
    expect(judged(fixed('data'), [], running('migrate', '--from', 'map'))).toBe('blocked');
    const withoutHooks = { ...running('kubectl', 'delete', 'cm', 'map'), consent: { runsHooks: false } };
    expect(judged(fixed('data'), [], withoutHooks)).toBe('blocked');
  });
});

describe('a step that an earlier run left', () => {
  const last = { revision: 2, status: 'deployed', startedAt: 5000 };
  const step = { do: 'replace', id: read(map).id, uid: 'old', successor: map, why: '' } as const;
  const left: LeftStep = { step, releaseAt: positionOf(last), savedAt: 9000, live: undefined };
  const verdicts = (...args: Parameters<typeof resume>) => resume(...args).map((each) => each.do);

  it.for([left.releaseAt, undefined])('is finished only if the release has not moved from %s', (releaseAt) => {
    const moved = [
      undefined,
      { ...last, status: 'uninstalled' },
      { ...last, revision: 3, startedAt: 20_000 },
      { ...last, startedAt: 20_000 },
    ];
    expect(verdicts({ ...left, releaseAt }, last)).toEqual(['replace']);
    expect(moved.flatMap((now) => verdicts({ ...left, releaseAt }, now))).toEqual(moved.map(() => 'abandon'));
  });

  it('is dropped if it had not begun', () => expect(verdicts({ ...left, live: live(map) }, last)).toEqual(['abandon']));

  it('switches the Services that version 0.3.0 had planned to', () => {
    const services = [{ id: read(body('v1', 'Service', 'web')).id, selector: { app: 'new' } }];
    const handOver = { selector: 'app=old', labels: { app: 'new' }, history: [], services };
    expect(resume({ ...left, step: { ...step, handOver } }, last)).toMatchObject([
      { do: 'replace' },
      { do: 'patch', id: { name: 'web' }, body: { spec: { selector: { app: 'new' } } } },
    ]);
  });
});

it('tells where plain Helm would stop, and which step there is for each object', () => {
  const named = (name: string) => body('v1', 'ConfigMap', name);
  const objects = [
    seen(map, map, fixed('data')),
    seen(named('bad'), undefined, { kind: 'invalid', message: 'no', causes: [] }),
    seen(named('fine'), named('fine'), { kind: 'accepted', result: live(named('fine')), isForced: false }),
    seen(named('hidden'), named('hidden'), { kind: 'forbidden', message: 'no' }),
    seen(named('stranger'), undefined, fixed('data'), { live: named('stranger') }),
  ];
  expect(stopsOf(factsOf(objects)).map((stop) => [stop.id.name, stop.problem, doings(stop)])).toEqual([
    ['map', 'data cannot change', ['replace map']],
    ['bad', 'it is invalid: no', []],
  ]);
});

describe('making an object anew', () => {
  const early = { hooks: [seen(hook(body('batch/v1', 'Job', 'migrate')), undefined, OPEN)] };
  const frozen = (data: object) => body('v1', 'ConfigMap', 'map', { immutable: true, data });
  const changing = (rest = {}) => seen(frozen({ b: '2', c: '2' }), frozen({ a: '1', b: '1' }), fixed('data'), rest);
  const bound = (name: string) =>
    body('rbac.authorization.k8s.io/v1', 'RoleBinding', 'app', { subjects: [{ kind: 'ServiceAccount', name }] });
  const headless = seen(
    body('v1', 'Service', 'web', { spec: { clusterIP: 'None' } }),
    body('v1', 'Service', 'web', { spec: {} }),
    fixed('spec.clusterIPs[0]'),
  );

  it('is refused where it would lose a value that the chart did not write', () => {
    expect(refusal(plan([changing({ live: live(frozen({ a: '1', b: 'by hand' })) })]))).toContain(
      'loses the value of b',
    );
  });

  it('leaves the old values to the old pods until the hooks have run', () => {
    const { successor } = replaceIn(plan([changing()], early));
    expect([successor?.data, successor?.immutable]).toEqual([{ a: '1', b: '1' }, undefined]);
    expect(replaceIn(plan([changing()])).successor).toMatchObject({ data: { b: '2', c: '2' }, immutable: true });
  });

  it('is refused ahead of a hook for a finished Job, which going back would run again', () => {
    const job = body('batch/v1', 'Job', 'seed');
    const finished = seen(job, job, fixed('spec.template'), { live: live(job, COMPLETE) });
    expect(refusal(plan([finished], early))).toMatch(/run it again[^]*--recreate Job\/seed/);
    expect(doings(plan([finished], { ...early, ...RECREATE_ALL }))).toEqual(['replace seed']);
  });

  it.each([
    ['rights', seen(bound('new'), bound('old'), fixed('roleRef'))],
    ['address', headless],
  ])('is refused ahead of a hook where running pods would lose their %s', (word, observed) => {
    expect(refusal(plan([observed], early))).toContain(word);
    expect(doings(plan([observed]))).toEqual([`replace ${observed.id.name}`]);
  });
});
