// The plugin under Argo CD itself. test/e2e/argocd.test.ts runs its command alone, which is quicker.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { mapValues, merge } from 'lodash-es';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { args, CHART } from '../support/argocd.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { commitAll } from '../support/git.ts';
import { claim, configMap, crd, object } from '../support/objects.ts';
import { useArgoCd } from '../support/real-argocd.ts';

const argoCd = useArgoCd();

const TELL = `apiVersion: v1
kind: ConfigMap
metadata:
  name: told
data:
  values: {{ toJson .Values | quote }}
  release: {{ toJson .Release | quote }}
  cluster: {{ list .Capabilities.KubeVersion.Version (.Capabilities.APIVersions.Has "argoproj.io/v1alpha1/AppProject") | toJson | quote }}
`;

const plugin = (...parameters: object[]) => ({ plugin: { name: 'helm-fixup', parameters } });
const withArgs = (...array: string[]) => plugin(args(...array));

/** Commits a folder, and gives a function that makes its Application, which deploys to the namespace of its name. */
function applicationFor(name: string, repository: string, path = '.') {
  const revision = commitAll(repository);
  const application = (source: object) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      destination: { server: 'https://kubernetes.default.svc', namespace: name },
      source: { repoURL: `file://${repository}`, targetRevision: 'main', path, ...source },
      syncPolicy: { syncOptions: ['CreateNamespace=true'] },
    },
  });
  return { application, revision };
}

const errorOf = async (application: object) => JSON.stringify((await argoCd.compare(application)).conditions);

it('syncs the example Application, with its move, its mirror and its patch', async () => {
  const repository = folderWith();
  cpSync(example(''), join(repository, 'examples'), { recursive: true });
  commitAll(repository);
  const application = parse(textOf(example('argocd/application.yaml')));
  application.spec.source.repoURL = `file://${repository}`;
  await argoCd.sync(application);
  await argoCd.settlesAs('catalog', 'Synced');
  const { spec } = await argoCd.user.live('deployment/catalog', 'catalog');
  expect(spec.replicas).toBe(2);
  expect(spec.template.spec.containers[0]).toMatchObject({
    image: 'mirror.example/example/catalog-system:1.0',
    args: ['--namespace', 'catalog', '--public-url=http://catalog.catalog.svc'],
  });
  expect(await argoCd.user.live('namespace/catalog-system')).toBeUndefined();
});

it('renders what a native Helm source renders', async () => {
  // Each file overrules those before it in one key for each other file, so the values show the whole order.
  const files = ['a', 'z', '.dot', 'B', 'm/1', 'm/deep/2', 'm-n/3', 'last'].map((name) => `env/${name}.yaml`);
  const pairsOf = (file: string) => files.map((other) => [[file, other].sort().join(' or '), file]);
  const repository = folderWith({
    'apps/web/Chart.yaml': CHART,
    'apps/web/values.yaml': 'chart: kept\ninline: chart\n',
    'apps/web/templates/tell.yaml': TELL,
    'apps/web/for-same.yaml': 'byName: found\ninline: file\n',
    'apps/web/x1.yaml': 'one: x1\n',
    'apps/web/y2.yml': 'two: y2\n',
    'apps/web/z3.yaml': 'never: z3\n',
    ...Object.fromEntries(files.map((file) => [file, JSON.stringify(Object.fromEntries(pairsOf(file)))])),
  });
  const { application, revision } = applicationFor('same', repository, 'apps/web');
  const valueFiles = ['/env/**/*.yaml', 'for-$ARGOCD_APP_NAME.yaml', '[!z]?.{yml,yaml}', '../../env/last.yaml'];
  const values = 'inline: inline\nset: inline\nunexpanded: $ARGOCD_APP_NAME\n';
  const variables = ['NAME', 'NAMESPACE', 'PROJECT_NAME', 'REVISION', 'SOURCE_PATH', 'SOURCE_REPO_URL'];
  const set = {
    ...Object.fromEntries(variables.map((name) => [`build.${name}`, `$ARGOCD_APP_${name}`])),
    short: 'v${ARGOCD_APP_REVISION_SHORT}-$ARGOCD_APP_REVISION_SHORT_8@$ARGOCD_APP_SOURCE_TARGET_REVISION',
    escaped: '$$ARGOCD_APP_NAME',
    set: 'a,b=c',
    list: '{x,$ARGOCD_APP_NAME}',
    number: '3',
  };
  const told = async (source: object) => {
    await argoCd.user.kubectl(['delete', 'configmap/told', '-n=same', '--ignore-not-found']);
    await argoCd.sync(application(source));
    const { data } = await argoCd.user.live('configmap/told', 'same');
    return mapValues(data, (text) => JSON.parse(text));
  };
  const parameters = Object.entries(set).map(([name, value]) => ({ name, value }));
  const native = await told({ helm: { valueFiles, values, parameters } });
  expect(native.values).toMatchObject({
    build: { REVISION: revision },
    byName: 'found',
    two: 'y2',
    'env/a.yaml or env/last.yaml': 'env/last.yaml',
  });
  const ours = plugin(
    { name: 'values-files', array: valueFiles },
    { name: 'values', string: values },
    { name: 'set', map: set },
  );
  expect(await told(ours)).toEqual(native);
});

it('keeps what --protect has marked, prunes the rest, and ends Synced', async () => {
  const chart = chartOf([claim('data'), object('v1', 'Namespace', 'extra'), configMap('plain'), configMap('stays')]);
  const { application } = applicationFor('kept', chart);
  const drops = ['PersistentVolumeClaim/data', 'Namespace/extra', 'ConfigMap/plain'].map((each) => `--drop=${each}`);
  await argoCd.sync(application(withArgs('--strict')));
  // --protect marks nothing that the same sync leaves out, so it must not end the refusal.
  expect(await errorOf(application(withArgs('--protect', ...drops)))).toMatch(
    /refused: a sync that prunes would delete.*PersistentVolumeClaim.*sync once with --protect.*add --no-guard/,
  );
  await argoCd.sync(application(withArgs('--strict', '--protect')));
  await argoCd.sync(application(withArgs('--strict', '--no-guard', ...drops)));
  await argoCd.settlesAs('kept', 'Synced');
  const live = await Promise.all(
    ['pvc/data', 'namespace/extra', 'configmap/plain'].map((each) => argoCd.user.live(each, 'kept')),
  );
  expect(live.map(Boolean)).toEqual([true, true, false]);
});

it('prunes no claim when --move is taken away', async () => {
  const inDefault = { name: 'moved', namespace: 'default' };
  const { application } = applicationFor('moved', chartOf([claim(inDefault), configMap(inDefault)]));
  await argoCd.sync(application(withArgs('--move=default', '--no-guard')));
  await argoCd.sync(application(withArgs()));
  const live = await Promise.all(['pvc/moved', 'configmap/moved'].map((each) => argoCd.user.live(each, 'moved')));
  expect(live.map(Boolean)).toEqual([true, false]);
});

it('refuses to omit no CRD but one that Argo CD does prune', async () => {
  const misplaced = crd('pruned.example').replace('metadata:\n', 'metadata:\n  namespace: crds\n');
  const { application } = applicationFor('crds', chartOf([crd('left.example'), misplaced, configMap('stays')]));
  await argoCd.sync(application(withArgs('--quiet')));
  const error = await errorOf(application(withArgs('--crds=omit')));
  await argoCd.sync(application(withArgs('--crds=omit', '--no-guard')));
  expect(await argoCd.user.live('crd/widgets.left.example')).toBeDefined();
  expect(await argoCd.user.live('crd/widgets.pruned.example')).toBeUndefined();
  expect(error).toContain('widgets.pruned.example');
  expect(error).not.toContain('widgets.left.example');
});

it('takes inline values up to the size that Linux allows a variable', async () => {
  const { application } = applicationFor('large', chartOf([configMap('a')]));
  const ofSize = (bytes: number) => application(plugin({ name: 'values', string: `a: ${'x'.repeat(bytes)}` }));
  expect(await errorOf(ofSize(130_000))).toBeUndefined();
  expect(await errorOf(ofSize(132_000))).toContain('argument list too long');
});

it('reads what manifest-generate-paths covers, and misses the rest', async () => {
  const repository = folderWith({
    'teams/shop/web/Chart.yaml': CHART,
    'teams/shop/web/templates/tell.yaml': TELL,
    'teams/shop/env/near.yaml': 'near: true\n',
    'teams/shop/env/options.yaml': 'label: {team: shop}\n',
    'far.yaml': 'far: true\n',
  });
  const { application } = applicationFor('subtree', repository, 'teams/shop/web');
  const reading = (file: string) => {
    const options = args('--config=/teams/shop/env/options.yaml');
    const annotations = { 'argocd.argoproj.io/manifest-generate-paths': '.;../env' };
    return merge(application(plugin({ name: 'values-files', array: [file] }, options)), { metadata: { annotations } });
  };
  await argoCd.sync(reading('../env/near.yaml'));
  expect(await argoCd.user.live('configmap/told', 'subtree')).toMatchObject({
    metadata: { labels: { team: 'shop' } },
    data: { values: '{"near":true}' },
  });
  expect(await errorOf(reading('/far.yaml'))).toContain('/far.yaml is not in the repository');
});
