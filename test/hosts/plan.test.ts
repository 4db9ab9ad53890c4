// One plan for every verb: checks come before writes, hooks get every fix, and the result is an ordinary release.
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { crd } from '../support/objects.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';
import { binding, chart, claimSpec, job, make, Scenario, workload } from './plan-scenario.ts';

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  it('mirrors the images of every hook, and leaves a release that plain Helm can test, upgrade, roll back and uninstall', async () => {
    const release = await Scenario.create(cluster, 'hooks');
    await release.create(make('ConfigMap', 'found', { data: { word: 'looked-up' } }));
    const hooks = ['pre-install', 'post-install', 'test', 'pre-delete', 'post-delete'];
    const app = chart(
      [
        ...hooks.map((event) => job(event, `upstream.example/${event}:1`, { 'helm.sh/hook': event })),
        workload('Deployment', 'web', { image: 'upstream.example/web:1' }),
        `apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data:
  word: {{ (lookup "v1" "ConfigMap" .Release.Namespace "found").data.word }}
  mine: {{ .Values.mine | quote }}
  braces: '{{ "{{ .Alert }}" }}'
`,
        `apiVersion: v1
kind: ConfigMap
metadata: { name: hooked, annotations: { helm.sh/hook: pre-install } }
data: { braces: '{{ "{{ .Alert }}" }}' }
`,
      ],
      {
        'templates/NOTES.txt': 'Revision {{ .Release.Revision }} keeps {{ "{{ this }}" }}.',
        'charts/sub/Chart.yaml': 'apiVersion: v2\nname: sub\nversion: 1.0.0\n',
        'charts/sub/values.yaml': 'tag: seven\n',
        'charts/sub/templates/job.yaml': JSON.stringify(
          job('sub', 'upstream.example/sub:{{ .Values.tag }}', { 'helm.sh/hook': 'post-install' }),
        ),
      },
    );
    const images = async () =>
      [...new Set((await release.list('Pod')).map(({ spec }) => spec.containers[0].image))].sort();
    const mirrored = (...names: string[]) =>
      names.sort().map((name) => expect.stringMatching(`^mirror\\.example/.*${name}:`));

    const { stdout, diff } = await release.announced('install', app, '--registry=mirror.example', '--set=mine=1');
    expect(stdout).toContain('Revision 1 keeps {{ this }}.');
    expect(diff).toContain(`hook: Job ${release.namespace}/pre-install (pre-install)`);
    expect((await release.get('ConfigMap', 'settings')).data).toEqual({
      word: 'looked-up',
      mine: '1',
      braces: '{{ .Alert }}',
    });
    expect((await release.get('ConfigMap', 'hooked')).data).toEqual({ braces: '{{ .Alert }}' });
    await ok(release.helm('test'));
    expect(await images()).toEqual(mirrored('post-install', 'pre-install', 'sub', 'test', 'web'));

    await ok(release.helm('upgrade', app, '--reuse-values'));
    expect((await release.get('ConfigMap', 'settings')).data.mine).toBe('1');
    await ok(release.helm('rollback'));
    await release.settled();
    await ok(release.helm('uninstall'));
    expect((await images()).filter((image) => !image.includes('web'))).toEqual(mirrored(...hooks, 'sub'));
  });

  it('writes nothing where a flag is mistyped or a value is missing', async () => {
    const release = await Scenario.create(cluster, 'checks');
    const app = chart([make('ConfigMap', 'settings', { data: { a: 'x{{ required `give a` .Values.a }}' } })], {
      'crds/widgets.yaml': crd(`${release.namespace}.example`),
    });
    const written = async () => Object.keys(await release.state()).filter((name) => !/default|kube-root-ca/.test(name));
    expect(await failed(release.fixup('install', app))).toContain('give a');
    expect(await failed(release.fixup('install', app, '--set=a=1', '--dryrun'))).toContain('--dryrun');
    await ok(release.fixup('install', app, '--set=a=1', '--dry-run=server'));
    expect(await written()).toEqual([]);
  });

  it('shows a diff to a user who may only read', async () => {
    const release = await Scenario.create(cluster, 'reader');
    const web = (image: string) => chart([workload('Deployment', 'web', { image })]);
    await release.install(web('app:1'));
    await release.create(
      make('Role', 'reader', { rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }] }),
    );
    await release.create({ ...binding('reader', 'reader'), subjects: [{ kind: 'User', name: 'limited' }] });
    const { stdout } = await ok(release.fixup('diff upgrade', web('app:2'), '--kube-context=limited'));
    expect(stdout.match(/^ {4}[-+] .*/gm)?.map((line) => line.replace(/[-\s]+/g, ' ').trim())).toEqual([
      'image: app:1',
      '+ image: app:2',
    ]);
  });

  it('rolls back and uninstalls without losing what holds data', async () => {
    const release = await Scenario.create(cluster, 'back');
    const group = `${release.namespace}.example`;
    const first = [make('ConfigMap', 'settings'), make('ConfigMap', 'marked')];
    const second = chart([
      ...first,
      make('ConfigMap', 'later'),
      crd(group),
      make('PersistentVolumeClaim', 'files', { spec: claimSpec() }),
    ]);
    await release.install(chart(first));
    await release.upgrade(second);
    const { uid } = (await release.create(make('Widget', 'theirs', { apiVersion: `${group}/v1` }))).metadata;
    const claims = await release.claims();

    await release.announced('rollback');
    expect(await release.get('ConfigMap', 'later')).toBeUndefined();
    expect(await release.claims()).toEqual(claims);
    await release.upgrade(second);
    expect(await release.refused('uninstall')).toContain(`widgets.${group}`);

    const keep = { metadata: { annotations: { 'helm.sh/resource-policy': 'keep' } } };
    await release.patch('CustomResourceDefinition', `widgets.${group}`, keep);
    await release.patch('ConfigMap', 'marked', keep);
    const { stderr } = await release.announced('uninstall');
    expect(stderr).toContain(`PersistentVolumeClaim ${release.namespace}/files`);
    expect(await release.get('ConfigMap', 'marked')).toBeDefined();
    expect((await release.get('Widget', 'theirs')).metadata.uid).toBe(uid);
    expect(await release.history()).toEqual([]);
  });
});
