import { beforeAll, describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { failed, ok } from '../support/exec.ts';
import { chartOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { configMap, crd, object } from '../support/objects.ts';
import { relay } from '../support/relay.ts';
import { Sandbox, useCluster } from '../support/sandbox.ts';

// No API server newer than the table is to be had. So in this process the table is made older than the server.
vi.mock('../../src/kubernetes/schemas/table.ts', async (original) => {
  const table: any = await original();
  const pod = table.DEFINITIONS['core.v1.PodSpec'].replace('"hostUsers":"boolean",', '');
  return { ...table, DEFINITIONS: { ...table.DEFINITIONS, 'core.v1.PodSpec': pod } };
});

const cluster = useCluster('helm4');
const users = {} as { helm3: Sandbox; helm4: Sandbox };
beforeAll(async () => {
  users.helm3 = await Sandbox.create('helm3', cluster.server);
  users.helm4 = cluster.user;
});

let releases = 0;
const CONFORM = ['--conform'];

function workload(name: string, container: object, pod: object = {}) {
  const labels = { app: name };
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: 'web', image: 'web', ...container }], ...pod },
  };
  return object('apps/v1', 'Deployment', name, { spec: { selector: { matchLabels: labels }, template } });
}

const containerOf = async (name: string) =>
  (await cluster.user.live(`deployment/${name}`)).spec.template.spec.containers[0];

const DUPLICATES = {
  env: [
    { name: 'LEVEL', value: 'info' },
    { name: 'SIZE', value: '1' },
    { name: 'LEVEL', value: 'debug' },
  ],
  ports: ['http', 'web'].map((name) => ({ name, containerPort: 80, protocol: 'TCP' })),
};
const REPAIRED = { env: DUPLICATES.env.slice(1), ports: DUPLICATES.ports.slice(0, 1) };

// docs/helm-4.md quotes these errors.
it.for<[string, (name: string) => string]>([
  ['field not declared in schema', (name) => workload(name, { securityContext: { fsGroup: 1 } })],
  ['duplicate entries for key', (name) => workload(name, DUPLICATES)],
  ['may not have a null element', (name) => workload(name, {}, { imagePullSecrets: [null] })],
  ['expected string, got', (name) => workload(name, { env: [{ name: 'PORT', value: 80 }] })],
  ['expected numeric (int or float), got string', (name) => workload(name, { ports: [{ containerPort: '80' }] })],
  ['expected list, got', (name) => workload(name, { env: {} })],
  ['must contain at least one letter', (name) => workload(name, { livenessProbe: { tcpSocket: { port: '80' } } })],
  ['must be 1', (name) => workload(name, { startupProbe: { tcpSocket: { port: 80 }, successThreshold: 2 } })],
  ['a valid label must be', (name) => configMap({ name, labels: { version: '1.0+7' } })],
  ['must be no more than 63', (name) => configMap({ name, labels: { version: 'v'.repeat(64) } })],
])('installs and upgrades a chart that Helm 4 refuses with "%s"', async ([error, manifest]) => {
  const name = `r${++releases}`;
  const chart = chartOf([manifest(name)]);
  expect(await failed(cluster.user.helm('install', `${name}-plain`, chart))).toContain(error);
  await ok(cluster.user.fixed(['install', name, chart], CONFORM));
  await ok(cluster.user.fixed(['upgrade', name, chart], CONFORM));
});

it('keeps what a controller wrote, where a plain upgrade conflicts with it', async () => {
  const { user } = cluster;
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
  const hook = { name: 'a.shop.example', admissionReviewVersions: ['v1'], sideEffects: 'None' };
  const chart = chartOf([
    object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'owned', {
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: { part: 'owned' } }] },
      rules: [],
    }),
    object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'owned', {
      webhooks: [{ ...hook, clientConfig: { service: { name: 'hook', namespace: 'default' }, caBundle: '' } }],
    }),
  ]);
  const control = (kind: string, patch: object) => user.kubectl(['patch', kind, 'owned', '-p', JSON.stringify(patch)]);
  await ok(user.helm('install', 'owned', chart));
  await control('clusterrole', { rules });
  await control('validatingwebhookconfiguration', {
    webhooks: [{ name: hook.name, clientConfig: { caBundle: 'Y2E=' } }],
  });
  expect(await failed(user.helm('upgrade', 'owned', chart))).toContain('Apply failed with 1 conflict');
  await ok(user.fixed(['upgrade', 'owned', chart], CONFORM));
  expect((await user.live('clusterrole/owned')).rules).toEqual(rules);
  expect((await user.live('validatingwebhookconfiguration/owned')).webhooks[0].clientConfig.caBundle).toBe('Y2E=');
});

it('installs an object that is rendered twice under Helm 3', async () => {
  const chart = chartOf([configMap('twice'), configMap('twice')]);
  await ok(users.helm3.fixed(['install', 'twice', chart], CONFORM));
  await ok(users.helm3.fixed(['upgrade', 'twice', chart], CONFORM));
  expect(await cluster.user.live('configmap/twice')).toBeDefined();
});

describe('a Helm 3 release with a variable and a port twice', () => {
  async function installed(container: object) {
    const name = `r${++releases}`;
    await ok(users.helm3.helm('install', name, chartOf([workload(name, container)])));
    return { name, chart: chartOf([workload(name, { ...DUPLICATES, image: 'newer' })]) };
  }

  it('loses both to a plain upgrade that takes out one', async () => {
    const { name } = await installed(DUPLICATES);
    await ok(users.helm3.helm('upgrade', name, chartOf([workload(name, REPAIRED)])));
    const { env, ports } = await containerOf(name);
    expect([env, ports]).toEqual([[{ name: 'SIZE', value: '1' }], undefined]);
  });

  it.for([
    ['helm3', []],
    ['helm4', []],
    ['helm4', ['--server-side', 'false']],
  ] as const)('keeps both on a client-side upgrade by %s %j', async ([helm, flags]) => {
    const { name, chart } = await installed(DUPLICATES);
    const { stderr } = await ok(users[helm].fixed(['upgrade', name, chart, ...flags], CONFORM));
    expect(await containerOf(name)).toMatchObject({ ...DUPLICATES, image: 'newer' });
    expect(stderr).toContain('Helm 4 with --server-side=true');
  });

  it('keeps one of each from a server-side upgrade on, whoever upgrades next', async () => {
    const { name, chart } = await installed(DUPLICATES);
    for (const [helm, ...flags] of [['helm4', '--server-side=true'], ['helm4'], ['helm3']] as const) {
      await ok(users[helm].fixed(['upgrade', name, chart, ...flags], CONFORM));
      expect(await containerOf(name), `${helm} ${flags.join()}`).toMatchObject(REPAIRED);
    }
  });

  it('is previewed, as helm-diff does it, the way that it would be upgraded', async () => {
    const { name, chart } = await installed(DUPLICATES);
    const previewed = async (helm: 'helm3' | 'helm4', ...flags: string[]) => {
      const { stdout } = await ok(users[helm].fixed(['template', name, chart, '--is-upgrade', ...flags], CONFORM));
      return parse(stdout).spec.template.spec.containers[0];
    };
    expect(await previewed('helm3', '--validate')).toMatchObject(DUPLICATES);
    expect(await previewed('helm4', '--dry-run=server')).toMatchObject(DUPLICATES);
    expect(await previewed('helm4', '--dry-run=server', '--server-side=true')).toMatchObject(REPAIRED);
    await ok(users.helm4.fixed(['upgrade', name, chart, '--server-side=true'], CONFORM));
    expect(await previewed('helm4', '--dry-run=server')).toMatchObject(REPAIRED);
    expect(await previewed('helm3', '--validate')).toMatchObject(REPAIRED);
    // With no cluster, nothing says how the release is applied.
    expect(await previewed('helm4', '-n', 'default')).toMatchObject(DUPLICATES);
  });

  it('keeps both where helm fixup template is piped to kubectl apply, unless it is told to conform', async () => {
    const { name, chart } = await installed(DUPLICATES);
    const rendered = async (...flags: string[]) =>
      (await ok(users.helm4.run('helm-fixup', ['template', name, chart, '-n', 'default', ...flags]))).stdout;
    const stored = await ok(users.helm3.helm('get', 'manifest', name));
    await users.helm4.kubectl(['apply', '-f', '-'], stored.stdout);
    await users.helm4.kubectl(['apply', '-f', '-'], await rendered());
    expect(await containerOf(name)).toMatchObject({ ...DUPLICATES, image: 'newer' });
    for (const flag of ['--conform', '--server-side=true'])
      expect(parse(await rendered(flag)).spec.template.spec.containers[0], flag).toMatchObject(REPAIRED);
  });

  it('keeps the one that is left, where a chart takes out the other under helm fixup upgrade', async () => {
    const { name } = await installed(DUPLICATES);
    await ok(users.helm3.run('helm-fixup', ['upgrade', name, chartOf([workload(name, REPAIRED)])]));
    expect(await containerOf(name)).toMatchObject(REPAIRED);
  });

  it('gets the later value where the upgrade brings the duplicates, which plain Helm would fold into the first', async () => {
    const { name, chart } = await installed({ env: DUPLICATES.env.slice(0, 2) });
    await ok(users.helm3.fixed(['upgrade', name, chart], CONFORM));
    expect(await containerOf(name)).toMatchObject(REPAIRED);
  });
});

describe("the cluster's schemas", () => {
  const widget = (group: string, spec: object) => object(`${group}/v1`, 'Widget', 'first', { spec });
  const ours = () => ['-n', 'shop', '--conform', '--kubeconfig', cluster.server.kubeconfig, '--kube-context', 'admin'];

  async function define(group: string, properties: object) {
    const { user } = cluster;
    await user.kubectl(['apply', '-f', '-'], crd(group, { properties }));
    await user.established(`widgets.${group}`);
    await vi.waitFor(() => user.kubectl(['get', '--raw', `/openapi/v3/apis/${group}/v1`]), 60_000);
  }

  it('serve for a custom resource whose CRD is only there', async () => {
    const { user } = cluster;
    const text = { type: 'string' };
    await define('live.example', { size: text, shape: text, note: { ...text, nullable: true } });
    const spec = { size: 3, shape: null, note: null, colour: 'red' };
    const plain = chartOf([widget('live.example', { shape: null })]);
    expect(await failed(user.helm('install', 'live-plain', plain))).toContain('must be of type string: "null"');
    await ok(user.fixed(['install', 'live', chartOf([widget('live.example', spec)])], CONFORM));
    expect((await user.live('widgets.live.example/first')).spec).toEqual({ size: '3', note: null });
  });

  it('are waited for where Helm has only just created the CRD from crds/', async () => {
    for (const kind of ['Widget', 'Gadget']) {
      const custom = object('fresh.example/v1', kind, 'first', { spec: { size: 3, colour: 'red' } });
      const chart = chartOf([custom], [crd('fresh.example', { kind })]);
      await ok(cluster.user.fixed(['install', kind.toLowerCase(), chart], CONFORM));
      expect((await cluster.user.live(`${kind}.fresh.example/first`)).spec).toEqual({ size: 3 });
    }
  });

  it('give way to a CRD in the input', async () => {
    await define('old.example', { size: { type: 'integer' } });
    const resource = widget('old.example', { colour: 'red' });
    const newer = crd('old.example', { properties: { colour: { type: 'string' } } });
    expect((await ok(fixup(ours(), resource))).stdout).not.toContain('colour: red');
    expect((await ok(fixup(ours(), `${resource}---\n${newer}`))).stdout).toContain('colour: red');
  });

  it('keep a field that the bundled table lacks, also in a converted object', async () => {
    const input = workload('new', {}, { hostUsers: false, bogus: 1 });
    const podOf = async (args: string[], text: string) =>
      parse((await ok(fixup(args, text))).stdout).spec.template.spec;
    expect(Object.keys(await podOf(['-n', 'shop', '--conform'], input))).toEqual(['containers', 'hostUsers', 'bogus']);
    expect(Object.keys(await podOf(ours(), input))).toEqual(['containers', 'hostUsers']);
    const old = input.replace('apps/v1', 'extensions/v1beta1');
    expect(Object.keys(await podOf([...ours(), '--upgrade-apis'], old))).toEqual(['containers', 'hostUsers']);
  });

  it('are fetched only for what the input holds', async () => {
    const asked: string[] = [];
    const flags = await relay(cluster.server, ({ url }) => void asked.push(url!));
    await ok(fixup(['-n', 'shop', '--conform', ...flags], `${configMap('a')}---\n${configMap('b')}`));
    expect(asked).toEqual(['/openapi/v3/api/v1']);
  });

  it.for([403, 404])('must be had: a %i stops the run', async (status) => {
    const flags = await relay(cluster.server, () => status);
    expect(await fixup(['-n', 'shop', '--conform', ...flags], configMap('a'))).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining("--conform cannot read the cluster's schemas"),
    });
  });

  it('are not asked for where Helm needs no cluster', async () => {
    const chart = chartOf([workload('offline', { stdni: true })]);
    for (const verb of [['template'], ['install', '--dry-run=client']]) {
      const flags = [
        '-n',
        'shop',
        `--kubeconfig=${(await relay(cluster.server, () => 403))[1]}`,
        '--kube-context=relay',
      ];
      expect((await ok(cluster.user.fixed([...verb, 'offline', chart, ...flags], CONFORM))).stdout).not.toContain(
        'stdni',
      );
    }
  });
});

it.for([
  ['helm3', '1.34.2', false],
  ['helm4', 'v1.29', false],
  ['helm3', '1.35.0', true],
  ['helm4', '1.35.0', true],
] as const)('%s template --kube-version %s keeps a field that the table lacks: %s', async ([helm, version, stays]) => {
  const chart = chartOf([workload('new', {}, { workloadRef: { name: 'shop' } })]);
  const args = ['template', 'new', chart, '-n', 'shop', '--kube-version', version];
  expect((await ok(users[helm].fixed(args, CONFORM))).stdout.includes('workloadRef')).toBe(stays);
});
