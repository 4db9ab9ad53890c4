// The planner, on facts alone. test/hosts has the same cures on a real cluster.
import { randomBytes } from 'node:crypto';
import { merge } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { Refused } from '../../src/findings/refusal.ts';
import { objectKey } from '../../src/kubernetes/object-key.ts';
import { marksOf } from '../../src/kubernetes/ownership.ts';
import { objectsIn, readStream } from '../../src/manifest/stream.ts';
import { formatPlan } from '../../src/output/plan.ts';
import { planViewOf } from '../../src/output/plan-view.ts';
import { readFlags } from '../../src/config/flags.ts';
import { processWorld } from '../../src/system/world.ts';
import { amended, delivery } from '../../src/plan/amend.ts';
import { clientPatch } from '../../src/plan/client-patch.ts';
import { makePlan } from '../../src/plan/index.ts';
import { clearPending, failedDescription, leftByRollback } from '../../src/plan/pending.ts';
import { fitsIntoRelease } from '../../src/plan/release-size.ts';
import { scrubberOf } from '../../src/plan/scrub.ts';
import { readableManifest } from '../../src/plan/stored-apis.ts';

const RELEASE = { name: 'rel', namespace: 'shop' };
const body = (apiVersion: string, kind: string, name: string, rest: object = {}): any =>
  merge({ apiVersion, kind, metadata: { name, namespace: 'shop' } }, rest);
const read = (data: object) => objectsIn(readStream(stringify(data), 'test'))[0];
const live = (data: object, more: object = {}) => merge({ metadata: { uid: 'old' } }, data, marksOf(RELEASE), more);
const causes = (...fields: string[]) => fields.map((field) => ({ reason: 'FieldValueInvalid', field, message: 'no' }));
const fixed = (...fields: string[]) => ({ kind: 'blocked', fixed: causes(...fields), clashes: [] });

/** By default the live object is the stored one. */
function seen(wanted: any, stored: any, trial: object, more: object = {}) {
  const object = read(wanted);
  return { id: object.id, object, wanted, stored, live: stored && live(stored), trial, ...more };
}

function factsOf(objects: any[], more: any = {}): any {
  return {
    verb: 'upgrade',
    release: RELEASE,
    isServerSide: true,
    revision: 3,
    objects,
    hooks: [],
    leaving: [],
    madeAside: new Set(),
    folderObjects: [],
    crds: [],
    served: new Set(objects.map(({ id }) => `${id.apiVersion}/${id.kind}`)),
    absentNamespaces: new Set(),
    ...more,
    consent: { recreate: [], takesOwnership: false, createsNamespace: false, runsHooks: true, ...more.consent },
  };
}

const plan = (objects: any[], more?: object): any => makePlan(factsOf(objects, more));
const doings = ({ steps }: any) => steps.map((step: any) => `${step.do} ${step.id?.name}`);
const refusal = ({ refusals }: any) => {
  const { message, remedy } = new Refused(refusals);
  return `${message}\n${remedy}`;
};

function workload(kind: string, labels: object, image = 'web:1', spec: object = {}) {
  const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image }] } };
  return body('apps/v1', kind, 'web', { spec: merge({ selector: { matchLabels: labels }, template }, spec) });
}

describe('a changed selector', () => {
  const [old, next] = [
    workload('Deployment', { app: 'web', version: 'one' }),
    workload('Deployment', { app: 'web', version: 'two' }, 'web:2'),
  ];
  const hashed = { app: 'web', version: 'one', 'pod-template-hash': 'abc' };
  const set = merge(workload('ReplicaSet', hashed), {
    metadata: { uid: 'set', labels: hashed, ownerReferences: [{ uid: 'old' }] },
  });
  const service = (name: string, selector: object) => body('v1', 'Service', name, { spec: { selector } });
  const services = [
    service('exact', { version: 'one' }),
    service('wide', { app: 'web' }),
    service('other', { app: 'db', version: 'one' }),
  ];
  const made = plan([
    seen(next, old, fixed('spec.selector'), {
      live: live(old, { spec: { replicas: 7 } }),
      dependents: { history: [set], claims: [] },
    }),
    ...services.map((each) => seen(each, each, { kind: 'same' })),
  ]);

  it('hands the pods to a controller with the new selector, the old image and the live count', () => {
    expect(doings(made)).toEqual(['replace web']);
    expect(made.steps[0].successor.spec).toEqual(
      workload('Deployment', { app: 'web', version: 'two' }, 'web:1', { replicas: 7 }).spec,
    );
    expect(made.steps[0]).toMatchObject({ uid: 'old', handOver: { selector: 'app=web,version=one' } });
    expect(made.changes).toMatchObject([{ action: 'remake' }]);
  });

  it('gives its ReplicaSets the same labels, so that nothing rolls', () => {
    const [{ successor }] = made.steps[0].handOver.history;
    expect(successor.spec).toEqual(workload('ReplicaSet', { ...hashed, version: 'two' }).spec);
    expect(successor.metadata.ownerReferences).toBeUndefined();
  });

  it('switches only the Services that would lose the pods', () => {
    expect(made.steps[0].handOver.services).toMatchObject([{ id: { name: 'exact' }, selector: { version: 'two' } }]);
  });

  it('is plain data', () => expect(JSON.parse(JSON.stringify(made))).toEqual(made));

  it("is no way round a cluster's policy on another field", () => {
    expect(refusal(plan([seen(next, old, fixed('spec.template.spec.containers[0].image'))]))).toContain(
      '--recreate Deployment/web',
    );
  });
});

it('enlarges just the claims of a template that has grown, before the hand-over', () => {
  const size = (storage: string) => ({ spec: { resources: { requests: { storage } } } });
  const set = (storage: string) =>
    workload('StatefulSet', { app: 'db' }, 'db', {
      volumeClaimTemplates: [{ metadata: { name: 'data' }, ...size(storage) }],
    });
  const claims = Object.entries({ 'data-web-0': '1Gi', 'data-web-1': '9Gi', 'data-web-other-0': '1Gi' }).map(
    ([name, storage]) => body('v1', 'PersistentVolumeClaim', name, size(storage)),
  );
  expect(doings(plan([seen(set('5Gi'), set('1Gi'), fixed('spec'), { dependents: { history: [], claims } })]))).toEqual([
    'patch data-web-0',
    'replace web',
  ]);
});

describe('a fixed field of another kind', () => {
  const job = body('batch/v1', 'Job', 'migrate');
  const service = (type: string) => body('v1', 'Service', 'front', { spec: { type } });
  const widget = body('a.example/v1', 'Widget', 'one');

  it.for([
    ['a finished Job', job, 'spec.template', { status: { conditions: [{ type: 'Complete', status: 'True' }] } }, false],
    ['a running Job', job, 'spec.template', {}, true],
    ['an inner Service', service('ClusterIP'), 'spec.clusterIPs[0]', {}, false],
    ['a Service with an outside address', service('LoadBalancer'), 'spec.loadBalancerClass', {}, true],
    ['a custom resource', widget, 'spec.size', {}, true],
  ] as const)('%s needs consent: %s', ([, object, field, more, needs]) => {
    const objects = [seen(object, object, fixed(field), { live: live(object, more) })];
    expect(plan(objects).refusals.flatMap(({ flags }: any) => flags)).toEqual(
      needs ? ['--recreate', `${object.kind}/${object.metadata.name}`] : [],
    );
    expect(doings(plan(objects, { consent: { recreate: [{ kind: object.kind, name: '*' }] } }))).toEqual([
      `replace ${object.metadata.name}`,
    ]);
  });

  it('leaves a Job for Helm to create, after its hooks', () => {
    const { steps } = plan([seen(job, job, fixed('spec.template'))], {
      consent: { recreate: [{ kind: '*', name: '*' }] },
    });
    expect(steps[0].successor).toBeUndefined();
  });

  it("carries over the keys that only the live object has, and not the chart's old ones", () => {
    const map = (data: object) => body('v1', 'ConfigMap', 'map', { immutable: true, data });
    const old = map({ kept: '1', dropped: '1' });
    const { steps } = plan([
      seen(map({ kept: '2' }), old, fixed('data'), { live: live(old, { data: { theirs: '1' } }) }),
    ]);
    expect(steps[0].successor.data).toEqual({ kept: '2', theirs: '1' });
  });

  it('creates the new role before the binding that names it', () => {
    const rbac = 'rbac.authorization.k8s.io/v1';
    const binding = (name: string) => body(rbac, 'RoleBinding', 'binding', { roleRef: { kind: 'Role', name } });
    const objects = [
      seen(binding('new'), binding('old'), fixed('roleRef')),
      seen(body(rbac, 'Role', 'new'), undefined, { kind: 'open' }),
    ];
    expect(doings(plan(objects))).toEqual(['create new', 'replace binding']);
  });

  it('never makes a claim anew, and names the live value', () => {
    const claim = (storageClassName: string) =>
      body('v1', 'PersistentVolumeClaim', 'data', { spec: { storageClassName } });
    const made = plan([seen(claim('fast'), claim('slow'), fixed('spec'))], {
      consent: { recreate: [{ kind: '*', name: '*' }] },
    });
    expect([made.steps, refusal(made)]).toEqual([[], expect.stringContaining('spec.storageClassName: "slow"')]);
  });
});

describe('a leftover field', () => {
  const probing = (probe: object) =>
    workload('Deployment', { app: 'web' }, 'web', { template: { spec: { containers: [{ livenessProbe: probe }] } } });
  const wanted = probing({ tcpSocket: { port: 80 } });
  const trial = {
    kind: 'blocked',
    fixed: [],
    clashes: causes('spec.template.spec.containers[0].livenessProbe.tcpSocket'),
    whole: wanted,
  };
  const objects = () => [
    seen(wanted, probing({}), trial, {
      live: live(probing({ exec: { command: ['true'] } }), { spec: { minReadySeconds: 5 } }),
    }),
  ];

  it("is given to Helm's apply, and someone's other edit is not", () => {
    expect(plan(objects()).steps).toMatchObject([
      {
        do: 'disown',
        fields: [['f:spec', 'f:template', 'f:spec', 'f:containers', 'k:{"name":"web"}', 'f:livenessProbe', 'f:exec']],
      },
    ]);
  });

  it('is set to null for a client-side patch', () => {
    const all = objects();
    const { given } = delivery([all[0].object], plan(all, { isServerSide: false }).steps, 'shop');
    expect(given[0].get(['spec', 'template', 'spec', 'containers', 0, 'livenessProbe'])).toEqual({
      tcpSocket: { port: 80 },
      exec: null,
    });
  });
});

it('settles a variable that was set twice ahead of a client-side patch, and of no other', () => {
  const withEnv = (...values: string[]) =>
    workload('Deployment', { app: 'web' }, 'web', {
      template: { spec: { containers: [{ env: values.map((value) => ({ name: 'A', value })) }] } },
    });
  const objects = [seen(withEnv('two'), withEnv('one', 'two'), { kind: 'open' })];
  expect(plan(objects).steps).toEqual([]);
  expect(plan(objects, { isServerSide: false }).steps).toMatchObject([
    { do: 'patch', body: [{ op: 'test' }, { op: 'replace', value: [{ name: 'A', value: 'two' }] }] },
    { do: 'amend', revision: 3, put: [{ body: withEnv('two') }] },
  ]);
});

describe('an object that exists already', () => {
  const map = body('v1', 'ConfigMap', 'map');
  const existing = (metadata: object = {}) =>
    seen(map, undefined, { kind: 'open' }, { live: merge({ metadata }, map) });
  const madeAside = new Set([objectKey(read(map).id)]);

  it('is adopted if the release made it', () =>
    expect(doings(plan([existing()], { madeAside }))).toEqual(['patch map']));

  it("is refused if it is a stranger's, or by now another release's", () => {
    expect(refusal(plan([existing()]))).toContain('--take-ownership');
    expect(
      refusal(plan([existing(marksOf({ name: 'other', namespace: 'x' }).metadata as object)], { madeAside })),
    ).toContain('release other in x');
    expect(plan([existing()], { consent: { takesOwnership: true } }).refusals).toEqual([]);
  });
});

describe('what the next revision lacks', () => {
  const [map, claim] = [body('v1', 'ConfigMap', 'map'), body('v1', 'PersistentVolumeClaim', 'data')];
  const leaving = [map, claim].map((each) => seen(each, each, {}));
  const deleted = ({ changes }: any) => changes.map(({ id }: any) => id.name);

  it('stays on a rollback if it holds data', () => {
    const made = plan([], { leaving, verb: 'rollback' });
    expect([doings(made), deleted(made)]).toEqual([['amend data'], ['map']]);
    const stored = [map, claim].map((each) => `---\n${stringify(each)}`).join('');
    expect(amended(stored, made.steps[0], 'shop')).toBe(`---\n${stringify(map)}`);
  });

  it('goes after a failed install, but for a CRD that is now applied outside the release', () => {
    const crd = body('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com');
    delete crd.metadata.namespace;
    const made = plan([], { leaving: [leaving[0], seen(crd, crd, {})], verb: 'install', crds: [read(crd)] });
    expect(doings(made)).toEqual(['delete map']);
  });

  it('stays if it becomes a hook', () => {
    const hook = merge({ metadata: { annotations: { 'helm.sh/hook': 'pre-upgrade' } } }, map);
    const made = plan([], { leaving: leaving.slice(0, 1), hooks: [seen(hook, undefined, { kind: 'open' })] });
    expect([doings(made), deleted(made), made.hooks[0].events]).toEqual([['amend map'], [], ['pre-upgrade']]);
  });
});

describe('a refusal', () => {
  const [a, b] = ['a', 'b'].map((name) => body('v1', 'ConfigMap', name));
  const conflict = {
    kind: 'conflict',
    causes: [{ reason: '', field: '.data.x', message: 'conflict with "kubectl-edit" using v1' }],
  };

  it('lists every object, and the flags that go on', () => {
    expect(
      refusal(plan([seen(a, a, { kind: 'invalid', message: '', causes: causes('data') }), seen(b, b, conflict)])),
    ).toMatch(
      /ConfigMap shop\/a: it is invalid: data: no\n.*shop\/b: .*kubectl-edit has set data\.x[^]*with: --force-conflicts$/,
    );
  });

  it('is left to Helm where the release may bring what an admission check looks for', () => {
    const denied = seen(a, a, { kind: 'denied', message: 'not yet' });
    expect(plan([denied]).refusals).toHaveLength(1);
    expect(plan([denied, seen(b, undefined, { kind: 'open' })]).refusals).toEqual([]);
  });

  it("quotes nothing that the server says of a Secret's value", () => {
    const secret = body('v1', 'Secret', 'db');
    expect(refusal(plan([seen(secret, secret, { kind: 'invalid', message: 'hunter2', causes: [] })]))).not.toContain(
      'hunter2',
    );
  });
});

it.for([
  [3000, 300, false, 'refuse'],
  [4000, 300, false, 'mark-failed'],
  [4000, 7200, false, 'refuse'],
  [5, 300, true, 'mark-failed'],
] as const)(
  'a revision that is pending for %i s, with a timeout of %i s, abandoned: %s',
  ([ageSeconds, timeout, isAbandoned, wanted]) => {
    expect(
      clearPending({ revision: 2, status: 'pending-upgrade', ageSeconds, isAbandoned }, timeout, 'rollback'),
    ).toMatchObject([{ do: wanted }]);
  },
);

it.for([
  [['Upgrade complete', 'Rollback to 3'], 4],
  [['Rollback to 3', 'Rollback to 3'], 4],
  [['Upgrade complete', failedDescription('Rollback to 3', 'Failed: Helm was stopped'), 'Rollback to 3'], 4],
  [['Upgrade complete', 'Upgrade "shop" failed', 'Rollback to 4'], 5],
  [['Upgrade complete', 'Rollback to 1'], undefined],
  [['Upgrade complete', 'Rollback "shop" failed'], undefined],
  [['Upgrade complete', failedDescription('Preparing upgrade', 'Failed: Helm was stopped')], undefined],
  [['Rollback to 3'], undefined],
] as const)('of the revisions from 4 on, %j, a bare rollback was leaving %s', ([descriptions, left]) => {
  const recent = descriptions.map((description, index) => ({ revision: 4 + index, description }));
  expect(leftByRollback(recent)?.revision).toBe(left);
});

it('measures a release as it is stored: compressed, and in base64', () => {
  const noise = (bytes: number) => [randomBytes(bytes).toString('base64')];
  expect([['a'.repeat(5e6)], noise(700_000), noise(800_000)].map(fitsIntoRelease)).toEqual([true, true, false]);
});

it('converts a stored manifest for good only where Kubernetes has removed the API', () => {
  const converted = (data: object) =>
    readableManifest(
      { revision: 1, manifest: stringify(data), objects: [read(data)] },
      new Set(['batch/v1/CronJob', 'a.example/v2/Widget']),
      'shop',
    );
  const [job, widget] = [body('batch/v1beta1', 'CronJob', 'a'), body('a.example/v1', 'Widget', 'a')].map(converted);
  expect([job, widget]).toMatchObject([
    { objects: [{ id: { apiVersion: 'batch/v1' } }], verdicts: [{ lasts: true }] },
    { objects: [{ id: { apiVersion: 'a.example/v2' } }], verdicts: [{ lasts: undefined }] },
  ]);
});

describe("Helm's client-side patch", () => {
  it('undoes a hand edit of a built-in kind, and leaves a field that no manifest had', () => {
    const old = workload('Deployment', { app: 'web' }, 'web:1', { replicas: 2, minReadySeconds: 1 });
    const next = workload('Deployment', { app: 'web' }, 'web:1', { replicas: 2 });
    expect(clientPatch(old, old, next, merge({}, old, { spec: { replicas: 5, paused: true } })).body).toEqual({
      spec: { replicas: 2, minReadySeconds: null },
    });
  });

  it('does not look at a live custom resource', () => {
    const widget = body('a.example/v1', 'Widget', 'a', { spec: { size: 1 } });
    expect(clientPatch(widget, widget, widget, merge({}, widget, { spec: { size: 2 } }))).toEqual({
      type: 'merge',
      body: {},
    });
  });
});

describe('the printed plan', () => {
  const map = (value: string) => body('v1', 'ConfigMap', 'map', { data: { value } });
  function printed(objects: any[], added: string[] = [], inColour = false) {
    const facts = factsOf(objects);
    const preview = {
      plan: makePlan(facts),
      scrub: scrubberOf(facts),
      isProvisional: false,
      optionChanges: { added, dropped: [] },
    };
    return formatPlan(preview, planViewOf(readFlags([`--color=${inColour ? 'always' : 'never'}`]), processWorld()));
  }
  const changed = () => [
    seen(map('new'), map('old'), {
      kind: 'accepted',
      result: live(map('new'), { metadata: { resourceVersion: '9' } }),
    }),
  ];

  it('is one line with nothing to change', () => {
    expect(
      printed([
        seen(map('old'), map('old'), { kind: 'accepted', result: live(map('old'), { metadata: { generation: 2 } }) }),
      ]),
    ).toBe('No changes.\n');
  });

  it('has the object, the options and a summary', () => {
    expect(printed(changed(), ['--label a=b'])).toMatch(
      /^~ ConfigMap shop\/map\n[^]* {4}- {3}value: old\n {4}\+ {3}value: new\noptions: \+ --label a=b\nSummary: 1 to change, 1 option changed\.\n$/,
    );
    expect(printed(changed(), [], true)).toContain('\x1b[32m+   value: new');
  });
});
