import { describe, expect, it } from 'vitest';
import { TOKENS } from '../../scripts/support/api-server.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { claim, configMap, crd, deployment, namespace, object, stream, widget } from '../support/objects.ts';
import { relay } from '../support/relay.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  let releases = 0;

  /** A release that owns a Namespace, a CRD with an object, and a volume claim. */
  async function owner() {
    const { user } = cluster;
    const name = `r${++releases}`;
    const [own, group] = [`${name}-own`, `${name}.example`];
    const base = [namespace(own), crd(group), claim('data'), configMap('settings')];
    const chart = chartOf([...base, widget(group)]);
    const upgrade = (args: string[], from = chart, flags: string[] = []) =>
      user.fixed(['upgrade', name, from, '-n', name, ...flags], args);
    await user.kubectl(['create', 'namespace', `${name}-new`]);
    await ok(user.fixed(['install', name, chartOf(base), '-n', name, '--create-namespace']));
    await user.established(`widgets.${group}`);
    await ok(upgrade([]));
    const objects = [`namespace/${own}`, `crd/widgets.${group}`, `widgets.${group}/first`, 'pvc/data'];
    const uids = () => Promise.all(objects.map(async (each) => (await user.live(each, name))?.metadata.uid));
    const before = await uids();
    expect(before).not.toContain(undefined);
    return { name, own, group, base, upgrade, expectIntact: async () => expect(await uids()).toEqual(before) };
  }

  it.for([
    ['dropping the Namespace', '--drop=Namespace/*', /Namespace r\d+-own/],
    ['dropping the claim', '--drop=PersistentVolumeClaim/data', /PersistentVolumeClaim r\d+\/data/],
    ['dropping the custom resource', '--drop=Widget/first', /Widget r\d+\/first/],
    ['splitting the CRD out', '--crds=omit', /CustomResourceDefinition widgets/],
    ['moving the Namespace', '--move=NAME-own=NAME-other', /Namespace r\d+-own/],
    ['moving the claim', '--move=NAME=NAME-new', /PersistentVolumeClaim r\d+\/data/],
    ['--crds only on the main release', '--crds=only', /PersistentVolumeClaim r\d+\/data/],
  ] as const)('refuses %s, and its way out loses nothing', async ([, option, named]) => {
    const { name, upgrade, expectIntact } = await owner();
    const args = [option.replaceAll('NAME', name)];
    const refusal = await failed(upgrade(args));
    expect(refusal).toContain('refused: this upgrade would delete');
    expect(refusal).toMatch(named);
    await expectIntact();
    await cluster.user.follow(refusal);
    await ok(upgrade(args));
    await expectIntact();
  });

  it('lets one upgrade with --protect clear the way for a drop, and warns of rollbacks', async () => {
    const { upgrade, expectIntact } = await owner();
    await ok(upgrade(['--protect']));
    const { stderr } = await ok(upgrade(['--crds=omit', '--drop=Namespace/*', '--drop=PersistentVolumeClaim/*']));
    expect(stderr).toMatch(/takes .*CustomResourceDefinition.* out of the release.*never roll back past this revision/);
    await expectIntact();
  });

  it('is right that Helm would have deleted them', async () => {
    const { name, group, upgrade } = await owner();
    await ok(upgrade(['--drop=PersistentVolumeClaim/*', '--crds=omit', '--no-guard']));
    expect([await cluster.user.live('pvc/data', name), await cluster.user.live(`crd/widgets.${group}`)]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('refuses a chart that has lost its CRD, whatever our options, and although the ownership labels are gone', async () => {
    const { group, base, upgrade, expectIntact } = await owner();
    await cluster.user.kubectl(['replace', '-f', '-'], crd(group));
    expect(await failed(upgrade([], chartOf(base.filter((text) => text !== crd(group)))))).toContain(
      `would delete CustomResourceDefinition widgets.${group}`,
    );
    await expectIntact();
  });

  it('judges what a chained program leaves', async () => {
    const { upgrade, expectIntact } = await owner();
    const folder = folderWith({ 'one.yaml': configMap('settings') });
    expect(await failed(upgrade(['--then=cat', `--then-arg=${folder}/one.yaml`]))).toContain('refused');
    await expectIntact();
  });

  it('goes by the deployed revision after a failed upgrade', async () => {
    const { group, base, upgrade, expectIntact } = await owner();
    const withoutClaim = [...base.filter((text) => text !== claim('data')), widget(group)];
    await failed(upgrade(['--no-guard'], chartOf([...withoutClaim, configMap('Not_A_Name')])));
    await expectIntact();
    expect(await failed(upgrade([], chartOf(withoutClaim)))).toMatch(/would delete PersistentVolumeClaim/);
  });

  it('refuses an upgrade that forgets the --move of the install', async () => {
    const { user } = cluster;
    const chart = chartOf([claim({ name: 'data', namespace: 'default' })]);
    await ok(
      user.fixed(['upgrade', '--install', 'moved', chart, '-n', 'moved', '--create-namespace'], ['--move=default']),
    );
    expect(await failed(user.fixed(['upgrade', 'moved', chart, '-n', 'moved']))).toMatch(
      /would delete PersistentVolumeClaim moved\/data[^]*such as --move/,
    );
    expect(await user.live('pvc/data', 'moved')).toBeDefined();
  });

  it("refuses an upgrade whose --namespace contradicts Helm's", async () => {
    const { name, upgrade, expectIntact } = await owner();
    expect(await failed(upgrade([`--namespace=${name}-new`]))).toContain(
      `our namespace is ${name}-new, but Helm's is ${name}`,
    );
    await expectIntact();
  });

  it('lets an upgrade remove a Deployment and a ServiceMonitor, and omit CRDs that it never held', async () => {
    const { user } = cluster;
    const definition = crd('monitoring.coreos.com', { kind: 'ServiceMonitor' });
    await user.kubectl(['create', '-f', '-'], definition);
    await user.established('servicemonitors.monitoring.coreos.com');
    const monitor = object('monitoring.coreos.com/v1', 'ServiceMonitor', 'web');
    await ok(
      user.fixed(
        ['install', 'usual', chartOf([definition, deployment('web'), monitor, configMap('a')])],
        ['--crds=omit'],
      ),
    );
    await ok(user.fixed(['upgrade', 'usual', chartOf([definition, configMap('a')])], ['--crds=omit']));
    expect([await user.live('deployment/web'), await user.live('servicemonitor/web')]).toEqual([undefined, undefined]);
    expect(await user.live('crd/servicemonitors.monitoring.coreos.com')).toBeDefined();
  });

  it('only warns of another object that we drop', async () => {
    const { upgrade } = await owner();
    expect((await ok(upgrade(['--drop=ConfigMap/settings']))).stderr).toMatch(
      /warning: ConfigMap .*deletes the live ConfigMap/,
    );
  });

  it("reads with Helm's own identity, and takes forbidden as a refusal", async () => {
    const { user, server } = cluster;
    const { name, upgrade, expectIntact } = await owner();
    await ok(upgrade(['--protect']));
    await user.kubectl(['create', 'role', 'releases', '-n', name, '--verb=*', '--resource=secrets,configmaps']);
    await user.kubectl(['create', 'rolebinding', 'releases', '-n', name, '--role=releases', '--user=limited']);
    const direct = ['--kubeconfig=/dev/null', `--kube-apiserver=${server.url}`, `--kube-ca-file=${server.caFile}`];
    for (const flags of [
      ['--kube-context=limited'],
      ['--kube-as-user=limited'],
      [...direct, `--kube-token=${TOKENS.limited}`],
    ]) {
      expect(await failed(upgrade(['--crds=omit'], undefined, flags))).toMatch(
        /refused: .*cannot be checked.*forbidden: User "limited"/,
      );
    }
    await ok(upgrade(['--crds=omit'], undefined, [...direct, `--kube-token=${TOKENS.admin}`]));
    await expectIntact();
  });
});

describe('in a pipe', () => {
  const cluster = useCluster('helm3');
  const omit = (input: string, flags: string[]) =>
    cluster.user.run('helm-fixup', ['-n', 'default', '--crds=omit', ...flags], { input });

  it('takes no cluster from the current context', async () => {
    expect(await failed(omit(crd('absent.example'), []))).toMatch(/cluster is not known[^]*--no-guard/);
  });

  it('passes what is absent, of a kind that is not served, or marked', async () => {
    const { user } = cluster;
    await ok(
      omit(stream(crd('absent.example'), widget('absent.example')), ['--kube-context=admin', '--drop=Widget/*']),
    );
    await user.kubectl(['create', '-f', '-'], crd('live.example'));
    await user.follow(await failed(omit(crd('live.example'), ['--kube-context=admin'])));
    await ok(omit(crd('live.example'), ['--kube-context=admin']));
  });

  it('takes no 404 of something that is no API server for an absent object', async () => {
    const refusal = await failed(omit(crd('absent.example'), await relay(cluster.server, () => 404)));
    expect(refusal).toMatch(/refused: .*HTTP 404/);
  });

  it('refuses where the server never answers', async () => {
    const refusal = await failed(omit(crd('absent.example'), await relay(cluster.server, () => 'hang')));
    expect(refusal).toMatch(/refused: .*gave no answer in 60 s/);
  });

  it('refuses where the server is down', async () => {
    await cluster.server.kill();
    expect(await failed(omit(crd('absent.example'), ['--kube-context=admin']))).toMatch(/refused: .*cannot be reached/);
  });
});
