// The plugin's command alone, with a real Helm and API server. test/hosts/argocd.test.ts runs it under Argo CD.
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../../scripts/support/paths.ts';
import { generate, type App } from '../support/argocd.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { kubectlReads } from '../support/kubectl-reading.ts';
import { claim, configMap, crd, deployment } from '../support/objects.ts';
import { serve } from '../support/relay.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const SYNC = 'argocd.argoproj.io/sync-options';
const CHART = 'apiVersion: v2\nname: app\nversion: 1.0.0\n';
const TELL = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  told: {{ list .Release.Namespace .Capabilities.KubeVersion.Minor (.Capabilities.APIVersions.Has "queue.example/v1") .Values | toJson | quote }}
`;
const args = (...array: string[]) => ({ name: 'args', array });
const dependingOn = (repository: string) =>
  `${CHART}dependencies:\n- {name: test, version: 1.0.0, repository: "${repository}"}\n`;

/** A repository with a chart in apps/web, and beside the repository a file that is none of its business. */
function repositoryWith(files: Record<string, string> = {}) {
  const outer = folderWith({
    'secret.yaml': 'stolen: sidecar-secret\n',
    'outside/Chart.yaml': 'apiVersion: v2\nname: test\nversion: 1.0.0\n',
  });
  const repository = folderWith(
    { 'apps/web/Chart.yaml': CHART, 'apps/web/templates/tell.yaml': TELL, ...files },
    join(outer, 'repo'),
  );
  return { repository, path: 'apps/web', outer };
}

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const objectsOf = async (app: App) => kubectlReads((await ok(generate(cluster.user, app))).stdout);

  it("renders as Argo CD's own Helm support would", async () => {
    const app = repositoryWith({
      'shared/a, "b".yaml': 'one: file\ntwo: file\nthree: file\n',
      'apps/web/near.yaml': 'near: true\n',
    });
    const parameters = [
      { name: 'values-files', array: ['/shared/a, "b".yaml', 'near.yaml'] },
      { name: 'values', string: 'two: inline\nthree: inline\n' },
      { name: 'set', map: { three: 'a,b=c', list: '{x,y}', '--debug': '--post-renderer=x' } },
    ];
    const [{ metadata, data }] = await objectsOf({ ...app, name: 'team_web', parameters });
    expect(metadata).toEqual({ name: 'web', namespace: 'shop' });
    expect(JSON.parse(data.told)).toEqual([
      'shop',
      '34',
      true,
      { one: 'file', two: 'inline', three: 'a,b=c', list: ['x', 'y'], near: true, '--debug': '--post-renderer=x' },
    ]);
    expect(await objectsOf({ ...app, parameters: [{ name: 'release-name', string: 'other' }] })).toMatchObject([
      { metadata: { name: 'other' } },
    ]);
  });

  const valuesOf = async (app: App, ...parameters: object[]) =>
    JSON.parse((await objectsOf({ ...app, parameters }))[0].data.told)[3];

  it('expands the build variables, and no other dollar sign', async () => {
    const kept = {
      home: '$HOME/${PATH}',
      all: '$ARGOCD_APP_PARAMETERS',
      password: 'pa$$wo$rd$',
      longer: '$ARGOCD_APP_NAMES',
    };
    const map = {
      ...kept,
      tag: 'v-$ARGOCD_APP_REVISION',
      both: '${ARGOCD_APP_NAME}x$$$ARGOCD_APP_NAME$${ARGOCD_APP_NAME}',
    };
    expect(await valuesOf(repositoryWith(), { name: 'set', map })).toEqual({
      ...kept,
      tag: 'v-abc123',
      both: 'appx$app${ARGOCD_APP_NAME}',
    });
  });

  it('takes a file for what its name says, and follows a glob through a circle of links', async () => {
    const app = repositoryWith({
      'apps/web/values[1].yaml': 'literal: true\n',
      'apps/web/values1.yaml': 'literal: false\n',
      'env/a/one.yaml': 'one: true\n',
    });
    symlinkSync('..', join(app.repository, 'env/a/up'));
    symlinkSync(app.outer, join(app.repository, 'env/out'));
    const array = ['values[1].yaml', '/env/**/*.yaml'];
    expect(await valuesOf(app, { name: 'values-files', array })).toEqual({ literal: true, one: true });
  });

  it('finds files in the subtree that manifest-generate-paths sends, and none above it', async () => {
    const subtree = repositoryWith({ 'shared/a.yaml': 'a: 1\n', 'shared/b.yaml': 'b: 2\n' });
    const app = { ...subtree, sourcePath: 'teams/shop/apps/web' };
    const array = ['../../shared/a.yaml', '/teams/shop/shared/b.yaml'];
    expect(await valuesOf(app, { name: 'values-files', array })).toEqual({ a: 1, b: 2 });
    const parameters = [{ name: 'values-files', array: ['/teams/secret.yaml'] }];
    expect(await failed(generate(cluster.user, { ...app, parameters }))).toContain('is not in the repository');
  });

  it('keeps CRDs in the stream, and merges the sync options', async () => {
    const repository = chartOf([claim('data')], [crd('argo.example', { annotations: { [SYNC]: 'Validate=false' } })]);
    const optionsOf = async (...options: string[]) =>
      (await objectsOf({ repository, parameters: [args(...options)] })).map(
        ({ metadata }) => metadata.annotations?.[SYNC],
      );
    expect(await optionsOf()).toEqual(['Validate=false,ServerSideApply=true', undefined]);
    expect(await optionsOf('--protect')).toEqual([
      'Validate=false,ServerSideApply=true,Prune=false,Delete=false',
      'Prune=false,Delete=false',
    ]);
  });

  it('builds a missing dependency, from the repository or from a chart server', async () => {
    const local = repositoryWith({
      'apps/web/Chart.yaml': dependingOn('file://../lib'),
      'apps/lib/Chart.yaml': CHART.replace('app', 'test'),
      'apps/lib/templates/a.yaml': configMap('lib'),
    });
    expect(await objectsOf(local)).toHaveLength(2);
    const site = folderWith();
    await ok(cluster.user.helm('package', chartOf([configMap('lib')]), '--destination', site));
    await ok(cluster.user.helm('repo', 'index', site));
    const address = await serve(({ url }, response) => response.end(readFileSync(join(site, url!))));
    expect(await objectsOf(repositoryWith({ 'apps/web/Chart.yaml': dependingOn(`http://${address}`) }))).toHaveLength(
      2,
    );
    expect((await cluster.user.helm('repo', 'list')).stdout).not.toContain(address);
  });

  it.for([
    [args('--then=touch', '--then-arg=made'), 'may not set --then'],
    [args('--crds=apply'), '--crds apply is not for Argo CD'],
    [args('--kube-context=admin'), 'may not set --kube-context'],
    [args('--kubeconfig=made'), 'may not set --kubeconfig'],
    [args('--report=made'), 'may not set --report'],
    [args('--crds-out=made'), 'may not set --crds-out'],
    [args('--crds-chart=made'), 'may not set --crds-chart'],
    [args('--remember'), 'may not set --remember'],
    [args('--reset-options'), 'may not set --reset-options'],
    [args('--config=remembers.yaml'), 'may not set --remember'],
    [args('install-plugin'), 'takes options, not install-plugin'],
    [args('--config=runs.yaml'), 'may not set --then'],
    [args('--config=writes.yaml'), 'may not set --report'],
    [args('--config=reads.yaml'), 'is not in the repository'],
    [args('--config=../../../secret.yaml'), 'is not in the repository'],
    [args('--crds=inline', '--crds-from=../../../secret.yaml'), 'is not in the repository'],
    [args('--crds=inline', '--crds-from=.'), 'may not give --crds-from a chart'],
    [args('--namespace=--debug'), 'is not a valid namespace'],
    [{ name: 'values-files', array: ['../../../secret.yaml'] }, 'is not in the repository'],
    [{ name: 'values-files', array: ['/../secret.yaml'] }, 'is not in the repository'],
    [{ name: 'values-files', array: ['../../link.yaml'] }, 'is not in the repository'],
    [{ name: 'values-files', array: ['--post-renderer=touch'] }, 'is not in the repository'],
    [{ name: 'values-files', array: ['../../l*.yaml'] }, 'is not in the repository'],
    [{ name: 'values-files', array: ['../../../*.yaml'] }, 'matches no file in the repository'],
    [{ name: 'values-files', array: ['../../*/../../secret.yaml'] }, 'matches no file in the repository'],
    [{ name: 'values-files', array: ['$values/prod.yaml'] }, '$values/prod.yaml is not supported'],
    [{ name: 'release-name', string: '--post-renderer=touch' }, 'is not a valid release name'],
    [{ name: 'release-name', string: '{{ env "HOME" }}' }, 'is not a valid release name'],
    [{ name: 'helm-args', array: ['--debug'] }, 'there is no parameter "helm-args"'],
    [{ name: 'args', string: '--protect' }, 'takes an array'],
  ] as const)('refuses %j', async ([parameter, reason]) => {
    const app = repositoryWith({
      'apps/web/runs.yaml': 'then: touch\nthen-arg: made\n',
      'apps/web/remembers.yaml': 'remember: true\n',
      'apps/web/writes.yaml': 'report: made\n',
      'apps/web/reads.yaml': 'crds: inline\ncrds-from: ../../../secret.yaml\n',
    });
    symlinkSync('../secret.yaml', join(app.repository, 'link.yaml'));
    const result = await generate(cluster.user, { ...app, parameters: [parameter] });
    expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(reason) });
    expect(result.stderr).not.toMatch(/stolen|sidecar-secret/);
    expect(existsSync(join(app.repository, app.path, 'made'))).toBe(false);
  });

  it('refuses a URL as a values file, and does not fetch it', async () => {
    let requests = 0;
    const address = await serve((_, response) => response.end(`request: ${++requests}\n`));
    const parameters = [{ name: 'values-files', array: [`http://${address}/values.yaml`] }];
    const result = await generate(cluster.user, { ...repositoryWith(), parameters });
    expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('is not supported') });
    expect(requests).toBe(0);
  });

  it('refuses a chart that links or depends on something outside the repository', async () => {
    const linked = repositoryWith();
    symlinkSync(join(linked.outer, 'secret.yaml'), join(linked.repository, linked.path, 'values.yaml'));
    for (const app of [linked, repositoryWith({ 'apps/web/Chart.yaml': dependingOn('file://../../../outside') })]) {
      expect(await generate(cluster.user, app)).toMatchObject({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining('is not in the repository'),
      });
    }
  });

  it("gives output that the server accepts for the example's Application", async () => {
    const { metadata, spec } = parse(textOf(example('argocd/application.yaml')));
    const plugin = parse(textOf(example('argocd/plugin.yaml')));
    expect(spec.source.plugin.name).toBe(plugin.metadata.name);
    const unset = plugin.spec.parameters.static.map(({ name, collectionType }: any) => ({
      name,
      [collectionType ?? 'string']: { array: [], map: {} }[collectionType as 'map'] ?? '',
    }));
    const app = {
      repository: ROOT,
      path: spec.source.path,
      name: metadata.name,
      namespace: spec.destination.namespace,
      parameters: [...unset, ...spec.source.plugin.parameters],
    };
    await cluster.user.kubectl(['create', 'namespace', app.namespace]);
    await cluster.user.kubectl(['apply', '-f', '-'], (await ok(generate(cluster.user, app))).stdout);
    expect(await cluster.user.live('deployment/catalog', app.namespace)).toBeDefined();
  });

  it("has a sidecar patch that the server accepts on a Deployment with the repo server's volumes", async () => {
    const server = parse(deployment('argocd-repo-server'));
    server.spec.template.spec.volumes = ['var-files', 'plugins'].map((name) => ({ name, emptyDir: {} }));
    await cluster.user.kubectl(['create', '-f', '-'], JSON.stringify(server));
    await cluster.user.kubectl([
      'patch',
      'deployment/argocd-repo-server',
      '--patch-file',
      example('argocd/repo-server-patch.yaml'),
    ]);
    expect((await cluster.user.live('deployment/argocd-repo-server')).spec.template.spec.containers).toHaveLength(2);
  });
});
