// Each cure but the hand-over of a workload, and its refusals.
import { compareSync } from 'bcryptjs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ok } from '../support/exec.ts';
import { crd } from '../support/objects.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { versionedCrd, widget, wordyCrds } from './crd-shapes.ts';
import {
  binding,
  chart,
  claimSpec,
  claimTemplate,
  eventually,
  hook,
  job,
  make,
  Scenario,
  service,
  workload,
} from './plan-scenario.ts';

const PASSWORDS = `
{{- $password := .Values.password | default (randAlphaNum 20) }}
{{- $own := dig "data" "own" (randAlphaNum 20 | b64enc) (lookup "v1" "Secret" .Release.Namespace "db") }}
apiVersion: v1
kind: Secret
metadata: { name: db }
data:
  password: {{ b64enc $password }}
  url: {{ printf "postgres://app:%s@%s/app" $password .Values.host | b64enc }}
  htpasswd: {{ htpasswd "app" $password | b64enc }}
  own: {{ $own }}
---
apiVersion: v1
kind: Secret
metadata: { name: client }
stringData:
  settings: |
    host = {{ .Values.host }}
    password = {{ $password }}
  cookie: {{ randBytes 24 | quote }}
{{- if .Values.tls }}
{{- $certificate := genSelfSignedCertWithKey "db" nil nil 1 (genPrivateKey "ecdsa") }}
  tls.crt: {{ quote $certificate.Cert }}
  tls.key: {{ quote $certificate.Key }}
{{- end }}
`;

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  it('makes anew what has a fixed field and no state, and carries over the keys of others', async () => {
    const release = await Scenario.create(cluster, 'anew');
    const own = release.namespace;
    const version = (n: number) =>
      chart([
        make('Role', `reader-${n}`),
        binding('reader', `reader-${n}`),
        job('migrate', `app:${n}`),
        service('headless', n === 1 ? {} : { clusterIP: 'None' }),
        service('addressed', n === 1 ? { clusterIP: 'None' } : {}),
        service('same'),
        make('StorageClass', own, { provisioner: 'example.invalid/disk', parameters: { tier: `t${n}` } }),
        make('PriorityClass', own, { value: n }),
        make('Secret', 'typed', {
          type: `example.com/v${n}`,
          stringData: { mine: `m${n}`, ...(n === 1 && { old: 'o' }) },
        }),
        make('Secret', 'frozen', { immutable: true, stringData: { mine: `frozen-value-${n}` } }),
        make('ConfigMap', 'frozen', { immutable: true, data: { mine: `m${n}` } }),
      ]);
    await release.install(version(1));
    await release.patch('Secret', 'typed', { stringData: { theirs: 't' } });
    await eventually(async () => expect((await release.get('Job', 'migrate')).status.completionTime).toBeDefined());

    const { diff, stderr } = await release.upgrade(version(2));
    expect(diff.match(/^± /gm)).toHaveLength(9);
    expect(diff + stderr).not.toMatch(new RegExp(`frozen-value|${btoa('frozen-value')}`));
    expect(await release.data('typed')).toEqual({ mine: 'm2', theirs: 't' });
    expect(await release.data('frozen')).toEqual({ mine: 'frozen-value-2' });
    expect((await release.get('RoleBinding', 'reader')).roleRef.name).toBe('reader-2');
    expect((await release.get('Service', 'headless')).spec.clusterIP).toBe('None');
    expect((await release.get('Service', 'addressed')).spec.clusterIP).toMatch(/^10\./);
    expect((await release.get('StorageClass', own)).parameters).toEqual({ tier: 't2' });
    expect((await release.get('PriorityClass', own)).value).toBe(2);
  });

  it('refuses that for a running Job, an outside address and a custom resource, but for one run with --recreate', async () => {
    const release = await Scenario.create(cluster, 'risky');
    const group = `${release.namespace}.example`;
    const fixed = { size: { type: 'integer', 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] } };
    await release.create(parse(crd(group, { properties: fixed })));
    await cluster.user.established(`widgets.${group}`);
    const version = (n: number) =>
      chart([
        job('work', `endless:${n}`),
        service('front', { type: 'LoadBalancer', loadBalancerClass: `example.com/c${n}` }),
        widget(group, 'first', { size: n }),
        make('ConfigMap', `beside-${n}`),
      ]);
    await release.install(version(1));
    const names = ['Job/work', 'Service/front', 'Widget/first'];
    const refusal = await release.refused('upgrade', version(2));
    for (const name of names) expect(refusal).toContain(`--recreate ${name}`);

    await release.upgrade(version(2), ...names.map((name) => `--recreate=${name}`));
    expect((await release.get('Widget', 'first')).spec.size).toBe(2);
    expect(await release.refused('upgrade', version(3))).toContain('--recreate Job/work');
  });

  it('refuses a fixed field of a claim or a volume with the live value, whatever the flags', async () => {
    const release = await Scenario.create(cluster, 'claims');
    const volume = { capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'] };
    const version = (word: string) =>
      chart([
        make('PersistentVolumeClaim', 'files', { spec: claimSpec('1Gi', word) }),
        make('PersistentVolume', release.namespace, { spec: { ...volume, hostPath: { path: `/${word}` } } }),
      ]);
    await release.install(version('slow'));
    const refusal = await release.refused('upgrade', version('fast'), '--recreate=*/*');
    expect(refusal).toMatch(/storageClassName: "?slow/);
    expect(refusal).toContain('/slow');
  });

  it('refuses to leave the claims of a renamed StatefulSet behind, and lists every invalid object', async () => {
    const release = await Scenario.create(cluster, 'whole');
    const set = (name: string) =>
      workload('StatefulSet', name, { replicas: 1, volumeClaimTemplates: [claimTemplate('data')] });
    await release.install(chart([set('db')]));
    expect(await release.refused('upgrade', chart([set('store')]))).toContain('data-db-0');
    const invalid = chart([
      set('db'),
      make('ConfigMap', 'fine'),
      service('bad', { ports: [{ port: 70000 }] }),
      workload('Deployment', 'worse', { replicas: -1 }),
    ]);
    for (const flags of [[], ['--dry-run=server']]) {
      const refusal = await release.refused('upgrade', invalid, ...flags);
      for (const name of ['bad', 'worse']) expect(refusal).toContain(`${release.namespace}/${name}`);
    }
  });

  it("ends as the manifest says where a leftover field clashes, and keeps an autoscaler's count", async () => {
    const release = await Scenario.create(cluster, 'leftovers');
    const variable = (name: string, value: string) => ({ name, value });
    const version = (n: number, env: object[]) =>
      chart([
        workload('Deployment', 'single', n === 1 ? {} : { strategy: { type: 'Recreate' } }),
        workload('Deployment', 'probed', n === 1 ? {} : { container: { livenessProbe: { tcpSocket: { port: 80 } } } }),
        workload('Deployment', 'twice', { container: { env } }),
        workload('Deployment', 'scaled', { image: `app:${n}` }),
        workload('Deployment', 'unscaled', { replicas: n }),
        make('HorizontalPodAutoscaler', 'scaled', {
          spec: { maxReplicas: 9, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'scaled' } },
        }),
      ]);
    // Only a client-side apply takes a variable twice.
    const first = version(1, [...(helm === 'helm3' ? [variable('MODE', 'a')] : []), variable('MODE', 'b')]);
    await release.install(first);
    const { spec } = (await release.get('Deployment', 'probed')).spec.template;
    spec.containers[0].livenessProbe = { exec: { command: ['true'] } };
    await release.patch('Deployment', 'probed', { spec: { template: { spec } } });
    await release.patch('Deployment', 'scaled/scale', { spec: { replicas: 4 } }, 'kube-controller-manager');
    await release.settled();

    const { diff } = await release.upgrade(version(2, [variable('MODE', 'b'), variable('MORE', 'c')]));
    const specOf = async (name: string) => (await release.get('Deployment', name)).spec;
    expect(diff).not.toContain('±');
    expect((await specOf('single')).strategy).toEqual({ type: 'Recreate' });
    expect((await specOf('probed')).template.spec.containers[0].livenessProbe).not.toHaveProperty('exec');
    expect((await specOf('twice')).template.spec.containers[0].env).toEqual([
      variable('MODE', 'b'),
      variable('MORE', 'c'),
    ]);
    expect([(await specOf('scaled')).replicas, (await specOf('unscaled')).replicas]).toEqual([4, 2]);
  });

  it("shows someone's edit, and refuses to overwrite it where Helm would", async () => {
    const release = await Scenario.create(cluster, 'edited');
    const version = (level: string) => chart([make('ConfigMap', 'settings', { data: { level } })]);
    await release.install(version('info'));
    await release.patch('ConfigMap', 'settings', { data: { level: 'by-hand' } }, 'kubectl-edit');
    if (helm === 'helm4') {
      const refusal = await release.refused('upgrade', version('warn'));
      for (const word of ['data.level', 'kubectl-edit', '--force-conflicts']) expect(refusal).toContain(word);
    }
    const { diff } = await release.upgrade(version('warn'), ...(helm === 'helm4' ? ['--force-conflicts'] : []));
    expect(diff).toContain('by-hand');
    expect((await release.get('ConfigMap', 'settings')).data.level).toBe('warn');
  });

  it('keeps a drawn password wherever it stands, until the user gives one or asks for a new one', async () => {
    const release = await Scenario.create(cluster, 'passwords');
    const envFrom = ['db', 'client'].map((name) => ({ secretRef: { name } }));
    const web = workload('Deployment', 'web', { replicas: 1, container: { envFrom } });
    web.spec.template.metadata.annotations = { 'checksum/secret': 'SUM' };
    const sum = '{{ include (print $.Template.BasePath "/0.yaml") . | sha256sum }}';
    const withWeb = (secrets: string) => chart([secrets, JSON.stringify(web).replace('SUM', sum)]);
    const app = withWeb(PASSWORDS);
    const generation = async () => (await release.get('Deployment', 'web')).metadata.generation;
    await release.install(app, '--set=host=one');
    const [db, client] = [await release.data('db'), await release.data('client')];

    const { diff, stderr } = await release.upgrade(app, '--set=host=two');
    expect(await release.data('db')).toEqual({ ...db, url: `postgres://app:${db.password}@two/app` });
    expect(await release.data('client')).toEqual({ ...client, settings: `host = two\npassword = ${db.password}\n` });
    expect(diff + stderr).not.toMatch(new RegExp(`${db.password}|${btoa(db.password!).slice(0, 16)}`));
    expect(await generation()).toBe(2);
    await ok(release.fixup('upgrade', app, '--set=host=two'));
    expect(await generation()).toBe(2);

    await ok(release.fixup('upgrade', app, '--set=host=two,tls=true', '--recreate=Secret/db'));
    const [drawn, certified] = [await release.data('db'), await release.data('client')];
    expect(drawn.password).not.toBe(db.password);
    expect(certified).toMatchObject({ cookie: client.cookie, settings: expect.stringContaining(drawn.password!) });

    await ok(release.fixup('upgrade', app, '--set=host=two,tls=true,password=given'));
    const [given, later] = [await release.data('db'), await release.data('client')];
    expect([given.password, given.own, compareSync('given', given.htpasswd!.slice(4))]).toEqual([
      'given',
      db.own,
      true,
    ]);
    for (const key of ['tls.crt', 'tls.key']) expect(later[key]).toBe(certified[key]);

    const renamed = withWeb(PASSWORDS.replace('cookie:', 'session:'));
    expect(await release.refused('upgrade', renamed, '--set=host=two,tls=true,password=given')).toContain(
      '--recreate Secret/client',
    );
  });

  it('adopts what the release made from crds/ or as a hook, keeps what becomes a hook, and refuses a stranger', async () => {
    const release = await Scenario.create(cluster, 'adopted');
    const group = `${release.namespace}.example`;
    await release.install(
      chart(
        [
          make('ConfigMap', 'was-hook', { metadata: hook('pre-install') }),
          make('ConfigMap', 'now-hook'),
          make('ServiceAccount', 'now-hook'),
        ],
        {
          'crds/widgets.yaml': crd(group),
        },
      ),
    );
    const { uid } = (await release.create(widget(group, 'theirs', { size: 7 }))).metadata;
    await release.create(make('ConfigMap', 'stranger'));
    const next = chart([
      crd(group, { properties: { size: { type: 'integer' }, colour: { type: 'string' } } }),
      make('ConfigMap', 'was-hook', { data: { a: 'b' } }),
      make('ConfigMap', 'now-hook', { metadata: hook('pre-upgrade'), data: { a: 'b' } }),
      make('ServiceAccount', 'now-hook', { metadata: hook('pre-upgrade') }),
      `{{ if .Values.stranger }}\n${JSON.stringify(make('ConfigMap', 'stranger'))}\n{{ end }}`,
    ]);
    const refusal = await release.refused('upgrade', next, '--set=stranger=true');
    expect(refusal).toMatch(/ConfigMap \S+stranger[^]*--take-ownership/);
    expect(refusal).not.toContain('was-hook');

    await release.upgrade(next);
    const { annotations } = (await release.get('CustomResourceDefinition', `widgets.${group}`)).metadata;
    expect(annotations).toMatchObject({ 'meta.helm.sh/release-name': 'rel', 'helm.sh/resource-policy': 'keep' });
    for (const name of ['was-hook', 'now-hook'])
      expect((await release.get('ConfigMap', name)).data).toEqual({ a: 'b' });
    expect(await release.get('ServiceAccount', 'now-hook')).toBeDefined();
    await ok(release.fixup('upgrade', next, '--set=stranger=true', '--take-ownership'));
    await ok(release.helm('uninstall'));
    expect((await release.get('Widget', 'theirs')).metadata.uid).toBe(uid);
  });

  it('drops a stored version of a CRD after rewriting its objects, and refuses where no version stays', async () => {
    const release = await Scenario.create(cluster, 'versions');
    const group = `${release.namespace}.example`;
    const version = (...names: string[]) => chart(['Widget', 'Gadget'].map((kind) => versionedCrd(group, kind, names)));
    const storedVersions = async (plural: string) =>
      (await release.get('CustomResourceDefinition', `${plural}.${group}`)).status.storedVersions;
    await release.install(version('v1'));
    await release.create(widget(group, 'theirs', { size: 7 }));
    const refusal = await release.refused('upgrade', version('v2'));
    expect(refusal).toContain(`widgets.${group}`);
    expect(refusal).not.toContain(`gadgets.${group}`);

    await ok(release.helm('upgrade', version('v1', 'v2')));
    await release.upgrade(version('v2'));
    expect([await storedVersions('widgets'), await storedVersions('gadgets')]).toEqual([['v2'], ['v2']]);
    expect((await cluster.user.live(`widgets.v2.${group}/theirs`, release.namespace)).spec).toEqual({ size: 7 });
  });

  it("stores less where the release would not fit: the chart's sources, then the CRDs", async () => {
    const release = await Scenario.create(cluster, 'large');
    const group = `${release.namespace}.example`;
    const crds = (words: number) => wordyCrds(group, words);
    await release.install(chart(crds(1)));
    const { uid } = (await release.create(widget(group, 'theirs', { size: 7 }))).metadata;

    const noise = Buffer.from(
      Array.from({ length: 15 }, () => [...crypto.getRandomValues(new Uint8Array(65536))]).flat(),
    );
    await release.upgrade(chart(crds(2), { 'files/noise': noise.toString('base64') }));
    expect((await ok(release.helm('get manifest'))).stdout).toContain('CustomResourceDefinition');
    await release.upgrade(chart([...crds(6000), make('ConfigMap', 'beside')]));
    expect((await ok(release.helm('get manifest'))).stdout).not.toContain('openAPIV3Schema');
    expect(
      JSON.stringify((await release.get('CustomResourceDefinition', `widgets.${group}`)).spec).length,
    ).toBeGreaterThan(300_000);
    await ok(release.helm('uninstall'));
    expect((await release.get('Widget', 'theirs')).metadata.uid).toBe(uid);
  });

  it('goes past a pending revision that is older than an hour and than --timeout, and refuses a younger one', async () => {
    const release = await Scenario.create(cluster, 'pending');
    const version = (name: string) => chart([make('ConfigMap', name)]);
    await release.install(version('a'));
    await release.leavePending(5);
    expect(await release.refused('upgrade', version('b'))).toMatch(/5 minutes[^]*helm fixup rollback/);
    await ok(release.fixup('rollback'));

    await release.leavePending(90);
    await release.refused('upgrade', version('b'), '--timeout=2h');
    await release.upgrade(version('b'));
    expect(await release.history()).toEqual(['superseded', 'failed', 'superseded', 'failed', 'deployed']);
  });
});
