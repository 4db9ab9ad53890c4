// install, upgrade and template as a front for Helm: its command line, its output, its signals.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tool } from '../../scripts/support/tools.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith, textOf } from '../support/files.ts';
import { configMap, crd, deployment, object } from '../support/objects.ts';
import { registryOf } from '../support/registry.ts';
import { serve } from '../support/relay.ts';
import { historyOf, launch, leftovers } from '../support/running.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const CHART_YAML = 'apiVersion: v2\nname: app\nversion: 1.0.0\n';
const app = (more: Record<string, string> = {}) =>
  folderWith({
    'Chart.yaml': CHART_YAML,
    'templates/map.yaml': configMap('{{ .Release.Name }}', { said: 'is {{ .Values.a }}{{ .Values.b }}' }),
    ...more,
  });

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const fixup = (...args: string[]) => cluster.user.run('helm-fixup', args);

  it("parts our flags from Helm's, as a plugin and by itself", async () => {
    const { user } = cluster;
    const flags = ['--label', 'a=b', '--labels', 'c=d', '--description', '--strict', '--kube-context', 'admin'];
    await ok(user.helm('fixup', 'upgrade', '-i', 'one', app(), '-n', 'shop', '--create-namespace', ...flags));
    const env = { HELM_BIN: tool(helm), HELM_NAMESPACE: 'stale', HELM_PLUGINS: folderWith() };
    const values = join(folderWith({ 'values.yaml': 'a: 1' }), 'values.yaml');
    await ok(user.run('helm-fixup', ['upgrade', '-nshop', '-if', values, ...flags, '--', 'two', app()], { env }));
    for (const name of ['one', 'two']) {
      expect((await user.live(`configmap/${name}`, 'shop')).metadata.labels).toMatchObject({ a: 'b' });
      expect((await user.live(`secret/sh.helm.release.v1.${name}.v1`, 'shop')).metadata.labels.c).toBe('d');
    }
    expect((await ok(user.helm('history', 'two', '-n', 'shop'))).stdout).toContain('--strict');
    expect(leftovers(user)).toEqual([]);
  });

  it('takes values from stdin and from a pipe, though Helm runs more than once', async () => {
    const chart = app({ 'crds/crd.yaml': crd('piped.example') });
    const script = 'echo "a: 1" | helm fixup install piped "$1" -f - --values <(echo "b: 2")';
    await ok(cluster.user.run('bash', ['-c', script, 'bash', chart]));
    expect((await cluster.user.live('configmap/piped')).data.said).toBe('is 12');
  });

  it.for([
    [['--generate-name'], /^app-\d{10}$/],
    [['--name-template', 'made-{{ randAlpha 4 | lower }}'], /^made-[a-z]{4}$/],
  ] as const)('names the release by %s', async ([flags, pattern]) => {
    const chart = join(folderWith({ 'app/Chart.yaml': CHART_YAML }), 'app');
    const { name } = JSON.parse((await ok(fixup('install', chart, ...flags, '--protect', '-o', 'json'))).stdout);
    expect(name).toMatch(pattern);
    expect(await cluster.user.live(`secret/${name}-helm-fixup-options`)).toBeDefined();
  });

  describe('a chart that is fetched', () => {
    async function repository(group: string) {
      const folder = folderWith();
      await ok(cluster.user.helm('package', app({ 'crds/crd.yaml': crd(group) }), '-d', folder));
      await ok(cluster.user.helm('repo', 'index', folder));
      return folder;
    }

    it('comes once, from a repository or a URL, and its password shows nowhere', async () => {
      const { user } = cluster;
      const [folder, fetched] = [await repository('fetched.example'), [] as string[]];
      const address = await serve(({ url, headers }, response) => {
        if (headers.authorization !== `Basic ${btoa('me:hunter2')}`) return void response.writeHead(401).end();
        fetched.push(url!);
        response.end(readFileSync(join(folder, url!)));
      });
      const login = ['--username', 'me', '--password', 'hunter2'];
      await ok(user.helm('repo', 'add', 'mine', `http://${address}`, ...login));
      const references = [
        ['app', '--repo', `http://${address}`, '--version', '1.0.0', ...login],
        [`http://${address}/app-1.0.0.tgz`, ...login],
        ['mine/app'],
      ];
      for (const reference of references) {
        fetched.length = 0;
        const run = await ok(
          fixup('upgrade', '--install', 'fetched', ...reference, '--protect', '--report=report.json'),
        );
        expect(fetched.filter((url) => url.endsWith('.tgz'))).toHaveLength(1);
        expect(run.stdout + run.stderr + textOf(user.home, 'report.json')).not.toContain('hunter2');
      }
      expect(await user.crds('fetched.example')).toHaveLength(1);
      const record = (await user.live('secret/fetched-helm-fixup-options')).data['options.json'];
      expect(atob(record)).not.toContain('hunter2');
      expect(await failed(fixup('install', 'x', 'mine/app', '--version=2'))).toMatch(/^Error: .*"?app"? .*not found/m);
      expect(await failed(fixup('install', 'x', 'mine/app', '--pasword', 'hunter2'))).not.toContain('hunter2');
    });

    it("comes through the user's downloader plugin, as do values", async () => {
      const folder = folderWith({ 'values.yaml': 'a: downloaded' }, await repository('downloaded.example'));
      const plugins = folderWith({
        'mine/plugin.yaml': 'name: mine\nversion: 1.0.0\ndownloaders: [{command: get, protocols: [mine]}]\n',
        'mine/get': `#!/bin/sh\ncat "${folder}/\${4##*/}"\n`,
      });
      const args = ['install', 'downloaded', 'mine://host/app-1.0.0.tgz', '-f', 'mine://host/values.yaml'];
      await ok(cluster.user.run('helm-fixup', args, { env: { HELM_PLUGINS: plugins } }));
      expect((await cluster.user.live('configmap/downloaded')).data.said).toBe('is downloaded');
    });

    it('has the CRDs of what --dependency-update fetches', async () => {
      const below = app({ 'crds/crd.yaml': crd('below.example') });
      const dependencies = `dependencies: [{name: app, version: 1.0.0, repository: "file://${below}"}]\n`;
      const chart = folderWith({ 'Chart.yaml': CHART_YAML.replace('app', 'above') + dependencies });
      await ok(
        cluster.user.run('helm-fixup', ['install', 'above', chart, '--dependency-update'], {
          env: { HELM_CONFIG_HOME: folderWith() },
        }),
      );
      expect(await cluster.user.crds('below.example')).toHaveLength(1);
    });
  });

  it("gives --dependency-update the registry's flags", async () => {
    const folder = folderWith();
    await ok(cluster.user.helm('package', chartOf([configMap('from-registry')]), '-d', folder));
    const registry = await registryOf(readFileSync(join(folder, 'test-1.0.0.tgz')));
    const dependencies = `dependencies: [{name: test, version: 1.0.0, repository: "oci://${registry}/charts"}]\n`;
    const chart = folderWith({ 'Chart.yaml': CHART_YAML + dependencies });
    await ok(fixup('install', 'registry', chart, '--dependency-update', '--plain-http'));
    expect(await cluster.user.live('configmap/from-registry')).toBeDefined();
  });

  it("passes Helm's errors and exit status on, and shows only ours where we stop the run", async () => {
    const broken = app({ 'templates/broken.yaml': '{{ fail "no good" }}' });
    expect(await fixup('install', 'x', broken)).toEqual(await cluster.user.helm('install', 'x', broken));
    expect(await failed(fixup('install', 'x', app(), '--image', 'nothing=new'))).toMatch(
      /^helm-fixup: error: [^\n]*\n$/,
    );
    expect(await fixup('install', 'x', app(), '--post-renderer', 'mine')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--then PROGRAM'),
    });
    expect(
      await failed(cluster.user.run('helm-fixup', ['install', 'x', app()], { env: { HELM_BIN: './none' } })),
    ).toContain('cannot run ./none');
    expect(leftovers(cluster.user)).toEqual([]);
  });

  it('conforms and converts by default, and says so', async () => {
    const old = deployment('old')
      .replace('apps/v1', 'extensions/v1beta1')
      .replace('image: web', 'image: web\n          imagePullPolcy: Always');
    const chart = chartOf([old]);
    expect((await ok(fixup('install', 'old', chart))).stderr).toMatch(
      /warning: Deployment default\/old.*imagePullPolcy/,
    );
    const offline = (...flags: string[]) =>
      ok(cluster.user.run('helm-fixup', ['template', chart, ...flags], { env: { KUBECONFIG: join(chart, 'none') } }));
    expect((await offline()).stdout).toContain('apiVersion: apps/v1');
    expect((await offline('--kube-version=1.15.0')).stdout).toContain('apiVersion: extensions/v1beta1');
  });

  it('changes hooks too, keeps their text and their template, and stores the notes, the README and all values', async () => {
    const { user } = cluster;
    const hook = configMap({ name: 'hook', annotations: { 'helm.sh/hook': 'pre-install' } }, { text: '{{{ .x }} {{' });
    const chart = app({
      'README.md': 'Read me.',
      'templates/NOTES.txt': 'Say {{ "{{" }} to {{ .Release.Name }}.',
      'charts/below/Chart.yaml': CHART_YAML.replace('app', 'below'),
      'charts/below/values.yaml': 'depth: 1\n',
      'charts/below/hook': hook,
      'charts/below/templates/hook.yaml': '{{ .Files.Get "hook" }}',
    });
    expect((await ok(fixup('install', 'hooked', chart, '--label=a=b', '--set=a=1'))).stdout).toContain(
      'Say {{ to hooked.',
    );
    expect(await user.live('configmap/hook')).toMatchObject({
      metadata: { labels: { a: 'b' } },
      data: { text: '{{{ .x }} {{' },
    });
    const stored = async (...args: string[]) => (await ok(user.helm('get', ...args, 'hooked'))).stdout;
    expect(await stored('hooks')).toContain('# Source: app/charts/below/templates/hook.yaml');
    expect(await stored('manifest')).toContain('# Source: app/templates/map.yaml');
    expect(JSON.parse(await stored('values', '-o=json'))).toEqual({ a: 1 });
    expect(await stored('all', '--template={{range .Release.Chart.Files}}{{.Name}}{{end}}')).toBe('README.md');
  });

  it('renders an upgrade with its real revision, and the values that Helm would reuse', async () => {
    const { user } = cluster;
    const chart = (b: string) =>
      app({
        'values.yaml': `b: ${b}`,
        'templates/map.yaml': configMap('{{ .Release.Name }}', {
          said: 'is {{ .Release.Revision }} {{ .Release.IsUpgrade }} {{ .Values.a }} {{ .Values.b }} {{ .Values.c }}',
        }),
      });
    for (const [program, name] of [
      ['helm', 'plain'],
      ['helm-fixup', 'ours'],
    ]) {
      const said = [];
      await ok(user.run(program, ['install', name, chart('old'), '--set=a=1']));
      for (const flags of [
        ['--reuse-values', '--set=c=2'],
        [],
        ['--reset-then-reuse-values', '--set=c=3'],
        ['--set=c=4'],
      ]) {
        await ok(user.run(program, ['upgrade', name, chart('new'), ...flags]));
        said.push((await user.live(`configmap/${name}`)).data.said);
      }
      expect(said).toEqual(['is 2 true 1 old 2', 'is 3 true 1 new 2', 'is 4 true 1 new 3', 'is 5 true  new 4']);
    }
  });

  it('takes a List for a hook by its own annotation, as Helm does', async () => {
    const annotations = { 'helm.sh/hook': 'pre-install' };
    const list = (metadata: object, item: object) =>
      object('v1', 'List', metadata, { items: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: item }] });
    await ok(
      fixup(
        'install',
        'lists',
        chartOf([list({ annotations }, { name: 'in-hook' }), list({}, { name: 'ordinary', annotations })]),
      ),
    );
    const stored = async (what: string) =>
      (await ok(cluster.user.helm('get', what, 'lists'))).stdout.match(/(?<=name: ).*/g)!.sort();
    expect([await stored('hooks'), await stored('manifest')]).toEqual([['in-hook'], ['ordinary']]);
  });

  it('refuses a name that is in use before it writes a CRD', async () => {
    await ok(fixup('install', 'taken', app()));
    expect(await failed(fixup('install', 'taken', app({ 'crds/crd.yaml': crd('taken.example') })))).toContain(
      'still in use',
    );
    expect(await cluster.user.crds('taken.example')).toEqual([]);
    await ok(fixup('uninstall', 'taken', '--keep-history'));
    expect(await failed(fixup('install', 'taken', app()))).toContain('--replace');
    await ok(fixup('upgrade', '--install', 'taken', app()));
    expect(await historyOf(cluster.user, 'taken', 'default')).toEqual(['superseded', 'deployed']);
  });

  it('works for a user who may touch only one namespace', async () => {
    const { user } = cluster;
    const binding = object('rbac.authorization.k8s.io/v1', 'RoleBinding', 'limited', {
      roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ kind: 'User', name: 'limited' }],
    });
    await user.kubectl(['create', '-f', '-'], binding);
    await ok(fixup('install', 'limited', app(), '--kube-context=limited'));
  });

  it('works from a temporary folder with a long name and spaces', async () => {
    const name = `a folder, ${'long '.repeat(25)}$name`;
    const TMPDIR = join(folderWith({ [`${name}/.keep`]: '' }), name);
    await ok(cluster.user.run('helm-fixup', ['template', app()], { env: { TMPDIR } }));
  });

  it.for([
    ['helm-fixup', [], 'SIGTERM'],
    ['helm-fixup', [], 'SIGINT'],
    ['helm', ['fixup'], 'SIGTERM'],
  ] as const)('lets Helm end its release where %s %s gets %s', async ([program, plugin, signal]) => {
    const { user } = cluster;
    const name = `${program}-${signal.toLowerCase()}`;
    const running = launch(user, program, [...plugin, 'install', name, chartOf([deployment(name)]), '--wait']);
    await running.until(() => user.live(`deployment/${name}`));
    expect(leftovers(user).map((folder) => statSync(join(user.home, folder)).mode & 0o777)).toEqual([0o700]);
    running.signal(signal);
    expect(await failed(running.result)).toContain('context canceled');
    expect(await historyOf(user, name, 'default')).toEqual(['failed']);
    expect(leftovers(user)).toEqual([]);
  });

  it('gives Helm nothing where a signal comes while it waits for us', async () => {
    const { user } = cluster;
    const slow = join(folderWith({ slow: '#!/bin/sh\ntouch started\nsleep 200\n' }), 'slow');
    const running = launch(user, 'helm-fixup', ['install', 'slow', app(), '--then', slow]);
    await running.until(() => existsSync(join(user.home, 'started')));
    running.signal('SIGTERM');
    expect(await running.result).toMatchObject({ status: 143, stderr: expect.stringContaining('stopped by SIGTERM') });
    await failed(user.helm('status', 'slow'));
    expect(leftovers(user)).toEqual([]);
  });
});
