// helm fixup template, beside Helm's own.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { ok } from '../support/exec.ts';
import { chartOf, folderWith, textOf } from '../support/files.ts';
import { configMap, crd, deployment } from '../support/objects.ts';
import { HELMS, Sandbox } from '../support/sandbox.ts';

describe.each(HELMS)('%s', (helm) => {
  let user: Sandbox;
  beforeAll(async () => void (user = await Sandbox.create(helm)));
  const named = (name: string, hook?: string) =>
    configMap({ name, namespace: 'shop', annotations: hook && { 'helm.sh/hook': hook } }, { text: 'a {{ b }}' });
  const chart = () =>
    chartOf([named('plain'), named('hook', 'pre-install'), named('test', 'test')], [crd('a.example')]);
  const read = (text: string) => [
    text.match(/^# Source: .*/gm),
    parseAllDocuments(text).map((document) => document.toJS()),
  ];

  it.for([
    [[]],
    [['--include-crds']],
    [['--include-crds', '--skip-crds']],
    [['--skip-tests']],
    [['--no-hooks']],
    [['--show-only', 'templates/1.yaml']],
  ])('prints what Helm prints where there is nothing to fix: %j', async ([flags]) => {
    const args = ['template', 'app', chart(), '-n', 'shop', ...flags];
    expect(read((await ok(user.run('helm-fixup', args))).stdout)).toEqual(read((await ok(user.helm(...args))).stdout));
  });

  it('prints YAML that is no Kubernetes object as Helm does', async () => {
    const args = ['template', 'app', chartOf([named('plain'), 'level: "{{ a }}"\n', 'kind: Settings\n'])];
    const { stdout } = await ok(user.helm(...args));
    expect(stdout).toContain('level: "{{ a }}"');
    expect(read((await ok(user.run('helm-fixup', args))).stdout)).toEqual(read(stdout));
  });

  it('writes fixed files under --output-dir, hooks too', async () => {
    const folder = folderWith();
    await ok(
      user.run('helm-fixup', ['template', 'app', chart(), '-n', 'shop', '--label=team=web', '--output-dir', folder]),
    );
    const files = readdirSync(join(folder, 'test/templates'));
    expect(files.map((file) => textOf(folder, 'test/templates', file).includes('team: web'))).toEqual([
      true,
      true,
      true,
    ]);
  });

  it('takes an empty list of annotations for none where a post-renderer can', async () => {
    const { status } = await user.run('helm-fixup', ['template', chartOf([configMap({ name: 'a', annotations: [] })])]);
    expect(status).toBe(helm === 'helm4' ? 0 : 1);
  });

  it('leaves a variable that is set twice, unless the output is for a server-side apply', async () => {
    const twice = deployment('web').replace(
      'image: web',
      'image: web\n          env: [{name: A, value: one}, {name: A, value: two}]',
    );
    const amount = async (...flags: string[]) =>
      (await ok(user.run('helm-fixup', ['template', chartOf([twice]), ...flags]))).stdout.match(/name: A/g)!.length;
    expect([await amount(), await amount('--conform')]).toEqual([2, 1]);
    if (helm === 'helm4') expect(await amount('--server-side=true')).toBe(1);
  });
});
