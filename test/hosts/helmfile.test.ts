// The real helmfile, with this program as its Helm and with no helm-diff.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { tool } from '../../scripts/support/tools.ts';
import { failed, ok } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { serve } from '../support/relay.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { binding, chart, workload } from './plan-scenario.ts';

const version = (n: number) =>
  chart(
    [
      workload('Deployment', 'web', { labels: { app: `web-${n}` }, image: `app:${n}` }),
      workload('Deployment', 'api', { labels: { app: 'api', [`since-${n}`]: 'x' } }),
      binding('reader', `role-${n}`),
    ],
    {
      'Chart.yaml': `apiVersion: v2\nname: app\nversion: ${n}.0.0\n`,
    },
  );

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  it('runs a local chart and one from a repository through a changed selector and roleRef', async () => {
    const { user } = cluster;
    const site = folderWith();
    await ok(user.helm('package', version(1), version(2), '--destination', site));
    await ok(user.helm('repo', 'index', site));
    const address = await serve(({ url }, response) => response.end(readFileSync(join(site, url!))));
    const namespaces = [`local-${helm}`, `fetched-${helm}`];
    const fileOf = (n: number, postRendererArgs: string[]) => {
      const releases = [
        { name: 'one', namespace: namespaces[0], chart: version(n), postRenderer: 'helm-fixup', postRendererArgs },
        { name: 'two', namespace: namespaces[1], chart: 'site/app', version: `${n}.0.0` },
      ];
      const state = { helmBinary: 'helm-fixup', repositories: [{ name: 'site', url: `http://${address}` }], releases };
      return join(folderWith({ 'helmfile.yaml': stringify(state) }), 'helmfile.yaml');
    };
    const helmfile = (file: string, ...args: string[]) => user.run(tool('helmfile'), ['--file', file, ...args]);
    const [first, second] = [fileOf(1, ['--label=team=web', `--namespace=${namespaces[0]}`]), fileOf(2, [])];
    const live = (object: string) => Promise.all(namespaces.map((namespace) => user.live(object, namespace)));

    expect((await ok(helmfile(first, 'apply'))).stdout).toContain(`+ Deployment ${namespaces[1]}/web`);
    expect((await live('deployment/web')).map(({ metadata }) => metadata.labels.team)).toEqual(['web', undefined]);

    const diff = await helmfile(
      second,
      'diff',
      '--skip-deps',
      '--detailed-exitcode',
      '--context=1',
      '--suppress-secrets',
    );
    expect(diff.status, diff.stderr).toBe(2);
    for (const namespace of namespaces) expect(diff.stdout).toContain(`± RoleBinding ${namespace}/reader`);
    expect(await failed(helmfile(second, 'diff', '--skip-deps', '--show-secrets'))).toContain(
      '--show-secrets is refused',
    );

    const { stderr: log } = await ok(helmfile(second, 'sync', '--skip-deps'));
    for (const namespace of namespaces) expect(log).toContain(`helm-fixup: RoleBinding ${namespace}/reader`);
    for (const { roleRef } of await live('rolebinding/reader')) expect(roleRef.name).toBe('role-2');
    for (const { spec } of await live('deployment/api'))
      expect(spec.selector.matchLabels).toEqual({ app: 'api', 'since-2': 'x' });
    for (const { metadata, spec } of await live('deployment/web')) {
      expect([spec.selector.matchLabels, spec.template.spec.containers[0].image]).toEqual([{ app: 'web-1' }, 'app:2']);
      // The file has all the options, so one that leaves it is not remembered.
      expect(metadata.labels.team).toBeUndefined();
    }
    await ok(helmfile(second, 'diff', '--skip-deps', '--detailed-exitcode'));

    const { stdout: manifests } = await ok(helmfile(first, 'template', '--skip-deps'));
    expect(manifests).toContain('team: web');
    expect(manifests).not.toContain('helm-fixup:');
    const status = await ok(helmfile(second, 'status'));
    expect((status.stdout + status.stderr).match(/STATUS: deployed/g)).toHaveLength(2);
    await ok(helmfile(second, 'destroy', '--skip-deps'));
    expect(await live('deployment/web')).toEqual([undefined, undefined]);
  });
});
