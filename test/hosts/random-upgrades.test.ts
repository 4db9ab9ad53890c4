// Changes a chart at random. Each upgrade must end right or be refused whole, and no Service or policy may lose its pods.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { chart, claimTemplate, GATE, GROWING_CLASS, make, Scenario, service, workload } from './plan-scenario.ts';
import { watchSelections } from './selections.ts';

const RUNS = Number(process.env.UPGRADE_RUNS ?? 4);
const SEED = Number(process.env.UPGRADE_SEED ?? 1);

const LABELS: Record<string, (name: string) => Record<string, string>> = {
  same: (app) => ({ app }),
  added: (app) => ({ app, tier: 'main' }),
  renamed: (name) => ({ name }),
  revalued: (app) => ({ app: `${app}-v2` }),
};

const DERIVED: Record<string, string> = {
  nothing: '',
  url: 'url: "pg://app:{{ $password }}@db"',
  digest: 'digest: {{ sha256sum $password }}',
  salted: 'salted: {{ print $password "app" | sha256sum }}',
};

const FIRST = { web: 'same', db: 'same', size: '1Gi', claimLabel: 'a', length: 16, derived: 'nothing', image: 'app:1' };
const CHANGE = fc.record({
  web: fc.constantFrom(...Object.keys(LABELS)),
  db: fc.constantFrom(...Object.keys(LABELS)),
  size: fc.constantFrom('1Gi', '1Gi', '1Gi', '2Gi', '2Gi', '500Mi'),
  claimLabel: fc.constantFrom('a', 'b'),
  length: fc.constantFrom(16, 16, 16, 16, 16, 24),
  derived: fc.constantFrom('nothing', 'url', 'url', 'digest', 'digest', 'salted'),
  image: fc.constant('app:2'),
  failsHook: fc.boolean(),
});

function chartOf({ size, claimLabel, length, derived, image, ...labelling }: typeof FIRST) {
  const [web, db] = [LABELS[labelling.web]!('web'), LABELS[labelling.db]!('db')];
  const claim = {
    ...claimTemplate('data', size, '{{ .Release.Namespace }}'),
    metadata: { name: 'data', labels: { chart: claimLabel } },
  };
  const container = { envFrom: [{ secretRef: { name: 'auth' } }] };
  return chart([
    workload('Deployment', 'web', { image, labels: web }),
    workload('StatefulSet', 'db', { image, labels: db, container, volumeClaimTemplates: [claim] }),
    ...Object.entries({ web, db }).flatMap(([name, labels]) => [
      service(name, { selector: labels }),
      {
        apiVersion: 'networking.k8s.io/v1',
        kind: 'NetworkPolicy',
        metadata: { name },
        spec: { podSelector: { matchLabels: labels } },
      },
    ]),
    `{{ $password := randAlphaNum ${length} }}\napiVersion: v1\nkind: Secret\nmetadata: {name: auth}\nstringData:\n  password: "{{ $password }}"\n  ${DERIVED[derived]}\n`,
    GATE,
    GROWING_CLASS,
  ]);
}

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);
  const changes = fc.sample(CHANGE, { seed: SEED + HELMS.indexOf(helm), numRuns: RUNS, unbiased: true });

  it.each(changes.map((change, run) => ({ ...change, way: run % 3 === 2 ? 'post-renderer' : 'helm fixup' })))(
    '%j',
    async ({ failsHook, way, ...change }) => {
      const release = await Scenario.create(cluster, 'random');
      await release.install(chartOf(FIRST));
      const [state, claims, { password }] = [await release.state(), await release.claims(), await release.data('auth')];
      const [selections, next] = [await watchSelections(release), chartOf(change)];
      const upgrade = () =>
        way === 'helm fixup' ? release.fixup('upgrade', next) : release.user.fixed(release.args('upgrade', next));

      if (failsHook) {
        await release.create(make('ConfigMap', 'closed'));
        expect((await upgrade()).status).toBe(1);
        await release.settled();
        await release.delete('ConfigMap', 'closed');
      }
      const { status, stderr } = await upgrade();
      await release.settled();
      expect([selections.losses(), await release.claims()], stderr).toEqual([[], claims]);

      const isUnsafe = change.length !== FIRST.length || change.derived === 'salted' || change.size === '500Mi';
      if (isUnsafe || (way === 'post-renderer' && change.size !== FIRST.size)) {
        expect([status, stderr]).toEqual([1, expect.stringContaining('refused:')]);
        expect(await release.state()).toEqual(state);
        return;
      }
      expect(status, stderr).toBe(0);
      const derived = { url: { url: `pg://app:${password}@db` }, digest: { digest: sha256(password!) } }[
        change.derived
      ];
      expect(await release.data('auth')).toEqual({ password, ...derived });
      expect((await release.get('PersistentVolumeClaim', 'data-db-1')).spec.resources.requests.storage).toBe(
        change.size,
      );
      for (const { metadata, spec } of await release.list('Pod'))
        if (metadata.labels.of) expect(spec.containers[0].image).toBe('app:2');
    },
  );
});
