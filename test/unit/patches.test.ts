// Reading patches and kustomizations, and what patches do that kustomize cannot vouch for.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { LAUNCHER } from '../../scripts/support/paths.ts';
import { exec, failed, ok } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { configMap, crd, deployment, object, stream } from '../support/objects.ts';

const MARKER = 'postrenderer.helm.sh/postrender-filename';
const WEB = `---\n# Source: shop/templates/web.yaml\n${deployment('web')}`;
const MERGE = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 3\n';
const ENTRY = '- target: {kind: Deployment}\n  patch: |\n    - op: add\n      path: /spec/replicas\n      value: 3\n';
const KUSTOMIZATION = `# Ours.\nresources: [all.yaml]\npatches:\n${ENTRY}`;
const RELEASE = 'apiVersion: helm.toolkit.fluxcd.io/v2beta1\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n';

type Files = Record<string, string | Buffer>;

const dataOf = (text: string) => parseAllDocuments(text).map((document) => document.toJS());
const patched = (input: string, ...patches: string[]) =>
  reported(['-n', 'shop', ...patches.flatMap((patch) => ['--patch', patch])], input);
const operations = (kind: string, ...patch: object[]) => JSON.stringify({ target: { kind }, patch });

/** Gives the first file to the flag. Messages name the files without their folder. */
async function withFiles(flag: string, files: Files, input = WEB) {
  const folder = folderWith(files);
  const result = await reported(['-n', 'shop', flag, join(folder, Object.keys(files)[0])], input);
  return { ...result, stderr: result.stderr.replaceAll(`${folder}/`, '') };
}

const kustomized = (text: string, files: Files = {}, input = WEB) =>
  withFiles('--kustomize', { 'k.yaml': text, ...files }, input);

describe('a file as people save it reads the same as a clean one', () => {
  const savings: Record<string, (text: string) => string> = {
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    'a lone CR': (text) => text.replaceAll('\n', '\r'),
    'a BOM': (text) => `\ufeff${text}`,
    'no last line break': (text) => text.trimEnd(),
    'blank documents': (text) => `---\n# Nothing.\n---\n${text}...\n---\n\n---\n`,
    JSON: (text) => JSON.stringify(dataOf(text)[0], null, '\t'),
  };
  const extra = configMap('extra');

  it.for(Object.entries(savings))('%s', async ([, save]) => {
    const { stdout } = await ok(withFiles('--patch-file', { p: MERGE }));
    expect(stdout).toContain('replicas: 3');
    for (const text of [MERGE, ENTRY]) expect((await withFiles('--patch-file', { p: save(text) })).stdout).toBe(stdout);
    expect((await kustomized(save(KUSTOMIZATION))).stdout).toBe(stdout);
    expect((await kustomized('patches: [{path: p}]', { p: save(MERGE) })).stdout).toBe(stdout);
    const added = await ok(kustomized('resources: [all.yaml, extra]', { extra: save(extra) }));
    expect(dataOf(added.stdout).filter(Boolean)[1]).toEqual(dataOf(configMap({ name: 'extra', namespace: 'shop' }))[0]);
  });
});

describe('a fault has its file, line and cause', () => {
  it.for<[string, string, Files?]>([
    [
      'patches:\n- target: {kind: A}\n  patch: |\n    - {op: remove, path: /a}\n    - {op: ad, path: /a}\n',
      'k.yaml:5: operation 2 has an unknown "op". Did you mean add?',
    ],
    ['patches:\n- patch: |\n    kind: A\n    a: "b\n', 'k.yaml:4: broken YAML'],
    [
      '\npatches: [{target: {}, patch: "- {op: remove, path: /a}\\n- {op: remove}"}]',
      'k.yaml:2, line 2 of the patch: operation 2 has no "path"',
    ],
    [
      'patches:\n- path: a/p.yaml\n',
      'a/p.yaml:9: spec.$patch is no known directive',
      { 'a/p.yaml': `# One.\n---\n${MERGE}  $patch: drop\n` },
    ],
    ['patches:\n- path: p.yaml\n', 'k.yaml:2: cannot read p.yaml: no such file'],
    ['patches:\n- path: p.yaml\n', 'p.yaml is not UTF-8', { 'p.yaml': Buffer.from(MERGE, 'utf16le').fill(0xff, 0, 1) }],
    ['patchesStrategicMerge:\n- p.yaml\n', 'k.yaml:2: the patch is empty', { 'p.yaml': '# Soon.\n' }],
    ['patches:\n- path: p.yaml\n', 'p.yaml:7: the key "apiVersion" is given twice', { 'p.yaml': MERGE + MERGE }],
    ['patches:\n- path: p\n  patch: q\n', 'k.yaml:2: the entry has both "patch" and "path"'],
    ['patches:\n- p.yaml\n', 'k.yaml:2: patches[0] is a string, not a map'],
    ['patches:\n- patch: "a: b"\n  target:\n    kinds: A\n', 'k.yaml:4: unknown key "kinds". Did you mean kind?'],
    ['patches:\n- patch: "a: b"\n', 'k.yaml:2: the patch does not say which object it is for'],
    [
      'patches:\n- patch: "a: b"\n  target: {name: "[[:alpha:]]"}',
      "k.yaml:3: patches[0].target.name uses a form that only Go's",
    ],
    ['images: []\npatchs: []\n', 'k.yaml:2: unknown key "patchs". Did you mean patches?'],
    ['images:\n- newTag: a\n', 'k.yaml:2: images[0].name is missing'],
    ['replicas:\n- name: web\n  count: two\n', 'k.yaml:3: replicas[0].count is not a whole number'],
    [
      '\nconfigMapGenerator: [{name: a}]\n',
      'k.yaml:2: the field "configMapGenerator" is not supported. Only the real kustomize',
    ],
    ['resources: [all.yaml, base]', 'k.yaml:1: base holds no kustomization.yaml', { 'base/a': '' }],
    ['resources: [bsae]', 'k.yaml:1: there is no folder bsae'],
    ['bases: [base.v2]', 'k.yaml:1: there is no folder base.v2'],
    ['resources: [a]', 'a/kustomization.yaml:1: a is a base of itself', { 'a/kustomization.yaml': 'bases: [../a]' }],
    [
      'resources: [a]',
      'a/kustomization.yaml:2: the field "namePrefix" is not',
      { 'a/kustomization.yaml': 'resources: [all.yaml]\nnamePrefix: a' },
    ],
    ['resources: [a, b.yaml]', 'does not exist: b.yaml, all.yaml', { 'a/kustomization.yaml': 'resources: [all.yaml]' }],
    [
      'resources: [a]',
      "a/all.yaml is a stale copy of Helm's output",
      { 'a/kustomization.yaml': 'resources: [all.yaml]', 'a/all.yaml': WEB },
    ],
    [
      'resources: [a, e]',
      'more than one of the resources is empty',
      { 'a/kustomization.yaml': 'resources: [e]', 'a/e': '', e: '' },
    ],
    ['images: []\nImages: []', 'k.yaml:2: the key "images" is given twice'],
    ['sortOptions: {order: lifo}', 'k.yaml:1: sortOptions.order is neither fifo nor legacy'],
    ['resources: ["https://user:hunter2@example.com/a"]', 'k.yaml:1: resources[0] is a URL'],
    [
      'resources: [all.yaml, extar.yaml]',
      'k.yaml:1: more than one of the resources does not exist: all.yaml, extar.yaml',
    ],
    ['resources:\n- all.yaml', "k.yaml:2: all.yaml is a stale copy of Helm's output", { 'all.yaml': WEB }],
    [
      'resources: [all.yaml]',
      "none stands for Helm's output. If one is a stale copy",
      { 'all.yaml': deployment('web') },
    ],
    [
      'resources: [all.yaml, old.yaml]',
      'k.yaml:1: old.yaml holds Deployment web, which is already in the release',
      { 'old.yaml': WEB },
    ],
    ['resources: [all.yaml, a.yaml]', 'a.yaml:2: this is no Kubernetes object', { 'a.yaml': '\na: b\n' }],
    [
      'namespace: far',
      'k.yaml:1: the namespace far is not the release\'s, which is shop. Install into far, or take "namespace" out and give --move shop=far.',
    ],
    ['images: []\n---\nimages: []\n', 'k.yaml:3: a kustomization is one document'],
    ['# Soon.\n', 'k.yaml is empty'],
    [MERGE, 'k.yaml:1: this is apps/v1 Deployment, not a kustomization or a Flux HelmRelease'],
    ['apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization', 'not a kustomization or a Flux HelmRelease'],
    [
      `${RELEASE}---\n${RELEASE}`,
      "k.yaml:6: the file holds more than one HelmRelease (a, a), and the release's name is not known",
    ],
    [`${RELEASE}  postRenderers:\n  - kustomize: {labels: []}`, 'k.yaml:6: unknown key "labels"'],
  ])('%j', async ([text, message, files]) => {
    const { status, stdout, stderr } = await kustomized(text, files);
    expect(stderr).toContain(message);
    expect([status > 0, stdout, stderr.includes('hunter2')]).toEqual([true, '', false]);
  });

  it.for([
    ['patch.yaml', '--patch: this is no patch: it is not a map or a list'],
    ['[{op: remove, path: /a}]', '--patch: a JSON Patch needs a target'],
    ['{target: {}, patch: {op: remove, path: /a}}', 'this is a lone operation'],
    [KUSTOMIZATION, 'Give its file to --kustomize.'],
    [
      operations('Deployment', { op: 'remove', path: '/spec/selector/matchLabel' }),
      'finds no "matchLabel" in a map of matchLabels. Did you mean matchLabels?',
    ],
    [
      operations('Deployment', { op: 'add', path: '/spec/template/spec/containers/2', value: {} }),
      'finds no "2" in a list of 1 item',
    ],
    [
      operations('Deployment', { op: 'test', path: '/metadata/name', value: 'api' }),
      'finds another value. Before this patch, the value is "web"',
    ],
    [operations('Deployment', { op: 'remove', path: '/metadata' }), 'the result has no apiVersion, kind or name'],
    [
      operations('Deployment', { op: 'add', path: '/constructor/prototype/a', value: 1 }),
      'a key named __proto__, constructor',
    ],
    [MERGE.replace('apps/v1', 'apps/v1beta2'), 'The nearest: Deployment web (apps/v1).'],
    [MERGE.replace('name: web', 'name: web\n  namespace: default'), 'nothing matches Deployment default/web'],
  ])('%j', async ([patch, message]) => expect(await failed(patched(WEB, patch))).toContain(message));

  it('in a config file, whose paths start beside it', async () => {
    const config = (patch: string) =>
      withFiles('--config', { 'a/c.yaml': `# Ours.\npatch:\n${patch}`, 'a/p.yaml': MERGE });
    expect((await ok(config('- path: p.yaml'))).changes[0].message).toMatch(/^patched by .*a\/p\.yaml:1$/);
    expect(await failed(config('- path: p.yaml\n- target: {}\n  patch:\n  - op: remove\n    path: /a'))).toContain(
      'a/c.yaml:6: operation 1',
    );
    expect(await failed(config('  target: {}\n  patch:\n  - op: remove\n    path: /a'))).toContain(
      'a/c.yaml:5: operation 1',
    );
  });

  it.for([
    operations('Secret', { op: 'test', path: '/stringData/key', value: 'hunter2-b' }),
    operations('Secret', { op: 'add', path: '/stringData/key/a', value: 'hunter2-b' }),
    operations('Secret', { op: 'copy', from: '/stringData/key', path: '/a' }, { op: 'test', path: '/a', value: 1 }),
    operations(
      'Secret',
      { op: 'copy', from: '/stringData/key', path: '/metadata/namespace' },
      { op: 'test', path: '/metadata/namespace', value: 1 },
    ),
    operations('Secret', { op: 'replace', path: '/stringData/key', value: 'hunter2-b' }),
    '{kind: Secret, metadata: {name: a}, stringData: {key: [hunter2-b]}}',
    '{kind: Secret, metadata: {name: b}, stringData: {key: hunter2-b}}',
    '{kind: Secret, metadata: {name: a}, stringData: {key: "hunter2-b}}',
    'hunter2-b',
  ])("and none of a Secret's data: %s", async (patch) => {
    const { stderr, findings } = await patched(
      object('v1', 'Secret', 'a', { stringData: { key: 'hunter2-a' } }),
      patch,
    );
    expect(findings.length).toBeGreaterThan(0);
    expect(stderr + JSON.stringify(findings)).not.toContain('hunter2');
  });
});

describe('targets', () => {
  const input = stream(
    ...[undefined, 'far'].map((namespace) => configMap({ name: 'a', namespace })),
    configMap({ name: 'b', namespace: 'shop' }),
  );
  const head = (name: string, namespace?: string) => configMap({ name, namespace }, { hit: 'yes' });

  it.for([
    [head('a'), ['shop/a']],
    [head('a', 'shop'), ['shop/a']],
    [head('a', 'far'), ['far/a']],
    [head('b'), ['shop/b']],
    ['{target: {namespace: shop}, patch: {data: {hit: x}}}', ['shop/a', 'shop/b']],
    ['{target: {name: a}, patch: {data: {hit: x}}}', ['shop/a', 'far/a']],
  ] as const)('an object with no namespace is in the release namespace: %j', async ([patch, wanted]) => {
    const hit = dataOf((await ok(patched(input, patch))).stdout).filter(({ data }) => data.hit);
    expect(hit.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`)).toEqual(wanted);
  });

  it('the release namespace is not guessed', async () => {
    expect(await failed(fixup(['--skip=inject-namespace', '--patch', head('a', 'shop')], input))).toContain(
      'is not known',
    );
  });

  it('in a kustomization, what matches nothing is a warning', async () => {
    const { warnings } = await ok(
      kustomized(`${KUSTOMIZATION.replace('Deployment', 'Deploymnt')}images: [{name: api}]`),
    );
    expect(warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining('k.yaml:6: nothing matches the target {kind: Deploymnt}. The nearest: Deployment web'),
      expect.stringContaining('k.yaml:9: no container has the image api'),
    ]);
  });

  it('a hook and its twin are both patched, and so are the items of a List', async () => {
    const hook = configMap({ name: 'a', annotations: { 'helm.sh/hook': 'pre-install' } });
    const list = JSON.stringify({
      apiVersion: 'v1',
      kind: 'List',
      items: dataOf(stream(configMap('a'), configMap('b'))),
    });
    const { stdout } = await ok(
      patched(stream(hook, list), head('a'), '{kind: ConfigMap, metadata: {name: b}, $patch: delete}'),
    );
    const [first, { items }] = dataOf(stdout);
    expect([first, ...items].map(({ data }) => data.hit)).toEqual(['yes', 'yes']);
  });

  it('a CRD is not parsed below what the patch names', async () => {
    const input = crd('example.com').replace('type: integer', 'type: "\\q"');
    const patch =
      '{target: {kind: CustomResourceDefinition}, patch: {metadata: {labels: {a: b}}, spec: {names: {singular: w}}}}';
    await ok(patched(input, patch, operations('.*', { op: 'add', path: '/metadata/labels/c', value: 'd' })));
    expect(await failed(patched(input, operations('.*', { op: 'add', path: '/spec/a', value: 1 })))).toContain(
      'broken YAML',
    );
  });
});

describe("Helm 4's marker", () => {
  const marked = configMap({ name: 'a', annotations: { [MARKER]: 'shop/templates/a.yaml' } });

  it.for([
    [operations('ConfigMap', { op: 'remove', path: '/metadata/annotations' }), {}],
    [operations('ConfigMap', { op: 'replace', path: '/metadata', value: { name: 'a' } }), {}],
    [operations('ConfigMap', { op: 'copy', from: '/metadata/annotations', path: '/data' }), {}],
    ['{kind: ConfigMap, metadata: {name: a, annotations: null}}', {}],
    ['{kind: ConfigMap, metadata: {name: a, annotations: {$patch: replace, b: c}}}', { b: 'c' }],
    ['{target: {}, patch: {$patch: replace, data: {}}}', {}],
  ] as const)('is not seen by %s, and survives it', async ([patch, others]) => {
    const [{ metadata, data }] = dataOf((await ok(patched(marked, patch))).stdout);
    expect(metadata).toEqual({
      name: 'a',
      namespace: 'shop',
      annotations: { [MARKER]: 'shop/templates/a.yaml', ...others },
    });
    expect(data).not.toHaveProperty([MARKER]);
  });

  it('is not seen by a selector', async () => {
    expect(await failed(patched(marked, `{target: {annotationSelector: ${MARKER}}, patch: {a: b}}`))).toContain(
      'nothing matches',
    );
  });
});

it('findings name the fields that changed, and the other bytes stay', async () => {
  const pod = (containers: string) =>
    `apiVersion: v1\nkind: Pod\nmetadata: {name: a, namespace: shop}\nspec:\n  containers:\n${containers}`;
  const [a, b] = ['  - name: a # Ours.\n    mode: 0755\n', "  - {name: b, tty: yes, image: 'x'}\n"];
  const { stdout, changes } = await ok(patched(pod(a + b), pod('  - name: new\n  - {name: a, image: z}\n')));
  expect(changes.map(({ path }) => path)).toEqual([
    ['spec', 'containers', 0, 'image'],
    ['spec', 'containers', 0],
  ]);
  expect(stdout).toBe(pod(`  - name: new\n${a}    image: z\n${b}`));
  expect((await ok(patched(pod(a + b), pod('  - name: b\n  - name: a\n')))).stdout).toBe(pod(b + a));
});

describe('a merge keeps the order of the chart and that of the patch', () => {
  const pod = (spec: object) => object('v1', 'Pod', 'a', { spec });
  /** `B=$(A)` is a variable with a value. */
  const listOf = (items: string) =>
    items
      .split(' ')
      .map((item) => item.split('='))
      .map(([name, value]) => ({ name, value }));
  const namesOf = (list: { name: string }[]) => list.map(({ name }) => name).join(' ');

  it.for([
    ['a b c', 'c=1', 'a b c'],
    ['a b c', 'new', 'new a b c'],
    ['a b c', 'b new', 'a b new c'],
    ['a b c', 'c a', 'b c a'],
  ])('init containers %s with %s', async ([chart, patch, wanted]) => {
    const [input, merge] = [chart, patch].map((items) => pod({ initContainers: listOf(items) }));
    expect(namesOf(dataOf((await ok(patched(input, merge))).stdout)[0].spec.initContainers)).toBe(wanted);
  });

  it.for([
    ['HOST URL=$(HOST) Z', 'URL=$(HOST)/a', 'HOST URL Z'],
    ['A HOST Z', 'URL=$(HOST)', 'A HOST URL Z'],
    ['A HOST Z', 'URL=$$(HOST)', 'URL A HOST Z'],
    ['A B=$(A) HOST', 'A=$(HOST)', 'HOST A B'],
    ['HOST URL=$(HOST)', 'URL HOST=b', 'HOST URL'],
    ['A=$(B) B', 'B=1', 'A B'],
    ['A B=$(A)', 'A=$(B)', 'A B'],
    ['A=1 B=$(A) A=2', 'B=$(A)!', 'A B A'],
  ])('variables %s with %s', async ([chart, patch, wanted]) => {
    const [input, merge] = [chart, patch].map((items) => pod({ containers: [{ name: 'a', env: listOf(items) }] }));
    expect(namesOf(dataOf((await ok(patched(input, merge))).stdout)[0].spec.containers[0].env)).toBe(wanted);
  });
});

describe('a key is the text that it spells', () => {
  const input = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: shop}\ndata:\n  off: old\n';
  const dataIn = ({ stdout }: { stdout: string }) => parseAllDocuments(stdout, { version: '1.1' }).at(-1).toJS().data;

  it.for([
    [
      '{kind: ConfigMap, metadata: {name: a}, data: {on: a, y: b, 0755: c, 1.10: d}}',
      { false: 'old', on: 'a', y: 'b', '0755': 'c', '1.10': 'd' },
    ],
    ['{kind: ConfigMap, metadata: {name: a}, data: {off: new}}', { off: 'new' }],
    ['{kind: ConfigMap, metadata: {name: a}, data: {off: null}}', {}],
    ['{target: {}, patch: [{op: add, path: /data, value: {n: a}}]}', { n: 'a' }],
    ['{target: {}, patch: [{op: replace, path: /data/off, value: new}]}', { off: 'new' }],
  ] as const)('in %s', async ([patch, wanted]) => expect(dataIn(await ok(patched(input, patch)))).toEqual(wanted));

  it('in a file of resources', async () => {
    expect(dataIn(await ok(kustomized('resources: [all.yaml, a.yaml]', { 'a.yaml': input })))).toEqual({ off: 'old' });
  });
});

it('a patch of a config file may be optional, in each of its forms', async () => {
  const absent = '{kind: Deployment, metadata: {name: absent}, spec: {paused: true}';
  const forms = [
    `${absent}, optional: true}`,
    `{patch: ${absent}}, optional: true}`,
    '{path: p, optional: true}',
    `${absent.replace('absent', 'web')}, optional: true}`,
  ];
  const { stdout, warnings } = await ok(withFiles('--config', { c: `patch: [${forms.join()}]`, p: `${absent}}` }));
  expect([dataOf(stdout)[0].spec.paused, stdout.includes('optional'), warnings]).toEqual([true, false, []]);
});

it('"*" reaches the containers of a custom resource, and makes none', async () => {
  const widget = object('example.com/v1', 'Widget', 'a', {
    spec: { template: { spec: { containers: [{ name: 'a', env: [{ name: 'A' }] }] } } },
  });
  const patch = '{target: {}, patch: {spec: {template: {spec: {containers: [{name: "*", env: [{name: B}]}]}}}}}';
  const [{ spec }, other] = dataOf((await ok(patched(stream(widget, configMap('a')), patch))).stdout);
  expect(spec.template.spec.containers).toEqual([{ name: 'a', env: [{ name: 'B' }, { name: 'A' }] }]);
  expect(other).not.toHaveProperty('spec');
});

describe('a kustomization', () => {
  it.for([
    'resources: [/dev/stdin]',
    'resources: [empty.yaml]',
    'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component',
  ])("finds Helm's output under %j", async (head) => {
    expect((await ok(kustomized(`${head}\npatches:\n${ENTRY}`, { 'empty.yaml': '' }))).stdout).toContain('replicas: 3');
  });

  it('adds its resources once, also on a second run', async () => {
    const run = (input: string) => ok(kustomized('resources: [all.yaml, a.yaml]', { 'a.yaml': configMap('a') }, input));
    const { stdout } = await run(WEB);
    expect(dataOf(stdout).map(({ kind }) => kind)).toEqual(['Deployment', 'ConfigMap']);
    expect(await run(stdout)).toMatchObject({ stdout, changes: [] });
  });

  it("gives Helm's output to a base that lists no resources", async () => {
    const { stdout } = await ok(kustomized('resources: [base]', { 'base/kustomization.yaml': `patches:\n${ENTRY}` }));
    expect(stdout).toContain('replicas: 3');
  });

  it('lets replace add a key, which --patch does not', async () => {
    const entry = operations('Deployment', { op: 'replace', path: '/spec/paused', value: true });
    const text = JSON.stringify({ patches: [JSON.parse(entry)] });
    expect((await ok(kustomized(text))).stdout).toContain('paused: true');
    expect(await failed(patched(WEB, entry))).toContain('Use "add" for a key that may be absent.');
  });

  it('points to --move where its namespace would take an object out of another', async () => {
    expect(await failed(kustomized('namespace: shop', {}, configMap({ name: 'a', namespace: 'far' })))).toContain(
      '--move far',
    );
  });

  it("runs a HelmRelease's post-renderers in turn, in their older forms too", async () => {
    const first = {
      patchesJson6902: [{ target: { kind: 'Deployment' }, patch: [{ op: 'add', path: '/spec/paused', value: true }] }],
      images: [{ name: 'web', newName: 'api' }],
    };
    const second = { patchesStrategicMerge: dataOf(MERGE), images: [{ name: 'api', newTag: '2' }] };
    const renderers = JSON.stringify([{ kustomize: first }, { kustomize: second }]);
    const { stdout, warnings } = await ok(
      kustomized(`${RELEASE}  postRenderers: ${renderers}\n  commonMetadata: {labels: {a: b}}`),
    );
    expect(dataOf(stdout)[0].spec).toMatchObject({
      paused: true,
      replicas: 3,
      template: { spec: { containers: [{ image: 'api:2' }] } },
    });
    const [{ metadata, spec }] = dataOf(stdout);
    expect([metadata.labels, spec.template.metadata.labels, warnings]).toEqual([{ a: 'b' }, { app: 'web' }, []]);
  });
});

describe("of several HelmReleases, the release's name picks one", () => {
  const release = (name: string, count: number, spec: object = {}) =>
    object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, {
      spec: { ...spec, postRenderers: [{ kustomize: { patches: [{ patch: MERGE.replace('3', `${count}`) }] } }] },
    });
  const releases = [
    release('a', 1, { releaseName: 'b' }),
    release('b', 2, { releaseName: 'c' }),
    release('d', 4, { targetNamespace: 'shop' }),
    release('e', 5),
    release('f', 6, { releaseName: 'e' }),
    release('g', 7),
  ];
  const run = (name: string) => {
    const argv = `helm install ${name} . -n shop --post-renderer helm-fixup`.split(' ');
    const ancestors = [{ pid: 0, parent: 0, executable: 'helm', argv }];
    return fixup(['--kustomize', join(folderWith({ r: stream(...releases) }), 'r')], WEB, { ancestors });
  };

  it.for(Object.entries({ a: 1, b: 1, c: 2, 'shop-d': 4, d: 4, g: 7 }))('%s', async ([name, count]) =>
    expect((await ok(run(name))).stdout).toContain(`replicas: ${count}`),
  );

  it('and no other is taken in its place', async () => {
    expect(await failed(run('h'))).toContain('no HelmRelease is for the release h. The file has b, c, shop-d, e, e, g');
    expect(await failed(run('e'))).toContain('more than one HelmRelease is for the release e');
  });
});

describe('under a cap on memory and CPU time', () => {
  const times = (count: number, each: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => each(index)).join('');
  const capped = (patches: string, input: string) => {
    const args = ['-n', 'shop', '--patch-file', join(folderWith({ p: patches }), 'p')];
    const program = [process.execPath, '--max-old-space-size=512', LAUNCHER, ...args];
    return exec('bash', ['-c', 'ulimit -t 30; "$@"', 'bash', ...program], { input });
  };
  const onWeb = (patch: string) => `target: {kind: Deployment}\npatch:\n${patch}`;

  it.for([
    ['too many bytes', `# ${'x'.repeat(8 * 2 ** 20)}`, 'over 8 MiB'],
    ['too many operations', onWeb(times(20_001, () => '- {op: remove, path: /a}\n')), 'more than 20000 patches'],
    [
      'copies that double',
      onWeb(times(100, (index) => `- {op: copy, from: /spec, path: /spec/a${index}}\n`)),
      'copied over 8 MiB',
    ],
    [
      'additions that nest',
      onWeb(times(600, (depth) => `- {op: add, path: ${'/a'.repeat(depth + 1)}, value: {}}\n`)),
      'nested more than 500',
    ],
    [
      'aliases that explode',
      `a0: &a0 [x]\n${times(40, (index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]\n`)}`,
      'aliases expand',
    ],
  ])('%s are refused', async ([, patches, message]) => {
    expect(await failed(capped(patches, WEB))).toMatch(new RegExp(`^helm-fixup: error: .*${message}.*\n$`));
  });

  it.for<[string, (index: number) => string]>([
    ['name', (index) => `{name: a.b-${index}}`],
    ['label', (index) => `{labelSelector: id=v${index}}`],
  ])('a patch for each of 10,000 objects finds it by %s', async ([, target]) => {
    const input = times(
      10_000,
      (index) =>
        `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a.b-${index}\n  namespace: shop\n  labels:\n    id: v${index}\n`,
    );
    const patches = times(10_000, (index) => `- target: ${target(index)}\n  patch:\n    data:\n      a: b\n`);
    expect((await ok(capped(patches, input))).stderr).toContain('10000 changes');
  });
});
