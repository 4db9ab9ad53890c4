// A chart whose custom resource needs a webhook of the same release, and what an interruption leaves of its install.
import type { IncomingMessage } from 'node:http';
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { folderWith, textOf } from '../support/files.ts';
import { configMap, crd, object, widget } from '../support/objects.ts';
import { relay } from '../support/relay.ts';
import { historyOf, launch, leftovers } from '../support/running.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';
import { standInWebhook } from '../support/webhook.ts';

const hook = (when: string) =>
  configMap({
    name: `${when}-{{ .Release.Revision }}`,
    annotations: { 'helm.sh/hook': `${when}-install,${when}-upgrade` },
  });

function operatorFiles(name: string, caBundle: string, need: 'admission' | 'conversion') {
  const group = `${name}.example`;
  const clientConfig = { service: { name: 'hook', namespace: name }, caBundle };
  const rules = [{ apiGroups: [group], apiVersions: ['*'], resources: ['widgets'], operations: ['*'] }];
  const webhooks = [
    { name: `check.${group}`, clientConfig, rules, sideEffects: 'None', admissionReviewVersions: ['v1'] },
  ];
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const converting = {
    versions: ['v1', 'v2'].map((version) => ({ name: version, served: true, storage: version === 'v2', schema })),
    conversion: { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } },
  };
  return {
    'Chart.yaml': 'apiVersion: v2\nname: operator\nversion: 1.0.0\n',
    'crds/gadgets.yaml': crd(group, { kind: 'Gadget' }),
    'templates/crd.yaml': crd(group, { spec: need === 'conversion' ? converting : {} }),
    'templates/service.yaml': object('v1', 'Service', 'hook', { spec: { ports: [{ port: 443 }] } }),
    'templates/webhook.yaml':
      need === 'admission'
        ? object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', name, { webhooks })
        : '',
    'templates/widget.yaml': `{{ if not .Values.bare }}\n${widget(group)}{{ end }}\n`,
    'templates/random.yaml': configMap('random', { value: 'x{{ randAlphaNum 20 }}' }),
    'templates/pre.yaml': hook('pre'),
    'templates/post.yaml': hook('post'),
  };
}

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const ATOMIC = helm === 'helm3' ? '--atomic' : '--rollback-on-failure';

  /** `name` names the release, its namespace and its API group. */
  async function operator(name: string, need: 'admission' | 'conversion' = 'admission') {
    const { user } = cluster;
    await user.kubectl(['create', 'namespace', name]);
    const webhook = await standInWebhook(user, name, 'hook');
    const chart = folderWith(operatorFiles(name, webhook.caBundle, need));
    const args = (...flags: string[]) => ['upgrade', '--install', name, chart, '-n', name, ...flags];
    return {
      webhook,
      args,
      deploy: (...flags: string[]) => user.run('helm-fixup', args(...flags)),
      widget: () => user.live(`widgets.v1.${name}.example/first`, name),
      history: () => historyOf(user, name, name),
    };
  }

  it.for(['admission', 'conversion'] as const)('waits for a webhook for %s that answers late', async (need) => {
    const { user } = cluster;
    const { webhook, args, deploy, widget, history } = await operator(need, need);
    const running = launch(user, 'helm', ['fixup', ...args('--label', 'team=web', '--set', 'mine=1')]);
    await running.until(({ stdout }) => stdout.includes('REVISION: 1'));
    const random = (await user.live('configmap/random', need)).data;
    expect(await widget()).toBeUndefined();
    await webhook.becomeReady();
    const { stderr } = await ok(running.result);

    expect(stderr).toContain(`a second step adds what needs the release's own webhook: Widget ${need}/first`);
    const { metadata } = await widget();
    expect(metadata.labels.team).toBe('web');
    expect((await user.live('configmap/random', need)).data).toEqual(random);
    const maps = (await user.kubectl(['get', 'configmaps', '-n', need, '-o', 'name'])).stdout;
    expect(maps.match(/(?:pre|post)-\d/g)).toEqual(['post-1', 'pre-1']);
    expect((await ok(user.helm('get', 'values', need, '-n', need))).stdout).toContain('mine: 1');

    expect((await ok(deploy())).stderr).toContain('reused from revision 2: --label');
    expect((await widget()).metadata.uid).toBe(metadata.uid);
    expect(await history()).toEqual(['superseded', 'superseded', 'deployed']);
    expect(leftovers(user)).toEqual([]);
  });

  it('gives up after --timeout, finishes on the next run, and never holds a live object back', async () => {
    const { user } = cluster;
    const { webhook, deploy, widget, history } = await operator('never');
    expect(await failed(deploy('--timeout=3s'))).toMatch(
      /webhook did not answer within 3s, so Widget never\/first could not be created: .*no endpoints available/,
    );
    await webhook.becomeReady();
    await ok(deploy());
    const { uid } = (await widget()).metadata;
    const revisions = (await history()).length;

    await user.kubectl(['delete', 'endpointslice/hook', '-n', 'never']);
    // Helm may fail at the webhook that is down, but only with the object in its hands.
    expect((await deploy('--timeout=3s')).stderr).not.toContain('second step');
    expect((await widget()).metadata.uid).toBe(uid);
    expect(await history()).toHaveLength(revisions + 1);
    expect(webhook.admitted).not.toContain('DELETE first');
  });

  it('undoes both steps under --atomic', async () => {
    const { user } = cluster;
    const { webhook, args, deploy, widget } = await operator('atomic');
    const values = () => user.helm('get', 'values', 'atomic', '-n', 'atomic');
    const running = launch(user, 'helm-fixup', (await operator('stopped')).args(ATOMIC));
    await running.until(({ stdout }) => stdout.includes('REVISION: 1'));
    running.signal('SIGINT');
    expect(await failed(running.result)).toContain('stopped by SIGINT; the release was uninstalled');
    expect(await failed(user.helm('status', 'stopped', '-n', 'stopped'))).toContain('not found');

    await ok(deploy('--set', 'bare=true'));
    webhook.allows = false;
    const refused = launch(user, 'helm-fixup', args(ATOMIC, '--set', 'bare=false'));
    await refused.until(({ stdout }) => stdout.includes('REVISION: 2'));
    await webhook.becomeReady();
    expect(await failed(refused.result)).toMatch(/denied the request[^]*the release was rolled back to revision 1/);
    expect((await ok(values())).stdout).toContain('bare: true');
    expect(await widget()).toBeUndefined();
  });

  it('shows progress at a terminal, and prints one document for --output json', async () => {
    const { webhook, args } = await operator('shown');
    const command = `helm-fixup ${args('--output=json').join(' ')} > release.json`;
    const running = launch(cluster.user, 'script', ['--quiet', '--return', '--command', command, '/dev/null']);
    await running.until(({ stdout }) => /waiting for the release's webhook .* \(\d+ s of 5m\)/.test(stdout));
    await webhook.becomeReady();
    await ok(running.result);
    expect(JSON.parse(textOf(cluster.user.home, 'release.json')).version).toBe(2);
  });

  const isWrite = ({ method, url }: IncomingMessage) => method !== 'GET' && !url!.includes('dryRun');
  const STEPS: [string, NodeJS.Signals, (request: IncomingMessage, waited: boolean) => boolean][] = [
    ['checks', 'SIGKILL', ({ url }) => url!.includes('dryRun')],
    ['crds', 'SIGKILL', (request) => isWrite(request) && request.url!.includes('fieldManager=helm-fixup')],
    ['adoption', 'SIGKILL', (request) => isWrite(request) && request.url!.includes('/widgets.')],
    ['first-step', 'SIGTERM', (request) => isWrite(request) && request.url!.includes('/services')],
    ['wait', 'SIGKILL', ({ url }) => url!.includes('/widgets?dryRun')],
    ['second-start', 'SIGKILL', ({ url }, waited) => waited && url!.includes('/secrets')],
    ['second-step', 'SIGTERM', (request) => isWrite(request) && /\/widgets[/?]/.test(request.url!)],
  ];

  it.for(STEPS)('loses nothing where it is ended at: %s, by %s', async ([step, signal, isStep]) => {
    const { user, server } = cluster;
    const { webhook, args, deploy, widget, history } = await operator(step);
    await webhook.becomeReady();
    let [waited, reached] = [false, false];
    const flags = await relay(server, (request) => {
      waited ||= request.url!.includes('/widgets?dryRun');
      if (reached || !isStep(request, waited)) return undefined;
      reached = true;
      return 'hang';
    });
    const before = leftovers(user);
    const running = launch(user, 'helm-fixup', args('--label=team=web', ...flags));
    await running.until(() => reached);
    if (signal === 'SIGKILL') running.signalGroup(signal);
    else running.signal(signal);
    await failed(running.result);
    if (signal === 'SIGTERM') expect(leftovers(user)).toEqual(before);

    await ok(deploy('--label=team=web'));
    expect((await widget()).metadata.labels.team).toBe('web');
    expect(await user.crds(`.${step}.example`)).toHaveLength(2);
    expect((await history()).filter((status) => status !== 'superseded' && status !== 'failed')).toEqual(['deployed']);
  });
});
