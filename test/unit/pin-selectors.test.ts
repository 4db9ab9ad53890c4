// pin-selectors on typed facts. test/hosts/pins.test.ts shows that the real server and Helm take the result.
import fc from 'fast-check';
import { get, isEqual, isMatch, pick } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { pinSelectors } from '../../src/fixes/pin/pin-selectors/index.ts';
import { handOverLabels } from '../../src/fixes/pin/pin-selectors/pods.ts';
import { faultsOfRelabelling } from '../../src/fixes/pin/pin-selectors/relabelling.ts';
import { describeFault } from '../../src/fixes/pin/pin-selectors/selection.ts';
import type { LiveObject } from '../../src/kubernetes/live-object.ts';
import type { Fields } from '../../src/yaml/value.ts';
import {
  asLive,
  manifest,
  pinned,
  policy,
  read,
  service,
  workload,
  type Situation,
  type Strings,
} from '../support/pin-facts.ts';

const [SHOP, STORE, NAMED] = [{ app: 'shop' }, { app: 'store' }, { name: 'shop' }];
const WEB = 'Deployment.apps/shop/web';
const podLabels = (each?: LiveObject) => get(each, 'spec.template.metadata.labels') as unknown as Strings;
const selectorOf = (each?: LiveObject) =>
  (get(each, 'spec.selector.matchLabels') ??
    get(each, 'spec.podSelector.matchLabels') ??
    get(each, 'spec.selector')) as unknown as Strings;
const hook = (each: LiveObject, event = 'pre-upgrade'): LiveObject => ({
  ...each,
  metadata: { ...each.metadata, annotations: { 'helm.sh/hook': event } },
});
const hookPod = (args: string[], labels: Strings = {}) =>
  hook({
    ...manifest('v1', 'Pod', 'hook', { spec: { containers: [{ name: 'web', args }] } }),
    metadata: { name: 'hook', labels },
  });
const rolledOut = (each: LiveObject): LiveObject => ({
  ...each,
  metadata: { ...each.metadata, generation: 1 },
  status: { observedGeneration: 1, replicas: 2, updatedReplicas: 2 },
});

/** The output, which a second upgrade over it must give again. */
function upgraded(installed: LiveObject[], chart: LiveObject[], situation: Situation = {}) {
  const { output, refusals } = pinned(pinSelectors, installed, chart, situation);
  expect(refusals).toEqual([]);
  const again = pinned(pinSelectors, output, chart, { ...situation, live: output });
  expect([again.refusals, again.output]).toEqual([[], output]);
  return output;
}

const problems = (...args: Parameters<typeof upgraded>) =>
  pinned(pinSelectors, ...args)
    .refusals.map(({ problem }) => problem)
    .join('\n');

function everything(labels: Strings) {
  const labelSelector = { matchLabels: labels };
  const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector }] } };
  return [
    workload('web', labels, {}, { affinity, topologySpreadConstraints: [{ labelSelector }] }),
    service('web', labels),
    policy('web', labelSelector, {
      ingress: [{ from: [{ podSelector: { matchLabels: { client: 'true' } } }, { podSelector: labelSelector }] }],
    }),
    manifest('policy/v1', 'PodDisruptionBudget', 'web', { spec: { selector: labelSelector } }),
    manifest('monitoring.coreos.com/v1', 'PodMonitor', 'web', { spec: { selector: labelSelector } }),
  ];
}

it('keeps a value everywhere that selects the pods, with a stored release or none', () => {
  expect(upgraded(everything(SHOP), everything(STORE))).toEqual(everything(SHOP));
  expect(upgraded(everything(SHOP), everything(STORE), { storesNothing: true })).toEqual(everything(SHOP));
  expect(pinned(pinSelectors, everything(SHOP), everything(STORE)).held).toHaveLength(5);
});

it('leaves alone an install, an equal selector, and what is made anew or handed over', () => {
  const chart = everything(STORE);
  const untouched = { output: chart, held: [], refusals: [] };
  const deleting = read([hookPod(['sh', '-c', 'kubectl delete deployment/web --ignore-not-found'])]);
  expect(pinned(pinSelectors, [], chart)).toMatchObject(untouched);
  expect(pinned(pinSelectors, chart, chart)).toMatchObject(untouched);
  for (const situation of [
    { recreate: [{ kind: 'deployment', name: 'w*' }] },
    { handedOver: new Set([WEB]) },
    { earlyHooks: deleting },
  ])
    expect(pinned(pinSelectors, everything(SHOP), chart, situation)).toMatchObject(untouched);
  const hooks = [hook(workload('web', STORE))];
  expect(upgraded([workload('web', SHOP)], hooks)).toEqual(hooks);
});

it('pins a workload that a hook only talks to', () => {
  const earlyHooks = read([hookPod(['migrate', '--host=web', '--delete-old-rows'])]);
  expect(upgraded(everything(SHOP), everything(STORE), { earlyHooks })).toEqual(everything(SHOP));
});

it('gives new pods both the old keys and the new', () => {
  const [web, front, added] = upgraded(
    [workload('web', SHOP), service('web', SHOP)],
    [workload('web', NAMED), service('web', NAMED), service('added', NAMED)],
  );
  expect(podLabels(web)).toEqual({ ...SHOP, ...NAMED });
  expect([web, front, added].map(selectorOf)).toEqual([SHOP, SHOP, SHOP]);
});

it('keeps a label beside the selector, by which a Service tells two workloads apart', () => {
  const release = (labels: Strings, key: string) =>
    ['web', 'api'].flatMap((name) => [
      workload(name, labels, { [key]: name }),
      service(name, { ...labels, [key]: name }),
    ]);
  const [web, front] = upgraded(release(SHOP, 'role'), release(NAMED, 'component'));
  expect(selectorOf(front)).toEqual({ ...SHOP, role: 'web' });
  expect(podLabels(web)).toEqual({ ...SHOP, ...NAMED, role: 'web', component: 'web' });
});

it('meets a live selector of expressions', () => {
  const matchExpressions: Fields[] = [
    { key: 'track', operator: 'In', values: ['a', 'b'] },
    { key: 'canary', operator: 'DoesNotExist' },
  ];
  const selector = { matchLabels: SHOP, matchExpressions };
  const old = workload('web', SHOP, { track: 'a' }, {}, { selector });
  const chart = { ...SHOP, track: 'c', canary: 'no' };
  const [web, guard] = upgraded([old], [workload('web', chart), policy('web', { matchLabels: chart })]);
  expect(web).toEqual(old);
  expect(get(guard, 'spec.podSelector')).toEqual(selector);
});

it('does not take old pods to have the labels of the live template', () => {
  const tiered = { ...SHOP, tier: 'web' };
  const installed = [workload('web', SHOP, { tier: 'web' }), service('web', SHOP)];
  expect(selectorOf(upgraded(installed, [workload('web', tiered), service('web', tiered)])[1])).toEqual(SHOP);
});

it('does so where nothing else will do, and the rollout has ended', () => {
  const [old, tiered] = [workload('web', SHOP, { tier: 'web' }), { ...SHOP, tier: 'web' }];
  const installed = [old, service('web', SHOP)];
  const chart = [workload('web', tiered), service('web', tiered), workload('worker', { ...SHOP, tier: 'worker' })];
  expect(problems(installed, chart)).toContain(
    'spec.selector of Service shop/web would lose pods of Deployment shop/web',
  );
  expect(selectorOf(upgraded(installed, chart, { live: [rolledOut(old), service('web', SHOP)] })[1])).toEqual(tiered);
});

it('follows a Service that also selects a label set at run time', () => {
  const first = { 'statefulset.kubernetes.io/pod-name': 'web-0' };
  const release = (labels: Strings) => [workload('web', labels), service('first', { ...labels, ...first })];
  expect(upgraded(release(SHOP), release(STORE))).toEqual(release(SHOP));
});

it('refuses where a Service would go on picking what the chart takes out of it', () => {
  const release = (worker: Strings) => [
    workload('web', { ...SHOP, role: 'web' }),
    workload('worker', { ...worker, role: 'worker' }),
    service('shop', SHOP),
  ];
  expect(pinned(pinSelectors, release(SHOP), release(STORE)).refusals).toMatchObject([
    {
      problem: expect.stringContaining('Service shop/shop would pick the pods of Deployment shop/worker'),
      flags: ['--recreate', 'Deployment/worker'],
    },
  ]);
});

it("refuses where a policy would shut out a hook's pods, but not a test's", () => {
  const release = (labels: Strings) => [
    workload('web', labels),
    policy('db', {}, { ingress: [{ from: [{ podSelector: { matchLabels: labels } }] }] }),
  ];
  expect(problems(release(SHOP), [...release(NAMED), hookPod([], NAMED)])).toContain(
    'of NetworkPolicy shop/db would lose pods',
  );
  expect(problems(release(SHOP), [...release(NAMED), hook(hookPod([], NAMED), 'test')])).toBe('');
});

describe('text that names a label which is held back', () => {
  const config = (text: string) => manifest('v1', 'ConfigMap', 'config', { data: { text } });
  const custom = (kind: string, selector: Fields) =>
    manifest('monitoring.coreos.com/v1', kind, 'web', { spec: { selector } });
  const beside = (other: LiveObject) => problems([workload('web', SHOP)], [workload('web', STORE), other]);

  it.for([
    config('--peers=app=store,tier=web'),
    config('source_labels: [__meta_kubernetes_pod_label_app]\naction: keep\nregex: store\n'),
    manifest('v1', 'Secret', 'config', { data: { text: btoa('{"app": "store"}') } }),
    custom('Sidecar', { matchLabels: STORE }),
    custom('Sidecar', { matchExpressions: [{ key: 'app', operator: 'In', values: ['store'] }] }),
    hookPod(['kubectl', 'wait', 'pods', '-l', 'app=store']),
  ])('is refused: %#', (other) => expect(beside(other)).toContain('names the label app=store'));

  it.for([
    config('image: example.invalid/store:1'),
    config('app=store-front'),
    custom('ServiceMonitor', { matchLabels: STORE }),
    hookPod([], STORE),
  ])('is not: %#', (other) => expect(beside(other)).toBe(''));
});

describe('after an upgrade that plain Helm left half applied', () => {
  const installed = [workload('web', SHOP), service('web', SHOP)];
  const after = (chart: Strings, left: Strings, situation: Situation = {}) =>
    pinned(pinSelectors, installed, [workload('web', chart), service('web', chart)], {
      live: [workload('web', SHOP), service('web', left)],
      ...situation,
    });

  it('points the Service back at the old pods', () => {
    expect(after(STORE, STORE)).toMatchObject({ output: installed, warnings: [], refusals: [] });
    const { output, warnings } = after(NAMED, { ...SHOP, ...NAMED }, { applyMethod: 'server-side' });
    expect([selectorOf(output[1]), warnings]).toEqual([SHOP, []]);
  });

  it('tells of a key that a client-side patch leaves, and refuses if no pod will have it', () => {
    const command = `kubectl patch --namespace=shop service/web --type=merge -p '{"spec":{"selector":{"name":null}}}'`;
    expect(after(NAMED, NAMED).warnings).toMatchObject([{ remedy: expect.stringContaining(command) }]);
    expect(after(NAMED, { name: 'other' }).refusals).toMatchObject([{ remedy: expect.stringContaining(command) }]);
  });
});

describe('a hand-over', () => {
  it('counts as giving the old pods its labels', () => {
    const [ours, tiered] = [{ release: 'a' }, { tier: 'front' }];
    const installed = [workload('web', { ...SHOP, ...ours }), workload('api', { app: 'api', ...tiered })];
    const chart = [
      workload('web', { ...SHOP, ...tiered }),
      workload('api', { app: 'rpc', ...tiered }),
      service('all', tiered),
    ];
    const all = service('all', ours);
    const live = [installed[0]!, workload('api', { app: 'api', ...tiered }, ours), all];
    const { output, refusals } = pinned(pinSelectors, live, chart, { handedOver: new Set([WEB]) });
    expect([output[0], output[2], refusals]).toEqual([chart[0], chart[2], []]);
  });

  it('is checked against the live selectors and the chart', () => {
    const faults = (today: LiveObject, next: LiveObject) => {
      const live = [workload('web', SHOP), today].map(asLive);
      const objects = read([workload('web', NAMED, { tier: 'web' }), next]).map((object, index) => ({
        id: { ...object.id, namespace: 'shop' },
        object,
        live: live[index],
      }));
      return faultsOfRelabelling(objects, new Map([[WEB, handOverLabels(objects[0]!.object)]])).map(describeFault);
    };
    const unnamed = policy('web', { matchLabels: SHOP, matchExpressions: [{ key: 'name', operator: 'DoesNotExist' }] });
    expect(faults(service('web', SHOP), service('web', NAMED))).toEqual([]);
    expect(faults(service('web', SHOP), service('web', { ...NAMED, tier: 'web' }))).toEqual([
      expect.stringContaining('would lose'),
    ]);
    expect(faults(unnamed, unnamed)).toEqual([expect.stringContaining('would lose')]);
    expect(faults(service('other', NAMED), service('other', { name: 'other' }))).toEqual([
      expect.stringContaining('would pick'),
    ]);
  });
});

it('ends right or is refused, whatever the labels', () => {
  const KEYS = ['app', 'name', 'role', 'tier'];
  const labels = (minKeys: number) =>
    fc.dictionary(fc.constantFrom(...KEYS), fc.constantFrom('a', 'b'), { minKeys, maxKeys: 2, noNullPrototype: true });
  const version = fc.record({ selected: labels(1), more: labels(0) });
  const workloads = fc.array(
    fc.record({
      old: version,
      next: version,
      stray: labels(0),
      isStuck: fc.boolean(),
      isSame: fc.boolean(),
      isNew: fc.boolean(),
    }),
    { minLength: 1, maxLength: 3 },
  );
  const selectors = fc.array(
    fc.record({ of: fc.nat(2), old: fc.subarray(KEYS), next: fc.subarray(KEYS), isService: fc.boolean() }),
    { minLength: 1, maxLength: 3 },
  );
  const ends = { pinned: 0, refused: 0 };

  const property = fc.property(workloads, selectors, (drawn, picks) => {
    const make = (index: number, { selected, more }: { selected: Strings; more: Strings }) =>
      workload(`w${index}`, selected, { ...more, ...selected });
    const olds = drawn.map(({ old }, index) => make(index, old));
    const nexts = drawn.map(({ old, next, isSame }, index) => make(index, isSame ? old : next));
    const isLive = (index: number) => index === 0 || !drawn[index]!.isNew;
    const selecting = (all: LiveObject[], when: 'old' | 'next') =>
      picks.map((each, index) => {
        const target = all[each.of % all.length];
        const some = pick(podLabels(target), each[when]);
        const matchLabels = Object.keys(some).length > 0 ? some : selectorOf(target);
        return each.isService ? service(`s${index}`, matchLabels) : policy(`s${index}`, { matchLabels });
      });
    const [today, inChart] = [selecting(olds, 'old'), selecting(nexts, 'next')];
    const installed = [
      ...olds
        .map((each, index) => (drawn[index]!.isStuck ? each : rolledOut(each)))
        .filter((_, index) => isLive(index)),
      ...today,
    ];
    const chart = [...nexts, ...inChart];

    const { output, refusals, held } = pinned(pinSelectors, installed, chart);
    if (refusals.length > 0) return void ends.refused++;
    if (held.length > 0) ends.pinned++;
    drawn.forEach(({ old, stray, isStuck }, index) => {
      const isPinned = isLive(index) && !isEqual(selectorOf(olds[index]), selectorOf(nexts[index]));
      expect(selectorOf(output[index])).toEqual(selectorOf((isLive(index) ? olds : nexts)[index]));
      expect(podLabels(output[index])).toMatchObject(selectorOf(output[index]));
      const running = isStuck ? { ...stray, ...old.selected } : podLabels(olds[index]);
      picks.forEach((_, at) => {
        const [before, meant, final] = [today[at], inChart[at], output[nexts.length + at]].map(selectorOf) as Strings[];
        const isMeant = isMatch(podLabels(nexts[index]), meant!);
        expect(isMatch(podLabels(output[index]), final!)).toBe(isMeant);
        const isPickedToday = isLive(index) && isMatch(running, before!) && isMatch(podLabels(olds[index]), before!);
        if (
          isMeant &&
          isPickedToday &&
          (isPinned || (isMatch(podLabels(olds[index]), meant!) && isMatch(running, meant!)))
        )
          expect(running).toMatchObject(final!);
      });
    });
    for (const live of [output, output.map(rolledOut)]) {
      const again = pinned(pinSelectors, output, chart, { live });
      expect([again.refusals, again.output]).toEqual([[], output]);
    }
  });
  fc.assert(property, { seed: 25, numRuns: 200 });
  expect(ends.pinned).toBeGreaterThan(ends.refused);
  expect(ends.refused).toBeGreaterThan(0);
});
