// Where a step could do harm that plain Helm does not. test/unit/steps.test.ts has the rules on facts alone.
import { gzipSync } from 'node:zlib';
import { omit } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { failed, ok } from '../support/exec.ts';
import { crd } from '../support/objects.ts';
import { relay } from '../support/relay.ts';
import { launch } from '../support/running.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { widget } from './crd-shapes.ts';
import {
  binding,
  chart,
  claimSpec,
  claimTemplate,
  eventually,
  GATE,
  GROWING_CLASS,
  isWrite,
  job,
  make,
  Scenario,
  service,
  workload,
} from './plan-scenario.ts';

const frozen = (mode: string) => make('ConfigMap', 'root', { immutable: true, data: { mode } });
const headless = (isSo: boolean) => service('db', isSo ? { clusterIP: 'None' } : {});
const web = (key: string, image = `app:${key}`) =>
  chart([workload('Deployment', 'web', { image, labels: { [key]: 'web' }, replicas: 1 })]);

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  /** Starts a command, and holds its first write that matches. */
  async function heldAt(release: Scenario, request: RegExp, verb: string, ...rest: string[]) {
    let letOn: (() => void) | undefined;
    const flags = await relay(cluster.server, async (each) => {
      if (!letOn && isWrite(each) && request.test(`${each.method} ${each.url}`))
        return new Promise((resolve) => (letOn = () => resolve(undefined)));
    });
    const running = launch(cluster.user, 'helm-fixup', release.args(verb, ...rest, ...flags));
    await running.until(() => letOn !== undefined);
    return { ...running, letOn: letOn! };
  }

  it('hands on what an object owns, puts Endpoints back, and fits into a full quota, even under --timeout 0', async () => {
    const release = await Scenario.create(cluster, 'owned');
    await release.install(chart([frozen('lax'), headless(false)]));
    const uidOfRoot = async () => (await release.get('ConfigMap', 'root')).metadata.uid;
    const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'root', uid: await uidOfRoot() }];
    await release.create(make('PersistentVolumeClaim', 'data', { metadata: { ownerReferences }, spec: claimSpec() }));
    const subsets = [{ addresses: [{ ip: '192.0.2.9' }], ports: [{ port: 80, protocol: 'TCP' }] }];
    await release.create(make('Endpoints', 'db', { subsets }));
    const limit = async (services: string) => {
      await release.patch('ResourceQuota', 'full', { spec: { hard: { services } } });
      await eventually(async () =>
        expect((await release.get('ResourceQuota', 'full')).status).toEqual({
          hard: { services },
          used: { services: '1' },
        }),
      );
    };
    await release.create(make('ResourceQuota', 'full'));
    const [claims, next] = [await release.claims(), chart([frozen('strict'), headless(true)])];

    await limit('0');
    await release.patch('ConfigMap', 'root', { metadata: { finalizers: ['example.com/hold'] } });
    expect(await release.refused('upgrade', next)).toMatch(/root.*finalizer example.com\/hold[^]*db.*exceeded quota/);

    await limit('1');
    await release.patch('ConfigMap', 'root', { metadata: { finalizers: null } });
    await ok(release.fixup('upgrade', next, '--timeout=0'));
    const { metadata } = await release.get('PersistentVolumeClaim', 'data');
    expect(metadata.ownerReferences).toEqual([{ ...ownerReferences[0], uid: await uidOfRoot() }]);
    expect([await release.claims(), (await release.get('Endpoints', 'db')).subsets]).toEqual([claims, subsets]);
    expect((await release.get('Service', 'db')).spec.clusterIP).toBe('None');
  });

  it("labels only the controller's own pods, and lets no second run in meanwhile", async () => {
    const release = await Scenario.create(cluster, 'locked');
    await release.install(web('app'));
    const spec = { containers: [{ name: 'shell', image: 'shell:1' }] };
    await release.create(make('Pod', 'debug', { metadata: { labels: { app: 'web' } }, spec }));
    const first = await heldAt(release, /^DELETE .*deployments/, 'upgrade', web('name'));
    for (const second of [web('tier'), web('app', 'app:2')])
      expect(await release.refused('upgrade', second)).toContain('another run of helm fixup');
    first.letOn();
    await ok(first.result);
    await release.settled();
    expect((await release.get('Pod', 'debug')).metadata.labels).toEqual({ app: 'web' });
    expect((await release.get('Deployment', 'web')).spec.selector.matchLabels).toEqual({ name: 'web' });
  });

  it('drops the step of a killed run once plain Helm has uninstalled the release', async () => {
    const release = await Scenario.create(cluster, 'stale');
    await release.install(chart([frozen('lax')]));
    const killed = await heldAt(release, /^POST .*configmaps/, 'upgrade', chart([frozen('strict')]));
    killed.signalGroup('SIGKILL');
    await killed.result;
    await ok(release.helm('uninstall'));
    const { stderr } = await ok(release.fixup('install', chart([make('ConfigMap', 'other')])));
    expect(stderr).toContain('the release has moved on');
    expect(await release.get('ConfigMap', 'root')).toBeUndefined();
    expect((await release.list('Secret')).map(({ type }) => type)).toEqual(['helm.sh/release.v1']);
  });

  it("finishes a hand-over as version 0.3.0 stored it, which changes a label's value", async () => {
    const release = await Scenario.create(cluster, 'older');
    const { namespace } = release;
    const version = (app: string) =>
      chart([service('db', { selector: { app } }), workload('StatefulSet', 'db', { labels: { app }, replicas: 1 })]);
    await release.install(version('old'));
    const [old, pod] = [await release.get('StatefulSet', 'db'), await release.get('Pod', 'db-0')];
    const successor = {
      ...omit(old, 'status'),
      metadata: omit(old.metadata, 'uid', 'resourceVersion', 'creationTimestamp'),
    } as any;
    successor.spec.selector.matchLabels.app = successor.spec.template.metadata.labels.app = 'new';
    const services = [{ id: { apiVersion: 'v1', kind: 'Service', namespace, name: 'db' }, selector: { app: 'new' } }];
    const id = { apiVersion: 'apps/v1', kind: 'StatefulSet', namespace, name: 'db' };
    const handOver = { selector: 'app=old', labels: { app: 'new' }, history: [], services };
    const step = gzipSync(JSON.stringify({ do: 'replace', id, uid: old.metadata.uid, successor, handOver, why: '' }));
    const digest = Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from(`StatefulSet.apps/${namespace}/db`)));
    await release.create(
      make('Secret', `helm-fixup.step.v1.rel.${digest.toString('hex').slice(0, 10)}`, {
        metadata: { labels: { owner: 'helm-fixup', name: 'rel' } },
        type: 'helm-fixup/step.v1',
        data: { step: step.toString('base64') },
      }),
    );
    await cluster.user.kubectl(['delete', 'statefulset/db', '--cascade=orphan', '-n', namespace]);
    expect((await release.get('Pod', 'db-0')).metadata.uid).toBe(pod.metadata.uid);

    expect((await ok(release.fixup('upgrade', version('new')))).stderr).toContain('did not finish');
    await release.settled();
    expect((await release.get('Pod', 'db-0')).metadata.labels.app).toBe('new');
    expect((await release.list('Secret')).filter(({ metadata }) => metadata.name.startsWith('helm-fixup.'))).toEqual(
      [],
    );
  });

  it('leaves what another release has taken over, at an upgrade and at an uninstall', async () => {
    const release = await Scenario.create(cluster, 'theirs');
    const maps = (...names: string[]) => chart(names.map((name) => make('ConfigMap', name)));
    await release.install(maps('first', 'second', 'own'));
    const takeOver = (name: string) =>
      ok(cluster.user.helm('install', `other-${name}`, maps(name), '-n', release.namespace, '--take-ownership'));
    await takeOver('first');
    await ok(release.fixup('upgrade', maps('second', 'own')));
    await takeOver('second');
    await ok(release.fixup('uninstall'));
    const names = (await release.list('ConfigMap')).map(({ metadata }) => metadata.name);
    expect(names.filter((name) => name !== 'kube-root-ca.crt')).toEqual(['first', 'second']);
  });

  it('replaces a failed hook that its policy has left behind, for a user who may not patch Secrets', async () => {
    const release = await Scenario.create(cluster, 'leftover');
    const annotations = { 'helm.sh/hook': 'pre-upgrade', 'helm.sh/hook-delete-policy': 'hook-succeeded' };
    await release.install(chart([make('ConfigMap', 'settings')]));
    await failed(
      release.helm('upgrade', chart([make('ConfigMap', 'settings'), job('migrate', 'failing', annotations)])),
    );
    const verbs = ['get', 'list', 'watch', 'create', 'update', 'delete'];
    const rules = [
      { apiGroups: ['', 'batch'], resources: ['configmaps', 'jobs', 'pods'], verbs: [...verbs, 'patch'] },
      { apiGroups: [''], resources: ['secrets'], verbs },
    ];
    await release.create(make('Role', 'deployer', { rules }));
    await release.create({ ...binding('deployer', 'deployer'), subjects: [{ kind: 'User', name: 'limited' }] });
    // An object that becomes a hook needs a change to the stored release.
    const settings = make('ConfigMap', 'settings', { metadata: { annotations: { 'helm.sh/hook': 'pre-upgrade' } } });
    const next = chart([settings, job('migrate', 'mended', annotations)]);
    expect((await ok(release.fixup('diff upgrade', next))).stdout).toContain('has left this hook behind');
    await ok(release.fixup('upgrade', next, '--kube-context=limited'));
    expect(await release.history()).toEqual(['superseded', 'failed', 'deployed']);
    expect(await release.get('ConfigMap', 'settings')).toBeDefined();
  });

  describe('ahead of a hook', () => {
    const version = (key: string, size: string) =>
      chart([
        GROWING_CLASS,
        service(key, { clusterIP: 'None', selector: { of: 'db' } }),
        workload('Deployment', 'web', { labels: { [key]: 'web' }, replicas: 1 }),
        workload('StatefulSet', 'db', {
          serviceName: key,
          replicas: 1,
          persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
          volumeClaimTemplates: [claimTemplate('data', size, '{{ .Release.Namespace }}')],
        }),
        GATE,
      ]);
    const sizeIn = async (release: Scenario) =>
      (await release.get('PersistentVolumeClaim', 'data-db-0')).spec.resources.requests.storage;

    it('hands the pods back where it fails, so that plain Helm takes the old chart', async () => {
      const release = await Scenario.create(cluster, 'back');
      await release.install(version('old', '1Gi'));
      const pods = async () =>
        (await release.list('Pod')).flatMap(({ metadata }) => (metadata.labels.of ? metadata.uid : []));
      const before = [await pods(), await release.claims()];
      await release.create(make('ConfigMap', 'closed'));
      expect(await failed(release.fixup('upgrade', version('new', '2Gi')))).toContain('pods go back');
      await release.delete('ConfigMap', 'closed');
      expect((await release.get('StatefulSet', 'db')).spec.serviceName).toBe('old');

      await ok(release.helm('upgrade', version('old', '1Gi')));
      await release.settled();
      expect([await pods(), await release.claims()]).toEqual(before);
      await ok(release.fixup('upgrade', version('new', '2Gi')));
      expect([(await release.get('StatefulSet', 'db')).spec.serviceName, await sizeIn(release)]).toEqual([
        'new',
        '2Gi',
      ]);
    });
  });

  it('takes a claim template back under --atomic, so that plain Helm takes the old chart', async () => {
    const release = await Scenario.create(cluster, 'undone');
    const version = (size: string, image: string) =>
      chart([
        GROWING_CLASS,
        workload('Deployment', 'web', { image, replicas: 1 }),
        workload('StatefulSet', 'db', {
          replicas: 1,
          volumeClaimTemplates: [claimTemplate('data', size, release.namespace)],
        }),
      ]);
    await release.install(version('1Gi', 'app:1'));
    const before = [(await release.get('Pod', 'db-0')).metadata.uid, await release.claims()];
    const message = await failed(release.fixup('upgrade', version('2Gi', 'unready'), '--atomic', '--timeout=8s'));
    expect(message).toContain('rolled back to revision 1');
    await ok(release.helm('upgrade', version('1Gi', 'app:1')));

    await ok(release.fixup('upgrade', version('3Gi', 'app:1')));
    await release.patch('StatefulSet', 'db', { metadata: { finalizers: ['a.example/hold'] } });
    expect((await ok(release.fixup('rollback', '1'))).stderr).toContain('keeps its 3Gi');
    expect([(await release.get('Pod', 'db-0')).metadata.uid, await release.claims()]).toEqual(before);
  });

  it('keeps the pods below a partition on their revision', async () => {
    const release = await Scenario.create(cluster, 'canary');
    const updateStrategy = { rollingUpdate: { partition: 1 } };
    const version = (image: string, podManagementPolicy: string) =>
      chart([workload('StatefulSet', 'db', { image, podManagementPolicy, updateStrategy })]);
    const podOf = (name: string, image: string, notUid?: string) =>
      eventually(async () => {
        const { metadata, spec } = await release.get('Pod', name);
        expect([spec.containers[0].image, metadata.uid]).toEqual([image, expect.not.stringMatching(`^${notUid}$`)]);
        return metadata.uid;
      });
    await release.install(version('app:1', 'OrderedReady'));
    await ok(release.fixup('upgrade', version('app:2', 'Parallel')));
    await podOf('db-1', 'app:2');
    expect(await failed(release.fixup('upgrade', version('app:2', 'OrderedReady')))).toContain('partition');
    const uid = await podOf('db-0', 'app:1');
    await release.delete('Pod', 'db-0');
    const held = await podOf('db-0', 'app:1', uid);

    await ok(release.fixup('rollback', '1'));
    await release.settled();
    expect(await podOf('db-0', 'app:1')).toBe(held);
  });

  it('lets a node port move, and claims grow in a class that becomes expandable', async () => {
    const release = await Scenario.create(cluster, 'blind');
    const [name, nodePort] = [release.namespace, helm === 'helm3' ? 30003 : 30004];
    const version = (isNew: boolean, size = isNew ? '2Gi' : '1Gi') =>
      chart([
        service('api', isNew ? { type: 'ClusterIP' } : { type: 'NodePort', ports: [{ port: 80, nodePort }] }),
        ...(isNew ? [service('gateway', { type: 'NodePort', ports: [{ port: 80, nodePort }] })] : []),
        make('StorageClass', name, { provisioner: 'example.invalid/disk', allowVolumeExpansion: isNew }),
        make('PersistentVolumeClaim', 'files', { spec: claimSpec(size, name) }),
        workload('StatefulSet', 'db', { replicas: 1, volumeClaimTemplates: [claimTemplate('data', size, name)] }),
      ]);
    await release.install(version(false));
    await ok(release.fixup('upgrade', version(true)));
    expect((await release.get('Service', 'gateway')).spec.ports[0].nodePort).toBe(nodePort);
    const sizes = (await release.list('PersistentVolumeClaim')).map(({ spec }) => spec.resources.requests.storage);
    expect(sizes).toEqual(['2Gi', '2Gi']);
  });

  describe.runIf(helm === 'helm4')('server-side', () => {
    it("takes back Helm's own field, and forces no other conflict", async () => {
      const release = await Scenario.create(cluster, 'forced');
      const group = `${release.namespace}.example`;
      const version = (level: string, properties: object) =>
        chart([
          parse(crd(group, { properties })),
          widget(group, 'main', { size: 1 }),
          make('ConfigMap', 'settings', { data: { level } }),
        ]);
      const size = { type: 'integer' };
      await ok(release.fixup('install', version('info', { size })));
      await release.patch('ConfigMap', 'settings', { data: { level: 'warn' } }, 'helm');
      await release.patch('Widget', 'main', { spec: { size: 9 } });
      expect(await failed(release.fixup('upgrade', version('debug', { size, more: size })))).toContain('a-person');
      expect((await release.get('Widget', 'main')).spec.size).toBe(9);
      expect((await release.get('ConfigMap', 'settings')).data.level).toBe('debug');
    });

    it('takes no step for a pair of flags that Helm rejects', async () => {
      const release = await Scenario.create(cluster, 'flags');
      await release.install(web('app'));
      for (const flags of [['--force-replace'], ['--force-conflicts', '--server-side=false']]) {
        expect(await release.refused('upgrade', web('name'), ...flags)).toContain(`Helm cannot use ${flags[0]}`);
        await failed(release.helm('upgrade', web('app'), ...flags));
      }
    });
  });
});
