// What a failed Helm was waiting for, with the real controllers. A kubelet's own reasons are in test/unit/causes.test.ts.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commandLine } from '../../src/findings/words.ts';
import { failed, ok } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { relay } from '../support/relay.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { chart, claimSpec, hook, job, make, Scenario, workload } from './plan-scenario.ts';

const WAIT = ['--wait', '--timeout=4s'];

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  it('names what is not ready before it rolls back, and in the report', async () => {
    const release = await Scenario.create(cluster, 'waits');
    const { namespace } = release;
    const fine = workload('Deployment', 'fine');
    await release.install(chart([fine, workload('Deployment', 'web')]));
    const barred = workload('Deployment', 'barred');
    barred.spec.template.spec.priorityClassName = 'absent';
    const next = chart([
      fine,
      barred,
      workload('Deployment', 'web', { image: 'unpullable:2' }),
      workload('StatefulSet', 'db', { image: 'failing' }),
      make('PersistentVolumeClaim', 'data', { spec: claimSpec('1Gi', 'unbound') }),
    ]);
    const report = join(release.user.home, 'waits.json');
    const rollsBack = helm === 'helm3' ? '--atomic' : '--rollback-on-failure';
    const said = await failed(release.fixup('upgrade', next, rollsBack, '--timeout=8s', '--report', report));
    const causes = [
      /Deployment \S+\/web: 2 of 3 pods ready, 1 up to date\n {2}Pod web-\S+: container app cannot pull unpullable:2: ImagePullBackOff/,
      /Deployment \S+\/barred: .*\n {2}its ReplicaSet may not create pods: .*no PriorityClass with name absent/,
      new RegExp(
        `Pod db-0: container app is in CrashLoopBackOff.*\nSee its log: kubectl logs db-0 -c app -n ${namespace} --previous`,
      ),
      /PersistentVolumeClaim \S+\/data: it is not bound to a volume of the class unbound/,
    ];
    for (const cause of causes) expect(said).toMatch(cause);
    expect(said).not.toContain('/fine');
    expect(said).toContain('rolled back to revision 1');
    const { findings } = JSON.parse(textOf(report));
    const errors = findings.filter(({ level, object }: any) => level === 'error' && object);
    expect(errors.map(({ object }: any) => object.name).sort()).toEqual(['barred', 'data', 'db', 'web']);
  });

  it('names the hook that failed, also one that Helm has deleted', async () => {
    const release = await Scenario.create(cluster, 'hooks');
    const migrate = (annotations: object) =>
      chart([job('migrate', 'failing', { ...hook('pre-install').annotations, ...annotations })]);
    const said = await failed(release.fixup('install', migrate({})));
    expect(said).toMatch(/Job \S+\/migrate: pre-install hook: it has failed: BackoffLimitExceeded/);
    expect(said).toMatch(/container job exited with 1 \(Error\)\.\nSee its log: kubectl logs migrate-\w+ -c job/);

    const other = await Scenario.create(cluster, 'deleted-hooks');
    expect(await failed(other.fixup('install', migrate({ 'helm.sh/hook-delete-policy': 'hook-failed' })))).toMatch(
      /migrate: pre-install hook: it is gone, and so is its log\n {2}event: BackoffLimitExceeded/,
    );
  });

  it('leads past a stored hook whose image has moved', async () => {
    const release = await Scenario.create(cluster, 'moved');
    const policy = { 'helm.sh/hook-delete-policy': 'hook-succeeded' };
    const folder = chart([
      workload('Deployment', 'web', { image: 'example.com/web:1' }),
      job('back', 'unpullable/kubectl:1', hook('pre-rollback').annotations),
      job('clean', 'unpullable/kubectl:1', { ...hook('pre-delete').annotations, ...policy }),
    ]);
    await release.install(folder);
    const said = await failed(release.fixup('uninstall', '--timeout=3s'));
    expect(said).toContain('container job cannot pull unpullable/kubectl:1');
    expect(said).toContain('run the same command with --image OLD=NEW');
    expect(await failed(release.fixup('uninstall', '--image=typo/*=moved/*'))).toContain('matches nothing');
    await release.user.follow(said);
    await ok(release.fixup('uninstall', '--image=unpullable/*=moved/*', '--timeout=30s'));
    expect(await release.history()).toEqual([]);

    await release.install(folder);
    const { stderr } = await ok(release.fixup('rollback', '1', '--registry=docker.io/unpullable=mirror.example/moved'));
    expect(stderr).toMatch(/revision 1 gives the hook Job back \S*moved\/kubectl:1 in place of unpullable\/kubectl:1/);
    expect((await release.get('Job', 'back')).status.succeeded).toBe(1);
    expect((await release.get('Deployment', 'web')).spec.template.spec.containers[0].image).toBe('example.com/web:1');
    await ok(release.helm('uninstall', '--timeout=30s'));
  });

  it('names the finalizer that holds an uninstall up, also meanwhile at a terminal', async () => {
    const release = await Scenario.create(cluster, 'finalizer');
    await release.install(chart([make('ConfigMap', 'held', { metadata: { finalizers: ['example.com/hold'] } })]));
    const command = commandLine(['helm-fixup', ...release.args('uninstall', '--wait', '--timeout=8s')]);
    const { status, stdout } = await release.user.run('script', ['-qec', command, '/dev/null'], {
      env: { NO_COLOR: '1' },
    });
    const state = `ConfigMap ${release.namespace}/held: it is being deleted, and waits for the finalizer example.com/hold`;
    expect(status, stdout).toBe(1);
    expect(stdout.match(/waiting for ConfigMap.*/g)).toEqual([`waiting for ${state}`]);
    expect(stdout).toContain(`error: ${state}`);
  });

  it("leaves Helm's error and exit status where it cannot look", async () => {
    const release = await Scenario.create(cluster, 'blind');
    const flags = await relay(release.server, ({ url }) => (url!.includes('/events') ? 400 : undefined));
    const folder = chart([workload('Deployment', 'web', { image: 'unready' })]);
    const { status, stderr } = await release.fixup('install', folder, ...WAIT, ...flags);
    expect([status, stderr]).toEqual([1, expect.stringContaining('INSTALLATION FAILED')]);
    expect(stderr).not.toContain('helm-fixup: error');
    await ok(release.fixup('uninstall'));
  });
});
