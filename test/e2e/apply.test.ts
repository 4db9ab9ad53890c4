import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { rootCertificates } from 'node:tls';
import { describe, expect, it } from 'vitest';
import { TOKENS, type ApiServer } from '../../scripts/support/api-server.ts';
import { PROGRAM } from '../../scripts/support/paths.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { configMap, conversion, crd, INJECT, stream, widget } from '../support/objects.ts';
import { isWrite, relay } from '../support/relay.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const APPLY = ['--crds=apply'];
const WIDER = { properties: { size: { type: 'integer' }, colour: { type: 'string' } } };
const many = (group: string) => stream(...[...'abcdefghij'].map((letter) => crd(group, { kind: `Kind${letter}` })));
const fieldsOf = (live: any) => Object.keys(live.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties);

/** The flags for a relay that stops the server at the fifth write. */
function stoppingMidway(server: ApiServer) {
  let writes = 0;
  return relay(server, async (request) => void (isWrite(request) && ++writes === 5 && (await server.kill())));
}

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const deploy = (release: string, manifests: string[], args = APPLY, flags: string[] = []) =>
    cluster.user.fixed(['upgrade', '--install', release, chartOf(manifests), ...flags], args);

  it('installs a CRD and its object in one command, and uninstall leaves the CRD', async () => {
    const { user } = cluster;
    const install = ['install', 'jobs', example('charts/queue-operator')];
    expect(await failed(user.fixed(install))).toMatch(/or --crds apply[^]*no matches for kind "Queue"/);
    await ok(user.fixed(install, APPLY));
    expect((await user.live('queue/jobs')).spec).toEqual({ partitions: 3 });
    await ok(user.helm('uninstall', 'jobs'));
    expect((await user.live('crd/queues.queue.example')).metadata.managedFields).toContainEqual(
      expect.objectContaining({ manager: 'helm-fixup', operation: 'Apply' }),
    );
  });

  it('brings a changed schema, and writes nothing where there is no change', async () => {
    const live = () => cluster.user.live('crd/widgets.schema.example');
    await ok(deploy('schema', [crd('schema.example')]));
    await ok(deploy('schema', [crd('schema.example', WIDER)]));
    expect(fieldsOf(await live())).toEqual(['colour', 'size']);
    const flags = await relay(cluster.server, ({ method, url }) =>
      method === 'PATCH' && url!.includes('customresourcedefinitions') ? 400 : undefined,
    );
    await ok(deploy('schema', [crd('schema.example', WIDER)], APPLY, flags));
  });

  it.for([
    'template',
    'template --dry-run=server',
    'install --dry-run',
    'install --dry-run=server',
    'upgrade --install --dry-run=client',
  ])('writes nothing under %s', async (words) => {
    const { stderr } = await ok(
      cluster.user.fixed([...words.split(' '), 'dry', chartOf([crd('dry.example'), configMap('dry')])], APPLY),
    );
    expect(stderr).toContain('--crds apply wrote nothing');
    expect(await cluster.user.live('crd/widgets.dry.example')).toBeUndefined();
  });

  it('takes over the CRDs of a release in one upgrade, and their objects survive', async () => {
    const { user } = cluster;
    const manifests = [crd('owned.example'), configMap('owned')];
    await ok(deploy('owned', manifests, []));
    await user.established('widgets.owned.example');
    await user.kubectl(['create', '-f', '-'], widget('owned.example'));
    expect((await ok(deploy('owned', manifests))).stderr).toContain('never roll back past this revision');
    await ok(deploy('owned', manifests));
    // An upgrade that forgets the option takes the CRD back, and must take its mark too.
    await ok(deploy('owned', manifests, []));
    await ok(user.helm('uninstall', 'owned'));
    expect(await user.live('widgets.owned.example/first')).toBeDefined();
    expect((await user.live('crd/widgets.owned.example')).metadata.annotations['helm.sh/resource-policy']).toBe('keep');
  });

  it("refuses another release's CRD, until its way out is followed", async () => {
    await ok(deploy('theirs', [crd('theirs.example')], []));
    const refusal = await failed(deploy('ours', [crd('theirs.example', WIDER)]));
    expect(refusal).toContain('belongs to the release theirs in default');
    expect(fieldsOf(await cluster.user.live('crd/widgets.theirs.example'))).toEqual(['size']);
    await ok(cluster.user.run('sh', ['-c', /run: (kubectl .*)/.exec(refusal)![1]]));
    await ok(deploy('ours', [crd('theirs.example', WIDER)]));
  });

  it.for([
    ['a changed scope', crd('whole.example', { spec: { scope: 'Cluster' } }), /spec.scope.*immutable/],
    [
      'an invalid schema',
      crd('whole.example', { properties: { size: { type: 'whole' } } }),
      /Unsupported value: "whole"/,
    ],
  ] as const)("changes nothing at %s, and shows the server's reason", async ([, bad, reason]) => {
    await ok(deploy('whole', [crd('whole.example')]));
    const refusal = await failed(deploy('whole', [crd('another.example'), bad]));
    expect(refusal).toMatch(reason);
    expect(refusal).toContain('no CRD was written');
    expect(await cluster.user.live('crd/widgets.another.example')).toBeUndefined();
  });

  it.for(['--then=false', '--report=/dev/full', '--crds-out=/dev/null/crds'])(
    'writes nothing when %s fails',
    async (option) => {
      await failed(deploy('late', [crd('late.example'), configMap('late')], [...APPLY, option]));
      expect(await cluster.user.live('crd/widgets.late.example')).toBeUndefined();
    },
  );

  it('serves several releases that apply the same CRDs at once', async () => {
    const names = ['one', 'two', 'three', 'four'];
    const shared = ['Widget', 'Gadget', 'Gizmo'].map((kind) => crd('shared.example', { kind }));
    await Promise.all(names.map((name) => ok(deploy(name, [...shared, widget('shared.example', name)]))));
    expect(
      (await cluster.user.kubectl(['get', 'widgets.shared.example', '-o', 'name'])).stdout.trim().split('\n'),
    ).toHaveLength(4);
  });

  describe('stores no release, and the next run completes', () => {
    const manifestsOf = (release: string) => [many(`${release}.example`), configMap(release)];
    async function expectRecovery(release: string) {
      const { user } = cluster;
      const group = `${release}.example`;
      expect(await failed(user.helm('status', release))).toContain('release: not found');
      expect((await user.crds(group)).length).toSatisfy((count: number) => count < 10);
      await ok(deploy(release, manifestsOf(release)));
      expect(await user.crds(group)).toHaveLength(10);
      expect(await user.live(`configmap/${release}`)).toBeDefined();
    }

    it('after being killed in the middle', async () => {
      // A chained program runs before the apply, and its parent is the process to kill.
      const folder = folderWith({ tell: '#!/bin/sh\necho $PPID > "$0.pid"\ncat\n' });
      let writes = 0;
      const flags = await relay(cluster.server, (request) => {
        if (!isWrite(request) || ++writes < 5) return undefined;
        if (writes === 5) process.kill(Number(textOf(folder, 'tell.pid')), 'SIGKILL');
        return 'hang';
      });
      const error = await failed(deploy('killed', manifestsOf('killed'), [...APPLY, `--then=${folder}/tell`], flags));
      expect(error).toMatch({ helm3: /signal: killed/, helm4: /plugin "helm-fixup" exited with error/ }[helm]);
      await expectRecovery('killed');
    });

    it('after the server stops in the middle', async () => {
      const error = await failed(
        deploy('stopped', manifestsOf('stopped'), APPLY, await stoppingMidway(cluster.server)),
      );
      expect(error).toMatch(/some CRDs may be written.*cannot be reached/);
      await cluster.server.resume();
      await expectRecovery('stopped');
    });
  });
});

describe('with --kube-context', () => {
  const cluster = useCluster('helm3');
  const apply = (input: string, flags = ['--kube-context=admin']) =>
    cluster.user.run('helm-fixup', ['-n', 'default', ...APPLY, ...flags], { input });
  const countOf = async (group: string) => (await cluster.user.crds(group)).length;
  const bundleOf = async (group: string) =>
    (await cluster.user.live(`crd/widgets.${group}`)).spec.conversion.webhook.clientConfig.caBundle;

  it('is a usage error without it', async () => {
    expect(await apply(crd('none.example'), [])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('--crds apply needs a cluster'),
    });
  });

  it.for([undefined, 'Cg==', btoa(rootCertificates[1])])('keeps a caBundle that was injected', async (shipped) => {
    const group = `ca${shipped?.length ?? 0}.example`;
    const definition = crd(group, {
      annotations: { [INJECT]: 'default/serving' },
      spec: conversion('default', shipped),
    });
    const injected = btoa(rootCertificates[0]);
    await ok(apply(definition));
    const patch = JSON.stringify({ spec: conversion('default', injected) });
    await cluster.user.kubectl([
      'patch',
      `crd/widgets.${group}`,
      '--type=merge',
      '--field-manager=cainjector',
      '-p',
      patch,
    ]);
    await ok(apply(definition));
    expect(await bundleOf(group)).toBe(injected);
  });

  it('takes what it stripped off a live CRD, but not a repair that someone made there', async () => {
    const broken = (group: string, value = '$(CERTIFICATE_NAMESPACE)/$(CERTIFICATE_NAME)') =>
      crd(group, { annotations: { [INJECT]: value, note: 'stays' } });
    await cluster.user.kubectl(
      ['create', '-f', '-'],
      stream(broken('bad.example'), broken('mended.example', 'default/serving')),
    );
    await ok(apply(stream(broken('bad.example'), broken('mended.example'))));
    // In a pipe the CRDs may be leaving a release that we cannot see.
    const common = { note: 'stays', 'helm.sh/resource-policy': 'keep' };
    expect((await cluster.user.live('crd/widgets.bad.example')).metadata.annotations).toEqual(common);
    expect((await cluster.user.live('crd/widgets.mended.example')).metadata.annotations).toEqual({
      ...common,
      [INJECT]: 'default/serving',
    });
  });

  it('signs in by a credential plugin, and needs only get, create and patch', async () => {
    const { user, server } = cluster;
    await user.kubectl([
      'create',
      'clusterrole',
      'crds',
      '--verb=get,create,patch',
      '--resource=customresourcedefinitions',
    ]);
    await user.kubectl(['create', 'clusterrolebinding', 'crds', '--clusterrole=crds', '--user=limited']);
    const apiVersion = 'client.authentication.k8s.io/v1';
    const credential = JSON.stringify({ apiVersion, kind: 'ExecCredential', status: { token: TOKENS.limited } });
    const config = JSON.parse(textOf(server.kubeconfig));
    config.users = [{ name: 'limited', user: { exec: { apiVersion, command: 'echo', args: [credential] } } }];
    const kubeconfig = join(folderWith({ config: JSON.stringify(config) }), 'config');
    const flags = ['--crds=apply', `--kubeconfig=${kubeconfig}`, '--kube-context=limited'];
    await ok(user.run('helm-fixup', flags, { input: crd('plugin.example') }));
    expect(await user.live('crd/widgets.plugin.example')).toBeDefined();
  });

  it('tries again after a 429 or a passing 5xx', async () => {
    const statuses = [429, undefined, 503, undefined, 500, 429, undefined, 502];
    await ok(
      apply(
        many('retry.example'),
        await relay(cluster.server, (request) => (isWrite(request) ? statuses.shift() : undefined)),
      ),
    );
    expect([statuses.length, await countOf('retry.example')]).toEqual([0, 10]);
  });

  it('judges a narrower CRD by its objects although discovery lags behind it', async () => {
    await ok(apply(crd('lagging.example', WIDER)));
    await cluster.user.kubectl(['create', '-f', '-'], widget('lagging.example'));
    const statuses = [404, 404];
    const flags = await relay(cluster.server, ({ url, headers }) => {
      // The older form of discovery has a request for each group.
      if (url === '/apis') headers.accept = 'application/json';
      return url === '/apis/lagging.example/v1' ? statuses.shift() : undefined;
    });
    await ok(apply(crd('lagging.example'), flags));
    expect([statuses, fieldsOf(await cluster.user.live('crd/widgets.lagging.example'))]).toEqual([[], ['size']]);
  });

  it('completes on the next run after being killed in the middle', async () => {
    let writes = 0;
    const flags = await relay(cluster.server, (request) =>
      isWrite(request) && ++writes > 4 ? (child.kill('SIGKILL'), 'hang') : undefined,
    );
    const child = spawn(PROGRAM, ['-n', 'default', ...APPLY, ...flags], { env: cluster.user.env });
    child.stdin.end(many('killed.example'));
    expect(await Promise.all([text(child.stdout), once(child, 'close')])).toEqual(['', [null, 'SIGKILL']]);
    expect(await countOf('killed.example')).toBeLessThanOrEqual(4);
    await ok(apply(many('killed.example')));
    expect(await countOf('killed.example')).toBe(10);
  });

  it('fails cleanly when the server stops in the middle, and completes on the next run', async () => {
    const result = await apply(many('stopped.example'), await stoppingMidway(cluster.server));
    expect(result).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^[^\n]*some CRDs may be written.*cannot be reached.*\n$/),
    });
    await cluster.server.resume();
    await ok(apply(many('stopped.example')));
    expect(await countOf('stopped.example')).toBe(10);
  });
});

describe('on a server that holds a new CRD back for five seconds, as one of several does', () => {
  const cluster = useCluster('helm3', ['--apiserver-count=2']);

  it('gets a CRD served that a restart left half established, and leaves no annotation on it', async () => {
    const { user, server } = cluster;
    const name = 'crd/widgets.stalled.example';
    const manifest = crd('stalled.example');
    await user.kubectl(['apply', '--server-side', '--field-manager=helm-fixup', '-f', '-'], manifest);
    await user.kubectl(['wait', '--for=condition=NamesAccepted', name]);
    await server.kill();
    await server.resume();
    const before = await user.live(name);
    expect(before.status.conditions).toContainEqual(expect.objectContaining({ type: 'Established', status: 'False' }));
    await ok(user.fixed(['install', 'stalled', chartOf([manifest, widget('stalled.example')])], APPLY));
    expect(await user.live('widgets.stalled.example/first')).toBeDefined();
    const after = await user.live(name);
    expect([after.metadata.annotations, after.spec]).toEqual([before.metadata.annotations, before.spec]);
  });
});
