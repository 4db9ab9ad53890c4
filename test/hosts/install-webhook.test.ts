// A chart whose custom resource needs a webhook of the same release. One command still makes one revision.
import type { IncomingMessage } from 'node:http';
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { crd, object, widget } from '../support/objects.ts';
import { relay } from '../support/relay.ts';
import { launch, leftovers } from '../support/running.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { standInWebhook } from '../support/webhook.ts';
import { chart, claimSpec, isWrite, make, Scenario, service, workload } from './plan-scenario.ts';

type Need = 'admission' | 'conversion';

const hook = (when: string) =>
  make('ConfigMap', `${when}-{{ .Release.Revision }}`, {
    metadata: { annotations: { 'helm.sh/hook': `${when}-install,${when}-upgrade` } },
  });
const only = (condition: string, manifest: string | object) =>
  `{{ if ${condition} }}\n${typeof manifest === 'string' ? manifest : JSON.stringify(manifest)}\n{{ end }}\n`;

function operatorChart(namespace: string, caBundle: string, need: Need) {
  const group = `${namespace}.example`;
  const clientConfig = { service: { name: 'hook', namespace }, caBundle };
  const rules = [{ apiGroups: [group], apiVersions: ['*'], resources: ['widgets'], operations: ['CREATE', 'UPDATE'] }];
  const webhooks = [
    { name: `check.${group}`, clientConfig, rules, sideEffects: 'None', admissionReviewVersions: ['v1'] },
  ];
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const converting = {
    versions: ['v1', 'v2'].map((version) => ({ name: version, served: true, storage: version === 'v2', schema })),
    conversion: { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } },
  };
  return chart(
    [
      crd(group, { spec: need === 'conversion' ? converting : {} }),
      service('hook', { ports: [{ port: 443 }] }),
      need === 'admission'
        ? object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', namespace, { webhooks })
        : '',
      only('not .Values.bare', widget(group)),
      only('.Values.image', workload('Deployment', 'operator', { replicas: 1, image: '{{ .Values.image }}' })),
      only('.Values.claim', make('PersistentVolumeClaim', 'files', { spec: claimSpec() })),
      only('.Release.IsInstall', make('ConfigMap', 'installed')),
      make('Secret', 'random', { stringData: { password: 'x{{ randAlphaNum 20 }}' } }),
      hook('pre'),
      hook('post'),
    ],
    { 'crds/gadgets.yaml': crd(group, { kind: 'Gadget' }) },
  );
}

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);
  const ATOMIC = helm === 'helm3' ? '--atomic' : '--rollback-on-failure';
  const DEPLOY = 'upgrade --install';

  async function operator(name: string, need: Need = 'admission') {
    const release = await Scenario.create(cluster, name);
    const webhook = await standInWebhook(cluster.user, release.namespace, 'hook');
    const folder = operatorChart(release.namespace, webhook.caBundle, need);
    return {
      release,
      webhook,
      folder,
      deploy: (...flags: string[]) => release.fixup(DEPLOY, folder, ...flags),
      start: (...flags: string[]) => launch(cluster.user, 'helm-fixup', release.args(DEPLOY, folder, ...flags)),
      widget: () => release.get('Widget', 'first'),
      hooksRun: async () =>
        (await release.list('ConfigMap')).flatMap(({ metadata }) => /^(?:pre|post)-\d/.exec(metadata.name) ?? []),
    };
  }

  it.for(['admission', 'conversion'] as const)(
    'makes one revision with a webhook for %s that answers late',
    async (need) => {
      const { release, webhook, folder, deploy, start, widget, hooksRun } = await operator(need, need);
      const running = start('--label', 'team=web', '--set', 'mine=1');
      await running.until(() => release.get('Service', 'hook'));
      const random = await release.data('random');
      await webhook.becomeReady();
      await ok(running.result);

      const { metadata } = await widget();
      expect(metadata.labels.team).toBe('web');
      expect(await release.history()).toEqual(['deployed']);
      expect(await hooksRun()).toEqual(['post-1', 'pre-1']);
      expect((await ok(release.helm('get manifest'))).stdout).toMatch(/^kind: Widget/m);
      expect((await ok(release.helm('get values'))).stdout).toContain('mine: 1');

      expect((await ok(deploy())).stderr).toContain('--label');
      expect(await release.data('random')).toEqual(random);
      await ok(release.helm('upgrade', folder));
      expect((await widget()).metadata.uid).toBe(metadata.uid);
      expect(leftovers(cluster.user)).toEqual([]);
      await ok(release.helm('uninstall'));
    },
  );

  it('holds back post-install hooks under --wait, and a bare rollback returns to that result', async () => {
    const { release, webhook, deploy, start, widget, hooksRun } = await operator('waits');
    const running = start('--wait', '--set=image=unready');
    await webhook.becomeReady();
    await running.until(async () => (await release.list('Pod')).length > 0 && (await widget()));
    expect(await hooksRun()).toEqual(['pre-1']);
    const [{ metadata }] = await release.list('Pod');
    await release.patch('Pod', metadata.name, { metadata: { annotations: { 'stand-in/behaviour': 'fine' } } });
    await ok(running.result);
    expect(await hooksRun()).toEqual(['post-1', 'pre-1']);

    await ok(deploy('--set=bare=true'));
    expect(await widget()).toBeUndefined();
    await ok(release.helm('rollback'));
    expect(await widget()).toBeDefined();
    expect(await release.history()).toEqual(['superseded', 'superseded', 'deployed']);
  });

  it('gives up after --timeout, finishes on the next run, and never holds a live object back', async () => {
    const { release, webhook, deploy, widget } = await operator('never');
    expect(await failed(deploy('--timeout=3s'))).toMatch(/webhook[^]*Widget \S+first|Widget \S+first[^]*webhook/);
    expect(await release.history()).toEqual(['failed']);
    await webhook.becomeReady();
    await ok(deploy());
    const { uid } = (await widget()).metadata;

    await webhook.becomeUnready();
    // Helm may fail at the webhook that is down, but only with the object in its hands.
    await deploy('--timeout=3s');
    expect((await widget()).metadata.uid).toBe(uid);
  });

  it('rolls back under --atomic --history-max 2, and uninstalls a first install', async () => {
    const stopped = await operator('stopped');
    const running = stopped.start(ATOMIC);
    await running.until(() => stopped.release.get('Service', 'hook'));
    running.signal('SIGINT');
    await failed(running.result);
    expect(await stopped.release.history()).toEqual([]);

    const { release, webhook, deploy, start, widget } = await operator('atomic');
    await ok(deploy('--set=bare=true'));
    webhook.allows = false;
    const refused = start(ATOMIC, '--history-max=2', '--set=bare=false,image=app');
    await refused.until(() => release.get('Deployment', 'operator'));
    await webhook.becomeReady();
    expect(await failed(refused.result)).toContain('denied the request');
    expect((await ok(release.helm('get values'))).stdout).toContain('bare: true');
    expect((await release.history()).at(-1)).toBe('deployed');
    expect([await widget(), await release.get('Deployment', 'operator')]).toEqual([undefined, undefined]);
  });

  it("does not overwrite a second person's upgrade during the wait", async () => {
    const { release, webhook, folder, deploy, start, widget } = await operator('raced');
    await ok(deploy('--set=bare=true'));
    const running = start(ATOMIC, '--set=bare=false,image=app');
    await running.until(() => release.get('Deployment', 'operator'));
    const theirs = () => release.helm('upgrade', folder, '--set=bare=true,claim=true');
    // While our revision is pending, Helm turns them away, and a rollback is their way past it.
    if ((await theirs()).status !== 0) {
      await ok(release.helm('rollback', '1'));
      await ok(theirs());
    }
    const [claims, revisions] = [await release.claims(), (await release.history()).length];
    await webhook.becomeReady();
    await failed(running.result);

    expect(Object.keys(claims)).toEqual(['files']);
    expect(await release.claims()).toEqual(claims);
    expect(await widget()).toBeUndefined();
    expect(await release.history()).toHaveLength(revisions);
    expect((await release.history()).at(-1)).toBe('deployed');
    expect((await ok(release.helm('get values'))).stdout).toContain('claim: true');
  });

  it('shows progress at a terminal, and prints one document for --output json', async () => {
    const { release, webhook, folder } = await operator('shown');
    const command = `helm-fixup ${release.args(DEPLOY, folder, '--output=json').join(' ')} > release.json`;
    const running = launch(cluster.user, 'script', ['--quiet', '--return', '--command', command, '/dev/null']);
    await running.until(({ stdout }) => /waiting for .*webhook/.test(stdout));
    await webhook.becomeReady();
    await ok(running.result);
    expect(JSON.parse(textOf(cluster.user.home, 'release.json')).version).toBe(1);
  });

  const writes = (pattern: RegExp) => (request: IncomingMessage) => isWrite(request) && pattern.test(request.url!);
  const STEPS: [string, NodeJS.Signals, (request: IncomingMessage, hasWidget: boolean) => boolean][] = [
    ['crds', 'SIGKILL', writes(/customresourcedefinitions\/widgets\./)],
    ['record', 'SIGKILL', writes(/\/secrets/)],
    ['objects', 'SIGINT', writes(/\/services/)],
    ['held', 'SIGKILL', writes(/\/widgets[/?]/)],
    ['manifest', 'SIGKILL', (request, hasWidget) => hasWidget && writes(/\/secrets/)(request)],
  ];

  it.for(STEPS)('finishes an install that was ended at: %s, by %s', async ([step, signal, isStep]) => {
    const { release, webhook, deploy, start, widget } = await operator(step);
    await webhook.becomeReady();
    let [hasWidget, reached] = [false, false];
    const flags = await relay(cluster.server, (request) => {
      if (!reached && isStep(request, hasWidget)) return ((reached = true), 'hang');
      hasWidget ||= writes(/\/widgets[/?]/)(request);
      return undefined;
    });
    const running = start('--label=team=web', ...flags);
    await running.until(() => reached);
    running.signalGroup(signal);
    await failed(running.result);
    const random = (await release.get('Secret', 'random'))?.data;

    await ok(deploy('--label=team=web', ...flags));
    expect((await widget()).metadata.labels.team).toBe('web');
    expect(await release.get('ConfigMap', 'installed')).toBeDefined();
    expect((await release.get('Secret', 'random')).data).toMatchObject(random ?? {});
    expect((await ok(release.helm('get manifest'))).stdout).toMatch(/^kind: Widget/m);
    expect((await release.history()).filter((status) => !/superseded|failed/.test(status))).toEqual(['deployed']);
  });
});
