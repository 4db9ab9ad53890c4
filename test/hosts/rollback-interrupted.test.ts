// A rollback that is stopped halfway. The same command finishes it, and the history stays whole.
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { relay } from '../support/relay.ts';
import { launch } from '../support/running.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { chart, claimSpec, GATE, isWrite, make, Scenario, workload } from './plan-scenario.ts';

const settings = (data: object) => make('ConfigMap', 'settings', { data });

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  /** Its second revision has another selector, and a key, an object and a claim that the first lacks. */
  async function upgraded() {
    const release = await Scenario.create(cluster, 'back');
    const web = (version: string) =>
      workload('Deployment', 'web', { image: `app:${version}`, labels: { [version]: 'web' } });
    await release.install(chart([make('ConfigMap', 'earlier'), settings({ mode: 'good' }), web('v1')]));
    const second = [
      make('ConfigMap', 'later'),
      settings({ mode: 'bad', extra: 'bad' }),
      make('PersistentVolumeClaim', 'files', { spec: claimSpec() }),
      web('v2'),
    ];
    await ok(release.fixup('upgrade', chart(second)));
    await release.settled();
    const [claims, manifests] = [await release.claims(), await release.manifests()];
    const expectNothingLost = async () => expect(await release.claims()).toEqual(claims);
    async function expectAt(revision: 1 | 2) {
      await release.settled();
      await expectNothingLost();
      const names = (await release.list('ConfigMap')).flatMap(
        ({ metadata }) => /^earlier|later/.exec(metadata.name) ?? [],
      );
      const { data } = await release.get('ConfigMap', 'settings');
      const version = Object.keys((await release.get('Deployment', 'web')).spec.selector.matchLabels).join();
      expect([names, data, version]).toEqual(
        revision === 1 ? [['earlier'], { mode: 'good' }, 'v1'] : [['later'], { mode: 'bad', extra: 'bad' }, 'v2'],
      );
      expect((await release.manifests()).slice(0, 2)).toEqual(manifests);
      expect((await release.history()).filter((status) => !/superseded|failed/.test(status))).toEqual(['deployed']);
    }
    /** Stops a bare rollback when Helm has made one object and is about to change the next. */
    async function stopHalfway(signal: NodeJS.Signals) {
      let reached = false;
      const flags = await relay(cluster.server, (request) =>
        isWrite(request) && request.url!.includes('/configmaps/settings') ? ((reached = true), 'hang') : undefined,
      );
      const running = launch(cluster.user, 'helm-fixup', release.args('rollback', ...flags));
      await running.until(() => reached);
      running.signalGroup(signal);
      await failed(running.result);
    }
    return { release, expectNothingLost, expectAt, stopHalfway };
  }

  it('loses nothing where it is killed after each write in turn', async () => {
    const { release, expectNothingLost, expectAt } = await upgraded();
    expect(await release.killedAtEachWrite(['rollback', '1'], expectNothingLost)).toBeGreaterThan(8);
    await expectAt(1);
  });

  it('goes on to the same revision when a bare rollback is repeated', async () => {
    const { release, expectAt, stopHalfway } = await upgraded();
    for (const signal of ['SIGKILL', 'SIGINT', 'SIGKILL'] as const) await stopHalfway(signal);
    expect((await release.announced('rollback')).diff).toContain('rollback to revision 1');
    await expectAt(1);
    await ok(release.fixup('rollback', '2'));
    await expectAt(2);
  });

  it('takes away what the deployed revision made, where a failed upgrade lies after it', async () => {
    const { release, expectAt } = await upgraded();
    await release.create(make('ConfigMap', 'closed'));
    await failed(
      release.fixup(
        'upgrade',
        chart([settings({ mode: 'third' }), make('PersistentVolumeClaim', 'files', { spec: claimSpec() }), GATE]),
      ),
    );
    expect((await release.announced('rollback', '1')).diff).toContain('revision 3 was not finished');
    await expectAt(1);
  });

  it('returns to the revision that it was leaving, where that one is named', async () => {
    const { release, expectAt, stopHalfway } = await upgraded();
    await stopHalfway('SIGKILL');
    await ok(release.fixup('rollback', '2'));
    await expectAt(2);
    expect((await release.manifests()).at(-1)).toContain('PersistentVolumeClaim');
  });

  it.for([
    ['secret', 'uninstall'],
    ['configmap', 'upgrade'],
  ] as const)('leaves a manifest in a %s that the next %s puts back', async ([driver, verb]) => {
    const release = await Scenario.create(cluster, 'restored');
    const start = (program: string, command: string, ...rest: string[]) =>
      launch(cluster.user, 'env', [`HELM_DRIVER=${driver}`, program, ...release.args(command, ...rest)]);
    const fixup = (command: string, ...rest: string[]) => ok(start('helm-fixup', command, ...rest).result);
    const manifest = async () => (await ok(start('helm', 'get manifest', '--revision=2').result)).stdout;
    const second = chart([settings({ mode: 'bad' }), make('PersistentVolumeClaim', 'files', { spec: claimSpec() })]);
    await fixup('install', chart([settings({ mode: 'good' })]));
    await fixup('upgrade', second);
    const whole = await manifest();

    // The later commands go through the relay too, since a killed one is known by its server's address.
    let reached = false;
    const flags = await relay(cluster.server, (request) =>
      !reached && isWrite(request) && request.url!.includes('/configmaps/settings')
        ? ((reached = true), 'hang')
        : undefined,
    );
    const running = start('helm-fixup', 'rollback', ...flags);
    await running.until(() => reached);
    running.signalGroup('SIGKILL');
    await running.result;
    expect(await manifest()).not.toContain('PersistentVolumeClaim');

    const operand = verb === 'upgrade' ? second : '--keep-history';
    expect((await fixup(`diff ${verb}`, operand, ...flags)).stdout).toContain('revision 2 gets its own manifest back');
    await fixup(verb, operand, ...flags);
    expect(await manifest()).toBe(whole);
    const names = [...(await release.list('Secret')), ...(await release.list('ConfigMap'))].map(
      ({ metadata }) => metadata.name,
    );
    expect(names.filter((name) => name.startsWith('helm-fixup.'))).toEqual([]);
    expect(Object.keys(await release.claims())).toEqual(['files']);
  });
});
