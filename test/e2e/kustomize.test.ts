// Written cases beside the real kustomize: what must be equal, and each difference that docs/patches.md lists.
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { PROGRAM } from '../../scripts/support/paths.ts';
import { tool } from '../../scripts/support/tools.ts';
import { exec, failed } from '../support/exec.ts';
import { example, textOf } from '../support/files.ts';
import { RELEASE } from '../support/kustomize-input.ts';
import { objectsOf, ONLY_PATCHES, runKustomize, runOurs } from '../support/kustomize.ts';

const HEAD = 'apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n';
const WEB = { kind: 'Deployment', name: 'web' };
const MARK = '[{"op": "add", "path": "/metadata/annotations/marked", "value": "yes"}]';

const one = (patch: string, target?: object, options?: object) => ({ patches: [{ patch, target, options }] });
const inPod = (spec: string) => one(`${HEAD}spec: {template: {spec: ${spec}}}`);
const inContainer = (fields: string) => inPod(`{containers: [{name: web, ${fields}}]}`);
const inPorts = (ports: string) =>
  one(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: ${ports}}}`);
const ops = (operation: string) => one(`- ${operation}`, WEB);
const rename = (kind: string, name = '.*') => ({
  target: { kind, name },
  patch: '- {op: replace, path: /metadata/name, value: renamed}',
});
const replicas = (count: number) => `${HEAD}spec: {replicas: ${count}}\n`;

const endsInText = (key: string) => `- op: add\n  path: /${key}\n  value: |\n    text\n`;

const FILES = {
  'empty.yaml': '# Soon.\n',
  'text.yaml': `${HEAD}c: |\n  text\n`,
  'merge.yaml': replicas(2),
  'two.yaml': `${replicas(2)}---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {b: c}}\n`,
  'list.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [parse(replicas(4))] }),
  'ops/replicas.json': '[{"op": "replace", "path": "/spec/replicas", "value": 6}]',
  'extra.yaml': '{apiVersion: v1, kind: Pod, metadata: {name: extra}, spec: {containers: [{name: a, image: nginx}]}}\n',
};

const EQUAL: Record<string, object> = {
  'a scalar, a new map and a null': inPod(
    '{hostname: h, dnsConfig: {options: [], gone: null}, priorityClassName: null}',
  ),
  'a list merges by key, with new items first': inPod('{containers: [{name: new}, {name: web, tty: true}]}'),
  'a list with no key is replaced': inPod('{tolerations: [{key: b}], containers: [{name: web, args: []}]}'),
  'an empty list with a key changes nothing': inContainer('env: [], tty: true'),
  'a list of strings that merges': one(
    '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, finalizers: [c, a]}}',
  ),
  'ports by number': inContainer('ports: [{containerPort: 80, name: b}, {containerPort: 9}]'),
  'ports by number and protocol': inPorts(
    '[{port: 9, protocol: TCP}, {port: 53, protocol: UDP, name: x}, {port: 80, protocol: TCP, $patch: delete}]',
  ),
  'spread constraints by two keys': inPod(
    '{topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]}',
  ),
  "a custom resource's lists": one(
    '{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}, spec: {list: [{name: b}]}}',
  ),
  'a removed API version': one(
    '{kind: CronJob, metadata: {name: x}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: new}]}}}}}}',
    { kind: 'CronJob' },
  ),
  'a number in the place of a quoted value': inContainer('env: [{name: A, value: 1.10}]'),
  'on and off as text': inContainer('env: [{name: C, value: on}], args: [no]'),
  'labels and annotations as text': one(
    '{kind: Any, metadata: {name: any, labels: {a: 1}, annotations: {b: true}}}',
    WEB,
  ),
  'text at the very end of a patch': {
    patchesStrategicMerge: [`${HEAD}a: |\n  text\n`],
    patches: [{ patch: `${HEAD}b: |\n  text\n` }, { path: 'text.yaml' }, { target: WEB, patch: endsInText('d') }],
    patchesJson6902: [{ target: WEB, patch: endsInText('e') }],
  },
  'on and y as keys': one('{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {on: a, y: b}}'),
  'replace on a missing key': ops('{op: replace, path: /spec/template/spec/containers/0/tty, value: true}'),
  'empty patches': {
    patches: [{ path: 'empty.yaml' }, { path: 'empty.yaml', target: WEB }, { patch: '[]' }, { path: 'merge.yaml' }],
  },
  'keys in another letter case': {
    Patches: [{ Patch: MARK, TARGET: { Kind: 'Deployment', labelselector: 'app=web' } }],
    imagetags: [{ Name: 'nginx', newtag: '2' }],
    commonannotations: { Team: 'a', team: 'b' },
  },
  'fields that are empty': { configMapGenerator: [], namePrefix: '', vars: null, ...one(MARK, WEB) },
  'anchors in a patch': inPod('{nodeSelector: &a {a: b}, overhead: *a}'),
  '$patch: delete on an object': one(`${HEAD}$patch: delete`),
  '$patch: delete on targets': one('{kind: Any, metadata: {name: any}, $patch: delete}', { group: 'batch' }),
  '$patch: delete on a map': inPod('{securityContext: {$patch: delete}}'),
  '$patch: delete on an item': inContainer('env: [{name: A, $patch: delete}, {name: absent, $patch: delete}]'),
  '$patch: delete on a list': inContainer('env: [{$patch: delete}]'),
  '$patch: replace on a map': inPod('{securityContext: {$patch: replace, runAsGroup: 3}}'),
  '$patch: replace on a list': inContainer('env: [{name: C}, {$patch: replace}]'),
  '$patch: merge': inPod('{securityContext: {$patch: merge, runAsGroup: 3}, volumes: [{name: e}, {$patch: merge}]}'),
  add: ops('{op: add, path: /spec/template/spec/containers/0/args/1, value: x}'),
  append: ops('{op: add, path: /spec/template/spec/containers/-, value: {name: x, tty: yes, mode: 0755}}'),
  remove: ops('{op: remove, path: /spec/template/spec/containers/0}'),
  replace: one('- {op: replace, path: /data/a~1b~0c, value: z}', { kind: 'ConfigMap' }),
  move: ops('{op: move, from: /spec/template/spec/volumes/0, path: /spec/template/spec/volumes/2}'),
  copy: ops('{op: copy, from: /metadata/labels, path: /metadata/annotations}'),
  test: ops('{op: test, path: /spec/replicas, value: 1}\n- {op: remove, path: /spec/replicas}'),
  'the last annotation leaves': one('- {op: remove, path: /metadata/annotations/team}', { name: 'web-2' }),
  'an annotation that is a number': ops('{op: add, path: /metadata/annotations/port, value: 80}'),
  'a path': { patches: [{ path: 'merge.yaml' }, { path: 'ops/replicas.json', target: WEB }] },
  'a file of two patches': { patches: [{ path: 'two.yaml' }] },
  'a head in the namespace default': one(
    '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}, data: {b: c}}',
  ),
  'a name and kind that stay': one(
    '{apiVersion: x/v9, kind: Other, metadata: {name: other, namespace: far}, spec: {paused: true}}',
    WEB,
  ),
  allowNameChange: one('{kind: Deployment, metadata: {name: other}}', WEB, { allowNameChange: true }),
  allowKindChange: one('{kind: StatefulSet, metadata: {name: other}}', WEB, { allowKindChange: true }),
  'references follow a name': {
    patches: [
      'ConfigMap',
      'Secret',
      'Service',
      'ServiceAccount',
      'ClusterRole',
      'PersistentVolumeClaim',
      'StorageClass',
      'PriorityClass',
    ].map((kind) => rename(kind)),
  },
  'an object answers to its old name': {
    patches: [rename('Deployment', 'web'), { patch: replicas(9) }, { target: WEB, patch: MARK }],
  },
  'a target sees the labels of an earlier patch': {
    patches: [
      { target: { labelSelector: 'app=api' }, patch: MARK },
      { target: WEB, patch: '- {op: replace, path: /metadata/labels/app, value: api}' },
      { target: { labelSelector: 'app=api' }, patch: '- {op: add, path: /spec/paused, value: true}' },
    ],
  },
  patchesStrategicMerge: { patchesStrategicMerge: ['two.yaml', 'list.json', `${HEAD}spec: {paused: true}`] },
  patchesJson6902: {
    patchesJson6902: [
      { target: { group: 'apps', version: 'v1', ...WEB }, path: 'ops/replicas.json' },
      { target: { name: 'web-2' }, patch: MARK },
    ],
  },
  'images by name': {
    images: [
      { name: 'nginx', newName: 'a.example/b' },
      { name: 'example.com:5000/nginx-proxy', newName: 'c' },
    ],
  },
  'images by tag and digest': {
    images: [
      { name: 'busybox', newTag: '2' },
      { name: 'nginx', digest: 'sha256:cc' },
      { name: '.*proxy', newTag: '3', digest: 'sha256:dd' },
    ],
  },
  'images in turn': {
    images: [
      { name: 'nginx:1', newName: 'first' },
      { name: 'first', newTag: '2' },
    ],
  },
  'an image in a custom resource gets a suffix': {
    patches: [{ target: { kind: 'Widget' }, patch: '- {op: add, path: /spec/pod/containers/0/image, value: "w:1"}' }],
    images: [{ name: 'w', tagSuffix: '-x' }],
  },
  labels: { labels: [{ pairs: { a: 'b', app: 'true', empty: '' } }] },
  'labels in templates': { labels: [{ pairs: { a: 'b' }, includeTemplates: true }] },
  'labels in selectors': { labels: [{ pairs: { a: 'b' }, includeSelectors: true }] },
  'labels in other fields': {
    labels: [
      {
        pairs: { a: 'b' },
        fields: [{ kind: 'Widget', path: 'spec/list/meta\\/data', create: true }, { path: 'spec/absent' }],
      },
    ],
  },
  commonLabels: { commonLabels: { a: 'b' } },
  commonAnnotations: { commonAnnotations: { 'a.example/b': '1', c: 'two\nlines' } },
  replicas: { replicas: ['web', 'db', 'set', 'old'].map((name, count) => ({ name, count })) },
  resources: {
    resources: ['extra.yaml', 'all.yaml'],
    images: [{ name: 'nginx', newTag: '2' }],
    ...one(MARK, { name: 'extra' }),
  },
  namespace: { namespace: 'team-a' },
  'local-config': ops('{op: add, path: /metadata/annotations/config.kubernetes.io~1local-config, value: "true"}'),
  'the order of the fields': {
    images: [{ name: 'late', newTag: '2' }],
    patchesJson6902: [
      {
        target: { ...WEB, labelSelector: 'a=common' },
        patch:
          '- {op: add, path: /spec/template/spec/containers/0/image, value: late}\n- {op: add, path: /spec/replicas, value: 8}',
      },
    ],
    replicas: [{ name: 'web', count: 7 }],
    commonLabels: { a: 'common' },
    labels: [{ pairs: { a: 'first' } }],
    patches: [
      {
        target: WEB,
        patch: '- {op: test, path: /spec/replicas, value: 2}\n- {op: add, path: /metadata/labels/a, value: patch}',
      },
    ],
    patchesStrategicMerge: ['merge.yaml'],
  },
};

const TARGETS = [
  {},
  { group: 'apps' },
  { group: '.*k8s.io' },
  { version: 'v1beta1' },
  { kind: 'Service' },
  { kind: '(?i)job|pod' },
  { name: 'web' },
  { name: 'web-\\d|db' },
  { namespace: 'default', kind: 'Deployment' },
  { namespace: 'team-.', name: 'web-2' },
  ...[
    'app=web',
    'app == web',
    'app!=web',
    'app',
    '!app',
    'app in (web, api)',
    'app notin (web)',
    'rank>2',
    'rank<4',
    'app in (web,api),!rank',
  ].map((labelSelector) => ({ labelSelector })),
  ...['team=x', 'helm.sh/hook', 'team notin (x)'].map((annotationSelector) => ({ annotationSelector })),
];

const unchanged = objectsOf(Promise.resolve({ status: 0, stdout: RELEASE, stderr: '' }));

async function expectEqual(fields: object) {
  const [ours, theirs] = await Promise.all(
    [runOurs, runKustomize].map((run) => objectsOf(run(RELEASE, fields, FILES))),
  );
  expect(ours).toEqual(theirs);
  expect(ours).not.toEqual(await unchanged);
}

describe('equals kustomize', () => {
  it.for(Object.entries(EQUAL))('%s', ([, fields]) => expectEqual(fields));
  it.for(TARGETS)('the target %j', (target) => expectEqual(one(MARK, target)));

  it.for(
    Object.entries({
      'a head that matches nothing': one('{apiVersion: apps/v1beta2, kind: Deployment, metadata: {name: web}}'),
      'replicas that match nothing': { replicas: [{ name: 'agent', count: 1 }] },
      'a failed test': ops('{op: test, path: /spec/replicas, value: 2}'),
      'a missing parent': ops('{op: add, path: /spec/a/b, value: 2}'),
      'replace below a missing key': ops('{op: replace, path: /spec/a/b, value: 2}'),
      'replace past the end of a list': ops('{op: replace, path: /spec/template/spec/containers/2, value: {}}'),
      'an unknown order': { sortOptions: {} },
      'operations with no target': one(MARK),
      'an unknown directive': inPod('{$patch: remove}'),
      'a scalar for a map': inPod('{securityContext: 1}'),
      'two objects of one name': one(HEAD, { kind: 'DaemonSet' }, { allowNameChange: true, allowKindChange: true }),
      'a broken selector': one(MARK, { labelSelector: 'app in web' }),
      'a glob for a name': one(MARK, { name: '*' }),
    }),
  )('in refusing %s', async ([, fields]) => {
    await failed(runKustomize(RELEASE, fields));
    expect(await failed(runOurs(RELEASE, fields))).toMatch(/^helm-fixup: error: [^\n]*\n$/);
  });
});

describe('differs from kustomize', () => {
  const pod = (spec: string) => `apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: ${spec}\n`;
  const container = (fields: string) => `{containers: [{name: c, ${fields}}]}`;
  const specOf = async (run: ReturnType<typeof runOurs>) =>
    (await run).status === 0 ? (await objectsOf(run))[0].spec : 'refused';
  const merge = (spec: string) => one(pod(spec));
  const operate = (operation: string) => one(`- ${operation}`, { kind: 'Pod' });
  const twice = container('env: [{name: A, value: a}, {name: A, value: b}]');

  // The spec of the input, the kustomization, and our spec.
  it.for<[string, string, object, string]>([
    ['the release namespace', '{}', one('- {op: add, path: /spec/a, value: 1}', { namespace: 'team-a' }), '{a: 1}'],
    ['every container', container(''), merge('{containers: [{name: "*", tty: true}]}'), container('tty: true')],
    ['a patch with no head', '{}', one('spec: {a: 1}', { kind: 'Pod' }), '{a: 1}'],
    ['two items with one key', twice, merge('{}'), twice],
    ['a key with no value', '\n  a:\n  b: 1', merge('{b: 2}'), '{a: null, b: 2}'],
    ['yes in the chart', '{hostNetwork: yes}', merge('{}'), '{hostNetwork: true}'],
    [
      'a port with no protocol',
      container('ports: [{containerPort: 1, protocol: TCP}]'),
      merge(container('ports: [{containerPort: 1, name: a}]')),
      container('ports: [{containerPort: 1, protocol: TCP, name: a}]'),
    ],
    [
      'a protocol that the chart leaves out',
      container('ports: [{containerPort: 1}]'),
      merge(container('ports: [{containerPort: 1, protocol: UDP}]')),
      container('ports: [{containerPort: 1, protocol: UDP}, {containerPort: 1}]'),
    ],
    ['an item with no key', twice, merge(container('env: [{value: c}]')), 'refused'],
    [
      '$patch: replace on an item',
      container('tty: true'),
      merge(container('$patch: replace, image: i')),
      container('image: i'),
    ],
    ['$patch: replace on an object', '{a: 1}', one(`$patch: replace\n${pod('{b: 1}')}`), '{b: 1}'],
    [
      'an item deleted and written anew',
      container('tty: true'),
      merge('{containers: [{name: c, $patch: delete}, {name: c, image: i}]}'),
      container('image: i'),
    ],
    [
      '$patch: replace in a list with no key',
      '{}',
      merge('{tolerations: [{key: a}, {$patch: replace}]}'),
      '{tolerations: [{key: a}]}',
    ],
    ['$patch: delete in a list with no key', '{}', merge('{tolerations: [{key: a, $patch: delete}]}'), 'refused'],
    [
      '$retainKeys',
      '{volumes: [{name: v, emptyDir: {}}]}',
      merge('{volumes: [{name: v, $retainKeys: [name, nfs], nfs: {}}]}'),
      '{volumes: [{name: v, nfs: {}}]}',
    ],
    [
      '$deleteFromPrimitiveList',
      container('args: [a, b]'),
      merge(container('$deleteFromPrimitiveList/args: [a]')),
      container('args: [b]'),
    ],
    [
      '$setElementOrder',
      '{volumes: [{name: a}]}',
      merge('{$setElementOrder/volumes: [{name: a}, {name: b}], volumes: [{name: b}]}'),
      '{volumes: [{name: a}, {name: b}]}',
    ],
    [
      'a number for a quoted port',
      container('livenessProbe: {tcpSocket: {port: "http"}}'),
      merge(container('livenessProbe: {tcpSocket: {port: 80}}')),
      container('livenessProbe: {tcpSocket: {port: 80}}'),
    ],
    [
      'a list with a newer merge key',
      '{resourceClaims: [{name: a}]}',
      merge('{resourceClaims: [{name: b}]}'),
      '{resourceClaims: [{name: b}, {name: a}]}',
    ],
    [
      'an item that a merge names',
      '{volumes: [{name: a}, {name: b}]}',
      merge('{volumes: [{name: b, nfs: {}}]}'),
      '{volumes: [{name: a}, {name: b, nfs: {}}]}',
    ],
    ['on as a key of a JSON Patch', '{}', operate('{op: add, path: /spec, value: {on: 1}}'), '{on: 1}'],
    ['a negative index', '{a: [1]}', operate('{op: remove, path: /spec/a/-1}'), 'refused'],
    ['a path with no slash', '{}', operate('{op: add, path: spec/a, value: 1}'), 'refused'],
    ['add with no value', '{}', operate('{op: add, path: /spec/a}'), 'refused'],
    ['tagSuffix', container('image: "a:1"'), { images: [{ name: 'a', tagSuffix: '-x' }] }, container('image: "a:1-x"')],
    [
      'a tag that is a number',
      container('image: a'),
      { images: [{ name: 'a', newTag: 2 }] },
      container('image: "a:2"'),
    ],
    ['another namespace', '{}', { namespace: 'far' }, 'refused'],
  ])('%s', async ([, spec, fields, wanted]) => {
    const [ours, theirs] = await Promise.all([runOurs, runKustomize].map((run) => specOf(run(pod(spec), fields))));
    expect(ours).toEqual(parse(wanted));
    expect(theirs).not.toEqual(ours);
  });

  it('a null label under a target', async () => {
    const fields = one('{kind: Any, metadata: {name: any, labels: {rank: null}}}', WEB);
    const labelsOf = async (run: typeof runOurs) =>
      (await objectsOf(run(RELEASE, fields))).find(({ kind }) => kind === 'Deployment').metadata.labels;
    expect([await labelsOf(runOurs), await labelsOf(runKustomize)]).toEqual([
      { app: 'web' },
      { app: 'web', rank: 'null' },
    ]);
  });
});

describe('the examples', () => {
  const rendered = textOf(example('shop.rendered.yaml'));
  const env = { ...process.env, PATH: `${dirname(tool('kustomize'))}:${process.env.PATH}` };
  const ours = (path: string) => objectsOf(exec(PROGRAM, [...ONLY_PATCHES, '--kustomize', path], { input: rendered }));

  it('--kustomize gives what the kustomize script gives', async () => {
    const script = exec(example('kustomize/post-render'), [], { input: rendered, env });
    expect(await ours(example('kustomize'))).toEqual(await objectsOf(script));
  });

  it('--kustomize gives what kustomize makes of the post-renderer of the HelmRelease', async () => {
    const release = parseAllDocuments(textOf(example('flux/helmrelease.yaml')))[1].toJS();
    const theirs = await objectsOf(runKustomize(rendered, release.spec.postRenderers[0].kustomize));
    expect(await ours(example('flux/helmrelease.yaml'))).toEqual(theirs);
    expect(JSON.stringify(theirs)).toMatch(/registry\.example\.com\/nginx:1\.28.*256Mi/);
  });
});
