// Real charts that need flags or several steps with the filter alone, installed by one command.
import { beforeAll, describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { configMap, INJECT, object } from '../support/objects.ts';
import { historyOf, launch } from '../support/running.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';
import { standInWebhook } from '../support/webhook.ts';
import { capture, has, lightCapture, replay } from './captures.ts';

const CHARTS = ['cert-manager', 'otel-operator', 'otel-operator-0.57.0', 'k8ssandra-operator', 'olm', 'stable-contour'];

describe.runIf(has(...CHARTS)).each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const fixup = (...args: string[]) => cluster.user.helm('fixup', ...args);
  const release = (name: string, chart: string) => [name, chart, '-n', 'team-a'];

  beforeAll(async () => {
    const { user } = cluster;
    await user.kubectl(['create', 'namespace', 'team-a']);
    const args = ['-n', 'team-a', '--crds=apply', '--kube-context=admin'];
    await ok(user.run('helm-fixup', args, { input: lightCapture('cert-manager') }));
  });

  describe('the OpenTelemetry operator with a collector', () => {
    const collector = object('opentelemetry.io/v1beta1', 'OpenTelemetryCollector', 'mine', {
      spec: {
        managementState: 'managed',
        config: {
          receivers: { otlp: { protocols: { grpc: {} } } },
          exporters: { debug: {} },
          service: { pipelines: { traces: { receivers: ['otlp'], exporters: ['debug'] } } },
        },
      },
    });
    const hook = configMap({
      name: 'hook-{{ .Release.Revision }}',
      annotations: { 'helm.sh/hook': 'post-install,post-upgrade' },
    });
    const deploy = (...flags: string[]) => {
      const random = configMap('random', { value: 'x{{ randAlphaNum 20 }}' });
      const more = { 'templates/hook.yaml': hook, 'templates/random.yaml': random };
      const chart = folderWith(
        more,
        replay(lightCapture('otel-operator', 'opentelemetrycollectors.opentelemetry.io'), collector),
      );
      return ['fixup', 'upgrade', '--install', ...release('otel', chart), ...flags];
    };
    const liveCollector = () => cluster.user.live('opentelemetrycollectors.v1beta1.opentelemetry.io/mine', 'team-a');

    /** What cert-manager and the operator's pod would do. */
    async function startOperator() {
      const { user } = cluster;
      const webhook = await standInWebhook(user, 'team-a', 'rel-opentelemetry-operator-webhook');
      const configurations = [
        'mutatingwebhookconfiguration/rel-opentelemetry-operator-mutation',
        'validatingwebhookconfiguration/rel-opentelemetry-operator-validation',
      ];
      for (const name of configurations) {
        const { webhooks } = await user.live(name);
        const patch = webhooks.map((each: any) => ({ name: each.name, clientConfig: { caBundle: webhook.caBundle } }));
        await user.kubectl(['patch', name, '-p', JSON.stringify({ webhooks: patch })]);
      }
      await webhook.becomeReady();
      return webhook;
    }

    it('installs against a webhook that starts late, and upgrades without touching the collector', async () => {
      const { user } = cluster;
      expect(capture('otel-operator')).toContain('failurePolicy: Fail');
      const running = launch(user, 'helm', deploy());
      // Helm makes the webhook configurations last.
      await running.until(() => user.live('validatingwebhookconfiguration/rel-opentelemetry-operator-validation'));
      const random = (await user.live('configmap/random', 'team-a')).data;
      const webhook = await startOperator();
      await ok(running.result);
      const { uid } = (await liveCollector()).metadata;
      expect((await user.live('configmap/random', 'team-a')).data).toEqual(random);
      expect((await user.kubectl(['get', 'configmaps', '-n', 'team-a'])).stdout.match(/hook-\d/g)).toEqual(['hook-1']);
      expect(await historyOf(user, 'otel', 'team-a')).toEqual(['deployed']);

      await ok(user.run('helm', deploy()));
      expect((await liveCollector()).metadata.uid).toBe(uid);
      expect(webhook.admitted).not.toContain('DELETE mine');
      expect(await historyOf(user, 'otel', 'team-a')).toEqual(['superseded', 'deployed']);
      await ok(user.helm('uninstall', 'otel', '-n', 'team-a', '--wait'));
    });

    it('times out where the webhook never answers, and finishes on the next run', async () => {
      const { user } = cluster;
      await user.kubectl(['delete', 'endpoints,endpointslices', '--all', '-n', 'team-a']);
      expect(await failed(user.run('helm', deploy('--timeout=3s')))).toMatch(
        /webhook did not answer within 3s, so OpenTelemetryCollector team-a\/mine could not be created/,
      );
      await startOperator();
      await ok(user.run('helm', deploy()));
      expect(await liveCollector()).toBeDefined();
      await ok(user.helm('uninstall', 'otel', '-n', 'team-a', '--wait'));
    });
  });

  it('upgrades a real crds/ with a newer chart, and leaves it with an older one', async () => {
    const { user } = cluster;
    const crdsOf = (name: string, version: string) =>
      folderWith(
        { 'Chart.yaml': `apiVersion: v2\nname: test\nversion: ${version}\n` },
        replay(
          capture(name)
            .split(/^(?=---\n# Source: )/m)
            .filter((file) => /^ {2}name: instrumentations\.opentelemetry\.io$/m.test(file))
            .map((file) => file.replace(/^# Source: .*/m, '# Source: chart/crds/crd.yaml'))
            .join(''),
        ),
      );
    const [older, later] = [crdsOf('otel-operator-0.57.0', '0.57.0'), crdsOf('otel-operator', '0.100.0')];
    const schema = async () => JSON.stringify((await user.live('crd/instrumentations.opentelemetry.io')).spec);
    await ok(fixup('install', ...release('crds', older)));
    const old = await schema();
    await ok(fixup('upgrade', ...release('crds', later)));
    const newer = await schema();
    expect(newer).not.toBe(old);
    const { stderr } = await ok(fixup('upgrade', ...release('crds', older)));
    expect(stderr).toMatch(/warning: .*0\.100\.0.*so it stays as it is/);
    expect(await schema()).toBe(newer);
  });

  it('installs OLM with --move alone, and upgrades it with nothing', async () => {
    const olm = ['olm', replay(capture('olm')), '-n', 'olm'];
    await ok(fixup('install', ...olm, '--create-namespace', '--move', 'operator-lifecycle-manager'));
    await ok(fixup('upgrade', ...olm));
    expect(await cluster.user.live('clusterserviceversion/packageserver', 'olm')).toBeDefined();
    expect(await cluster.user.live('namespace/operator-lifecycle-manager')).toBeUndefined();
  });

  it('installs stable/contour, whose crds/ has a removed API', async () => {
    const contour = release('contour', replay(capture('stable-contour')));
    expect(await failed(cluster.user.helm('install', ...contour))).toContain('apiextensions.k8s.io/v1beta1');
    await ok(fixup('install', ...contour));
    await ok(fixup('upgrade', ...contour));
    expect(await cluster.user.crds(/contour/)).toHaveLength(3);
  });

  // Last, since its CRDs slow every later request for schemas.
  it('installs k8ssandra with its CRD repaired', async () => {
    await ok(fixup('install', ...release('k8ssandra', replay(capture('k8ssandra-operator')))));
    const { annotations } = (await cluster.user.live('crd/k8ssandraclusters.k8ssandra.io')).metadata;
    expect(annotations[INJECT]).toBeUndefined();
    expect(await cluster.user.crds(/k8ssandra\.io$|datastax\.com$/)).toHaveLength(13);
  });
});
