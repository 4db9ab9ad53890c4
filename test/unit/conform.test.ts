import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { readData } from '../../src/yaml/data.ts';
import { ok, wordsOf } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { crd, object, stream } from '../support/objects.ts';

const ARGS = ['-n', 'shop', '--conform'];
const dataOf = (text: string): any[] => readData(Buffer.from(text), 'output');

function workload(pod: object, container: object = {}, apiVersion = 'apps/v1') {
  const containers = ['web', 'proxy'].map((name) => ({ name, image: name, ...(name === 'web' && container) }));
  const template = { metadata: { labels: { app: 'web' } }, spec: { containers, ...pod } };
  return object(apiVersion, 'Deployment', 'web.v1', { spec: { selector: { matchLabels: { app: 'web' } }, template } });
}

describe('the --patch that a warning offers', () => {
  const stray = { readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } };

  it.for([
    ['a slip', workload({}, { workingDri: '/srv' }), { containers: [{ workingDir: '/srv' }, {}] }],
    ['a level too deep', workload({}, { hostNetwork: true }), { hostNetwork: true }],
    ['a level too high', workload({}, { runAsUser: 7 }), { containers: [{ securityContext: { runAsUser: 7 } }, {}] }],
    [
      "a pod's field in a container",
      workload({}, { securityContext: { fsGroup: 7 } }),
      { securityContext: { fsGroup: 7 } },
    ],
    [
      "two containers' fields in a pod",
      workload({ securityContext: stray }),
      { containers: [{ securityContext: stray }, { securityContext: stray }] },
    ],
    [
      'a field after a null item',
      workload({}, { env: [null, { name: 'A', vaule: 'a' }] }),
      { containers: [{ env: [{ name: 'A', value: 'a' }] }, {}] },
    ],
    ['an object of a removed API', workload({ hostNetwrok: true }, {}, 'extensions/v1beta1'), { hostNetwork: true }],
  ] as const)('puts %s in its place, and ends the warning', async ([, input, pod]) => {
    const args = [...ARGS, '--upgrade-apis'];
    const { warnings } = await ok(reported(args, input));
    const offers = new Set(warnings.flatMap(({ remedy }) => /--patch '.*'$/.exec(remedy) ?? []));
    const { stdout, stderr } = await ok(fixup([...args, ...[...offers].flatMap(wordsOf)], input));
    expect(dataOf(stdout)[0].spec.template.spec).toMatchObject(pod);
    expect(stderr).not.toContain('no such field');
  });

  it('is not offered where the value would not fit', async () => {
    const { stderr } = await ok(fixup(ARGS, workload({}, { volumeMount: [{ folder: '/a' }], ttys: 'many' })));
    expect(stderr.match(/no such field/g)).toHaveLength(2);
    expect(stderr).not.toContain('--patch');
  });
});

describe("what the user's own patch wrote", () => {
  const input = workload({}, { env: [{ name: 'A', value: 'chart' }], ports: [{ name: 'http', containerPort: 80 }] });
  const adding = (path: string, value: unknown) => [
    `--patch=${JSON.stringify({ target: { kind: 'Deployment' }, patch: [{ op: 'add', path: `/spec/template/spec/containers/0/${path}`, value }] })}`,
  ];

  it.for([
    ['a variable that the chart overrides', adding('env/0', { name: 'A', value: 'mine' })],
    ['a second port of a number', adding('ports/-', { name: 'mine', containerPort: 80 })],
    ['a value that is not legal', adding('startupProbe', { successThreshold: 2 })],
  ] as const)('is an error where it would be lost: %s', async ([, patch]) => {
    expect(await fixup([...ARGS, ...patch], input)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('your patch wrote this'),
    });
  });

  it("takes the place of the chart's variable", async () => {
    const { stdout } = await ok(fixup([...ARGS, ...adding('env/-', { name: 'A', value: 'mine' })], input));
    expect(dataOf(stdout)[0].spec.template.spec.containers[0].env).toEqual([{ name: 'A', value: 'mine' }]);
  });

  it('is an error in a file that a kustomization adds', async () => {
    const folder = folderWith({
      'kustomization.yaml': 'resources: [all.yaml, more.yaml]\n',
      'more.yaml': object('v1', 'ConfigMap', 'more', { dta: { a: 'b' } }),
    });
    const { status, stderr } = await fixup([...ARGS, '--kustomize', folder], input);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/your file wrote this.*Did you mean data\?/)]);
  });
});

it('leaves duplicates that the Terraform provider could lose, and repairs those that no server stores', async () => {
  const mount = { name: 'data', mountPath: '/data' };
  const env = ['1', '2'].map((value) => ({ name: 'A', value }));
  const ancestors = [{ pid: 0, parent: 0, executable: 'terraform-provider-helm_v3.1.2', argv: [] }];
  const { stdout, stderr } = await ok(fixup(ARGS, workload({}, { env, volumeMounts: [mount, mount] }), { ancestors }));
  expect(dataOf(stdout)[0].spec.template.spec.containers[0]).toMatchObject({ env, volumeMounts: [mount] });
  expect(stderr).toContain('left both, since a client-side upgrade');
});

it('repairs an anchor and each of its aliases by the schema of its own place', async () => {
  const input = `apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  securityContext: &context {fsGroup: 1, privileged: false, runAsUser: "2"}
  containers:
    - name: web
      securityContext: *context
    - name: proxy
      securityContext: {<<: *context}
`;
  const { spec } = dataOf((await ok(fixup(ARGS, input))).stdout)[0];
  expect([spec, ...spec.containers].map(({ securityContext }) => securityContext)).toEqual([
    { fsGroup: 1, runAsUser: 2 },
    { privileged: false, runAsUser: 2 },
    { privileged: false, runAsUser: 2 },
  ]);
});

it('ends quickly on variables that double at each step', async () => {
  const env = [{ name: 'A', value: 'x' }, ...Array.from({ length: 60 }, () => ({ name: 'A', value: '$(A)$(A)' }))];
  expect((await ok(fixup(ARGS, workload({}, { env })))).stderr).toContain('left both');
});

it("finds the same in a CRD's lines as in its JSON, which it must walk whole", async () => {
  const text = fc.constantFrom(
    'string',
    'The size.',
    'no',
    'a: b\nbogus: 1\n',
    '# c',
    '',
    12,
    true,
    null,
    'x '.repeat(60),
  );
  const key = fc.constantFrom('size', 'type', 'items', 'properties', 'description', 'a b', 'on', 'x.y/z');
  const rule = fc.record({ rule: fc.constantFrom('a', 'b'), message: text, bogus: text }, { requiredKeys: ['rule'] });
  const { schema } = fc.letrec<{ schema: object; below: unknown }>((tie) => ({
    below: fc.oneof({ maxDepth: 2 }, fc.record({ description: text, type: text }), tie('schema')),
    schema: fc.record(
      {
        description: text,
        type: text,
        bogus: fc.oneof(text, tie('below')),
        maxLength: fc.constantFrom(3, '3', 'many'),
        default: fc.dictionary(key, text, { maxKeys: 2, noNullPrototype: true }),
        required: fc.array(fc.oneof(text, fc.constant({ 'a b': 1 })), { maxLength: 2 }),
        items: fc.oneof(tie('below'), fc.array(tie('below'), { maxLength: 2 })),
        anyOf: fc.array(fc.option(tie('below')), { maxLength: 2 }),
        properties: fc.dictionary(key, tie('below'), { maxKeys: 3, noNullPrototype: true }),
        'x-kubernetes-validations': fc.array(rule, { maxLength: 2 }),
      },
      { requiredKeys: [] },
    ),
  }));
  const style = fc.record({ indent: fc.constantFrom(2, 4), indentSeq: fc.boolean() });
  const property = fc.asyncProperty(schema, style, async (size, options) => {
    const data = parse(crd('shop.example', { properties: {} }));
    data.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties = { size };
    const lines = stringify(data, { ...options, version: '1.1', aliasDuplicateObjects: false });
    const [ofLines, ofJson] = [
      await ok(reported(ARGS, stream(lines))),
      await ok(reported(ARGS, JSON.stringify(dataOf(lines)[0]))),
    ];
    expect(dataOf(ofLines.stdout)).toEqual(dataOf(ofJson.stdout));
    expect(ofLines.warnings.map(({ path }) => path)).toEqual(ofJson.warnings.map(({ path }) => path));
  });
  await fc.assert(property, { seed: 1, numRuns: 80, endOnFailure: true });
});
