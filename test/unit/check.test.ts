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
