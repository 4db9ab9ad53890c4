// helm fixup beside plain Helm on the same command: what it takes, what it prints, and what it expects Helm to send.
import { gunzipSync } from 'node:zlib';
import { cloneDeep, isEmpty, isEqual, merge, omit } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { marksOf } from '../../src/kubernetes/ownership.ts';
import { clientPatch } from '../../src/plan/client-patch.ts';
import { ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { configMap, crd } from '../support/objects.ts';
import { isWrite, relay } from '../support/relay.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const make = (apiVersion: string, kind: string, name: string, rest: object): any =>
  merge({ apiVersion, kind, metadata: { name } }, rest);

function deployment(name: string, container: object, pod: object = {}, spec: object = {}) {
  const template = {
    metadata: { labels: { name } },
    spec: { containers: [{ name: 'app', image: 'app:1', ...container }], ...pod },
  };
  return make('apps/v1', 'Deployment', name, { spec: { selector: { matchLabels: { name } }, template, ...spec } });
}

const env = (...names: string[]) => ({ env: names.map((name) => ({ name, value: name })) });
const widget = (name: string, spec: object) => make('patch.example/v1', 'Widget', name, { spec });
const account = make('v1', 'ServiceAccount', 'quiet', { automountServiceAccountToken: false });
const service = (ports: object[]) => make('v1', 'Service', 'ports', { spec: { ports } });
const finalized = (...finalizers: string[]) => make('v1', 'ConfigMap', 'finalized', { metadata: { finalizers } });
const apiService = make('apiregistration.k8s.io/v1', 'APIService', 'v1.local.example', {
  spec: { group: 'local.example', version: 'v1', groupPriorityMinimum: 100, versionPriority: 10 },
});

/** The stored manifest, someone's edit as a merge patch, and the next manifest. With no stored one, the edit is the object. */
const CHANGES: [stored: any, edit: object | undefined, next: any][] = [
  [deployment('lists', env('A', 'B', 'C')), undefined, deployment('lists', { ...env('C', 'A', 'D'), args: ['x'] })],
  [
    deployment('edited', {}, {}, { replicas: 2, minReadySeconds: 1 }),
    { spec: { replicas: 5, paused: true } },
    deployment('edited', {}, {}, { replicas: 2 }),
  ],
  [deployment('strategy', {}), undefined, deployment('strategy', {}, {}, { strategy: { type: 'Recreate' } })],
  [
    deployment('volume', {}, { volumes: [{ name: 'v', emptyDir: {} }] }),
    undefined,
    deployment('volume', {}, { volumes: [{ name: 'v', configMap: { name: 'a' } }] }),
  ],
  [
    service([
      { name: 'a', port: 1 },
      { name: 'b', port: 2 },
    ]),
    undefined,
    service([{ name: 'b', port: 2, targetPort: 9 }]),
  ],
  [finalized('a.example/a', 'a.example/b'), undefined, finalized('a.example/b', 'a.example/c')],
  [account, { automountServiceAccountToken: null }, account],
  [widget('changed', { size: 1, colour: 'red' }), undefined, widget('changed', { size: 2 })],
  [widget('edited', { size: 1 }), { spec: { size: 9 } }, widget('edited', { size: 1 })],
  [undefined, widget('adopted', { size: 1 }), widget('adopted', { size: 2 })],
  [
    undefined,
    make('v1', 'ConfigMap', 'adopted', { data: { a: '1', b: '1' } }),
    make('v1', 'ConfigMap', 'adopted', { data: { a: '2' } }),
  ],
  [apiService, { spec: { versionPriority: 20 } }, apiService],
];

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const fixup = (...args: string[]) => ok(cluster.user.run('helm-fixup', args));

  it("expects of each client-side patch what Helm's own request does, and diff names just those objects", async () => {
    const { user, server } = cluster;
    const properties = { size: { type: 'integer' }, colour: { type: 'string' } };
    await user.kubectl(['create', '-f', '-'], crd('patch.example', { properties }));
    await user.established('widgets.patch.example');
    const flags = ['--take-ownership', ...(helm === 'helm4' ? ['--server-side=false'] : [])];
    const chart = (column: 0 | 2) =>
      chartOf(CHANGES.flatMap((row) => (row[column] ? JSON.stringify(row[column]) : [])));
    const nameOf = ({ kind, metadata }: any) => `${kind.toLowerCase()}/${metadata.name}`;
    await ok(user.helm('install', 'patched', chart(0), ...flags));
    for (const [stored, edit] of CHANGES.filter(([, edit]) => edit))
      await (stored
        ? user.kubectl(['patch', nameOf(stored), '--type=merge', '-p', JSON.stringify(edit)])
        : user.kubectl(['create', '-f', '-'], JSON.stringify(edit)));

    const marked = (object: any) => merge(cloneDeep(object), marksOf({ name: 'patched', namespace: 'default' }));
    const shown = (object: any) =>
      omit(object, 'status', ['metadata.managedFields', 'metadata.resourceVersion'] as any);
    const [expected, before] = [new Map<string, unknown>(), new Map<string, unknown>()];
    for (const [stored, , next] of CHANGES) {
      const versions = { stored: stored ?? marked(next), wanted: marked(next), live: await user.live(nameOf(next)) };
      const { type, body } = clientPatch(next, versions);
      before.set(nameOf(next), [type, shown(versions.live)]);
      if (isEmpty(body)) continue;
      const dryRun = [
        'patch',
        nameOf(next),
        `--type=${type}`,
        '-p',
        JSON.stringify(body),
        '--dry-run=server',
        '-o',
        'json',
      ];
      expected.set(nameOf(next), [type, shown(JSON.parse((await user.kubectl(dryRun)).stdout))]);
    }
    const { stdout } = await fixup('diff', 'upgrade', 'patched', chart(2), ...flags);
    const announced = [...stdout.matchAll(/^~ (\w+) (?:default\/)?(\S+)$/gm)].map(
      ([, kind, name]) => `${kind!.toLowerCase()}/${name}`,
    );

    const types = new Map<string, string>();
    const through = await relay(server, (request) => {
      const [, plural, name] = /(\w+)\/([^/?]+)(?:\?|$)/.exec(request.url!) ?? [];
      const type = request.headers['content-type']?.includes('strategic') ? 'strategic' : 'merge';
      if (isWrite(request)) types.set(`${plural!.slice(0, -1)}/${name}`, type);
      return undefined;
    });
    await ok(user.helm('upgrade', 'patched', chart(2), ...flags, ...through));
    const sent = new Map<string, unknown>();
    for (const [name, type] of types) sent.set(name, [type, shown(await user.live(name))]);
    expect(sent).toEqual(expected);
    expect(announced.sort()).toEqual(
      [...sent.keys()].filter((name) => !isEqual(sent.get(name), before.get(name))).sort(),
    );
  });

  it('prints what Helm prints for a dry run of a rollback, an uninstall, and an install of a name in use', async () => {
    const chart = chartOf([configMap({ name: 'dry' })]);
    await fixup('install', 'dry', chart);
    await fixup('upgrade', 'dry', chart);
    for (const verb of ['rollback', 'uninstall'])
      expect((await fixup(verb, 'dry', '--dry-run')).stdout).toBe(
        (await ok(cluster.user.helm(verb, 'dry', '--dry-run'))).stdout,
      );
    for (const mode of ['client', 'server'])
      expect((await fixup('install', 'dry', chart, `--dry-run=${mode}`)).stdout).toContain('name: dry');
  });

  it('looks nothing up under --dry-run=client', async () => {
    const chart = folderWith({
      'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
      'templates/drawn.yaml': JSON.stringify(
        make('v1', 'Secret', 'drawn', { stringData: { password: '{{ randAlphaNum 20 }}' } }),
      ),
      'templates/NOTES.txt': 'What is found is {{ len (lookup "v1" "Secret" "default" "drawn") }}.',
    });
    await fixup('install', 'drawn', chart);
    const { password } = (await cluster.user.live('secret/drawn')).data;
    const { stdout } = await fixup('upgrade', 'drawn', chart, '--dry-run=client');
    expect(stdout).toMatch(/REVISION: 2[^]*is 0/);
    for (const form of [password, atob(password)]) expect(stdout).not.toContain(form);
  });

  it('upgrades a release that is not compressed, with a key too long for plain YAML', async () => {
    const { user } = cluster;
    const [chart, key] = [chartOf([configMap({ name: 'long' })]), 'x'.repeat(1100)];
    await ok(user.helm('install', 'long', chart, '-f', `${folderWith({ 'a.yaml': `? ${key}\n: 1\n` })}/a.yaml`));
    const holder = await user.live('secret/sh.helm.release.v1.long.v1');
    holder.data.release = btoa(gunzipSync(Buffer.from(atob(holder.data.release), 'base64')).toString('base64'));
    await user.kubectl(['replace', '-f', '-'], JSON.stringify(holder));
    await fixup('upgrade', 'long', chart, '--reuse-values');
    expect(JSON.parse((await ok(user.helm('get', 'values', 'long', '-o', 'json'))).stdout)).toEqual({ [key]: 1 });
  });
});
