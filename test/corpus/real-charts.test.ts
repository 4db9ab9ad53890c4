// The charts whose faults this program exists for, installed from their captures by a real Helm on a real server.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { generate } from '../support/argocd.ts';
import { failed, ok } from '../support/exec.ts';
import { example, folderWith, textOf } from '../support/files.ts';
import { INJECT, object } from '../support/objects.ts';
import { HELMS, useCluster, type Sandbox } from '../support/sandbox.ts';
import { capture, has, lightCapture, replay } from './captures.ts';

const ROUNDS = Number(process.env.INSTALL_ROUNDS ?? 1);

async function prepareForOperators(user: Sandbox) {
  await user.kubectl(['create', 'namespace', 'team-a']);
  await ok(
    user.run('helm-fixup', ['-n', 'team-a', '--crds=apply', '--kube-context=admin'], {
      input: lightCapture('cert-manager'),
    }),
  );
}

async function removeAll(user: Sandbox, group: RegExp) {
  await ok(user.helm('uninstall', 'rel', '-n', 'team-a', '--ignore-not-found'));
  const names = await user.crds(group);
  if (names.length > 0) await user.kubectl(['delete', ...names]);
}

describe.each(HELMS)('%s', (helm) => {
  describe.runIf(has('olm', 'olm-own-namespace')).each(['exists already', 'is made by Helm'])(
    'OLM, where the namespace %s',
    (how) => {
      const cluster = useCluster(helm);
      const ARGS = ['--move', 'operator-lifecycle-manager', '--drop-namespace'];

      it('installs into it, and upgrades', async () => {
        const { user } = cluster;
        const release = ['olm', replay(capture('olm')), '-n', 'olm'];
        if (how === 'exists already') await user.kubectl(['create', 'namespace', 'olm']);
        await ok(
          user.fixed(['install', ...release, ...(how === 'exists already' ? [] : ['--create-namespace'])], ARGS),
        );
        await ok(user.fixed(['upgrade', ...release], ARGS));

        const kinds = 'deployments,clusterserviceversions,catalogsources,operatorgroups';
        const { items } = JSON.parse((await user.kubectl(['get', kinds, '-n', 'olm', '-o', 'json'])).stdout);
        expect(items.map(({ kind }: any) => kind)).toEqual([
          'Deployment',
          'Deployment',
          'ClusterServiceVersion',
          'CatalogSource',
          'OperatorGroup',
        ]);
        expect(JSON.stringify(items)).not.toContain('"operator-lifecycle-manager"');
        expect(JSON.stringify(items[2].spec)).toContain('"--global-namespace","olm"');
        expect(items[4].spec.targetNamespaces).toEqual(['olm']);
        expect(await user.live('clusterrolebinding/olm-operator-binding-operator-lifecycle-manager')).toMatchObject({
          roleRef: { name: 'system:controller:operator-lifecycle-manager' },
          subjects: [{ namespace: 'olm' }],
        });
        expect(await user.live('namespace/operators')).toBeDefined();
        expect(await user.live('namespace/operator-lifecycle-manager')).toBeUndefined();
      });

      it('needs only --drop-namespace once its values name the namespace', async () => {
        const { user } = cluster;
        await ok(user.helm('uninstall', 'olm', '-n', 'olm'));
        await user.kubectl(['create', 'namespace', 'team-a']);
        const install = ['install', 'olm', replay(capture('olm-own-namespace')), '-n', 'team-a'];
        expect(await failed(user.fixed(install))).toMatch(/--drop-namespace[^]*invalid ownership metadata/);
        // No controller finishes the deletion of "operators".
        await ok(
          user.fixed(install, [
            '--drop-namespace',
            '--drop=Namespace/operators',
            '--drop=OperatorGroup/global-operators',
          ]),
        );
      });
    },
  );

  describe.runIf(has('otel-operator-0.57.0', 'otel-operator', 'cert-manager'))('the OpenTelemetry operator', () => {
    const cluster = useCluster(helm);
    const GROUP = /opentelemetry\.io$/;
    const instrumentation = object('opentelemetry.io/v1alpha1', 'Instrumentation', 'mine', {
      spec: { exporter: { endpoint: 'http://collector:4317' } },
    });
    const chart = (name = 'otel-operator-0.57.0') =>
      replay(
        lightCapture(name, 'instrumentations.opentelemetry.io').replaceAll(
          'failurePolicy: Fail',
          'failurePolicy: Ignore',
        ),
        instrumentation,
      );
    const release = (verb: string, from: string) => [verb, 'rel', from, '-n', 'team-a'];
    beforeAll(() => prepareForOperators(cluster.user));

    it('does not install with an Instrumentation without us', async () => {
      expect(await failed(cluster.user.helm(...release('install', chart())))).toContain(
        'no matches for kind "Instrumentation"',
      );
    });

    it('has nothing written by a template or a dry run', async () => {
      await ok(cluster.user.fixed(release('template', chart()), ['--crds=apply']));
      expect(
        await failed(cluster.user.fixed([...release('install', chart()), '--dry-run=server'], ['--crds=apply'])),
      ).toContain('--crds apply wrote nothing');
      expect(await cluster.user.crds(GROUP)).toEqual([]);
    });

    it(`installs in one command from no CRDs, ${ROUNDS} in a row`, { timeout: 120_000 * ROUNDS }, async () => {
      const from = chart();
      for (let round = 0; round < ROUNDS; round++) {
        await ok(cluster.user.fixed(release('install', from), ['--crds=apply']));
        expect(await cluster.user.live('instrumentation/mine', 'team-a')).toBeDefined();
        await removeAll(cluster.user, GROUP);
      }
    });

    it('upgrades its schemas, goes back only where no object loses a value, and leaves the CRDs at uninstall', async () => {
      const { user } = cluster;
      const schema = async () =>
        JSON.stringify((await user.live('crd/instrumentations.opentelemetry.io')).spec.versions);
      await ok(user.fixed(release('install', chart()), ['--crds=apply']));
      const old = await schema();
      await ok(user.fixed(release('upgrade', chart('otel-operator')), ['--crds=apply']));
      expect(await schema()).not.toBe(old);
      const metadata = { name: 'newer', namespace: 'team-a' };
      const spec = { defaults: { useLabelsForResourceAttributes: true } };
      await user.kubectl(
        ['create', '-f', '-'],
        object('opentelemetry.io/v1alpha1', 'Instrumentation', metadata, { spec }),
      );
      expect(await failed(user.fixed(release('upgrade', chart()), ['--crds=apply']))).toMatch(
        /refused: .*Instrumentation team-a\/newer \(spec\.defaults/,
      );
      expect((await user.live('instrumentation/newer', 'team-a')).spec).toEqual(spec);
      await user.kubectl(['delete', 'instrumentation/newer', '-n', 'team-a']);
      await ok(user.fixed(release('upgrade', chart()), ['--crds=apply']));
      await ok(user.helm('uninstall', 'rel', '-n', 'team-a'));
      expect(await schema()).toBe(old);
      await removeAll(cluster.user, GROUP);
    });

    it('is told what to do where its webhooks must accept the object', async () => {
      const strict = replay(lightCapture('otel-operator-0.57.0'), instrumentation);
      const { stderr } = await cluster.user.fixed(release('install', strict), ['--crds=apply']);
      expect(stderr).toContain('upgrade once the operator is ready');
      // Helm 3 makes these kinds in alphabetical order, so an Instrumentation happens to come before its webhook.
      if (helm === 'helm4') expect(stderr).toContain('failed calling webhook');
      await removeAll(cluster.user, GROUP);
    });

    it('gives a CRD chart that lints, installs and upgrades, and whose uninstall leaves the CRDs', async () => {
      const { user } = cluster;
      const folder = join(folderWith(), 'otel-crds');
      for (const name of ['otel-operator-0.57.0', 'otel-operator']) {
        await ok(user.fixed(release('template', chart(name)), [`--crds-chart=${folder}`]));
        await ok(user.helm('lint', '--strict', folder));
        await ok(user.helm('upgrade', '--install', 'crds', folder));
      }
      await ok(user.helm('uninstall', 'crds'));
      const { metadata, spec } = await user.live('crd/opentelemetrycollectors.opentelemetry.io');
      expect([metadata.annotations[INJECT], spec.conversion.webhook.clientConfig.service.namespace]).toEqual([
        expect.stringMatching(/^team-a\//),
        'team-a',
      ]);
      expect(await user.crds(GROUP)).toHaveLength(readdirSync(join(folder, 'templates')).length);
    });
  });

  describe.runIf(has('k8ssandra-operator', 'cert-manager'))('the k8ssandra operator', () => {
    const cluster = useCluster(helm);
    const GROUP = /k8ssandra\.io$|datastax\.com$/;
    const annotations = async () =>
      (await cluster.user.live('crd/k8ssandraclusters.k8ssandra.io')).metadata.annotations;
    const expectRepaired = async () => {
      const live = await annotations();
      expect([live[INJECT], live['controller-gen.kubebuilder.io/version']]).toEqual([undefined, expect.any(String)]);
    };
    const deploy = (flags: string[]) => {
      const chart = replay(lightCapture('k8ssandra-operator'));
      return ok(
        cluster.user.fixed(
          ['upgrade', '--install', 'rel', chart, '-n', 'team-a', ...flags],
          ['--crds=apply', `--crds-from=${chart}`],
        ),
      );
    };
    beforeAll(() => prepareForOperators(cluster.user));

    it.for([{ flags: [] }, { flags: ['--skip-crds'] }])(
      'has its CRDs repaired on an install with $flags',
      async ({ flags }) => {
        await deploy(flags);
        await expectRepaired();
        expect(await cluster.user.crds(GROUP)).toHaveLength(13);
        await removeAll(cluster.user, GROUP);
      },
    );

    it('is cured where the bad CRD is live already', async () => {
      await ok(cluster.user.helm('install', 'rel', replay(lightCapture('k8ssandra-operator')), '-n', 'team-a'));
      expect((await annotations())[INJECT]).toContain('$(CERTIFICATE_NAMESPACE_K8S)');
      await deploy([]);
      await expectRepaired();
      await removeAll(cluster.user, GROUP);
    });

    // No Helm takes part in this one.
    it.runIf(helm === 'helm3')('has CRDs from --crds-out that the server accepts', async () => {
      const folder = folderWith();
      await ok(
        cluster.user.run('helm-fixup', ['-n', 'team-a', `--crds-out=${folder}`, '--no-guard'], {
          input: capture('k8ssandra-operator'),
        }),
      );
      expect(readdirSync(folder).map((name) => textOf(folder, name).includes('$(CERTIFICATE_'))).toEqual(
        Array(13).fill(false),
      );
      await cluster.user.kubectl(['create', '-f', folder]);
      await expectRepaired();
      await removeAll(cluster.user, GROUP);
    });

    it("has output from the Argo CD plugin's command that the server accepts", async () => {
      const { stdout } = await ok(
        generate(cluster.user, { repository: replay(capture('k8ssandra-operator')), name: 'rel', namespace: 'team-a' }),
      );
      await cluster.user.kubectl(['apply', '--server-side', '-f', '-'], stdout);
      await expectRepaired();
      expect((await annotations())['argocd.argoproj.io/sync-options']).toBe('ServerSideApply=true');
    });
  });

  describe.runIf(has('kube-prometheus-stack'))('kube-prometheus-stack', () => {
    const cluster = useCluster(helm);

    it('gives a CRD chart that lints, and installs without its descriptions', async () => {
      const { user } = cluster;
      const folder = join(folderWith(), 'prometheus-crds');
      const { stderr } = await ok(
        user.run('helm-fixup', ['-n', 'team-a', `--crds-chart=${folder}`, '--no-guard'], {
          input: capture('kube-prometheus-stack'),
        }),
      );
      await ok(user.helm('lint', '--strict', folder));
      expect(stderr).toMatch(/warning: .*descriptions/);
      await ok(user.helm('install', 'crds', folder));
      await ok(user.helm('upgrade', 'crds', folder));
      await ok(user.helm('uninstall', 'crds'));
      expect(await user.crds(/monitoring\.coreos\.com$/)).toHaveLength(10);
    });
  });
});

describe.runIf(has('argo-cd'))("Argo CD's own CRD", () => {
  const cluster = useCluster('helm3');

  it("accepts the example's Application", async () => {
    const { user } = cluster;
    await ok(
      user.run('helm-fixup', ['-n', 'argocd', '--crds=apply', '--kube-context=admin'], {
        input: lightCapture('argo-cd', 'applications.argoproj.io'),
      }),
    );
    await user.kubectl(['create', 'namespace', 'argocd']);
    await user.kubectl(['create', '--validate=strict', '-f', example('argocd/application.yaml')]);
    expect((await user.live('application/catalog', 'argocd')).spec.source.plugin.parameters).toHaveLength(2);
  });
});
