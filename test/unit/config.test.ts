import { join } from 'node:path';
import { expect, it } from 'vitest';
import { configSchema } from '../../scripts/support/config-schema.ts';
import { ROOT } from '../../scripts/support/paths.ts';
import { readConfigFile } from '../../src/config/config-file.ts';
import { optionsOf } from '../../src/config/options.ts';
import { DISK } from '../../src/system/files.ts';
import { ok } from '../support/exec.ts';
import { folderWith, textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { configMap } from '../support/objects.ts';

const readConfig = (path: string) => optionsOf([readConfigFile(path, DISK)]).config;
const fileOf = (text: string | Buffer) => join(folderWith({ 'fixup.yaml': text }), 'fixup.yaml');
const CLEAN = 'namespace: 0123\nmove: [a, b=c]\nprotect: true\n';

it.for([
  CLEAN,
  `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  `# options\n${CLEAN}`.replaceAll('\n', '\r'),
  `---\n# nothing\n---\n${CLEAN}---\n`,
  '{"$schema": "x", "namespace": "0123",\n\t"move": ["a", "b=c"], "protect": true}',
  'namespace: "0123"\nmove:\n- a\n- b=c\nprotect: yes',
])('reads %j', (text) => {
  expect(readConfig(fileOf(text))).toEqual({ namespace: '0123', move: ['a', 'b=c'], protect: true });
});

it('takes one string for a list, and an empty file for no options', () => {
  expect(readConfig(fileOf('drop: Secret/a\nskip:\n'))).toEqual({ drop: ['Secret/a'], skip: [] });
  expect(readConfig(fileOf('# nothing yet\n'))).toEqual({});
});

it('takes a map or a list where a flag takes K=V, with the values as they are spelt', () => {
  const wanted = { label: ['version=1.10', 'on=yes'], move: ['old=new'] };
  expect(readConfig(fileOf('label: {version: 1.10, on: yes}\nmove: {old: new}\n'))).toEqual(wanted);
  expect(readConfig(fileOf('label: [version=1.10, on=yes]\nmove: old=new\n'))).toEqual(wanted);
});

it('takes YAML unquoted where a flag takes YAML text, typed as Kubernetes would', () => {
  const text =
    'pod-defaults: {mode: 0755, name: "7", hostPID: no}\npatch:\n- &base {kind: Job}\n- {<<: *base, spec: null}\n- "kind: Pod"\n';
  expect(readConfig(fileOf(text))).toEqual({
    'pod-defaults': { mode: 493, name: '7', hostPID: false },
    patch: [{ kind: 'Job' }, { kind: 'Job', spec: null }, 'kind: Pod'],
  });
});

it('starts relative paths at the file, but leaves a program on PATH and a chart reference', () => {
  const folder = folderWith({
    'a.yaml': 'report: out/r.json\nthen: ./patch\ncrds-from: [crds, repo/chart, "oci://host.example/chart"]\n',
    'b.yaml': 'then: patch\n',
    'crds/a.yaml': '',
  });
  expect(readConfig(join(folder, 'a.yaml'))).toEqual({
    report: join(folder, 'out/r.json'),
    then: join(folder, 'patch'),
    'crds-from': [join(folder, 'crds'), 'repo/chart', 'oci://host.example/chart'],
  });
  expect(readConfig(join(folder, 'b.yaml'))).toEqual({ then: 'patch' });
});

it('loses to flags', async () => {
  const config = `--config=${fileOf('namespace: filed\ndrop: ["*/*"]\nquiet: true\n')}`;
  const { stdout, stderr } = await ok(
    fixup([config, '-n', 'flagged', '--drop=Secret/*', '--quiet=false'], configMap('a')),
  );
  expect([stdout, stderr]).toEqual([
    expect.stringContaining('namespace: flagged'),
    expect.stringContaining('1 change'),
  ]);
});

it.for([
  ['quiet: true\nnamspace: a', ':2: unknown key "namspace". Did you mean namespace?'],
  ['\n\nprotect: maybe', ':3: protect takes true or false'],
  ['namespace: [a]', ':1: namespace takes a string'],
  ['move:\n- a\n- {b: c}', ':3: move takes a list of strings'],
  ['crds: aply', ':1: crds takes inline, omit, only, apply, not "aply". Did you mean apply?'],
  ['namespace: a\nnamespace: b', ':2: broken YAML: duplicate key'],
  ['quiet: true\n---\nstrict: true', ':2: a config file holds one document'],
  ['- a', ':1: a config file is a map of options'],
  ['label:\n  a: b\n  c: [d]', ':3: label takes a list of strings, or a map of them'],
  ['pod-defaults: [a]', ':1: pod-defaults takes a map'],
  ['move: *none', ':1: an alias has no anchor'],
  ['config: other.yaml', ':1: unknown key "config"'],
  [Buffer.from('\ufeffquiet: true', 'utf16le'), ' is not UTF-8'],
] as const)('refuses %j with its line', async ([text, message]) => {
  expect(await fixup(['--config', fileOf(text)])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(`fixup.yaml${message}`),
  });
});

it('has a JSON Schema that is up to date with the option table', () => {
  expect(JSON.parse(textOf(ROOT, 'docs/config.schema.json'))).toEqual(configSchema());
});
