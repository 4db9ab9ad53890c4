// Kustomizations of several folders, and the order of things, beside the real kustomize and kubectl.
import { lstatSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { PROGRAM } from '../../scripts/support/paths.ts';
import { tool } from '../../scripts/support/tools.ts';
import { args, generate, repositoryWith } from '../support/argocd.ts';
import { exec, failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { PatchMaker } from '../support/generated-patches.ts';
import { fixup } from '../support/in-process.ts';
import { kubectlReads } from '../support/kubectl-reading.ts';
import { RELEASE } from '../support/kustomize-input.ts';
import { identityOf, objectsOf, ONLY_PATCHES, withListsSorted, yamlOf } from '../support/kustomize.ts';
import { configMap, object, stream } from '../support/objects.ts';
import { Sandbox, useCluster } from '../support/sandbox.ts';

/** A text is a file. A map is the kustomization of that folder. */
type Tree = Record<string, string | object>;

const filesOf = (tree: Tree) =>
  Object.fromEntries(
    Object.entries(tree).map(([name, content]) =>
      typeof content === 'string' ? [name, content] : [`${name}/kustomization.yaml`, yamlOf(content)],
    ),
  );

/** Both build the folder `live`. */
const builds = (tree: Tree, output = 'base/all.yaml') => [
  fixup([...ONLY_PATCHES, '--kustomize', join(folderWith(filesOf(tree)), 'live')], RELEASE),
  exec(tool('kustomize'), ['build', join(folderWith({ ...filesOf(tree), [output]: RELEASE }), 'live')]),
];

const WEB = { kind: 'Deployment', name: 'web' };
const BASE = { resources: ['all.yaml'] };
const COMPONENT = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component' };
const operate = (target: object, ...patch: object[]) => ({ target, patch: JSON.stringify(patch) });
const mark = (value: string) => ({ commonAnnotations: { [value]: 'a', last: value } });
const merge = (spec: object) => ({ patch: object('apps/v1', 'Deployment', 'web', { spec: { template: { spec } } }) });

describe('an overlay equals kustomize', () => {
  it.for<[string, Tree, string?]>([
    [
      'on three levels',
      {
        base: { ...BASE, ...mark('base') },
        mid: { bases: ['../base'], ...mark('mid') },
        live: { resources: ['../mid/'], ...mark('live') },
      },
    ],
    [
      'where each base changes only its own objects',
      {
        'side/a.yaml': configMap('side'),
        'live/a.yaml': configMap('own'),
        side: { resources: ['a.yaml'], namespace: 'far', ...mark('side') },
        base: { ...BASE, ...mark('base') },
        live: { resources: ['../side', 'a.yaml', '../base'], labels: [{ pairs: { a: 'b' } }] },
      },
    ],
    [
      "where it reads Helm's output itself",
      {
        'base/a.yaml': configMap('side'),
        base: { resources: ['a.yaml'], ...mark('base') },
        live: { resources: ['all.yaml', '../base'] },
      },
      'live/all.yaml',
    ],
    [
      'where a base renames what the overlay names',
      {
        base: {
          ...BASE,
          patches: [operate({ kind: 'ConfigMap' }, { op: 'replace', path: '/metadata/name', value: 'new' })],
        },
        'live/a.yaml': object('v1', 'Pod', 'own', {
          spec: { volumes: [{ name: 'a', configMap: { name: 'settings' } }] },
        }),
        live: { resources: ['../base', 'a.yaml'], patches: [{ patch: configMap('settings', { b: 'c' }) }] },
      },
    ],
    [
      'where it has its own copy of what a base deletes',
      {
        base: { ...BASE, patches: [{ patch: object('v1', 'ConfigMap', 'settings', { $patch: 'delete' }) }] },
        'live/a.yaml': configMap('settings', { own: 'a' }),
        live: { resources: ['a.yaml', '../base'] },
      },
    ],
    [
      'where it overwrites the namespace of a base',
      { base: { ...BASE, namespace: 'far' }, live: { resources: ['../base'], namespace: 'team-a' } },
    ],
    [
      'with components',
      {
        base: BASE,
        'one/a.yaml': configMap('added'),
        one: { ...COMPONENT, resources: ['a.yaml'], ...mark('one') },
        two: { ...COMPONENT, ...mark('two'), replicas: [{ name: 'web', count: 4 }] },
        live: { resources: ['../base'], components: ['../one', '../two'], replicas: [{ name: 'web', count: 5 }] },
      },
    ],
  ])('%s', async ([, tree, output]) => {
    const [ours, theirs] = await Promise.all(builds(tree, output).map(objectsOf));
    expect(ours).toEqual(theirs);
  });

  it.for([
    { order: 'fifo' },
    { order: 'legacy' },
    { order: 'legacy', legacySortOptions: { orderFirst: ['Job', 'Service'], orderLast: ['ConfigMap'] } },
  ])('in the order %j', async (sortOptions) => {
    const own = { 'live/a.yaml': configMap('z'), 'live/b.yaml': object('v1', 'Namespace', 'b') };
    const runs = builds({ ...own, base: BASE, live: { resources: ['a.yaml', '../base', 'b.yaml'], sortOptions } });
    const [ours, theirs] = await Promise.all(runs.map(async (run) => kubectlReads((await ok(run)).stdout)));
    expect(ours.map(identityOf)).toEqual(theirs.map(identityOf));
  });

  it('in the item that an index means after a merge, though the items stay in place', async () => {
    const at = (path: string) => `/spec/template/spec/${path}`;
    const tree = {
      base: { ...BASE, patches: [merge({ containers: [{ name: 'proxy', tty: true }], volumes: [{ name: 'c' }] })] },
      live: {
        resources: ['../base'],
        patches: [
          operate(
            WEB,
            { op: 'add', path: at('containers/0/stdin'), value: true },
            { op: 'remove', path: at('volumes/1') },
          ),
          merge({ containers: [{ name: 'web', env: [{ name: 'B' }] }], volumes: [{ name: 'd' }] }),
          operate(
            WEB,
            { op: 'add', path: at('containers/0/env/0/x'), value: 1 },
            { op: 'add', path: at('volumes/1/x'), value: 1 },
          ),
        ],
      },
    };
    const [ours, theirs] = await Promise.all(builds(tree).map(objectsOf));
    expect(withListsSorted(ours)).toEqual(withListsSorted(theirs));
    const { containers, volumes } = ours.find(({ kind }) => kind === 'Deployment').spec.template.spec;
    expect([...containers, ...containers[0].env, ...volumes].map(({ name }) => name).join()).toBe(
      'web,proxy,A,B,b,c,d',
    );
  });
});

it('a merge orders a list as kubectl patch does', async () => {
  const maker = new PatchMaker(1);
  const some = (names: string) =>
    maker
      .shuffled([...names])
      .filter(() => maker.chance(0.6))
      .map((name) => ({ name }));
  const pod = (names: string) => ({
    spec: {
      containers: Array.from({ length: 100 }, (_, index) => ({
        name: `c${index}`,
        env: [{ name: 'z' }, ...some(names)].reverse(),
      })),
    },
  });
  const [input, patch] = [object('v1', 'Pod', 'a', pod('abcde')), pod('abcdefg')];
  const command = ['patch', '--local', '-f', '-', '-o', 'json', '-p', JSON.stringify(patch)];
  const [ours] = await objectsOf(fixup([...ONLY_PATCHES, '--patch', JSON.stringify({ target: {}, patch })], input));
  expect(ours).toEqual(JSON.parse((await ok(exec(tool('kubectl'), command, { input }))).stdout));
});

describe('the line that a refusal advises runs the real kustomize', () => {
  const env = { ...process.env, PATH: `${dirname(tool('kustomize'))}:${process.env.PATH}` };
  const input = `# Source: shop/templates/a.yaml\n${configMap('a', { age: 'new' })}`;
  const stale = input.replace('new', 'old');
  const PREFIXED = { resources: ['out.yaml'], namePrefix: 'pre-' };
  const adviceOn = async (cwd: string, path: string) =>
    failed(exec(PROGRAM, ['-n', 'shop', '--kustomize', path], { input, cwd }));
  const follow = (advice: string, text = input) =>
    exec('sh', ['-c', `"$0" -n shop ${advice.slice(advice.indexOf('--then'))}`, PROGRAM], {
      input: text,
      env,
      cwd: folderWith(),
    });
  const listing = (folder: string) => readdirSync(folder, { recursive: true }).sort();

  it.for<[string, Tree]>([
    ['in one folder', { live: PREFIXED }],
    ['on standard input', { live: { ...PREFIXED, resources: ['/dev/stdin'] } }],
    [
      'in a base, with a quote in the path',
      { "it's $here": { resources: ['out.yaml'] }, live: { resources: ["../it's $here"], namePrefix: 'pre-' } },
    ],
    [
      'with a patch that names no namespace',
      { live: { ...PREFIXED, patches: [{ patch: configMap('a', { b: 'c' }) }] } },
    ],
    ['on an empty file', { live: PREFIXED, 'live/out.yaml': '' }],
  ])('%s: from another folder, and it leaves the files as they were', async ([, tree]) => {
    const folder = folderWith(filesOf(tree));
    const before = listing(folder);
    const [made] = await objectsOf(follow(await adviceOn(folder, 'live')));
    expect([made.metadata.name, made.data.age]).toEqual(['pre-a', 'new']);
    expect(listing(folder)).toEqual(before);
    expect(before.some((name) => lstatSync(join(folder, name)).isSymbolicLink())).toBe(false);
  });

  it('never on a stale copy, whether that was left before the advice or after it', async () => {
    const folder = folderWith({ ...filesOf({ live: PREFIXED }), 'live/out.yaml': stale });
    const advice = await adviceOn(folder, 'live/kustomization.yaml');
    expect(advice).toContain("It deletes live/out.yaml, which is a stale copy of Helm's output");
    expect((await ok(follow(advice))).stdout).toContain('age: new');
    const later = await adviceOn(folder, 'live');
    folderWith({ 'live/out.yaml': stale }, folder);
    expect((await ok(follow(later))).stdout).toContain('age: new');
  });

  it('and fails when that does', async () => {
    const folder = folderWith(filesOf({ live: PREFIXED }));
    const failure = await failed(follow(await adviceOn(folder, 'live'), stream(input, input.replace('new', 'twice'))));
    expect([failure.includes('already registered'), listing(folder)]).toEqual([
      true,
      ['live', 'live/kustomization.yaml'],
    ]);
  });

  it.for<[string, Tree, string]>([
    ["no entry stands for Helm's output", { live: { namePrefix: 'a' } }, 'live'],
    ["every file is the user's own", { live: PREFIXED, 'live/out.yaml': configMap('own') }, 'live'],
    ['kustomize would build another file', { live: BASE, 'live/other.yaml': yamlOf(PREFIXED) }, 'live/other.yaml'],
  ])('and there is none where %s', async ([, tree, path]) => {
    expect(await adviceOn(folderWith(filesOf(tree)), path)).toMatch(
      /"namePrefix" is not supported\. (?!.*--then).*Then run this again/,
    );
  });
});

describe('away from its checkout', () => {
  const cluster = useCluster('helm4');
  const OVERLAY = {
    base: { ...BASE, ...mark('base') },
    'part/a.yaml': configMap('added'),
    part: { ...COMPONENT, resources: ['a.yaml'] },
    live: { resources: ['../base'], components: ['../part'], ...mark('live') },
  };

  it('a release remembers an overlay whole, and of a file of HelmReleases only its own post-renderers', async () => {
    const helmRelease = (name: string) =>
      object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, {
        spec: {
          values: { password: 'hunter2' },
          postRenderers: [{ kustomize: { patches: [{ patch: configMap('far', { by: name }) }] } }],
        },
      });
    const secret = object('v1', 'Secret', 'a', { stringData: { a: 'hunter2' } });
    const cwd = folderWith(
      filesOf({ ...OVERLAY, 'flux.yaml': stream(secret, helmRelease('other'), helmRelease('far')) }),
    );
    const run = (words: string[], options = {}) => ok(cluster.user.run('helm', ['fixup', ...words], options));
    await run(['install', 'far', chartOf([configMap('far')]), '--kustomize=live', '--kustomize=flux.yaml'], { cwd });
    rmSync(cwd, { recursive: true });
    await run(['upgrade', 'far', chartOf([configMap('far', { key: 'next' })])]);
    expect(await cluster.user.live('configmap/far')).toMatchObject({
      metadata: { annotations: { base: 'a', last: 'live' } },
      data: { key: 'next', by: 'far' },
    });
    expect((await cluster.user.live('configmap/added')).metadata.annotations).not.toHaveProperty('base');
    const { stdout } = await run(['options', 'far']);
    expect([stdout.includes('postRenderers'), /hunter2|other/.test(stdout)]).toEqual([true, false]);
  });

  it('under Argo CD a base may lie anywhere in the repository, and nowhere outside it', async () => {
    const sidecar = await Sandbox.create('helm4');
    const escapes = { up: { resources: ['../../outer'] }, linked: { resources: ['link'] } };
    const app = repositoryWith(filesOf({ ...OVERLAY, ...escapes }));
    folderWith(filesOf({ outer: { ...BASE, ...mark('stolen') } }), app.outer);
    symlinkSync(join(app.outer, 'outer'), join(app.repository, 'linked/link'));
    const run = (folder: string) => generate(sidecar, { ...app, parameters: [args(`--kustomize=../../${folder}`)] });
    const marks = (await objectsOf(run('live'))).map(({ metadata }) => Object.keys(metadata.annotations).join());
    expect(marks).toEqual(['last,live', 'base,last,live']);
    for (const folder of Object.keys(escapes)) expect(await failed(run(folder))).toContain('there is no folder');
  });
});
