import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../../scripts/support/paths.ts';
import { readConfigFiles } from '../../src/config/config-file.ts';
import { readFlags } from '../../src/config/flags.ts';
import { optionsOf } from '../../src/config/options.ts';
import { changesBetween } from '../../src/remember/changes.ts';
import { recordedLayersOf, NOTHING, writeRecord, type Remembered } from '../../src/remember/format.ts';
import { printRecord } from '../../src/remember/print.ts';
import { readRecord, recordOf } from '../../src/remember/record.ts';
import { filledIn } from '../../src/remember/withheld.ts';
import { DISK } from '../../src/system/files.ts';
import { ok } from '../support/exec.ts';
import { folderWith, textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { configMap } from '../support/objects.ts';

const fileOf = (text: string, others = {}) => join(folderWith({ 'c.yaml': text, ...others }), 'c.yaml');
const configOf = (record: Remembered) => optionsOf(recordedLayersOf(record)).config;

/** The record after one more run, as the next will read it. */
function after(before: Remembered, args: string[]) {
  const { given, control } = readFlags(args);
  const [oldConfig, oldFlags] = recordedLayersOf(before);
  const files = control.config ? readConfigFiles(control.config, DISK) : [oldConfig];
  const record = recordOf([...files, oldFlags, { given, files: DISK }], undefined);
  return readRecord(Buffer.from(writeRecord(record)), 'it').remembered;
}

const lifeOf = (...runs: string[][]) => runs.reduce(after, NOTHING);
const policy = (text: string) => `--config=${fileOf(text)}`;

it('a new config replaces what config files gave, and leaves what flags gave', () => {
  const first = lifeOf([policy('label: {a: 1, b: 1}\nprotect: true'), '--label=c=1'], ['--label=d=1']);
  const second = after(first, [policy('label: {a: 2}')]);
  expect(configOf(second)).toEqual({ label: ['a=2', 'c=1', 'd=1'] });
  expect(changesBetween(first, second)).toEqual({
    added: ['--label a=2'],
    dropped: ['--label a=1', '--label b=1', '--protect'],
  });
});

it('what a flag takes out stays out while the policy gives it, and no longer', () => {
  const both = policy('label: {a: 1}\ndrop: A/a\npod-defaults: {nodeSelector: {a: x, b: x}}');
  const removal = ['--label=a-', '--drop=[]', '--pod-defaults={nodeSelector: {a: null}}'];
  expect(configOf(lifeOf([both], removal, [both], []))).toEqual({
    label: [],
    drop: [],
    'pod-defaults': { nodeSelector: { b: 'x' } },
  });
  expect(lifeOf([both], removal, [policy('')])).toEqual(NOTHING);
  expect(lifeOf(['--label=a=1', '--protect'], ['--label=a-', '--protect=false'])).toEqual(NOTHING);
});

it('a map that one flag took out does not come back under the next', () => {
  const runs = [
    [policy('pod-defaults: {nodeSelector: {a: x}}')],
    ['--pod-defaults={nodeSelector: null}'],
    ['--pod-defaults={nodeSelector: {b: x}}'],
  ];
  expect(configOf(lifeOf(...runs))).toEqual({ 'pod-defaults': { nodeSelector: { b: 'x' } } });
});

it('keeps nothing that is for one run', () => {
  const args = ['--recreate=Job/a', '--no-guard', '--strict', '--report=r', '-nshop', '--kube-context=c'];
  expect(lifeOf(args, [policy('recreate: Job/a')])).toEqual(NOTHING);
});

it('tells a patch by its text, and not by its path', () => {
  const run = (name: string, value: string) => [
    `--config=${fileOf(`patch-file: ${name}`, { [name]: configMap('a', { value }) })}`,
  ];
  const first = lifeOf(run('a.yaml', 'x'));
  expect(changesBetween(first, after(first, run('b/c.yaml', 'x')))).toEqual({ added: [], dropped: [] });
  expect(changesBetween(first, after(first, run('a.yaml', 'y')))).toEqual({
    added: ['--patch-file a.yaml (new)'],
    dropped: ['--patch-file a.yaml (old)'],
  });
});

it('names each pod default by itself', () => {
  const text = '{tolerations: [{key: a}], containers: [{name: "*", env: [{name: PASSWORD, value: hunter2}]}]}';
  expect(changesBetween(NOTHING, lifeOf([`--pod-defaults=${text}`])).added).toEqual([
    '--pod-defaults tolerations: {"key": "a"}',
    '--pod-defaults containers["*"].env: PASSWORD',
  ]);
});

it('a record in format 1, whose patch files lie together, is no change from the same files on disk', () => {
  const texts = { 'a.yaml': configMap('a'), 'b.yaml': configMap('b') };
  const files = Object.fromEntries(Object.entries(texts).map(([name, text]) => [`/remembered/${name}`, btoa(text)]));
  const options = { 'patch-file': { value: Object.keys(files), files } };
  const { remembered } = readRecord(Buffer.from(JSON.stringify({ version: 1, options, used: ['then'] })), 'it');
  const next = after(remembered, [`--config=${fileOf('patch-file: [a.yaml, b.yaml]', texts)}`, '--then=cat']);
  expect(next).toEqual(remembered);
});

describe('the printed config file', () => {
  const STORED = join(ROOT, 'test/stored/0.2.0');
  const printed = (record: Remembered) => fileOf(printRecord(record, 'heading').text);

  it("gives the same manifests as two files and flags, with the files' folders gone", async () => {
    const first = fileOf('kustomize: overlay\npatch: [{path: sub/../up.yaml}]\nlabel: {"2": "1.10", "on": "null"}', {
      'overlay/kustomization.yaml': '\ufeffresources: [all.yaml, extra.yaml]\r\npatches: [{path: ../b.yaml}]\r\n',
      'overlay/extra.yaml': configMap('extra', { text: '  lead\n\ttab {{ x }} \n\n' }),
      'b.yaml': configMap('a', { b: 'overlay' }),
      'up.yaml': configMap('a', { up: 'entry' }),
    });
    const second = fileOf(
      'patch-file: b.yaml\nannotation: {note: "a=b\\nc: #"}\nimage: {absent: {to: x, optional: true}}\npatch:\n- {target: {kind: ConfigMap}, patch: [{op: add, path: /big, value: 9007199254740993}]}',
      { 'b.yaml': configMap('a', { c: 'file' }) },
    );
    const args = [`--config=${first}`, `--config=${second}`, '--label=1=yes', '--drop=Secret/*'];
    const wanted = await ok(fixup(['-nshop', ...args], configMap('a')));
    const record = lifeOf(args, []);
    expect(writeRecord(record)).not.toContain(join(second, '..'));
    for (const file of [first, second]) rmSync(join(file, '..'), { recursive: true });
    expect((await ok(fixup(['-nshop', `--config=${printed(record)}`], configMap('a')))).stdout).toBe(wanted.stdout);
    expect(changesBetween(record, lifeOf([`--config=${printed(record)}`]))).toEqual({ added: [], dropped: [] });
  });

  it('holds all of a record in format 1, which counts as what a config file gave', async () => {
    const text = Buffer.from(parse(textOf(STORED, 'remembered.yaml')).data['options.json'], 'base64');
    const { remembered } = readRecord(text, 'it');
    const { stdout } = await ok(fixup(['-nshop', `--config=${printed(remembered)}`], textOf(STORED, 'input.yaml')));
    for (const part of ['inline: patched', 'file: patched', 'overlay: patched', 'mirror.example/', 'pool: small'])
      expect(stdout).toContain(part);
    expect(changesBetween(remembered, after(remembered, []))).toEqual({ added: [], dropped: [] });
    expect(after(remembered, [policy('')])).toEqual(NOTHING);
  });

  const operation = '[{op: add, path: /data/a, value: hunter2}]';
  it.for<[string, object?]>([
    ['patch: [{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: hunter2}}]'],
    ['patch: ["apiVersion: v1\\nkind: Secret\\nmetadata: {name: a}\\ndata: {a: hunter2}"]'],
    [`patch: [{target: {kind: Secret}, patch: ${operation}}]`],
    [`patch: [{target: {kind: "Sec.*"}, patch: ${operation}}]`],
    [`patch: [{target: {name: a}, patch: "${operation}"}]`],
    ['patch: [{target: {kind: Secret}, patch: [{op: add, path: /stringData, value: {a: hunter2}}]}]'],
    ['patch-file: p', { p: `${configMap('a')}\n# stringData: {a: hunter2}\n` }],
    ['kustomize: .', { Kustomization: 'patches: [{path: p, target: {kind: Secret}}]', p: operation }],
    [
      'kustomize: .',
      {
        Kustomization: 'resources: [all, s]',
        s: '{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: hunter2}}',
      },
    ],
    ['annotation: {db: "postgres://me:hunter2@db", other: a}'],
    ['pod-defaults: {containers: [{name: "*", args: ["redis://:hunter2@cache"]}]}'],
  ])("shows no Secret's data of %s, and its release fills that in", ([text, files]) => {
    const record = lifeOf([`--config=${fileOf(text, files)}`]);
    const file = printed(record);
    expect(textOf(file) + changesBetween(NOTHING, record).added.join()).not.toContain('hunter2');
    const [layer] = readConfigFiles([file], DISK);
    expect(recordOf([filledIn(layer, optionsOf(recordedLayersOf(record)))], undefined)).toEqual(record);
  });

  it("has a HelmRelease's post-renderers, and not its values", async () => {
    const release = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: a}
spec:
  values:
    password: hunter2
  postRenderers:
    - kustomize: {patches: [{target: {kind: ConfigMap}, patch: "[{op: add, path: /data/a, value: flux}]"}]}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: hunter2}}
`;
    const file = printed(lifeOf([`--config=${fileOf('kustomize: r.yaml', { 'r.yaml': release })}`]));
    expect(textOf(file)).not.toContain('hunter2');
    expect((await ok(fixup(['-nshop', `--config=${file}`], configMap('a')))).stdout).toContain('flux');
  });
});
