// The guard's verdicts, from plain facts. test/hosts/data.test.ts shows on a real cluster that the losses are real.
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { departuresFromRelease } from '../../src/guard/departures.ts';
import { lossesOf } from '../../src/guard/losses.ts';
import { marksThatStay } from '../../src/guard/marks.ts';
import { outsidersAmong } from '../../src/guard/outsiders.ts';
import { refusal } from '../../src/guard/refusal.ts';
import { questionsOf, risksOf } from '../../src/guard/risks.ts';
import { idOf } from '../../src/kubernetes/live-object.ts';
import { objectKey } from '../../src/kubernetes/object-key.ts';
import { Scopes } from '../../src/kubernetes/scopes.ts';
import { objectsIn, readStream } from '../../src/manifest/stream.ts';
import { KEEP, statefulSet } from '../support/data-objects.ts';
import { failed, ok } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { claim, configMap, deployment, object, stream, widget } from '../support/objects.ts';

const read = (manifests: string[]) => objectsIn(readStream(stream(...manifests), 'test'));
const changeTo = (after: string[]) => {
  const objects = read(after);
  return { input: objects, after: objects, scopes: new Scopes([], new Map()), namespace: 'shop' };
};
const asLive = (text: string) => {
  const { metadata, ...rest } = parse(text);
  return { ...rest, metadata: { namespace: 'shop', uid: metadata.name, ...metadata } };
};

function risks(before: string[], after: string[], verb: 'upgrade' | 'rollback' = 'upgrade') {
  const [stored, change] = [read(before), changeTo(after)];
  const held = stored.map((manifest) => ({ id: manifest.id, manifest }));
  return risksOf(held, departuresFromRelease(stored, change), change, verb, true);
}

/** The refusal, or nothing. What was installed is live, and `more` is too, or takes its place. */
function verdict(before: string[], after: string[], ...more: string[]) {
  const live = [...before, ...more].map(asLive);
  const claims = live.filter(({ kind }) => kind === 'PersistentVolumeClaim');
  const losses = lossesOf(risks(before, after), {
    objects: new Map(live.map((each) => [objectKey(idOf(each)), each])),
    claims: new Map(['shop', 'other'].map((name) => [name, claims.filter((each) => each.metadata.namespace === name)])),
    served: new Set(),
  });
  if (losses.deletions.length + losses.leftBehind.length === 0) return undefined;
  return refusal(losses, { verb: 'upgrade', seesRelease: true }).message;
}

it('asks nothing where nothing is at risk', () => {
  const staying = [statefulSet('db', { whenDeleted: 'Delete' }), claim('data')];
  const dropped = [deployment('web'), configMap('a'), widget('a.example'), statefulSet('bare', { templates: [] })];
  expect(questionsOf(risks([...staying, ...dropped], staying))).toEqual({ objects: [], claimsIn: [] });
});

describe("a StatefulSet's claims", () => {
  const [db, owning, data] = [statefulSet('db'), statefulSet('db', { whenDeleted: 'Delete' }), claim('data-db-0')];
  const cache = statefulSet('cache', { program: 'cache' });
  const byName = { name: 'data', persistentVolumeClaim: { claimName: 'data-db-0' } };

  it.for([
    ['renamed', [statefulSet('primary')]],
    ['renamed, beside another new set', [cache, statefulSet('primary')]],
    ['moved', [statefulSet({ name: 'db', namespace: 'other' }, { program: 'other' })]],
    ['given another template', [statefulSet('db', { templates: ['store'] })]],
    ['given an emptyDir', [statefulSet('db', { templates: [], volumes: [{ name: 'data', emptyDir: {} }] })]],
  ] as const)('are not left behind by a set that is %s', ([, after]) => {
    expect(verdict([db], [...after], data)).toContain('leave behind the claims of StatefulSet shop/db (data-db-0)');
    expect(verdict([db], [...after])).toBeUndefined();
  });

  it.for([
    ['is dropped', [], []],
    ['gives way to another program', [cache], []],
    ['gains a template', [statefulSet('db', { templates: ['data', 'logs'] })], []],
    ['no longer mounts anything there', [statefulSet('db', { templates: [] })], []],
    ['mounts the claim by name', [statefulSet('primary', { templates: [], volumes: [byName] })], []],
    ['finds its new claims made', [statefulSet('primary')], [claim('data-primary-0')]],
  ] as const)('may stay where the set %s', ([, after, live]) => {
    expect(verdict([db], [...after], data, ...live)).toBeUndefined();
  });

  describe('that it mounts by name', () => {
    const mounting = (volume: object, name = 'db') =>
      statefulSet(name, { templates: [], volumes: [{ name: 'data', ...volume }] });
    const named = (claimName: string) => ({ persistentVolumeClaim: { claimName } });
    const [before, prod] = [[mounting(named('prod'))], claim('prod')];

    it.for([
      ['a claim template', db],
      ['a claim template of another name', statefulSet('db', { templates: ['store'] })],
      [
        'a claim template that overrides the volume',
        statefulSet('db', { volumes: [{ name: 'data', ...named('prod') }] }),
      ],
      ['the claim template of a renamed set', statefulSet('primary')],
      ['an emptyDir', mounting({ emptyDir: {} })],
      ['a claim that does not exist yet', mounting(named('fresh'))],
    ])('do not give way to %s', ([, after]) => {
      expect(verdict(before, [after!], prod)).toContain('leave behind the claims of StatefulSet shop/db (prod)');
      expect(verdict(before, [after!])).toBeUndefined();
    });

    it('may give way to a claim that exists, or be no longer mounted', () => {
      expect(verdict(before, [db], prod, data)).toBeUndefined();
      expect(verdict([mounting(named('data-db-0'))], [db], data)).toBeUndefined();
      expect(verdict(before, [mounting(named('restored'))], prod, claim('restored'))).toBeUndefined();
      expect(verdict(before, [mounting(named('prod'), 'primary')], prod)).toBeUndefined();
      expect(verdict(before, [statefulSet('db', { templates: [] })], prod)).toBeUndefined();
    });

    it('are not left by a rollback either', () => {
      expect(risks(before, [db], 'rollback').strandings).toHaveLength(1);
    });
  });

  it('do not stop a rollback to a revision that had none', () => {
    const earlier = statefulSet('db', { templates: [], volumes: [{ name: 'data', emptyDir: {} }] });
    expect(risks([db], [earlier], 'rollback').strandings).toEqual([]);
  });

  it('are told from those of a set with a longer name', () => {
    expect(verdict([owning], [], claim('data-db-1-0'), claim('data-db-replica-0'))).toBeUndefined();
  });

  it('go by the live set and their own owners, not by the manifest', () => {
    const loss = 'delete StatefulSet shop/db, with its claims (data-db-0)';
    expect(verdict([db], [], data, owning)).toContain(loss);
    expect(verdict([owning], [], data, db)).toBeUndefined();
    expect(verdict([db], [], claim({ name: 'data-db-0', ownerReferences: [{ uid: 'db' }] }))).toContain(loss);
  });

  it('stay with a set that is kept, unless it becomes a hook', () => {
    const marked = (annotations: object) => statefulSet({ name: 'db', annotations }, { whenDeleted: 'Delete' });
    expect(verdict([owning], [], data, marked(KEEP))).toBeUndefined();
    const hook = marked({ 'helm.sh/hook': 'post-upgrade' });
    expect(verdict([owning], [hook], data, marked(KEEP))).toContain('which becomes a hook, with its claims');
  });
});

describe('a hook that holds data', () => {
  const hook = (events: string) => claim({ name: 'data', annotations: { 'helm.sh/hook': events } });

  it('may replace what it made last time, and nothing else', () => {
    const [before, after] = [[configMap('a')], [configMap('a'), hook('pre-install, pre-upgrade')]];
    expect(verdict(before, after, hook('pre-upgrade'))).toBeUndefined();
    expect(verdict(before, after, claim('data'))).toContain('PersistentVolumeClaim shop/data, which becomes a hook');
    expect(verdict(before, [configMap('a'), hook('pre-install')], claim('data'))).toBeUndefined();
  });
});

describe('a Secret or ConfigMap', () => {
  const moved = (data: object) => [configMap({ name: 'a', namespace: 'other' }, data)];

  it('holds data where the live one has a value that neither manifest gives', () => {
    const before = [configMap('a', { old: '1', empty: '' })];
    expect(verdict(before, moved({ next: '1' }), configMap('a', { old: '2', next: '2', empty: '' }))).toBeUndefined();
    expect(verdict(before, moved({}), configMap('a', { empty: 'x', own: 'x' }))).toContain('has (empty, own)');
  });

  it('is an ordinary removal where the chart drops it', () => {
    expect(verdict([configMap('a')], [], configMap('a', { own: 'x' }))).toBeUndefined();
  });
});

describe('the marks of the stored revision', () => {
  const names = (objects: any) => objects.map(({ id }: any) => id.name);

  it('stay on what holds data, and on the claims of a set where they were ours', () => {
    const retaining = (name: string, annotations = {}) => statefulSet({ name, annotations }, { whenDeleted: 'Retain' });
    const before = [
      claim({ name: 'data', annotations: KEEP }),
      configMap({ name: 'plain', annotations: KEEP }),
      retaining('ours', { 'helm-fixup/retains-claims': 'true' }),
      retaining('theirs'),
    ];
    const sets = ['ours', 'theirs'].map((name) => statefulSet(name, { whenDeleted: 'Delete' }));
    const marks = marksThatStay(read(before), changeTo([claim('data'), claim('new'), configMap('plain'), ...sets]));
    expect([names(marks.keep), names(marks.retainClaims)]).toEqual([['data'], ['ours']]);
  });
});

describe('under Terraform', () => {
  const provider = { pid: 2, executable: '/plugins/terraform-provider-helm_v3.1.2_x5', argv: [] };
  const apply = (args: string[], ...manifests: string[]) =>
    fixup(['-n', 'shop', ...args], stream(...manifests), { stdout: 'pipe', ancestors: [provider as any] });
  const kept = async (run: ReturnType<typeof apply>) =>
    objectsIn(readStream((await ok(run)).stdout, 'test'))
      .filter((each) => each.annotation('helm.sh/resource-policy') === 'keep')
      .map(({ id }) => id.name);
  const old = (name: string) => ({ name, namespace: 'old' });

  it('marks what holds data and was moved, short of --protect=false', async () => {
    const chart = [
      claim(old('moved')),
      claim('unmoved'),
      widget('a.example', old('custom')),
      statefulSet(old('owning'), { whenDeleted: 'Delete' }),
      statefulSet(old('retaining'), { program: 'cache' }),
      object('v1', 'Secret', old('to-fill')),
      configMap(old('filled')),
    ];
    const args = ['--move=old', '--no-guard'];
    expect(await kept(apply(args, ...chart))).toEqual(['moved', 'custom', 'owning', 'to-fill']);
    expect(await kept(apply([...args, '--protect=false'], ...chart))).toEqual([]);
  });

  it('marks what a kustomization or a chained program adds or renames', async () => {
    const folder = folderWith({
      'kustomization.yaml': 'resources: [all.yaml, more.yaml]\n',
      'more.yaml': claim('added'),
    });
    expect(await kept(apply([`--kustomize=${folder}`], claim('data')))).toEqual(['added']);
    const renaming = ['--no-guard', '--then=sed', '--then-arg=s/name: data/name: eu-data/'];
    expect(await kept(apply(renaming, claim('data')))).toEqual(['eu-data']);
  });

  it('marks a claim in CRLF, in JSON and in a List', async () => {
    const inJson = (name: string) => JSON.stringify(parse(claim(old(name))));
    const list = `apiVersion: v1\nkind: List\nitems:\n- ${inJson('item')}\n`;
    const chart = [claim(old('crlf')).replaceAll('\n', '\r\n'), `${inJson('json')}\n`, list];
    expect(await kept(apply(['--move=old', '--no-guard'], ...chart))).toEqual(['crlf', 'json', 'item']);
  });

  it('refuses, with no cluster, to move a set that has claims, and moves a Secret', async () => {
    expect(await failed(apply(['--move=old'], statefulSet(old('db'))))).toContain('could leave behind the claims');
    await ok(apply(['--move=old'], object('v1', 'Secret', old('keys'))));
    await ok(apply(['--drop=StatefulSet/*'], statefulSet('db')));
  });
});

it("tells what is another's in a namespace from what is the release's or Kubernetes' own", () => {
  const owned = (kind: string, name: string, owner: string, ownerKind: string, apiVersion = 'v1') =>
    object('v1', kind, { name, ownerReferences: [{ apiVersion, kind: ownerKind, name: owner }] });
  const revision = (name: string) => object('v1', 'Secret', { name, labels: { owner: 'helm', name } });
  const held = [
    object('v1', 'Service', 'web'),
    object('v1', 'Endpoints', 'web'),
    owned('Pod', 'child', 'web', 'Service'),
    owned('Secret', 'grandchild', 'child', 'Pod'),
    owned('Secret', 'of-cluster-object', 'role', 'ClusterRole', 'rbac.authorization.k8s.io/v1'),
    owned('Pod', 'circle', 'circle', 'Pod'),
    object('v1', 'ServiceAccount', 'default'),
    configMap('kube-root-ca.crt'),
    revision('rel'),
    revision('another'),
    claim('theirs'),
  ].map(asLive);
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', name: 'role' };
  const outsiders = outsidersAmong(held, [], { name: 'rel', namespace: 'shop', objects: [idOf(held[0]), role] });
  expect(outsiders.map(({ name }) => name)).toEqual(['circle', 'another', 'theirs']);
});
