import { readdirSync } from 'node:fs';
import { applyPatch } from 'diff';
import { expect, it } from 'vitest';
import { folderWith } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { configMap, crd, deployment, namespace, object } from '../support/objects.ts';

const check = (args: string[], input: string, setting = {}) => fixup(['check', '-n', 'shop', ...args], input, setting);

it('exits 1 on a change, and on a warning only under --strict', async () => {
  const runs = [
    check([], configMap('a')),
    check([], namespace('shop')),
    check(['--strict'], namespace('shop')),
    check(['--strict'], namespace('other')),
  ];
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual([1, 0, 1, 0]);
});

it.for([
  ['change', [1, 0, 1]],
  ['warning', [0, 1, 1]],
  ['error', [0, 0, 1]],
] as const)('under --fail-on %s, a change, a warning and an error exit with %j', async ([level, statuses]) => {
  const runs = [configMap('a'), namespace('shop'), 'a: ['].map((input) => check([`--fail-on=${level}`], input));
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual(statuses);
});

it.for(['', '\n', '---\n# Source: shop/templates/off.yaml\n'])('warns of the empty input %j', async (input) => {
  expect(await check([], input)).toMatchObject({ status: 0, stdout: expect.stringContaining('holds no object') });
  for (const flag of ['--strict', '--fail-on=warning']) expect((await check([flag], input)).status).toBe(1);
});

it('says that --then was not run, which fails nothing', async () => {
  expect(await check(['--then=sort', '--strict'], namespace('other'))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('--then was not run'),
  });
});

it('shows the CRDs of --crds-from: whole where they join the output, and their repairs where they go elsewhere', async () => {
  const folder = folderWith({
    'a.yaml': crd('a.example'),
    'b.yaml': crd('b.example', { annotations: { by: '$(USER)' } }),
  });
  const diffWith = async (mode: string) =>
    (await check(['--diff', `--crds=${mode}`, `--crds-from=${folder}`], '')).stdout;
  expect(await diffWith('inline')).toMatch(/^\+ {2}name: widgets.a.example$[^]*^\+ {2}name: widgets.b.example$/m);
  expect(await diffWith('apply')).toMatch(/^- {4}by: \$\(USER\)$/m);
});

it('prints the report alone under --report -', async () => {
  const { status, stdout } = await check(['--report', '-'], configMap('a'));
  expect([status, JSON.parse(stdout).findings]).toMatchObject([1, [{ fix: 'inject-namespace' }]]);
  expect(readdirSync('.')).not.toContain('-');
});

it('shows a diff that turns the input into the output, coloured at a terminal', async () => {
  const input = deployment({ name: 'web', labels: { size: 3 } });
  const { stdout } = await check(['--diff'], input);
  expect(applyPatch(input, /^--- a[^]*\n(?=\n)/m.exec(stdout)![0])).toBe((await fixup(['-n', 'shop'], input)).stdout);
  expect((await check(['--diff'], input, { stdout: 'terminal', env: {} })).stdout).toContain(
    '\x1b[32m+  namespace: shop',
  );
});

it('writes no CRD file, asks no cluster and runs no program', async () => {
  const folder = folderWith();
  const args = [
    `--crds-out=${folder}/out`,
    `--crds-chart=${folder}/chart`,
    '--crds=apply',
    '--then=touch',
    `--then-arg=${folder}/ran`,
  ];
  expect(await check(args, crd('a.example'))).toMatchObject({
    status: 1,
    stderr: '',
    stdout: expect.stringContaining('left out by --crds apply'),
  });
  expect(readdirSync(folder)).toEqual([]);
});

const SECRET = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'key' },
  stringData: { url: 'hunter2@db.old.svc' },
};

it.for([
  object('v1', 'Secret', 'key', { stringData: SECRET.stringData, data: { a: 'hunter2' } }),
  JSON.stringify(SECRET),
  object('v1', 'List', {}, { items: [SECRET, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }] }),
  object('v1', 'SecretList', {}, { items: [{ metadata: SECRET.metadata, stringData: SECRET.stringData }] }),
  object('v1', 'Secret', {
    name: 'key',
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(SECRET) },
  }),
  'apiVersion: v1\nkind: Secret\nstringData:\n  a: hunter2\nstringData: {}\nmetadata:\n  # was hunter2\n  name: key\n',
])("shows nothing of a Secret's data in %j", async (input) => {
  for (const more of [[], ['--drop=Secret/*']]) {
    const { stdout, stderr, findings } = await reported(
      ['check', '--diff', '-n', 'shop', '--move=old', ...more],
      input,
    );
    expect(stdout).toContain('@@');
    expect(stdout + stderr + JSON.stringify(findings)).not.toContain('hunter2');
  }
});
