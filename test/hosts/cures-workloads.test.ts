// Fixed fields of workloads: the running pods and the claims go to a new controller.
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import {
  binding,
  chart,
  claimTemplate,
  eventually,
  GATE,
  hook,
  job,
  make,
  Scenario,
  service,
  workload,
} from './plan-scenario.ts';
import { watchSelections } from './selections.ts';

const DELETES_CLAIMS = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } };

/** Each kind, with a key that comes, a key that goes, both at once, and expressions. */
function selectors(version: number, image = `app:${version}`) {
  const swapped = (name: string) => ({ image, labels: version === 1 ? { app: name } : { name } });
  const matchExpressions = version === 1 ? [] : [{ key: 'track', operator: 'In', values: ['stable', 'canary'] }];
  return [
    service('web', { selector: swapped('web').labels }),
    workload('Deployment', 'web', swapped('web')),
    workload('Deployment', 'api', {
      image,
      labels: { app: 'api', ...(version === 2 && { track: 'stable' }) },
      selector: { matchLabels: { app: 'api' }, matchExpressions },
    }),
    workload('DaemonSet', 'agent', { image, labels: { app: 'agent', ...(version === 1 && { heritage: 'old' }) } }),
    workload('StatefulSet', 'db', {
      ...swapped('db'),
      ...DELETES_CLAIMS,
      volumeClaimTemplates: [claimTemplate('data'), claimTemplate('logs')],
    }),
  ];
}

const storageClass = (name: string, rest: object) =>
  make('StorageClass', name, { provisioner: 'example.invalid/disk', ...rest });

/** A hook comes between the step and the new pods, so this needs consent. */
const DESPITE_HOOK = ['--recreate=Service/peers', '--recreate=Job/migrate'];

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  it('crosses changed selectors, there and back, with a ready pod at every moment', async () => {
    const release = await Scenario.create(cluster, 'selectors');
    await release.install(chart(selectors(1)));
    const [claims, outages] = [await release.claims(), await release.watchOutages()];
    const { losses } = await watchSelections(release);

    const { diff } = await release.upgrade(chart(selectors(2)));
    expect(diff.match(/^± /gm)).toHaveLength(4);
    expect((await release.get('Deployment', 'web')).spec.selector.matchLabels).toEqual({ name: 'web' });
    await release.announced('rollback');
    expect((await release.get('StatefulSet', 'db')).spec.selector.matchLabels).toEqual({ app: 'db' });

    expect(await release.history()).toEqual(['superseded', 'superseded', 'deployed']);
    expect(await release.claims()).toEqual(claims);
    expect([outages, losses()]).toEqual([new Set(), []]);
  });

  it('rolls back across a changed selector when the new pods do not get ready', async () => {
    const release = await Scenario.create(cluster, 'atomic');
    const web = (version: string, image: string) =>
      chart([workload('Deployment', 'web', { image, labels: { [version]: 'web' } })]);
    await release.install(web('v1', 'app:1'));
    const outages = await release.watchOutages();
    await failed(
      release.fixup(
        'upgrade',
        web('v2', 'unready'),
        helm === 'helm3' ? '--atomic' : '--rollback-on-failure',
        '--timeout=6s',
      ),
    );
    await release.settled();
    const { spec } = await release.get('Deployment', 'web');
    expect([spec.selector.matchLabels, spec.template.spec.containers[0].image]).toEqual([{ v1: 'web' }, 'app:1']);
    expect((await release.history()).at(-1)).toBe('deployed');
    expect(outages).toEqual(new Set());
  });

  it("changes a StatefulSet's Service, policy and claim templates, and enlarges the claims that can grow", async () => {
    const release = await Scenario.create(cluster, 'sets');
    const [growing, fixed] = [`${release.namespace}-growing`, `${release.namespace}-fixed`];
    await release.create(storageClass(growing, { allowVolumeExpansion: true }));
    await release.create(storageClass(fixed, {}));
    const sets = (isNew: boolean, size = isNew ? '5Gi' : '1Gi') =>
      chart([
        workload('StatefulSet', 'named', { serviceName: isNew ? 'headless' : 'named' }),
        workload('StatefulSet', 'parallel', { podManagementPolicy: isNew ? 'Parallel' : 'OrderedReady' }),
        workload('StatefulSet', 'db', {
          ...DELETES_CLAIMS,
          volumeClaimTemplates: [claimTemplate('data', size, growing), claimTemplate('logs', size, fixed)],
        }),
      ]);
    await release.install(sets(false));
    const [claims, outages] = [await release.claims(), await release.watchOutages()];
    const { uid } = (await release.get('Pod', 'db-0')).metadata;

    const { stderr } = await release.upgrade(sets(true));
    const sizes = (await release.list('PersistentVolumeClaim')).map(({ metadata, spec }) => [
      metadata.name,
      spec.resources.requests.storage,
    ]);
    expect(Object.fromEntries(sizes)).toMatchObject({
      'data-db-0': '5Gi',
      'data-db-1': '5Gi',
      'logs-db-0': '1Gi',
    });
    for (const name of ['logs-db-0', 'logs-db-1']) expect(stderr).toMatch(new RegExp(`warning.*${name}`));
    expect((await release.get('Pod', 'db-0')).metadata.uid).toBe(uid);
    expect((await release.get('Pod', 'named-0')).spec.subdomain).toBe('headless');
    expect(outages).toEqual(new Set());

    await ok(release.fixup('rollback'));
    const [data] = (await release.get('StatefulSet', 'db')).spec.volumeClaimTemplates;
    const rolledBack = [data, await release.get('PersistentVolumeClaim', 'data-db-0')].map(
      ({ spec }) => spec.resources.requests.storage,
    );
    expect([rolledBack, await release.claims()]).toEqual([['1Gi', '5Gi'], claims]);
  });

  it('adds a claim template only under --recreate, and then keeps the claims, also that of a pod that is gone', async () => {
    const release = await Scenario.create(cluster, 'recreated');
    const set = (...names: string[]) =>
      chart([
        workload('StatefulSet', 'db', {
          ...DELETES_CLAIMS,
          volumeClaimTemplates: names.map((name) => claimTemplate(name)),
        }),
      ]);
    await release.install(set('data'));
    await release.patch('StatefulSet', 'db', { spec: { replicas: 1 } }, 'helm');
    await release.settled();
    const claims = await release.claims();
    expect(await release.refused('upgrade', set('data', 'wal'))).toMatch(/wal is new[^]*--recreate StatefulSet\/db/);

    const { stderr } = await release.upgrade(set('data', 'wal'), '--recreate=StatefulSet/db');
    expect(stderr).toContain('its pods restart');
    expect((await release.get('Pod', 'db-0')).spec.volumes.map(({ name }: any) => name)).toContain('wal');
    expect(await release.claims()).toMatchObject(claims);
  });

  /** A release that needs each cure that writes. Its pre-upgrade hook fails while a ConfigMap `closed` exists. */
  async function everyCure(name: string) {
    const release = await Scenario.create(cluster, name);
    const growing = `${release.namespace}-growing`;
    await release.create(storageClass(growing, { allowVolumeExpansion: true }));
    const version = (n: number) => {
      const [image, labels] = [`app:${n}`, (app: string) => ({ app, [`v${n}`]: 'yes' })];
      return chart(
        [
          service('web', { selector: labels('web') }),
          service('peers', n === 1 ? {} : { clusterIP: 'None' }),
          workload('Deployment', 'web', { image, labels: labels('web'), replicas: 1 }),
          workload('Deployment', 'single', n === 1 ? { replicas: 1 } : { replicas: 1, strategy: { type: 'Recreate' } }),
          workload('StatefulSet', 'db', {
            image,
            labels: labels('db'),
            ...DELETES_CLAIMS,
            volumeClaimTemplates: [claimTemplate('data', `${n}Gi`, growing)],
          }),
          make('Secret', 'keys', { type: `example.com/v${n}`, stringData: { password: 'p{{ randAlphaNum 16 }}' } }),
          make('ConfigMap', 'adopted', n === 1 ? { metadata: hook('pre-install') } : {}),
          make('ConfigMap', 'hooked', n === 1 ? {} : { metadata: hook('pre-upgrade') }),
          job('migrate', image),
        ]
          .map((each) => JSON.stringify(each))
          .concat(GATE),
      );
    };
    await release.install(version(1));
    await release.patch('Secret', 'keys', { stringData: { theirs: 'added by an operator' } });
    await eventually(async () => expect((await release.get('Job', 'migrate')).status.completionTime).toBeDefined());
    const [claims, keys, outages] = [await release.claims(), await release.data('keys'), await release.watchOutages()];

    async function expectFinished() {
      await release.settled();
      const images = (await release.list('Pod'))
        .filter(({ metadata }) => /web|db/.test(metadata.labels.of))
        .map(({ spec }) => spec.containers[0].image);
      expect(images).toEqual(['app:2', 'app:2', 'app:2']);
      expect(await release.claims()).toEqual(claims);
      expect((await release.get('PersistentVolumeClaim', 'data-db-1')).spec.resources.requests.storage).toBe('2Gi');
      expect(await release.data('keys')).toEqual(keys);
      expect((await release.get('Secret', 'keys')).type).toBe('example.com/v2');
      expect((await release.get('Service', 'peers')).spec.clusterIP).toBe('None');
      expect((await release.get('Service', 'web')).spec.selector).toEqual({ app: 'web', v2: 'yes' });
      expect((await release.get('Deployment', 'single')).spec.strategy).toEqual({ type: 'Recreate' });
      expect((await release.get('Job', 'migrate')).spec.template.spec.containers[0].image).toBe('app:2');
      const maps = (await release.list('ConfigMap')).map(({ metadata }) => metadata.name);
      expect(maps.filter((each) => each !== 'kube-root-ca.crt')).toEqual(['adopted', 'hooked']);
      const secrets = (await release.list('Secret')).filter(({ type }) => type !== 'helm.sh/release.v1');
      expect(secrets.map(({ metadata }) => metadata.name)).toEqual(['keys']);
      expect((await release.history()).filter((status) => !/superseded|failed/.test(status))).toEqual(['deployed']);
      expect(outages).toEqual(new Set());
    }
    return { release, next: version(2), claims, expectFinished };
  }

  it('runs no new code where the pre-upgrade hook fails, and the same command then finishes', async () => {
    const { release, next, claims, expectFinished } = await everyCure('hook');
    await release.create(make('ConfigMap', 'closed'));
    expect(await failed(release.fixup('upgrade', next, ...DESPITE_HOOK))).toContain('pre-upgrade');
    await release.settled();
    const pods = (await release.list('Pod')).map(
      ({ metadata, spec }) => `${metadata.labels.of} ${spec.containers[0].image}`,
    );
    expect(pods.filter((pod) => !pod.startsWith('undefined')).sort()).toEqual([
      'db app:1',
      'db app:1',
      'single app:1',
      'web app:1',
    ]);
    expect(pods.join()).not.toContain('app:2');
    const [{ spec }, all] = [await release.get('Service', 'web'), await release.list('Pod')];
    expect(all.find(({ metadata }) => metadata.labels.of === 'web').metadata.labels).toMatchObject(spec.selector);
    expect(await release.claims()).toEqual(claims);

    await release.delete('ConfigMap', 'closed');
    await ok(release.fixup('upgrade', next, ...DESPITE_HOOK));
    await expectFinished();
  });

  it('loses nothing where it is killed after each write in turn', async () => {
    const { release, next, claims, expectFinished } = await everyCure('killed');
    const kills = await release.killedAtEachWrite(['upgrade', next, ...DESPITE_HOOK], async () =>
      expect(await release.claims()).toEqual(claims),
    );
    expect(kills).toBeGreaterThan(15);
    await expectFinished();
  });

  it('pins a selector for a user who may not delete the workload, and refuses what no pin cures', async () => {
    const release = await Scenario.create(cluster, 'limited');
    const web = (version: string, serviceName = 'db') =>
      chart([
        workload('Deployment', 'web', { labels: { [version]: 'web' } }),
        workload('StatefulSet', 'db', { serviceName, replicas: 1 }),
      ]);
    await release.install(web('v1'));
    const rules = [
      { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch', 'create', 'update', 'patch'] },
      { apiGroups: ['*'], resources: ['configmaps', 'secrets', 'replicasets', 'pods'], verbs: ['delete'] },
    ];
    await release.create(make('Role', 'deployer', { rules }));
    await release.create({ ...binding('deployer', 'deployer'), subjects: [{ kind: 'User', name: 'limited' }] });
    expect(await release.refused('upgrade', web('v2', 'other'), '--kube-context=limited')).toMatch(
      /StatefulSet \S+db.*may not delete StatefulSets/,
    );
    expect((await ok(release.fixup('upgrade', web('v2'), '--kube-context=limited'))).stderr).toContain(
      'keeps its selector',
    );
  });
});
