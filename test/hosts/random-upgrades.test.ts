// A chart changes at random, and a hook fails in some runs. PROPERTY_SEED and PROPERTY_RUNS choose other and more runs.
import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { chart, claimTemplate, hook, job, make, Scenario, service, workload } from './plan-scenario.ts';

const KINDS = { web: 'Deployment', agent: 'DaemonSet', db: 'StatefulSet' };
type Specs = Record<keyof typeof KINDS, any>;

const secret = (host: string) => `
{{- $password := randAlphaNum 20 }}
apiVersion: v1
kind: Secret
metadata: { name: login }
stringData:
  password: {{ quote $password }}
  url: postgres://app:{{ $password }}@${host}/app
  digest: {{ sha256sum $password | quote }}
`;

const workloadsOf = (specs: Specs) =>
  Object.entries(KINDS).map(([name, kind]) => workload(kind, name, specs[name as keyof Specs]));

function chartOf(specs: Specs, host: string, hookFails: boolean) {
  const selecting = workloadsOf(specs).flatMap(({ metadata: { name }, spec: { selector } }) => [
    service(name, { selector: selector.matchLabels }),
    make('NetworkPolicy', name, { spec: { podSelector: { matchLabels: selector.matchLabels } } }),
  ]);
  const gate = hookFails ? [job('gate', 'failing', hook('pre-upgrade').annotations)] : [];
  return chart([...workloadsOf(specs), ...selecting, secret(host), ...gate]);
}

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  it('ends each run right or refuses it whole, and no Service or policy ever misses a pod', async () => {
    let seed = Number(process.env.PROPERTY_SEED ?? HELMS.indexOf(helm) + 1);
    const oneOf = <T>(...choices: T[]) => choices[(seed = (seed * 48271) % 2147483647) % choices.length]!;
    const release = await Scenario.create(cluster, 'random');
    const growing = `${release.namespace}-growing`;
    await release.create(
      make('StorageClass', growing, { provisioner: 'example.invalid/disk', allowVolumeExpansion: true }),
    );
    const templates = (size: string, ...names: string[]) => ({
      volumeClaimTemplates: names.map((name) => claimTemplate(name, size, growing)),
    });
    const changeOf = (name: keyof Specs) => {
      const labels = { [oneOf('app', 'name')]: name, ...oneOf({}, { version: oneOf('a', 'b') }) };
      const exists = { matchLabels: labels, matchExpressions: [{ key: 'of', operator: 'Exists' }] };
      const own: object[] = {
        web: [{ replicas: oneOf(1, 2, 3, -1) }, { strategy: { type: oneOf('Recreate', 'RollingUpdate') } }],
        agent: [{ revisionHistoryLimit: oneOf(1, 2) }],
        db: [
          { serviceName: oneOf('a', 'b'), podManagementPolicy: oneOf('Parallel', 'OrderedReady') },
          templates(oneOf('1Gi', '2Gi', '3Gi'), ...oneOf(['data'], ['data'], ['data'], ['data', 'wal'])),
        ],
      }[name];
      return {
        ...oneOf({}, { labels, selector: oneOf(undefined, exists) }),
        ...oneOf(...own),
        image: oneOf('app:1', 'app:2'),
      };
    };
    const images = async () =>
      (await release.list('Pod')).flatMap(({ metadata, spec }) =>
        metadata.labels.of ? `${metadata.name} ${spec.containers[0].image}` : [],
      );
    const retention = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } };
    let specs: Specs = { web: {}, agent: {}, db: { ...retention, ...templates('1Gi', 'data') } };
    await release.install(chartOf(specs, 'one', false));
    const [{ password }, claims] = [await release.data('login'), await release.claims()];
    const missed = await release.watchSelectors();

    const outcomes: string[] = [];
    for (let round = 0; round < Number(process.env.PROPERTY_RUNS ?? 7); round++) {
      const changed = (name: keyof Specs) => ({ ...specs[name], ...changeOf(name) });
      const next = { web: changed('web'), agent: changed('agent'), db: changed('db') };
      const [host, hookFails] = [oneOf('one', 'two'), round % 3 === 1];
      const [state, running] = [await release.state(), await images()];
      const { status, stderr } = await release.fixup('upgrade', chartOf(next, host, hookFails));
      const story = `${JSON.stringify([specs, next])}\n${stderr}`;
      await release.settled();
      const outcome = status === 0 ? 'upgraded' : stderr.includes('refused:') ? 'refused' : 'failed';
      outcomes.push(outcome);
      if (outcome === 'refused') expect(await release.state(), story).toEqual(state);
      else expect(outcome, story).toBe(hookFails ? 'failed' : 'upgraded');
      if (outcome === 'failed') expect(await images(), story).toEqual(running);
      if (outcome === 'upgraded') {
        for (const { kind, metadata, spec } of JSON.parse(JSON.stringify(workloadsOf((specs = next))))) {
          const live = (await release.get(kind, metadata.name)).spec;
          const { selector, template, ...rest } = spec;
          expect(live, story).toMatchObject({ ...rest, template: { spec: template.spec } });
          const isPinned = stderr.includes(`${kind} ${release.namespace}/${metadata.name}: keeps its selector`);
          if (!isPinned)
            expect([live.selector, live.template.metadata.labels], story).toEqual([selector, template.metadata.labels]);
        }
        const digest = createHash('sha256').update(password!).digest('hex');
        expect(await release.data('login')).toEqual({
          password,
          digest,
          url: `postgres://app:${password}@${host}/app`,
        });
      }
      expect([await release.claims(), missed()], story).toEqual([claims, []]);
    }
    expect(outcomes.filter((each) => each === 'upgraded').length, outcomes.join()).toBeGreaterThan(1);
  });
});
