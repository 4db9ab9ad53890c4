// The plugin's command with a cluster, and with the example's role. Applying is done here as Argo CD would do it.
import { join } from 'node:path';
import { compareSync } from 'bcryptjs';
import { keyBy } from 'lodash-es';
import { beforeAll, expect, it } from 'vitest';
import { TOKENS } from '../../scripts/support/server-address.ts';
import { tool } from '../../scripts/support/tools.ts';
import { args, CHART, DRAWN_PASSWORD, generate, type App } from '../support/argocd.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { kubectlReads } from '../support/kubectl-reading.ts';
import { claim, configMap, crd, object } from '../support/objects.ts';
import { serve } from '../support/relay.ts';
import { useCluster } from '../support/sandbox.ts';

const TRACKING = 'argocd.argoproj.io/tracking-id';
const PASSWORD = 'KeptPasswordOfTwenty';
const ENCODED = Buffer.from(PASSWORD).toString('base64');

const cluster = useCluster('helm4');
beforeAll(async () => {
  await cluster.user.kubectl(['apply', '-f', example('argocd/cluster/rbac.yaml')]);
  await cluster.user.kubectl([
    'create',
    'clusterrolebinding',
    'sidecar',
    '--clusterrole=helm-fixup-reader',
    '--user=limited',
  ]);
});

const drawing = (template = DRAWN_PASSWORD) => folderWith({ 'Chart.yaml': CHART, 'templates/all.yaml': template });
const run = (app: App) => generate(cluster.user, { sidecarArgs: ['--kube-context=limited'], ...app });
const objectsOf = async (app: App) => keyBy(await kubectlReads((await ok(run(app))).stdout), 'metadata.name');
const create = (manifest: string) =>
  cluster.user.kubectl(['create', '--field-manager=argocd-controller', '-f', '-'], manifest);

/** Makes a namespace with the Secret `login` in it. */
async function withLogin(namespace: string, annotations: object = { [TRACKING]: `app:/Secret:${namespace}/login` }) {
  await create(object('v1', 'Namespace', namespace));
  await create(object('v1', 'Secret', { name: 'login', namespace, annotations }, { data: { password: ENCODED } }));
  return { repository: drawing(), namespace };
}

it('keeps the password of a Secret that the Application tracks, until --recreate names it', async () => {
  const app = await withLogin('own');
  expect((await objectsOf(app)).login.data.password).toBe(ENCODED);
  const recreated = await objectsOf({ ...app, parameters: [args('--recreate=Secret/login')] });
  expect(recreated.login.data.password).not.toBe(ENCODED);
});

it("gives an author nothing of another Application's Secret", async () => {
  await withLogin('theirs');
  const named = (metadata: string) => drawing(DRAWN_PASSWORD.replace('  name: login\n', `  name: login\n${metadata}`));
  const elsewhere = { name: 'other', namespace: 'mine', repository: named('  namespace: theirs\n') };
  const claimed = named(`  namespace: theirs\n  annotations: {${TRACKING}: "app:/Secret:theirs/login"}\n`);
  const lookup = drawing(
    object('v1', 'ConfigMap', 'seen', { data: { seen: 'LOOKUP' } }).replace(
      'LOOKUP',
      '{{ lookup "v1" "Secret" "theirs" "login" | toJson | quote }}',
    ),
  );
  const apps: App[] = [
    elsewhere,
    { ...elsewhere, repository: claimed },
    { ...elsewhere, repository: lookup },
    { ...elsewhere, parameters: [args('--pin=Secret/*')] },
    { ...elsewhere, parameters: [{ name: 'release-name', string: 'app' }] },
    { ...elsewhere, repository: drawing(), parameters: [args('--namespace=theirs', '--pin=Secret/login')] },
    { ...elsewhere, repository: drawing(), parameters: [args('--move=mine=theirs', '--pin=Secret/login')] },
    { ...elsewhere, name: 'team_app' },
    { ...elsewhere, name: 'ap' },
    { ...elsewhere, name: 'app', env: { HELM_FIXUP_INSTALLATION_ID: 'second' } },
  ];
  for (const app of apps) {
    const { stdout, stderr } = await ok(run(app));
    expect(stdout + stderr).not.toMatch(new RegExp(`${PASSWORD}|${ENCODED}`));
  }
  expect((await objectsOf({ ...elsewhere, name: 'app' })).login.data.password).toBe(ENCODED);
});

it.for([
  ['by-nobody', {}],
  ['by-another', { [TRACKING]: 'other:/Secret:by-another/login' }],
  ['as-a-copy', { [TRACKING]: 'app:/Secret:original/login' }],
] as const)(
  'refuses to draw over a Secret that is tracked %s, and says how to hand it over',
  async ([namespace, marks]) => {
    const app = await withLogin(namespace, marks);
    const refusal = await failed(run({ ...app, parameters: [args('--pin=Secret/login')] }));
    expect(refusal).toMatch(/this Application does not track it[^]*--recreate Secret\/login/);
    expect(refusal).not.toMatch(new RegExp(`${PASSWORD}|${ENCODED}`));
    await cluster.user.follow(refusal);
    expect((await objectsOf(app)).login.data.password).toBe(ENCODED);
  },
);

it.for(['helm3', 'helm4'] as const)(
  "shows none of the sidecar's credentials by a schema's $ref, under %s",
  async (helm) => {
    const token = join(folderWith({ token: TOKENS.limited }), 'token');
    const kubeconfig = cluster.user.env.KUBECONFIG;
    for (const file of [token, kubeconfig, `${kubeconfig}#/users/1/user`, `${kubeconfig}#/users/1/user/token`]) {
      const repository = folderWith({ 'values.schema.json': JSON.stringify({ $ref: `file://${file}` }) }, chartOf([]));
      const { stdout, stderr } = await run({ repository, env: { HELM_BIN: tool(helm) } });
      expect(stdout + stderr).not.toContain(TOKENS.limited);
    }
  },
);

it('reads the context that the parameter cluster names, and fails where a cluster does not answer', async () => {
  const app = await withLogin('chosen');
  const config = JSON.parse(textOf(cluster.user.env.KUBECONFIG!));
  const address = await serve((request) => request.socket.destroy());
  config.clusters.push({ name: 'down', cluster: { server: `http://${address}` } });
  config.contexts.push({ name: 'down', context: { cluster: 'down', user: 'limited' } });
  const kubeconfig = join(folderWith({ kubeconfig: JSON.stringify(config) }), 'kubeconfig');
  const sidecarArgs = [`--kubeconfig=${kubeconfig}`, '--kube-context=down'];
  const choosing = (string: string) => ({ ...app, sidecarArgs, parameters: [{ name: 'cluster', string }] });
  expect(await run({ ...app, sidecarArgs })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('cannot be reached'),
  });
  expect((await objectsOf(choosing('limited'))).login.data.password).toBe(ENCODED);
  expect(await failed(run(choosing('unknown')))).toContain('has no context unknown');
});

it('fails with --in-cluster outside a pod, and beside --kube-context', async () => {
  const app = { repository: drawing() };
  expect(await failed(run({ ...app, sidecarArgs: ['--in-cluster'] }))).toContain('no service account token');
  expect(await failed(run({ ...app, sidecarArgs: ['--in-cluster', '--kube-context=admin'] }))).toContain(
    'each name a cluster',
  );
});

it('fails where its role does not let it read what holds a drawn value', async () => {
  const repository = drawing(
    'apiVersion: v1\nkind: LimitRange\nmetadata: {name: a, annotations: {id: {{ randAlpha 9 }} }}\n',
  );
  expect(await failed(run({ repository }))).toMatch(/cannot tell what must stay of LimitRange shop\/a.*forbidden/);
});

it('warns where the cluster that it reads has another version than the destination', async () => {
  const { stderr } = await ok(run({ repository: chartOf([]), env: { KUBE_VERSION: '1.30.0' } }));
  expect(stderr).toContain('Name the right one with the parameter cluster');
});

it('refuses to leave out a claim only while a sync would prune the live one', async () => {
  const app = { repository: chartOf([claim('data')]), namespace: 'guarded', parameters: [args('--drop=*/data')] };
  const mark = (verb: string, pair: string) => cluster.user.kubectl([verb, '-n=guarded', 'pvc/data', pair]);
  await ok(run(app));
  await create(object('v1', 'Namespace', 'guarded'));
  await create(claim({ name: 'data', namespace: 'guarded' }));
  await ok(run(app));
  await mark('label', 'app.kubernetes.io/instance=app');
  expect(await failed(run(app))).toContain('PersistentVolumeClaim guarded/data');
  await mark('label', 'app.kubernetes.io/instance-');
  await mark('annotate', `${TRACKING}=app:/PersistentVolumeClaim:guarded/data`);
  expect(await failed(run(app))).toContain('PersistentVolumeClaim guarded/data');
  await mark('annotate', 'argocd.argoproj.io/sync-options=Prune=false');
  await ok(run(app));
});

it('keeps the time of an earlier render, but not a time that the values give', async () => {
  const [old, given] = ['2020-01-01 10:00:00', '2021-01-01 10:00:00'];
  await create(object('v1', 'Namespace', 'timed'));
  const metadata = { name: 'a', namespace: 'timed', annotations: { [TRACKING]: 'app:/ConfigMap:timed/a' } };
  await create(
    configMap(metadata, { written: `at ${old}`, epoch: '1577872800', given: old, reworded: `at ${old}`, expires: old }),
  );
  const now = '{{ now | date `2006-01-02 15:04:05` }}';
  const repository = drawing(
    configMap('a', {
      written: `at ${now}`,
      epoch: '{{ now | unixEpoch }}',
      given,
      reworded: `on ${now}`,
      expires: now.replace('now', 'now | dateModify `48h`'),
    }),
  );
  expect((await objectsOf({ repository, namespace: 'timed' })).a.data).toEqual({
    written: `at ${old}`,
    epoch: '1577872800',
    given,
    expires: expect.not.stringContaining('2020'),
    reworded: expect.stringMatching(/^on (?!2020)/),
  });
});

it('keeps the bcrypt hash of a password that the values give, for as long as they give it', async () => {
  const hash = '{{ htpasswd "admin" .Values.auth.password | b64enc }}';
  const template = `apiVersion: v1\nkind: Secret\nmetadata: {name: users}\ndata: {auth: ${hash} }\n`;
  const repository = folderWith({ 'values.yaml': 'auth: {password: first}\n' }, drawing(template));
  const hashWith = async (...parameters: object[]) =>
    (await objectsOf({ repository, namespace: 'hashed', parameters })).users.data.auth;
  const auth = await hashWith();
  await create(object('v1', 'Namespace', 'hashed'));
  const metadata = { name: 'users', namespace: 'hashed', annotations: { [TRACKING]: 'app:/Secret:hashed/users' } };
  await create(object('v1', 'Secret', metadata, { data: { auth } }));
  expect(await hashWith()).toBe(auth);
  const changed = await hashWith({ name: 'set', map: { 'auth.password': 'second' } });
  expect(compareSync('second', atob(changed).slice('admin:'.length))).toBe(true);
});

it("fills in the defaults of another chart's CRD", async () => {
  const items = { type: 'object', properties: { name: { type: 'string' }, weight: { type: 'integer', default: 1 } } };
  await create(crd('defaults.example', { properties: { backends: { type: 'array', items } } }));
  await cluster.user.established('widgets.defaults.example');
  const repository = chartOf([object('defaults.example/v1', 'Widget', 'a', { spec: { backends: [{ name: 'web' }] } })]);
  expect((await objectsOf({ repository })).a.spec.backends).toEqual([{ name: 'web', weight: 1 }]);
});
