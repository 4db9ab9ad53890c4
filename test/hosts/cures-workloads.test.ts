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

const DELETES_CLAIMS = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } };

/** Each kind, with a key whose value changes, a key that comes, a key that goes, and expressions. */
function selectors(version: number, image = `app:${version}`) {
  const versioned = (name: string) => ({ image, labels: { app: name, version: `v${version}` } });
  const expression = { key: 'track', operator: 'In', values: [`t${version}`, 'canary'] };
  return [
    service('web', { selector: versioned('web').labels }),
    workload('Deployment', 'web', versioned('web')),
    workload('Deployment', 'api', {
      image,
      labels: { app: 'api', track: `t${version}` },
      selector: { matchLabels: { app: 'api' }, matchExpressions: [expression] },
    }),
    workload('DaemonSet', 'agent', { image, labels: version === 1 ? { app: 'agent' } : { name: 'agent' } }),
    workload('StatefulSet', 'db', {
      ...versioned('db'),
      ...DELETES_CLAIMS,
      volumeClaimTemplates: [claimTemplate('data'), claimTemplate('logs')],
    }),
  ];
}

const storageClass = (name: string, rest: object) =>
  make('StorageClass', name, { provisioner: 'example.invalid/disk', ...rest });

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  it('crosses changed selectors, there and back, with a ready pod at every moment', async () => {
    const release = await Scenario.create(cluster, 'selectors');
    await release.install(chart(selectors(1)));
    const [claims, outages] = [await release.claims(), await release.watchOutages()];

    const { diff } = await release.upgrade(chart(selectors(2)));
    expect(diff.match(/^± /gm)).toHaveLength(4);
    expect((await release.get('Deployment', 'web')).spec.selector.matchLabels.version).toBe('v2');
    await release.announced('rollback');
    expect((await release.get('StatefulSet', 'db')).spec.selector.matchLabels.version).toBe('v1');

    expect(await release.history()).toEqual(['superseded', 'superseded', 'deployed']);
    expect(await release.claims()).toEqual(claims);
    expect(outages).toEqual(new Set());
  });

  it('rolls back across a changed selector when the new pods do not get ready', async () => {
    const release = await Scenario.create(cluster, 'atomic');
    const web = (version: string, image: string) =>
      chart([workload('Deployment', 'web', { image, labels: { version } })]);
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
    expect([spec.selector.matchLabels, spec.template.spec.containers[0].image]).toEqual([{ version: 'v1' }, 'app:1']);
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
        workload('StatefulSet', 'more', {
          volumeClaimTemplates: [claimTemplate('data'), ...(isNew ? [claimTemplate('wal')] : [])],
        }),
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
      'wal-more-0': '1Gi',
    });
    for (const name of ['logs-db-0', 'logs-db-1']) expect(stderr).toMatch(new RegExp(`warning.*${name}`));
    expect((await release.get('Pod', 'db-0')).metadata.uid).toBe(uid);
    expect((await release.get('Pod', 'named-0')).spec.subdomain).toBe('headless');
    expect((await release.get('Pod', 'more-0')).spec.volumes.map(({ name }: any) => name)).toContain('wal');
    expect(await release.claims()).toMatchObject(claims);
    expect(outages).toEqual(new Set());
  });

  /** A release that needs each cure that writes. Its pre-upgrade hook fails while a ConfigMap `closed` exists. */
  async function everyCure(name: string) {
    const release = await Scenario.create(cluster, name);
    const growing = `${release.namespace}-growing`;
    await release.create(storageClass(growing, { allowVolumeExpansion: true }));
    const version = (n: number) => {
      const [image, labels] = [`app:${n}`, (app: string) => ({ app, version: `v${n}` })];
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
      expect((await release.get('Service', 'web')).spec.selector.version).toBe('v2');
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
    expect(await failed(release.fixup('upgrade', next))).toContain('pre-upgrade');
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
    await ok(release.fixup('upgrade', next));
    await expectFinished();
  });

  it('loses nothing where it is killed after each write in turn', async () => {
    const { release, next, claims, expectFinished } = await everyCure('killed');
    const kills = await release.killedAtEachWrite(['upgrade', next], async () =>
      expect(await release.claims()).toEqual(claims),
    );
    expect(kills).toBeGreaterThan(15);
    await expectFinished();
  });

  it('tells a user who may not delete an object so before any write', async () => {
    const release = await Scenario.create(cluster, 'limited');
    const web = (version: string) =>
      chart([workload('Deployment', 'web', { labels: { version } }), make('ConfigMap', version)]);
    await release.install(web('v1'));
    const rules = [
      { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch', 'create', 'update', 'patch'] },
      { apiGroups: ['*'], resources: ['configmaps', 'secrets', 'replicasets', 'pods'], verbs: ['delete'] },
    ];
    await release.create(make('Role', 'deployer', { rules }));
    await release.create({ ...binding('deployer', 'deployer'), subjects: [{ kind: 'User', name: 'limited' }] });
    expect(await release.refused('upgrade', web('v2'), '--kube-context=limited')).toMatch(
      /Deployment \S+web.*delete|delete.*[Dd]eployment/,
    );
  });

  it('ends a random change as the manifest says, with its claims, or refuses it with nothing changed', async () => {
    let seed = Number(process.env.PROPERTY_SEED ?? HELMS.indexOf(helm) + 1);
    const oneOf = <T>(...choices: T[]) => choices[(seed = (seed * 48271) % 2147483647) % choices.length]!;
    const release = await Scenario.create(cluster, 'random');
    const growing = `${release.namespace}-growing`;
    await release.create(storageClass(growing, { allowVolumeExpansion: true }));
    const templates = (size: string, ...names: string[]) => ({
      volumeClaimTemplates: names.map((name) => claimTemplate(name, size, growing)),
    });
    const changeOf = (kind: string, name: string) => {
      const labels = { [oneOf('app', 'name')]: name, ...oneOf({}, { version: oneOf('a', 'b') }) };
      const exists = { matchLabels: labels, matchExpressions: [{ key: 'of', operator: 'Exists' }] };
      const own: object[] = {
        Deployment: [
          { replicas: oneOf(1, 3) },
          { strategy: { type: oneOf('Recreate', 'RollingUpdate') } },
          oneOf({}, {}, { replicas: -1 }),
        ],
        DaemonSet: [{ revisionHistoryLimit: oneOf(1, 2) }],
        StatefulSet: [
          { serviceName: oneOf('a', 'b'), podManagementPolicy: oneOf('Parallel', 'OrderedReady') },
          templates(oneOf('1Gi', '2Gi', '3Gi'), ...oneOf(['data'], ['data', 'wal'], ['other'])),
        ],
      }[kind]!;
      return {
        ...oneOf({}, { labels, selector: oneOf(undefined, exists) }),
        ...oneOf(...own),
        image: oneOf('app:1', 'app:2'),
      };
    };
    const KINDS = { web: 'Deployment', agent: 'DaemonSet', db: 'StatefulSet' };
    const objectsOf = (specs: any) => Object.entries(KINDS).map(([name, kind]) => workload(kind, name, specs[name]));
    let specs: any = { db: { ...DELETES_CLAIMS, ...templates('1Gi', 'data') } };
    await release.install(chart(objectsOf(specs)));

    let upgrades = 0;
    for (let round = 0; round < Number(process.env.PROPERTY_RUNS ?? 6); round++) {
      const next = Object.fromEntries(
        Object.entries(KINDS).map(([name, kind]) => [name, { ...specs[name], ...changeOf(kind, name) }]),
      );
      const [state, claims] = [await release.state(), await release.claims()];
      const { status, stderr } = await release.fixup('upgrade', chart(objectsOf(next)));
      if (status !== 0) {
        expect(stderr, JSON.stringify([specs, next])).toContain('refused:');
        expect(await release.state()).toEqual(state);
        continue;
      }
      await release.settled();
      for (const { kind, metadata, spec } of JSON.parse(JSON.stringify(objectsOf(next)))) {
        const live = (await release.get(kind, metadata.name)).spec;
        expect(live).toMatchObject(spec);
        expect([live.selector, live.template.metadata.labels]).toEqual([spec.selector, spec.template.metadata.labels]);
        expect(live.template.spec.volumes ?? []).toEqual([]);
      }
      expect(await release.claims()).toMatchObject(claims);
      [specs, upgrades] = [next, upgrades + 1];
    }
    expect(upgrades).toBeGreaterThan(1);
  });
});
