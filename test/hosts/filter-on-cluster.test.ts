// The pins and the check under plain Helm's --post-renderer and under Terraform, with the real controllers.
import { describe, expect, it } from 'vitest';
import { TOKENS } from '../../scripts/support/server-address.ts';
import { failed, ok, wordsOf } from '../support/exec.ts';
import { relay } from '../support/relay.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { terraformRelease } from '../support/terraform.ts';
import {
  binding,
  chart,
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
import { watchSelections } from './selections.ts';

const PASSWORD = `apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  password: {{ randAlphaNum 20 | quote }}\n`;

const relabelled = (n: number, image = `app:${n}`, more: string[] = []) =>
  chart([
    service('web', { selector: { app: `web-${n}` } }),
    workload('Deployment', 'web', { image, labels: { app: `web-${n}` } }),
    PASSWORD,
    ...more,
  ]);

/** The second version changes a field that cannot change in each object. */
const fixedFields = (n: number) =>
  chart([
    workload('StatefulSet', 'db', {
      volumeClaimTemplates: [claimTemplate('data', `${n}Gi`, '{{ .Release.Namespace }}')],
      persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
    }),
    GROWING_CLASS,
    make('Role', `role-${n}`, { rules: [] }),
    binding('app', `role-${n}`),
    job('seed', `seed:${n}`),
    service('peers', n === 1 ? {} : { clusterIP: 'None' }),
    workload('Deployment', 'web', n === 1 ? {} : { strategy: { type: 'Recreate' } }),
  ]);

const seeded = (release: Scenario) =>
  eventually(async () => expect((await release.get('Job', 'seed')).status.completionTime).toBeDefined());

async function followByHand(release: Scenario, refusal: string) {
  for (const each of ['StatefulSet', 'RoleBinding', 'Job', 'Service'])
    expect(refusal).toContain(`${each} ${release.namespace}/`);
  expect(await release.history()).toEqual(['deployed']);
  const lines = new Set(refusal.match(/kubectl .*/g));
  expect(lines.size, refusal).toBeGreaterThan(0);
  for (const line of lines) await ok(release.user.run('kubectl', wordsOf(line).slice(1)));
}

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);
  const upgrade = (release: Scenario, folder: string, ...flags: string[]) =>
    release.user.fixed(release.args('upgrade', folder, ...flags));

  it('keeps a selector and a password, and pods stay behind the Service through --atomic and a rollback', async () => {
    const release = await Scenario.create(cluster, 'filter');
    await release.install(relabelled(1));
    const [password, selections] = [await release.data('db'), await watchSelections(release)];
    const image = async () => (await release.get('Deployment', 'web')).spec.template.spec.containers[0].image;

    const { stderr } = await ok(upgrade(release, relabelled(2)));
    expect(stderr).toMatch(/Secret \S+ keeps the value of password[^]*Deployment \S+ keeps its selector/);
    await release.settled();
    await failed(upgrade(release, relabelled(3, 'unready'), '--atomic', '--timeout=3s'));
    expect([await image(), await release.data('db')]).toEqual(['app:2', password]);
    await ok(release.helm('rollback', '1'));
    await release.settled();
    expect([await image(), await release.data('db'), selections.losses()]).toEqual(['app:1', password, []]);
  });

  it('shows a diff no change, and a client dry run no live password', async () => {
    const release = await Scenario.create(cluster, 'previews');
    const checksum = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"c","annotations":{"checksum/a":"{{ randAlpha 9 | sha256sum }}"}}}`;
    await release.install(relabelled(1, 'app:1', [checksum]));
    const [next, { password }] = [relabelled(2, 'app:2', [checksum]), await release.data('db')];
    await ok(upgrade(release, next));
    const contents = (text: string) => text.match(/password: \S+|checksum\/a\W+\w+|app\W+web-\d/g);
    const asDiffRenders = await ok(release.user.fixed(release.args('template', next, '--is-upgrade', '--validate')));
    expect(contents(asDiffRenders.stdout)).toEqual(contents((await release.manifests()).at(-1)!));
    expect((await ok(upgrade(release, next, '--dry-run=server'))).stdout).toContain(password);
    expect((await ok(upgrade(release, next, '--dry-run=client'))).stdout).not.toContain(password);
  });

  it('refuses fixed fields with no write, and its kubectl lines let the upgrade through with the data', async () => {
    const release = await Scenario.create(cluster, 'by-hand');
    await release.install(fixedFields(1));
    await seeded(release);
    const [claims, outages, writes] = [await release.claims(), await release.watchOutages(), [] as string[]];
    const flags = await relay(cluster.server, (request) => void (isWrite(request) && writes.push(request.url!)));
    const refusal = await failed(upgrade(release, fixedFields(2), ...flags));
    expect([writes, refusal]).toEqual([[], expect.stringContaining('"helm fixup upgrade" has a step')]);
    await followByHand(release, refusal);
    await ok(upgrade(release, fixedFields(2)));
    await release.settled();
    expect([await release.claims(), outages]).toEqual([claims, new Set()]);
    expect((await release.get('PersistentVolumeClaim', 'data-db-0')).spec.resources.requests.storage).toBe('2Gi');
  });

  it('keeps many passwords, for which the renders run side by side', async () => {
    const release = await Scenario.create(cluster, 'many');
    const keys = '{{ range until 40 }}\n  key{{ . }}: {{ randAlphaNum 12 | quote }}\n{{ end }}\n';
    const drawing = chart([PASSWORD + keys]);
    await release.install(drawing);
    const passwords = await release.data('db');
    await ok(upgrade(release, drawing));
    await ok(release.fixup('upgrade', drawing));
    expect([Object.keys(passwords).length, await release.data('db')]).toEqual([41, passwords]);
  });

  it('dry-runs only what changes', async () => {
    const release = await Scenario.create(cluster, 'few');
    const noted = make('ConfigMap', 'noted', { metadata: { annotations: { note: 'a' } } });
    const version = (mode: string) => chart([service('web'), noted, make('ConfigMap', 'changing', { data: { mode } })]);
    await ok(release.user.fixed(release.args('install', version('a'))));
    const tried: string[] = [];
    const flags = await relay(cluster.server, ({ url }) => void tried.push(...(/[^/]+(?=\?dryRun)/.exec(url!) ?? [])));
    await ok(upgrade(release, version('b'), ...flags));
    expect(tried).toEqual(['changing']);
  });

  it.runIf(helm === 'helm4')('sees a conflict with what someone has added to an unchanged object', async () => {
    const release = await Scenario.create(cluster, 'added');
    const folder = chart([service('web', { selector: { app: 'web' } })]);
    await ok(release.user.fixed(release.args('install', folder)));
    await release.patch('Service', 'web', { spec: { selector: { colour: 'blue' } } });
    for (const run of [upgrade(release, folder), release.fixup('upgrade', folder)])
      expect(await failed(run)).toMatch(/refused: Service[^]*a-person/);
    expect(await release.history()).toEqual(['deployed']);
  });

  it('asks nothing under helm template, and leaves to Helm what a hook may cure', async () => {
    const release = await Scenario.create(cluster, 'quiet');
    const requests: string[] = [];
    const flags = await relay(cluster.server, (request) => void requests.push(request.url!));
    await ok(release.user.fixed(release.args('template', relabelled(1), ...flags)));
    expect(requests).toEqual([]);

    await release.install(chart([service('peers')]));
    const deleting = GATE.replace('"name":"job"', '"name":"job","command":["kubectl","delete","service","peers"]');
    const next = chart([service('peers', { clusterIP: 'None' }), deleting]);
    await ok(upgrade(release, next, '--dry-run=server'));
    expect(await failed(upgrade(release, next, '--dry-run=server', '--no-hooks'))).toContain('refused: Service');
  });
});

describe('Terraform', () => {
  const cluster = useLiveCluster('helm3');
  const argsOf = ({ namespace }: Scenario) => [
    '--namespace',
    namespace,
    '--kubeconfig',
    cluster.server.kubeconfig,
    '--kube-context',
    'admin',
  ];

  it('finds the release by its marks, keeps a selector, and keeps a password once it is pinned', async () => {
    const release = await Scenario.create(cluster, 'marks');
    const [apply, args] = [await terraformRelease(cluster, '3.1.2', 'rel', release.namespace), argsOf(release)];
    await ok(apply(relabelled(1), args));
    await release.settled();
    const [password, selections] = [await release.data('db'), await watchSelections(release)];
    const next = relabelled(2);
    expect(await failed(apply(next, args))).toContain('--pin Secret/db/password');
    await ok(apply(next, [...args, '--pin', 'Secret/db/password']));
    await release.settled();
    expect([await release.data('db'), selections.losses()]).toEqual([password, []]);
    expect((await ok(apply(next, [...args, '--pin', 'Secret/db/password']))).stdout).toContain('No changes');
  });

  it.each(['kubectl', 'helm fixup'])(
    'gives %s lines that keep the data and let the next apply through',
    async (way) => {
      const release = await Scenario.create(cluster, 'lines');
      const apply = await terraformRelease(cluster, '3.1.2', 'rel', release.namespace);
      const [args, next] = [[...argsOf(release), '--release', 'rel'], fixedFields(2)];
      await ok(apply(fixedFields(1), args));
      await seeded(release);
      await release.settled();
      const [claims, { status, asPrinted }] = [await release.claims(), await apply(next, args)];
      expect(status).toBe(1);
      if (way === 'kubectl') await followByHand(release, asPrinted);
      else {
        const words = wordsOf(/helm fixup (upgrade .*)/.exec(asPrinted)![1]!);
        await ok(
          release.user.run(
            'helm-fixup',
            words.map((word) => (word === 'CHART' ? next : word)),
          ),
        );
      }
      await ok(apply(next, args));
      await release.settled();
      expect(await release.claims()).toEqual(claims);
    },
  );

  it('refuses a StatefulSet that would start on empty claims, and a token in its arguments', async () => {
    const release = await Scenario.create(cluster, 'guard');
    const apply = await terraformRelease(cluster, '3.1.2', 'rel', release.namespace);
    const named = (name: string) =>
      chart([workload('StatefulSet', name, { volumeClaimTemplates: [claimTemplate('data')] })]);
    const args = [...argsOf(release), '--release', 'rel'];
    await ok(apply(named('db'), args));
    await release.settled();
    expect(await failed(apply(named('database'), args))).toMatch(/refused:.*data-db-0/);

    const kubeconfig = JSON.stringify({ users: [{ name: 'me', user: { token: TOKENS.admin } }] });
    const { stderr } = await release.user.run('helm-fixup', [
      '-n',
      'a',
      '--release=rel',
      '--kube-context=a',
      '--kubeconfig',
      kubeconfig,
    ]);
    expect(stderr).toContain('holds a credential (token)');
    expect(stderr).not.toContain(TOKENS.admin);
  });
});
