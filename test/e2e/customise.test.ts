// A company's policy file, added to a release that is live.
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith } from '../support/files.ts';
import { object } from '../support/objects.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const labels = { app: 'db' };
const claimSpec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const STATEFUL_SET = object('apps/v1', 'StatefulSet', 'db', {
  spec: {
    serviceName: 'db',
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: { securityContext: { runAsUser: 999 }, containers: [{ name: 'db', image: 'postgres:17' }] },
    },
    volumeClaimTemplates: [{ metadata: { name: 'data', labels }, spec: claimSpec }],
  },
});

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);

  it("upgrades a live StatefulSet in place, which kustomize's commonLabels cannot", async () => {
    const { user } = cluster;
    await user.kubectl(['create', 'namespace', 'shop']);
    await user.kubectl(['label', 'namespace', 'shop', 'pod-security.kubernetes.io/warn=restricted']);
    const release = ['db', chartOf([STATEFUL_SET]), '-n', 'shop'];
    expect((await ok(user.helm('install', ...release))).stderr).toContain('would violate PodSecurity');
    const before = await user.live('statefulset/db', 'shop');

    const common = folderWith({ 'kustomization.yaml': 'commonLabels: {team: platform}\n' });
    const unpinned = ['pin-selectors', 'pin-claim-templates', 'check-upgrade'].map((name) => `--skip=${name}`);
    expect(await failed(user.fixed(['upgrade', ...release], [`--kustomize=${common}`, ...unpinned]))).toContain(
      'Forbidden',
    );

    const policy = [`--config=${example('policy.yaml')}`, '--strict'];
    expect((await ok(user.fixed(['upgrade', ...release], policy))).stderr).not.toContain('would violate');
    const { metadata, spec } = await user.live('statefulset/db', 'shop');
    expect(metadata.uid).toBe(before.metadata.uid);
    expect([spec.selector, spec.volumeClaimTemplates]).toEqual([
      before.spec.selector,
      before.spec.volumeClaimTemplates,
    ]);
    expect(spec.template).toMatchObject({
      metadata: { labels: { 'example.com/team': 'platform' } },
      spec: {
        imagePullSecrets: [{ name: 'mirror-login' }],
        tolerations: [{ key: 'example.com/pool' }],
        containers: [{ image: 'mirror.example.com/docker.io/library/postgres:17' }],
      },
    });
  });
});
