// The plugin under Argo CD itself, in one file since its ports are fixed.
// test/e2e/argocd.test.ts runs its command alone, which is quicker.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { mapValues, merge, pick } from 'lodash-es';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { args, CHART, DRAWN_PASSWORD } from '../support/argocd.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { commitAll } from '../support/git.ts';
import { claim, configMap, crd, object } from '../support/objects.ts';
import { applicationFor, plugin, useArgoCd, withArgs } from '../support/real-argocd.ts';
import { autoscaled, EVERY_KIND, GENERATED_CERTIFICATE, HOOK_CLAIM } from './argocd-charts.ts';

const TELL = `apiVersion: v1
kind: ConfigMap
metadata:
  name: told
data:
  values: {{ toJson .Values | quote }}
  release: {{ toJson .Release | quote }}
  cluster: {{ list .Capabilities.KubeVersion.Version (.Capabilities.APIVersions.Has "argoproj.io/v1alpha1/AppProject") | toJson | quote }}
`;

const site = useArgoCd({ readsCluster: true }, 'live');

const errorOf = async (application: any) => JSON.stringify((await site.argoCd.compare(application)).conditions);

it('syncs the example Application, with its move, its mirror and its patch', async () => {
  const repository = folderWith();
  cpSync(example(''), join(repository, 'examples'), { recursive: true });
  commitAll(repository);
  const application = parse(textOf(example('argocd/application.yaml')));
  application.spec.source.repoURL = `file://${repository}`;
  await site.argoCd.sync(application);
  await site.argoCd.settlesAs('catalog', 'Synced');
  const { spec } = await site.user.live('deployment/catalog', 'catalog');
  expect(spec.replicas).toBe(2);
  expect(spec.template.spec.containers[0]).toMatchObject({
    image: 'mirror.example/example/catalog-system:1.0',
    args: ['--namespace', 'catalog', '--public-url=http://catalog.catalog.svc'],
  });
  expect(await site.user.live('namespace/catalog-system')).toBeUndefined();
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
  const valueFiles = [
    '/env/**/*.yaml',
    'for-$ARGOCD_APP_NAME.yaml',
    '[!z]?.{yml,yaml}',
    '../../env/last.yaml',
    'absent.yaml',
    'absent/*.yaml',
  ];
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
    await site.user.kubectl(['delete', 'configmap/told', '-n=same', '--ignore-not-found']);
    await site.argoCd.sync(application(source));
    const { data } = await site.user.live('configmap/told', 'same');
    return mapValues(data, (text) => JSON.parse(text));
  };
  const parameters = [
    ...Object.entries(set).map(([name, value]) => ({ name, value })),
    { name: 'text', value: '10', forceString: true },
  ];
  const fileParameters = [{ name: 'file', path: 'z3.yaml' }];
  const native = await told({
    helm: { valueFiles, values, parameters, fileParameters, ignoreMissingValueFiles: true },
  });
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
    { name: 'set-string', map: { text: '10' } },
    { name: 'set-file', map: { file: 'z3.yaml' } },
    { name: 'ignore-missing-values-files', string: 'true' },
  );
  expect(await told(ours)).toEqual(native);
});

it('keeps what --protect has marked, prunes the rest, and ends Synced', async () => {
  const chart = chartOf([claim('data'), object('v1', 'Namespace', 'extra'), configMap('plain'), configMap('stays')]);
  const { application } = applicationFor('kept', chart);
  const drops = ['PersistentVolumeClaim/data', 'Namespace/extra', 'ConfigMap/plain'].map((each) => `--drop=${each}`);
  await site.argoCd.sync(application(withArgs('--strict')));
  // --protect marks nothing that the same sync leaves out, so it must not end the refusal.
  expect(await errorOf(application(withArgs('--protect', ...drops)))).toMatch(
    /refused: a sync that prunes would delete.*PersistentVolumeClaim.*sync once with --protect.*add --no-guard/,
  );
  await site.argoCd.sync(application(withArgs('--strict', '--protect')));
  await site.argoCd.sync(application(withArgs('--strict', ...drops)));
  await site.argoCd.settlesAs('kept', 'Synced');
  const live = await Promise.all(
    ['pvc/data', 'namespace/extra', 'configmap/plain'].map((each) => site.user.live(each, 'kept')),
  );
  expect(live.map(Boolean)).toEqual([true, true, false]);
});

it('prunes no claim when --move is taken away', async () => {
  const inDefault = { name: 'moved', namespace: 'default' };
  const { application } = applicationFor('moved', chartOf([claim(inDefault), configMap(inDefault)]));
  await site.argoCd.sync(application(withArgs('--move=default')));
  await site.argoCd.sync(application(withArgs()));
  const live = await Promise.all(['pvc/moved', 'configmap/moved'].map((each) => site.user.live(each, 'moved')));
  expect(live.map(Boolean)).toEqual([true, false]);
});

it('refuses to omit no CRD but one that Argo CD does prune', async () => {
  const misplaced = crd('pruned.example').replace('metadata:\n', 'metadata:\n  namespace: crds\n');
  const { application } = applicationFor('crds', chartOf([crd('left.example'), misplaced, configMap('stays')]));
  await site.argoCd.sync(application(withArgs('--quiet')));
  const error = await errorOf(application(withArgs('--crds=omit')));
  await site.argoCd.sync(application(withArgs('--crds=omit', '--no-guard')));
  expect(await site.user.live('crd/widgets.left.example')).toBeDefined();
  expect(await site.user.live('crd/widgets.pruned.example')).toBeUndefined();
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
  await site.argoCd.sync(reading('../env/near.yaml'));
  expect(await site.user.live('configmap/told', 'subtree')).toMatchObject({
    metadata: { labels: { team: 'shop' } },
    data: { values: '{"near":true}' },
  });
  expect(await errorOf(reading('/far.yaml'))).toContain('/far.yaml is not in the repository');
});

/** Syncs, and expects the manifests that are generated after that to be what is live. */
async function syncFully(application: any) {
  await site.argoCd.sync(application);
  await site.argoCd.refresh(application.metadata.name, 'hard');
  await site.argoCd.settlesAs(application.metadata.name, 'Synced', 30);
}

/** What a sync that changes nothing leaves as it is. */
async function stateOf(namespace: string, objects: string[]) {
  const live = await Promise.all(objects.map((each) => site.user.live(each, namespace)));
  expect(live).not.toContain(undefined);
  return live.map((each) => pick(each, 'metadata.name', 'metadata.uid', 'data', 'spec', 'webhooks'));
}

it.for(['false', 'true'])('ends Synced, and a second sync changes nothing, with ServerSideApply=%s', async (isOn) => {
  const name = `kinds-${isOn}`;
  const chart = folderWith({
    'Chart.yaml': CHART,
    'templates/all.yaml': EVERY_KIND,
    'templates/web.yaml': DRAWN_PASSWORD,
  });
  const application = applicationFor(name, chart).application(withArgs('--strict'), `ServerSideApply=${isOn}`);
  const objects = ['secret/login', 'secret/of-hook', 'pvc/files', 'job/seed', 'statefulset/db', 'deployment/web'];
  await syncFully(application);
  const before = await stateOf(name, objects);
  await syncFully(application);
  expect(await stateOf(name, objects)).toEqual(before);
});

it("keeps a native Application's password, certificate and hook claim, through a commit and a new selector", async () => {
  const chart = folderWith({
    'Chart.yaml': CHART,
    'templates/web.yaml': DRAWN_PASSWORD,
    'templates/webhook.yaml': GENERATED_CERTIFICATE,
    'templates/claim.yaml': HOOK_CLAIM,
  });
  const { application } = applicationFor('switched', chart);
  const objects = ['secret/login', 'secret/tls', 'validatingwebhookconfiguration/switched', 'pvc/files'];
  await site.argoCd.sync(application({ helm: { skipTests: true } }));
  const before = await stateOf('switched', objects);
  const commits: Record<string, string>[] = [
    {},
    { 'README.md': 'More.\n' },
    { 'Chart.yaml': CHART.replace('1.0.0', '2.0.0') },
  ];
  for (const files of commits) {
    if (Object.keys(files).length > 0) commitAll(folderWith(files, chart));
    await syncFully(application(withArgs('--strict')));
    expect(await stateOf('switched', objects)).toEqual(before);
  }
  expect((await site.user.live('deployment/web', 'switched')).spec).toMatchObject({
    selector: { matchLabels: { chart: '1.0.0' } },
    template: { spec: { containers: [{ image: 'web:2.0.0' }] } },
  });
});

it.for(['false', 'true'])(
  'leaves a count to its autoscaler, and loses no pod, with ServerSideApply=%s',
  async (isOn) => {
    const name = `scaled-${isOn}`;
    const { application } = applicationFor(name, chartOf([...autoscaled('busy'), ...autoscaled('idle')]));
    const mode = `ServerSideApply=${isOn}`;
    await site.argoCd.sync(application({ helm: { skipTests: true } }, mode));
    await site.user.kubectl(['scale', 'deployment/busy', '--replicas=5', `-n=${name}`]);
    await syncFully(application(plugin(), mode));
    await syncFully(application(plugin(), mode));
    const live = await Promise.all(['busy', 'idle'].map((each) => site.user.live(`deployment/${each}`, name)));
    expect(live.map(({ spec }) => spec.replicas)).toEqual([5, 3]);
  },
);

it('runs a Job again once it has changed, though its time to live is gone', async () => {
  const job = (image: string) =>
    object('batch/v1', 'Job', 'seed', {
      spec: {
        ttlSecondsAfterFinished: 600,
        template: { spec: { restartPolicy: 'Never', containers: [{ name: 'seed', image }] } },
      },
    });
  const chart = chartOf([job('seed:1')]);
  const { application } = applicationFor('seeded', chart);
  await syncFully(application(plugin(), 'ServerSideApply=true'));
  commitAll(folderWith({ 'raw/0': job('seed:2') }, chart));
  await syncFully(application(plugin(), 'ServerSideApply=true'));
  expect((await site.user.live('job/seed', 'seeded')).spec.template.spec.containers[0].image).toBe('seed:2');
});
