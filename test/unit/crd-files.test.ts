import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { separateFiles } from '../../src/helm/chart-crds.ts';
import { failed, ok } from '../support/exec.ts';
import { folderWith, textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { configMap, crd, object, stream, widget } from '../support/objects.ts';

const [A, B] = [crd('a.example'), crd('b.example')];
const run = (args: string[], ...documents: string[]) => fixup(['-n', 'shop', ...args], stream(...documents));
const filesIn = (folder: string) => readdirSync(folder, { recursive: true }).sort();
const namesIn = (text: string) => parseAllDocuments(text).map((document) => document.getIn(['metadata', 'name']));

describe('--crds-out', () => {
  it("writes one file, repaired and without Helm's markers, and leaves the CRDs out of the stream", async () => {
    const file = join(folderWith(), 'new', 'crds.yml');
    const marked = crd('a.example', {
      annotations: { by: '$(USER)', 'postrenderer.helm.sh/postrender-filename': 'a.yaml' },
    });
    const { stdout } = await ok(run([`--crds-out=${file}`], marked, configMap('web'), `# Source: b.yaml\n${B}`));
    expect([namesIn(stdout), textOf(file)]).toEqual([['web'], stream(A, B)]);
  });

  it("writes a folder, and removes no file of the user's", async () => {
    const folder = folderWith({ 'mine.yaml': 'mine', 'widgets.old.example.yaml': 'older' });
    const list = object('v1', 'List', {}, { items: [parse(B)] });
    expect(namesIn((await ok(run([`--crds-out=${folder}`, '--crds=inline'], A, list))).stdout)).toHaveLength(2);
    expect(filesIn(folder)).toEqual([
      'mine.yaml',
      'widgets.a.example.yaml',
      'widgets.b.example.yaml',
      'widgets.old.example.yaml',
    ]);
    expect(parse(textOf(folder, 'widgets.b.example.yaml'))).toEqual(parse(B));
  });

  it.for(['../escape', '/tmp/escape', 'a\\b', '..', ''])('writes nothing for a CRD named %j', async (name) => {
    const folder = folderWith();
    const bad = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', name);
    for (const flag of ['--crds-out', '--crds-chart'])
      expect(await failed(run([`${flag}=${folder}/out`], A, bad))).toContain('not a valid name for a CRD');
    expect(filesIn(folder)).toEqual([]);
  });
});

describe('--crds-chart', () => {
  it('replaces its own earlier files, stale ones too, and changes its version with its content', async () => {
    const folder = folderWith({ '.git/HEAD': 'stays' });
    const versionAfter = async (...crds: string[]) => {
      await ok(
        run(
          [`--crds-chart=${folder}`],
          `# Source: shop/charts/db/templates/b.yaml\n${configMap({ name: 'b', labels: { 'helm.sh/chart': 'db-9.0.0' } })}`,
          configMap({ name: 'a', labels: { 'helm.sh/chart': 'shop-operator-2.3.4' } }),
          ...crds,
        ),
      );
      return parse(textOf(folder, 'Chart.yaml')).version;
    };
    const [first, same, other] = [await versionAfter(A, B), await versionAfter(A, B), await versionAfter(A)];
    expect([first, other]).toEqual([same, expect.stringMatching(/^2\.3\.4\+\w+$/)]);
    expect(other).not.toBe(first);
    expect(filesIn(folder)).toEqual([
      '.git',
      '.git/HEAD',
      'Chart.yaml',
      'templates',
      'templates/widgets.a.example.yaml',
    ]);
    expect(textOf(folder, 'templates/widgets.a.example.yaml')).toContain('helm.sh/resource-policy: keep');
  });

  it.for(['Chart.yaml', 'templates/mine.yaml', 'notes/todo'])('refuses a folder that holds %s', async (name) => {
    const folder = folderWith({ [name]: 'mine' });
    const before = filesIn(folder);
    expect(await failed(run([`--crds-chart=${folder}`], A))).toContain('which helm-fixup did not write');
    expect([filesIn(folder), textOf(folder, name)]).toEqual([before, 'mine']);
  });

  it('takes its version from an old-style label too, if there is no other', async () => {
    const versionWith = async (...labels: object[]) => {
      const folder = folderWith();
      await ok(run([`--crds-chart=${folder}`], ...labels.map((each) => configMap({ name: 'a', labels: each })), A));
      return parse(textOf(folder, 'Chart.yaml')).version.split('+')[0];
    };
    expect(await versionWith({ chart: 'shop-1.2.3' })).toBe('1.2.3');
    expect(await versionWith({ chart: 'shop-1.2.3' }, { 'helm.sh/chart': 'shop-4.5.6' })).toBe('4.5.6');
  });

  const noise = randomBytes(400_000).toString('hex');

  it("leaves out the descriptions where it would not fit Helm's release Secret, and nothing that only looks like one", async () => {
    const schemaWith = (text: object) => ({
      description: { type: 'string', ...text },
      list: { type: 'array', items: { type: 'object', ...text, default: { description: 'stays' } } },
      map: { type: 'object', additionalProperties: { type: 'string', ...text } },
    });
    const folder = folderWith();
    const large = crd('a.example', { properties: schemaWith({ description: noise }) });
    const { stdout, stderr } = await ok(run([`--crds-chart=${folder}`, '--crds=inline'], large));
    expect(stderr).toMatch(/will not fit Helm's 1 MiB release Secret, so the schemas' descriptions are left out/);
    const { spec } = parse(textOf(folder, 'templates/widgets.a.example.yaml'));
    expect(spec.versions[0].schema.openAPIV3Schema.properties.spec.properties).toEqual(schemaWith({}));
    expect(stdout.includes(noise), 'the stream keeps them').toBe(true);
  });

  it('fails, and writes nothing, where it would not fit even then', async () => {
    const folder = folderWith();
    const large = crd('a.example', { properties: { size: { type: 'string', default: noise } } });
    expect(await failed(run([`--crds-chart=${folder}`], large))).toContain('even without descriptions');
    expect(filesIn(folder)).toEqual([]);
  });
});

describe('--crds-from', () => {
  it('takes files as people save them, repairs and marks their CRDs, learns scopes, and doubles none', async () => {
    const clusterWide = crd('c.example', { annotations: { by: '$(USER)' }, spec: { scope: 'Cluster' } });
    const folder = folderWith({
      'a.yaml': A,
      'b.json': JSON.stringify(parse(B)),
      'deep/c.yml': `\ufeff---\n\n---\n${clusterWide}`.replaceAll('\n', '\r\n'),
      'kustomization.yaml': 'resources: [a.yaml]',
      'README.md': 'No YAML.',
    });
    const { stdout } = await ok(
      run(['--crds=inline', `--crds-from=${folder}`, `--crds-from=${folder}/b.json`], A, widget('c.example')),
    );
    const keep = { 'helm.sh/resource-policy': 'keep' };
    expect(parseAllDocuments(stdout).map((document) => document.toJS().metadata)).toEqual([
      { name: 'widgets.a.example' },
      { name: 'first' },
      { name: 'widgets.b.example', annotations: keep },
      { name: 'widgets.c.example', annotations: keep },
    ]);
  });

  it.for([
    ['absent.yaml', 'no such file'],
    ['other.yaml', 'holds no CRD'],
    ['broken.yaml', 'broken.yaml:2: broken YAML'],
  ])('names the cause for %s', async ([name, message]) => {
    const folder = folderWith({ 'other.yaml': configMap('a'), 'broken.yaml': 'kind: A\nspec: a: b\n' });
    expect(await failed(run(['--crds=omit', `--crds-from=${folder}/${name}`], A))).toContain(message);
  });

  it('tells apart the files that Helm 3 prints with nothing between them', () => {
    const text = [A, `# a comment\n${B}`, `${JSON.stringify(parse(A), null, 2)}\n`, `\ufeff${B}`, `---\n${A}`].join(
      '\n',
    );
    expect(namesIn(separateFiles(text)).map((name) => String(name).charAt(8))).toEqual([...'ababa']);
  });
});
