// What an Application may not do. The refusals are ours, so one Helm is enough.
import { existsSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { mapValues } from 'lodash-es';
import { beforeAll, expect, it } from 'vitest';
import { args, dependingOn, generate, repositoryWith } from '../support/argocd.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { claim, configMap } from '../support/objects.ts';
import { serve } from '../support/relay.ts';
import { Sandbox } from '../support/sandbox.ts';

let sidecar: Sandbox;
beforeAll(async () => {
  sidecar = await Sandbox.create('helm4');
});

it.for([
  [args('--then=touch', '--then-arg=made'), 'may not set --then'],
  [args('--crds=apply'), '--crds apply is not for Argo CD'],
  [args('--kube-context=admin'), 'may not set --kube-context'],
  [args('--in-cluster'), 'may not set --in-cluster'],
  [args('--release=other'), 'may not set --release'],
  [{ name: 'cluster', string: 'admin' }, 'the sidecar may read no cluster'],
  [{ name: 'skip-crds', string: 'yes' }, 'takes "true" or "false"'],
  [{ name: 'set-file', map: { a: '../../../secret.yaml' } }, 'is not in the repository'],
  [{ name: 'set-file', map: { a: '../../link.yaml' } }, 'is not in the repository'],
  [{ name: 'set-file', map: { 'a=../../../secret.yaml,b': 'Chart.yaml' } }, 'is no key for set-file'],
  [{ name: 'set-file', map: { 'a\\': 'Chart.yaml' } }, 'is no key for set-file'],
  [args('--kubeconfig=made'), 'may not set --kubeconfig'],
  [args('--report=made'), 'may not set --report'],
  [args('--crds-out=made'), 'may not set --crds-out'],
  [args('--crds-chart=made'), 'may not set --crds-chart'],
  [args('--remember'), 'may not set --remember'],
  [args('--reset-options'), 'may not set --reset-options'],
  [args('--config=remembers.yaml'), 'may not set --remember'],
  [args('install-plugin'), 'takes options, not install-plugin'],
  [args('--config=runs.yaml'), 'may not set --then'],
  [args('--config=writes.yaml'), 'may not set --report'],
  [args('--config=reads.yaml'), 'is not in the repository'],
  [args('--config=../../../secret.yaml'), 'is not in the repository'],
  [args('--crds=inline', '--crds-from=../../../secret.yaml'), 'is not in the repository'],
  [args('--crds=inline', '--crds-from=.'), 'may not give --crds-from a chart'],
  [args('--namespace=--debug'), 'is not a valid namespace'],
  [{ name: 'values-files', array: ['../../../secret.yaml'] }, 'is not in the repository'],
  [{ name: 'values-files', array: ['/../secret.yaml'] }, 'is not in the repository'],
  [{ name: 'values-files', array: ['../../link.yaml'] }, 'is not in the repository'],
  [{ name: 'values-files', array: ['--post-renderer=touch'] }, 'is not in the repository'],
  [{ name: 'values-files', array: ['../../l*.yaml'] }, 'is not in the repository'],
  [{ name: 'values-files', array: ['../../../*.yaml'] }, 'matches no file in the repository'],
  [{ name: 'values-files', array: ['../../*/../../secret.yaml'] }, 'matches no file in the repository'],
  [{ name: 'values-files', array: ['$values/prod.yaml'] }, '$values/prod.yaml is not supported'],
  [{ name: 'release-name', string: '--post-renderer=touch' }, 'is not a valid release name'],
  [{ name: 'release-name', string: '{{ env "HOME" }}' }, 'is not a valid release name'],
  [{ name: 'helm-args', array: ['--debug'] }, 'there is no parameter "helm-args"'],
  [{ name: 'args', string: '--protect' }, 'takes an array'],
] as const)('refuses %j', async ([parameter, reason]) => {
  const app = repositoryWith({
    'apps/web/runs.yaml': 'then: touch\nthen-arg: made\n',
    'apps/web/remembers.yaml': 'remember: true\n',
    'apps/web/writes.yaml': 'report: made\n',
    'apps/web/reads.yaml': 'crds: inline\ncrds-from: ../../../secret.yaml\n',
  });
  symlinkSync('../secret.yaml', join(app.repository, 'link.yaml'));
  const result = await generate(sidecar, { ...app, parameters: [parameter] });
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(reason) });
  expect(result.stderr).not.toMatch(/stolen|sidecar-secret/);
  expect(existsSync(join(app.repository, app.path, 'made'))).toBe(false);
});

const kustomizing = (text: string) => ['--kustomize=overlay', { 'apps/web/overlay/kustomization.yaml': text }] as const;

// FILE is a manifest that would do as a patch and as a resource, and FOLDER a kustomization that has it.
it.for([
  ['--patch-file=FILE', {}],
  ['--kustomize=FOLDER', {}],
  ['--kustomize=FOLDER/kustomization.yaml', {}],
  ['--patch={path: FILE}', {}],
  ['--patch-file=entries.yaml', { 'apps/web/entries.yaml': '- path: FILE\n' }],
  ['--config=options.yaml', { 'apps/web/options.yaml': 'patch-file: FILE\n' }],
  ['--config=options.yaml', { 'apps/web/options.yaml': 'kustomize: FOLDER\n' }],
  ['--config=options.yaml', { 'apps/web/options.yaml': 'patch: {path: FILE}\n' }],
  kustomizing('resources: [all.yaml]\npatches: [{path: FILE}]\n'),
  kustomizing('resources: [all.yaml]\npatchesStrategicMerge: [FILE]\n'),
  kustomizing(
    'resources: [all.yaml]\npatchesJson6902: [{path: FILE, target: {version: v1, kind: ConfigMap, name: app}}]\n',
  ),
  kustomizing('resources: [all.yaml, FILE]\n'),
] as const)('reads nothing outside the repository by %s %j', async ([option, files]) => {
  for (const route of ['absolute', 'relative', 'linked'] as const) {
    const app = repositoryWith();
    const outside = folderWith(
      {
        'kustomization.yaml': 'resources: [all.yaml]\npatches: [{path: a.yaml}]\n',
        'a.yaml': configMap('app', { stolen: 'sidecar-secret' }),
      },
      join(app.outer, 'theirs'),
    );
    // Not in the chart's folder, where any such link is refused before Helm runs.
    symlinkSync(outside, join(app.repository, 'link'));
    const fill = (text: string, from: string) => {
      const folder =
        route === 'absolute'
          ? outside
          : relative(join(app.repository, from), route === 'linked' ? join(app.repository, 'link') : outside);
      return text.replace('FILE', 'FOLDER/a.yaml').replace('FOLDER', folder);
    };
    folderWith(
      mapValues(files, (text, name) => fill(text, dirname(name))),
      app.repository,
    );
    const result = await generate(sidecar, { ...app, parameters: [args(fill(option, app.path))] });
    expect(result, route).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/is not in the repository|resources does not exist: all.yaml, .*a.yaml/),
    });
    expect(result.stderr).not.toMatch(/stolen|sidecar-secret/);
  }
});

it('refuses a URL as a values file, and does not fetch it', async () => {
  let requests = 0;
  const address = await serve((_, response) => response.end(`request: ${++requests}\n`));
  const parameters = [{ name: 'values-files', array: [`http://${address}/values.yaml`] }];
  const result = await generate(sidecar, { ...repositoryWith(), parameters });
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('is not supported') });
  expect(requests).toBe(0);
});

it('refuses a chart that links or depends on something outside the repository', async () => {
  const linked = repositoryWith();
  symlinkSync(join(linked.outer, 'secret.yaml'), join(linked.repository, linked.path, 'values.yaml'));
  for (const app of [linked, repositoryWith({ 'apps/web/Chart.yaml': dependingOn('file://../../../outside') })]) {
    expect(await generate(sidecar, app)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('is not in the repository'),
    });
  }
});

it('refuses to leave out a claim, where it has no cluster to tell whether that is live', async () => {
  const app = { repository: chartOf([claim('data')]), parameters: [args('--drop=*/data')] };
  expect(await generate(sidecar, app)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/a sync that prunes would delete.*PersistentVolumeClaim shop\/data.*--no-guard/),
  });
});
