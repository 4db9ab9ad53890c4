import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { readConfigFiles } from '../../src/config/config-file.ts';
import { readFlags } from '../../src/config/flags.ts';
import { optionsOf } from '../../src/config/options.ts';
import { DISK } from '../../src/system/files.ts';
import { failed, ok } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { configMap } from '../support/objects.ts';

const filesOf = (texts: string[]) => texts.map((text, n) => join(folderWith({ [`${n}.yaml`]: text }), `${n}.yaml`));
const flagsOf = (texts: string[]) => filesOf(texts).map((path) => `--config=${path}`);
const merged = (texts: string[], flags: string[] = []) =>
  optionsOf([...readConfigFiles(filesOf(texts), DISK), { given: readFlags(flags).given, files: DISK }]).config;

it.for<[string, string[], string[], object]>([
  [
    'maps merge by key',
    ['label: {a: 1, b: 1}', 'label: [b=2, c=2]'],
    ['--label=c=3'],
    { label: ['a=1', 'b=2', 'c=3'] },
  ],
  ['KEY- and null remove', ['label: {a: 1, b: 1, c: 1}', 'label: {b: }'], ['--label=a-'], { label: ['c=1'] }],
  ['a value may end in a dash', ['annotation: {a: 1}'], ['--annotation=a=-'], { annotation: ['a=-'] }],
  [
    'an image goes by its full name, and by a tag that narrows it',
    ['image: [nginx:1, "redis:6=redis:7", busybox:1]', 'image: {docker.io/library/nginx: {to: caddy, optional: yes}}'],
    ['--image=redis=valkey', '--image=library/busybox-'],
    { image: [{ name: 'docker.io/library/nginx', to: 'caddy', optional: true }, 'redis:6=redis:7', 'redis=valkey'] },
  ],
  [
    'a registry goes by its FROM',
    ['registry: [a.example, bitnami=a.example/b, quay.io=a.example/q]'],
    ['--registry=b.example', '--registry=index.docker.io/bitnami/=b.example/b', '--registry=quay.io-'],
    { registry: ['b.example', 'index.docker.io/bitnami/=b.example/b'] },
  ],
  ['lists add up between files', ['drop: [A/a, B/b]', 'drop: [B/b, C/c]'], [], { drop: ['A/a', 'B/b', 'C/c'] }],
  ["a flag's list replaces", ['drop: [A/a]', 'drop: [B/b]'], ['--drop=C/c'], { drop: ['C/c'] }],
  [
    '[] is the empty list',
    ['drop: [A/a]\npatch-file: a'],
    ['--drop=[]', '--patch-file=[]'],
    { drop: [], 'patch-file': [] },
  ],
  ['the last single value wins', ['crds: omit\nprotect: true', 'protect: false'], [], { crds: 'omit', protect: false }],
  ['a program takes no arguments of another', ['then: a\nthen-arg: [x]', 'then: b'], [], { then: 'b' }],
  ['arguments do not add up', ['then: a\nthen-arg: [x]', 'then-arg: [y]'], [], { then: 'a', 'then-arg': ['y'] }],
  [
    'pod defaults merge in depth, and their lists add up between files',
    [
      'pod-defaults: {nodeSelector: {a: x, b: x}, tolerations: [{key: a}], containers: [{name: "*", args: [a], env: [{name: A, value: a}, {name: B, value: b}]}]}',
      'pod-defaults: {nodeSelector: {b: null, c: z}, tolerations: [{key: b}, {key: a}], containers: [{name: "*", args: [b], env: [{name: A, valueFrom: {}}]}]}',
    ],
    [],
    {
      'pod-defaults': {
        nodeSelector: { a: 'x', c: 'z' },
        tolerations: [{ key: 'a' }, { key: 'b' }],
        containers: [
          {
            name: '*',
            args: ['b'],
            env: [
              { name: 'A', valueFrom: {} },
              { name: 'B', value: 'b' },
            ],
          },
        ],
      },
    },
  ],
  [
    "a list in a flag's pod defaults replaces",
    ['pod-defaults: {tolerations: [{key: a}], priorityClassName: low}'],
    ['--pod-defaults={tolerations: [{key: b}]}'],
    { 'pod-defaults': { tolerations: [{ key: 'b' }], priorityClassName: 'low' } },
  ],
])('%s', ([, texts, flags, wanted]) => expect(merged(texts, flags)).toEqual(wanted));

it('each file finds its patches beside itself', async () => {
  const [policy, chart] = ['policy', 'chart'].map((key) =>
    folderWith({
      'c.yaml': `patch-file: p.yaml\npatch: [{path: q.yaml}]\nlabel: {${key}: x}`,
      'p.yaml': configMap('a', { [`${key}-file`]: 'x' }),
      'q.yaml': configMap('a', { [`${key}-entry`]: 'x' }),
    }),
  );
  const { stdout } = await ok(
    fixup(['-nshop', `--config=${policy}/c.yaml`, `--config=${chart}/c.yaml`], configMap('a')),
  );
  const { metadata, data } = parse(stdout);
  expect(metadata.labels).toEqual({ policy: 'x', chart: 'x' });
  expect(Object.keys(data).sort()).toEqual(['chart-entry', 'chart-file', 'key', 'policy-entry', 'policy-file']);
});

it.for<[string[], string[], string]>([
  [['\nprotect: maybe', 'protect: true'], [], '0.yaml:2: protect takes true or false'],
  [['label:\n  a: b\n  c: "d e"', 'label: {f: g}'], ['--label=h=i'], '0.yaml:3: label c has a value'],
  [['label: {a: b}'], ['--label=c=d e'], 'error: --label c has a value'],
  [['label: [a=1, a=2]', 'label: {b: c}'], [], 'label gives a two values'],
  [['label:\n  a:'], [], '0.yaml:2: label has no value for a'],
  [
    ['\npod-defaults: {nodeSelectr: {a: b}}', 'pod-defaults: {hostPID: false}'],
    [],
    '0.yaml:2: pod-defaults has the unk',
  ],
  [['pod-defaults: {hostPID: false}'], ['--pod-defaults=a.yaml'], 'error: --pod-defaults takes one YAML map'],
  [['image: [{name: a, optinal: true}]'], [], '0.yaml:1: an entry of image takes'],
  [['patch-file: [(hidden) db.yaml]'], [], '0.yaml:1: "helm fixup options" did not print this patch-file'],
])('%j under %j is refused, with the place', async ([texts, flags, message]) => {
  expect(await failed(fixup([...flagsOf(texts), ...flags]))).toContain(message);
});

it("says so where KEY- finds nothing, and leaves the chart's label", async () => {
  const input = 'apiVersion: v1\nkind: Namespace\nmetadata: {name: a, labels: {app: x}}\n';
  const { stdout, stderr } = await ok(fixup(['--label=app-'], input));
  expect([stdout, stderr]).toEqual([input, expect.stringContaining('--label app- takes nothing out')]);
});
