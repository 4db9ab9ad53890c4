// Who takes our output decides the namespace and what the guard sees. Real Helms are in test/e2e.
import { describe, expect, it } from 'vitest';
import { HelmCommandLine } from '../../src/helm/command-line.ts';
import { failed, ok } from '../support/exec.ts';
import { fixup } from '../support/in-process.ts';
import { claim, configMap, crd, deployment, namespace, stream, widget } from '../support/objects.ts';

/** Processes, nearest first, that exist only as command lines. */
const under = (...commands: string[]) => ({
  stdout: 'pipe' as const,
  ancestors: commands.map((command) => ({
    pid: -1,
    parent: -1,
    argv: command.split(' '),
    executable: command.split(' ')[0],
  })),
});
const INSTALL = '/bin/helm install app chart -n shop --post-renderer helm-fixup';

describe("Helm's command line", () => {
  it.for([
    ['upgrade app chart -n a --namespace b', 'b'],
    ['-n a upgrade -i app chart', 'a'],
    ['upgrade -in a app chart', 'a'],
    ['upgrade app --set -n chart -f -nb', undefined],
    ['upgrade app chart --post-renderer-args -n --post-renderer-args b -na', 'a'],
    ['upgrade --server-side false --dry-run app chart', undefined],
    ['upgrade -na -- app chart', 'a'],
    ['upgrade -i=false app chart -in=a', 'a'],
    ['upgrade --alsologtostderrthreshold 3 -v 2 --alsologtostderr app --log-dir -na chart', undefined],
  ] as const)('%s', ([words, wanted]) => {
    const line = HelmCommandLine.parse(words.split(' '));
    expect([line.verb, line.operands, line.value('namespace')]).toEqual(['upgrade', ['app', 'chart'], wanted]);
  });

  it('tells a dry run from none', () => {
    const flags = ['--dry-run', '--dry-run=server', '--dry-run=none', '--dry-run=false', '--debug'];
    expect(flags.map((flag) => HelmCommandLine.parse(['install', flag]).isOn('dry-run'))).toEqual([
      true,
      true,
      false,
      false,
      false,
    ]);
  });
});

describe('the calling Helm', () => {
  it('is found through shells and launchers', async () => {
    expect(
      (await ok(fixup(['-q'], configMap('a'), under('/usr/bin/env helm-fixup', '/bin/bash wrapper', INSTALL)))).stdout,
    ).toContain('namespace: shop');
  });

  it.for(['--kubeconfig=/dev/fd/63', '--kube-context=absent'])(
    'may leave the namespace unknown, by %s',
    async (flag) => {
      const helm = under(`/absent/helm template app chart ${flag} --post-renderer helm-fixup`);
      await ok(fixup([], namespace('needs-none'), helm));
      expect(await failed(fixup([], configMap('a'), helm))).toMatch(/namespace is not known.*give Helm -n NAME/);
    },
  );

  it.for(
    [
      ['/bin/python3 script', INSTALL],
      ['/bin/helm diff upgrade app chart -n shop --post-renderer x'],
      ['/bin/helm install app chart -n shop'],
      ['/bin/helmfile sync -n shop --post-renderer x'],
    ].map((commands) => ({ commands })),
  )('is not $commands', async ({ commands }) => {
    expect(await fixup([], configMap('a'), under(...commands))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--post-renderer-args --namespace=NAME'),
    });
  });
});

describe('the guard, with no cluster', () => {
  const held = stream(namespace('old'), crd('a.example'), widget('a.example'), claim('data'), deployment('web'));
  const provider = (version: string) => under(`/plugins/terraform-provider-helm_v${version}_x5`, 'terraform apply');
  const run = (option: string, setting: object, ...more: string[]) =>
    fixup(['-n', 'shop', option, ...more], held, setting);

  it.for(['--crds=omit', '--move=old', '--drop=Namespace/*', '--drop=Widget/*', '--drop=PersistentVolumeClaim/*'])(
    'refuses %s in a pipe and under the provider',
    async (option) => {
      for (const setting of [under(), provider('3.1.2')]) {
        expect(await run(option, setting)).toEqual({
          status: 1,
          stdout: '',
          stderr: expect.stringMatching(/refused: [^]*kubectl annotate[^]*--no-guard/),
        });
        await ok(run(option, setting, '--no-guard'));
      }
      for (const stdout of ['file', 'terminal']) await ok(run(option, { stdout }));
    },
  );

  it.for(['--crds=only', '--drop=Deployment/*', '--protect'])('passes %s', async (option) => {
    expect((await run(option, under())).status).toBe(0);
  });

  it('refuses to give a claim its namespace only under the providers that strayed', async () => {
    expect(await failed(run('-q', provider('3.0.0')))).toContain('PersistentVolumeClaim default/data');
    await ok(run('-q', provider('3.0.2')));
  });

  it('passes an install, and warns under template of tools that prune', async () => {
    expect((await ok(run('--crds=omit', under(INSTALL)))).stderr).not.toContain('prunes');
    expect((await ok(run('--crds=omit', under(INSTALL.replace('install', 'template'))))).stderr).toContain(
      'a tool that prunes',
    );
  });
});
