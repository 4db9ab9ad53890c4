// The planner, on facts alone. test/hosts has the same cures on a real cluster.
import { randomBytes } from 'node:crypto';
import { merge } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { Findings } from '../../src/findings/recorder.ts';
import { objectKey } from '../../src/kubernetes/object-key.ts';
import { marksOf } from '../../src/kubernetes/ownership.ts';
import { formatPlan } from '../../src/output/plan.ts';
import { planViewOf } from '../../src/output/plan-view.ts';
import { readFlags } from '../../src/config/flags.ts';
import { processWorld } from '../../src/system/world.ts';
import { amended, delivery } from '../../src/plan/amend.ts';
import { keepClaimSize } from '../../src/plan/claim-size.ts';
import { clientPatch, covers } from '../../src/plan/client-patch.ts';
import { bodiesIn, type Observed, type Trial } from '../../src/plan/facts.ts';
import { makePlan } from '../../src/plan/index.ts';
import { clearPending, failedDescription, leftByRollback } from '../../src/plan/pending.ts';
import { fitsIntoRelease, withinSize } from '../../src/plan/release-size.ts';
import { readableManifest } from '../../src/plan/stored-apis.ts';
import { startingPoint } from '../../src/plan/unfinished.ts';
import { hiderOf } from '../../src/secrets/hide.ts';
import {
  body,
  causes,
  CLIENT_SIDE,
  doings,
  factsOf,
  fixed,
  live,
  OPEN,
  plan,
  read,
  refusal,
  RELEASE,
  replaceIn,
  SAME,
  seen,
  workload,
} from '../support/plan-facts.ts';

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
    expect(plan(objects).refusals.flatMap(({ flags }) => flags)).toEqual(
      needs ? ['--recreate', `${object.kind}/${object.metadata.name}`] : [],
    );
    expect(doings(plan(objects, { consent: { recreate: [{ kind: object.kind, name: '*' }] } }))).toEqual([
      `replace ${object.metadata.name}`,
    ]);
  });

  it('leaves a Job for Helm to create, after its hooks', () => {
    const made = plan([seen(job, job, fixed('spec.template'))], {
      consent: { recreate: [{ kind: '*', name: '*' }] },
    });
    expect(replaceIn(made).successor).toBeUndefined();
  });

  it("carries over the keys that only the live object has, and not the chart's old ones", () => {
    const map = (data: object) => body('v1', 'ConfigMap', 'map', { immutable: true, data });
    const old = map({ kept: '1', dropped: '1' });
    const made = plan([seen(map({ kept: '2' }), old, fixed('data'), { live: live(old, { data: { theirs: '1' } }) })]);
    expect(replaceIn(made).successor?.data).toEqual({ kept: '2', theirs: '1' });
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
  const trial: Trial = {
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
    const { given } = delivery([all[0].object], plan(all, CLIENT_SIDE).steps, 'shop');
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
  expect(plan(objects, CLIENT_SIDE).steps).toMatchObject([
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

  it('is a warning where Helm would adopt it and send nothing', () => {
    const widget = (size: number) => body('a.example/v1', 'Widget', 'a', { spec: { size } });
    const made = plan([seen(widget(2), undefined, SAME, { live: widget(1) })], { consent: { takesOwnership: true } });
    expect(made).toMatchObject({ changes: [], warnings: [{ message: expect.stringContaining('adopts it as it is') }] });
  });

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
  const leaving = [map, claim].map((each) => seen(each, each, SAME));
  const deleted = ({ changes }: ReturnType<typeof plan>) => changes.map(({ id }) => id.name);

  it('stays on a rollback if it holds data', () => {
    const made = plan([], { leaving, verb: 'rollback' });
    expect([doings(made), deleted(made)]).toEqual([['amend data'], ['map']]);
    const stored = [map, claim].map((each) => `---\n${stringify(each)}`).join('');
    expect(amended(stored, made.steps[0], 'shop')).toBe(`---\n${stringify(map)}`);
  });

  it('goes after a failed install, but for a CRD that is now applied outside the release', () => {
    const crd = body('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com');
    delete crd.metadata.namespace;
    const made = plan([], { leaving: [leaving[0], seen(crd, crd, SAME)], verb: 'install', crds: [read(crd)] });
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
  const conflict: Trial = {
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
    expect(
      clientPatch(old, { stored: old, wanted: next, live: merge({}, old, { spec: { replicas: 5, paused: true } }) })
        .body,
    ).toEqual({
      spec: { replicas: 2, minReadySeconds: null },
    });
  });

  it.for([
    ['a.example/v1', 'Widget'],
    ['apiregistration.k8s.io/v1', 'APIService'],
  ] as const)('does not look at a live %s %s', ([apiVersion, kind]) => {
    const stored = body(apiVersion, kind, 'a', { spec: { size: 1 } });
    const versions = { stored, wanted: stored, live: merge({}, stored, { spec: { size: 2 } }) };
    expect(clientPatch(stored, versions)).toEqual({ type: 'merge', body: {} });
    expect(clientPatch(stored, versions, true)).toEqual({ type: 'merge', body: { spec: { size: 1 } } });
  });

  it('may have a false to send that the live object lacks', () => {
    const wanted = { automountServiceAccountToken: false, secrets: null };
    expect([covers({}, wanted), covers({}, wanted, true), covers(wanted, wanted, true)]).toEqual([true, false, true]);
  });
});

describe('a namespace that does not exist', () => {
  const map = (namespace: string) => seen(body('v1', 'ConfigMap', 'map', { metadata: { namespace } }), undefined, OPEN);
  const namespace = (name: string) =>
    seen({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }, undefined, OPEN);
  const absent = (name: string) => ({ absentNamespaces: new Set([name]) });

  it('is refused, with the flag that cures it', () => {
    expect(refusal(plan([map('shop')], absent('shop')))).toContain('--create-namespace');
    expect(refusal(plan([map('system')], absent('system')))).toContain('--move system');
  });

  it("is left to Helm where the chart or a flag makes it, but the release's own is made first", () => {
    expect(plan([map('shop')], { ...absent('shop'), consent: { createsNamespace: true } }).refusals).toEqual([]);
    expect(plan([namespace('system'), map('system')], absent('system'))).toMatchObject({ steps: [], refusals: [] });
    expect(doings(plan([namespace('shop')], absent('shop')))).toEqual(['create shop']);
  });
});

describe("a kind that the release's own CRD defines", () => {
  const spec = { group: 'a.example', names: { kind: 'Widget', plural: 'widgets' }, scope: 'Namespaced' };
  const crd = seen(
    body('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.a.example', { spec }),
    undefined,
    OPEN,
  );
  const widget = body('a.example/v1', 'Widget', 'first');
  const served = new Set(['apiextensions.k8s.io/v1/CustomResourceDefinition']);

  it('gets its CRD first, and is refused without one', () => {
    expect(doings(plan([crd, seen(widget, undefined, OPEN)], { served }))).toEqual(['create widgets.a.example']);
    expect(refusal(plan([seen(widget, undefined, OPEN)], { served }))).toContain("--drop 'Widget/*'");
  });

  it("is held back from Helm while it is new and the release's webhook must accept it", () => {
    const rules = [{ apiGroups: ['a.example'], apiVersions: ['*'], operations: ['CREATE'], resources: ['widgets'] }];
    const webhooks = [
      { name: 'check.a.example', rules, clientConfig: { service: { name: 'hook', namespace: 'shop' } } },
    ];
    const operator = [
      body('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'check', { webhooks }),
      body('v1', 'Service', 'hook'),
    ].map((each) => seen(each, undefined, OPEN));
    const steps = (stored?: typeof widget) =>
      doings(plan([...operator, seen(widget, stored, OPEN)], { crds: [crd.object] }));
    expect([steps(), steps(widget)]).toEqual([['hold-back first'], []]);
  });
});

it('keeps a claim and a claim template at the size that they have grown to', () => {
  const spec = (storage: string) => ({ spec: { resources: { requests: { storage } } } });
  const claim = (size: string) => body('v1', 'PersistentVolumeClaim', 'data', spec(size));
  const set = (size: string) =>
    workload('StatefulSet', { app: 'db' }, 'db', {
      volumeClaimTemplates: [{ metadata: { name: 'data' }, ...spec(size) }],
    });
  for (const make of [claim, set]) {
    const after = (older: string, present: string) => {
      const placed = seen(make(older), make(present), OPEN);
      new Findings().step('plan', (recorder) => keepClaimSize(placed, recorder));
      return placed.object.get([]);
    };
    expect([after('1Gi', '5Gi'), after('5Gi', '1Gi')]).toEqual([make('5Gi'), make('5Gi')]);
  }
});

it("stores less until the release fits: the chart's files, and then its CRDs", () => {
  const noise = () => randomBytes(800_000).toString('base64');
  const crd = (description: string) =>
    read(body('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'a', { spec: { description } }));
  const baggage = { values: {}, config: {}, notes: '', files: new Map([['README.md', Buffer.from(noise())]]) };
  const sizes = (description: string) => {
    const { files, objects, crds } = withinSize(baggage, [crd(description)], 4);
    return [files.size, objects.length, crds.length];
  };
  expect([sizes('short'), sizes(noise())]).toEqual([
    [0, 1, 0],
    [0, 0, 1],
  ]);
  expect(() => withinSize(baggage, [read(body('v1', 'ConfigMap', 'a', { data: { a: noise() } }))], 4)).toThrow('1 MiB');
});

it('starts a rollback from the revision that a live object bears out, where the last one was not finished', () => {
  const map = (level: string) => body('v1', 'ConfigMap', 'map', { data: { level } });
  const placed = (level: string) => [seen(map(level), map('second'), SAME)];
  const revisions = { target: placed('first'), earlier: placed('second'), last: placed('third') };
  const { objects, steps } = startingPoint({ revision: 3, release: RELEASE, ...revisions });
  expect(objects.map((each) => each.get(['data', 'level']))).toEqual(['second']);
  expect(steps).toMatchObject([{ do: 'amend', revision: 3, put: [{ body: map('second') }] }]);
});

describe('the printed plan', () => {
  const map = (value: string) => body('v1', 'ConfigMap', 'map', { data: { value } });
  function printed(objects: Observed[], added: string[] = [], inColour = false) {
    const facts = factsOf(objects);
    const preview = {
      plan: makePlan(facts),
      hide: hiderOf(bodiesIn(facts)),
      isProvisional: false,
      optionChanges: { added, dropped: [] },
    };
    return formatPlan(preview, planViewOf(readFlags([`--color=${inColour ? 'always' : 'never'}`]), processWorld()));
  }
  const changed = () => [
    seen(map('new'), map('old'), {
      kind: 'accepted',
      isForced: false,
      result: live(map('new'), { metadata: { resourceVersion: '9' } }),
    }),
  ];

  it('is one line with nothing to change', () => {
    expect(
      printed([
        seen(map('old'), map('old'), {
          kind: 'accepted',
          isForced: false,
          result: live(map('old'), { metadata: { generation: 2 } }),
        }),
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
