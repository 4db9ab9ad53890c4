// The plugin's command alone, with a real Helm and API server. test/hosts/argocd.test.ts runs it under Argo CD.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { keyBy } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../../scripts/support/paths.ts';
import { tool } from '../../scripts/support/tools.ts';
import { args, CHART, dependingOn, DRAWN_PASSWORD, generate, repositoryWith, type App } from '../support/argocd.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { kubectlReads } from '../support/kubectl-reading.ts';
import { claim, configMap, crd, deployment, object } from '../support/objects.ts';
import { serve } from '../support/relay.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const SYNC = 'argocd.argoproj.io/sync-options';
const patchOfWeb = (spec: object) => object('apps/v1', 'Deployment', 'web', { spec });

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

  it('merges two config files, each with its own patches, and the flags over them', async () => {
    const app = repositoryWith({
      'policy/c.yaml': 'label: {team: web, tier: a, old: a}\npatch-file: p.yaml',
      'policy/p.yaml': configMap('app', { policy: 'patched' }),
      'apps/web/c.yaml': 'label: {tier: b}\npatch-file: p.yaml',
      'apps/web/p.yaml': configMap('app', { chart: 'patched' }),
    });
    const parameters = [args('--config=/policy/c.yaml', '--config', 'c.yaml', '--label=old-')];
    const [{ metadata, data }] = await objectsOf({ ...app, parameters });
    expect(metadata.labels).toEqual({ team: 'web', tier: 'b' });
    expect(data).toMatchObject({ policy: 'patched', chart: 'patched' });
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

  it('takes strings and files as values, and goes on without a missing file only if told to', async () => {
    const app = repositoryWith({ 'a,b\\c/motd': 'hello, world', 'apps/web/near.yaml': 'near: true\n' });
    const files = { name: 'values-files', array: ['absent.yaml', '/env/*.yaml', 'near.yaml'] };
    const values = await valuesOf(
      app,
      { name: 'set-string', map: { tag: '10', list: 'a,$ARGOCD_APP_NAME' } },
      { name: 'set-file', map: { 'motd\\.txt': '/a,b\\c/motd' } },
      { name: 'ignore-missing-values-files', string: 'true' },
      files,
    );
    expect(values).toEqual({ tag: '10', list: 'a,app', 'motd.txt': 'hello, world', near: true });
    expect(await failed(generate(cluster.user, { ...app, parameters: [files] }))).toContain('absent.yaml is not in');
  });

  it('skips the crds folder, the tests and the schema, each by its parameter', async () => {
    const test = configMap({ name: 'test', annotations: { 'helm.sh/hook': 'test' } });
    const repository = chartOf([test, crd('templated.example')], [crd('folder.example')]);
    const namesWith = async (name: string) =>
      (await objectsOf({ repository, parameters: [{ name, string: 'true' }] })).map(({ metadata }) => metadata.name);
    expect(await namesWith('skip-crds')).toEqual(['widgets.templated.example', 'test']);
    expect(await namesWith('skip-tests')).toEqual(['widgets.folder.example', 'widgets.templated.example']);
    folderWith({ 'values.schema.json': '{"required": ["name"]}' }, repository);
    expect(await failed(generate(cluster.user, { repository }))).toContain('schema');
    expect(await namesWith('skip-schema-validation')).toHaveLength(3);
  });

  it('converts the removed APIs that the cluster lacks, and conforms those objects alone', async () => {
    const template = { metadata: { labels: { app: 'old' } }, spec: { containers: [{ name: 'old', image: 'old' }] } };
    const repository = chartOf([
      object('extensions/v1beta1', 'Deployment', 'old', { spec: { template, unheardOf: 1 } }),
      object('batch/v1beta1', 'CronJob', 'served'),
      object('v1', 'Service', 'current', { spec: { unheardOf: 1 } }),
    ]);
    const env = { KUBE_API_VERSIONS: 'v1,v1/Service,apps/v1,apps/v1/Deployment,batch/v1beta1,batch/v1beta1/CronJob' };
    const { old, served, current } = keyBy(await objectsOf({ repository, env }), 'metadata.name');
    expect([old.apiVersion, served.apiVersion]).toEqual(['apps/v1', 'batch/v1beta1']);
    expect([old.spec.selector, old.spec.unheardOf]).toEqual([{ matchLabels: { app: 'old' } }, undefined]);
    expect(current.spec).toEqual({ unheardOf: 1 });
  });

  it('runs the Helm that HELM_BIN names', async () => {
    const repository = chartOf([]);
    folderWith({ 'templates/a.yaml': configMap('a', { helm: '{{ .Capabilities.HelmVersion.Version }}' }) }, repository);
    const [other, major] = helm === 'helm3' ? (['helm4', 'v4'] as const) : (['helm3', 'v3'] as const);
    const [{ data }] = await objectsOf({ repository, env: { HELM_BIN: tool(other) } });
    expect(data.helm.slice(0, 2)).toBe(major);
  });

  it('warns of drawn values where it has no cluster, unless an option has fixed them', async () => {
    const repository = folderWith({ 'Chart.yaml': CHART, 'templates/all.yaml': DRAWN_PASSWORD });
    const { stdout, stderr } = await ok(generate(cluster.user, { repository }));
    expect(stderr).toMatch(/Secret shop\/login.*draws password anew.*--in-cluster.*\[pin-secrets\]/);
    expect(stderr).toMatch(/Deployment shop\/web.*draws checksum\/login, NODE_ID anew/);
    expect(stderr).not.toContain(/password: (.*)/.exec(stdout)![1]);
    const fixed = args('--patch', object('v1', 'Secret', 'login', { data: { password: 'Zml4ZWQ=' } }));
    expect((await ok(generate(cluster.user, { repository, parameters: [fixed] }))).stderr).not.toContain('Secret');
  });

  it('finds a draw that stands in the values, or in a dependency that it has yet to build', async () => {
    const draw = '{{ randAlpha 12 }}';
    const inValues = repositoryWith({
      'apps/web/templates/a.yaml': configMap('a', { key: '{{ tpl .Values.key . }}' }),
      'draw.yaml': `key: "${draw}"`,
    });
    const apps: App[] = [
      { ...inValues, parameters: [{ name: 'values', string: `key: "${draw}"` }] },
      { ...inValues, parameters: [{ name: 'values-files', array: ['/draw.yaml'] }] },
      repositoryWith({
        'apps/web/Chart.yaml': dependingOn('file://../lib'),
        'apps/lib/Chart.yaml': CHART.replace('app', 'test'),
        'apps/lib/templates/a.yaml': configMap('a', { key: draw }),
      }),
    ];
    for (const app of apps) expect((await ok(generate(cluster.user, app))).stderr).toContain('draws key anew');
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

  it('patches, customises and conforms by its args, with files from the repository', async () => {
    const app = repositoryWith({
      'apps/web/templates/web.yaml': deployment('web').replace(
        'image: web',
        'image: web\n          imagePullPolcy: Never',
      ),
      'overlay/kustomization.yaml': 'resources: [all.yaml, extra.yaml]\npatches: [{path: replicas.yaml}]\n',
      'overlay/extra.yaml': configMap('extra'),
      'overlay/replicas.yaml': patchOfWeb({ replicas: 4 }),
      'patches/paused.yaml': patchOfWeb({ paused: true }),
    });
    const options = args(
      ...[
        '--kustomize=../../overlay',
        '--patch-file=/patches/paused.yaml',
        '--patch',
        patchOfWeb({ minReadySeconds: 7 }),
      ],
      ...['--registry=mirror.example', '--label=team=web', '--pod-defaults=priorityClassName: high'],
      ...['--pod-security=restricted', '--conform'],
    );
    const objects = keyBy(await objectsOf({ ...app, parameters: [options] }), 'metadata.name');
    expect(objects.extra.metadata).toMatchObject({ namespace: 'shop', labels: { team: 'web' } });
    expect(objects.web.spec).toMatchObject({ replicas: 4, paused: true, minReadySeconds: 7 });
    const { priorityClassName, containers } = objects.web.spec.template.spec;
    expect([priorityClassName, ...containers]).toEqual([
      'high',
      {
        name: 'web',
        image: 'mirror.example/library/web',
        securityContext: expect.objectContaining({ allowPrivilegeEscalation: false }),
      },
    ]);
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

  it("has sidecar patches that the server accepts on a Deployment with the repo server's volumes", async () => {
    const server = parse(deployment('argocd-repo-server'));
    server.spec.template.spec.volumes = ['var-files', 'plugins'].map((name) => ({ name, emptyDir: {} }));
    await cluster.user.kubectl(['create', '-f', '-'], JSON.stringify(server));
    for (const file of ['argocd/repo-server-patch.yaml', 'argocd/cluster/repo-server-patch.yaml'])
      await cluster.user.kubectl(['patch', 'deployment/argocd-repo-server', '--patch-file', example(file)]);
    const { spec } = (await cluster.user.live('deployment/argocd-repo-server')).spec.template;
    const hasToken = ({ volumeMounts = [] }: any) =>
      volumeMounts.some(({ name }: any) => name === 'helm-fixup-account');
    expect(spec.containers.map((each: any) => [each.name, hasToken(each)])).toEqual([
      ['helm-fixup', true],
      ['web', false],
    ]);
    expect(spec.automountServiceAccountToken).toBe(false);
  });
});
