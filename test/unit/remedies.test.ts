// A warning ends once its remedy is followed, so that a run under --strict can pass.
import { describe, expect, it } from 'vitest';
import { warnOfInstallOrder } from '../../src/engine/install-order.ts';
import { Findings } from '../../src/findings/recorder.ts';
import { resourcesOver } from '../../src/fixes/resource.ts';
import { objectsIn, readStream } from '../../src/manifest/stream.ts';
import { reported } from '../support/in-process.ts';
import { configMap, conversion, crd, object, stream, widget } from '../support/objects.ts';

const HOOKS = 'admissionregistration.k8s.io';
const inShop = (name: string) => ({ name, namespace: 'shop' });
const service = object('v1', 'Service', inShop('hook'));
const webhook = (fields: object, version = 'v1', annotations?: object) =>
  object(
    `${HOOKS}/${version}`,
    'ValidatingWebhookConfiguration',
    { name: 'hooks', annotations },
    { webhooks: [{ name: 'a.b.example', ...fields }] },
  );
const rule = { operations: ['CREATE'], apiGroups: ['a.example'], apiVersions: ['v1'], resources: ['widgets'] };
const blocking = webhook({ clientConfig: { service: inShop('hook') }, rules: [rule] });
const first = widget('a.example', inShop('first'));
const blocked = stream(service, blocking, first);
const converting = crd('a.example', { version: 'v2', spec: conversion('shop') });
const labelled = object('v1', 'Namespace', { name: 'shop', labels: { team: 'a' } });
const note = (value: string) => configMap({ name: 'a', annotations: { note: value } });
const oldDeployment = (labels?: object) =>
  object('apps/v1beta2', 'Deployment', 'web', { spec: { template: { metadata: { labels } } } });
const oldCrd = object('apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 'as.a.example', {
  spec: { version: 'v1', validation: { openAPIV3Schema: { uniqueItems: true } } },
});

const patch = (kind: string, op: string, path: string, value?: unknown) =>
  `--patch=${JSON.stringify({ target: { kind }, patch: JSON.stringify([{ op, path, value }]) })}`;

const warningsOf = async (args: string[], input: string) => {
  const { warnings, status, stderr } = await reported(['-n', 'shop', '--no-guard', ...args], input);
  expect(status, stderr).toBe(0);
  return warnings;
};

/** The warning, the input, the flags that bring it about, and the flags that each remedy adds. */
const ROWS: [string, string, string[], ...string[]][] = [
  ['scope of', widget('a.example'), [], '--scope=Widget.a.example=Cluster', '--scope=Widget.a.example=Namespaced'],
  ['was removed', note('$(NOTE)'), [], '--keep-annotation=note', '--strip-annotation=note'],
  ['remains of a template', note('a <no value>'), [], '--strip-annotation=note'],
  ['own Namespace', object('v1', 'Namespace', 'shop'), [], '--drop-namespace'],
  ['labels are left out', labelled, ['--drop-namespace'], '--drop=Namespace/shop'],
  [
    'still mentions',
    configMap('a', { at: 'old/a' }),
    ['--move=old'],
    patch('ConfigMap', 'replace', '/data', { namespace: 'old' }),
  ],
  ['removed apps/v1beta2', oldDeployment({ app: 'web' }), [], '--upgrade-apis'],
  [
    'cannot be converted',
    oldDeployment(),
    ['--upgrade-apis'],
    '--drop=Deployment/web',
    patch('Deployment', 'add', '/spec/template/metadata/labels', { app: 'web' }),
  ],
  [
    'selector cannot change',
    oldDeployment({ app: 'web', chart: 'web-1' }),
    ['--upgrade-apis'],
    patch('Deployment', 'add', '/spec/selector', { matchLabels: { app: 'web' } }),
  ],
  [
    'restricts nothing',
    object('policy/v1beta1', 'PodSecurityPolicy', 'a'),
    ['--upgrade-apis'],
    '--drop=PodSecurityPolicy/*',
  ],
  [
    'side effects were unknown',
    webhook({}, 'v1beta1'),
    ['--upgrade-apis'],
    patch('ValidatingWebhookConfiguration', 'add', '/webhooks/0/sideEffects', 'None'),
  ],
  [
    'no longer checked',
    oldCrd,
    ['--upgrade-apis'],
    patch('CustomResourceDefinition', 'remove', '/spec/validation/openAPIV3Schema/uniqueItems'),
  ],
  ['its CRD is in the same release', stream(crd('a.example'), first), [], '--crds=omit'],
  [
    'an admission webhook',
    blocked,
    [],
    '--drop=Widget/first',
    patch('ValidatingWebhookConfiguration', 'add', '/webhooks/0/failurePolicy', 'Ignore'),
  ],
  [
    'a conversion webhook',
    stream(converting, service, first),
    ['--crds=omit'],
    '--drop=Widget/first',
    patch('Widget', 'replace', '/apiVersion', 'a.example/v2'),
  ],
];

it.for(ROWS)('%s', async ([message, input, args, ...remedies]) => {
  const [warning, ...others] = await warningsOf(args, input);
  expect([warning.message, others]).toEqual([expect.stringContaining(message), []]);
  for (const remedy of remedies) {
    expect(warning.remedy).toContain(remedy.split('=')[0]);
    expect(await warningsOf([...args, remedy], input), remedy).toEqual([]);
  }
});

describe('a certificate for the old namespace', () => {
  /** As much of a certificate as is read: its DNS names, each after a tag and a length. */
  const certificate = (...names: string[]) => {
    const der = Buffer.from(names.map((name) => `\x82${String.fromCharCode(name.length)}${name}`).join(''), 'latin1');
    return btoa(`-----BEGIN CERTIFICATE-----\n${der.toString('base64')}\n-----END CERTIFICATE-----\n`);
  };
  const hooks = (annotations?: object) =>
    webhook(
      { clientConfig: { service: { name: 'hook', namespace: 'old' }, caBundle: certificate() } },
      'v1',
      annotations,
    );
  const signed = (...names: string[]) =>
    stream(
      hooks(),
      object('v1', 'Secret', { name: 'tls', namespace: 'old' }, { data: { 'tls.crt': certificate(...names) } }),
    );

  it.for([
    [2, 'for the old name', signed('hook.old.svc')],
    [1, 'for another Service', signed('other.shop.svc')],
    [0, 'for the new name', signed('hook.shop.svc')],
    [0, 'for both names', signed('hook.old.svc', 'hook.shop.svc')],
    [0, 'from cert-manager', hooks({ 'cert-manager.io/inject-ca-from': 'old/tls' })],
  ] as const)('gives %i warnings when it is %s', async ([amount, , input]) => {
    expect(await warningsOf(['--move=old'], input)).toHaveLength(amount);
  });
});

describe('on an upgrade', () => {
  const read = (text: string) => objectsIn(readStream(text, 'stdin'));
  const warningsAfter = (installed: string, input: string) => {
    const findings = new Findings();
    const ids = read(installed).map(({ id }) => id);
    findings.step('crds', (recorder) => warnOfInstallOrder(resourcesOver(read(input), recorder), new Set(), ids));
    return findings.all.length;
  };

  it.for([
    [1, 'holds neither the webhook nor the object', configMap('a'), blocked],
    [0, 'holds the webhook', stream(service, blocking), blocked],
    [0, 'holds its Service with no namespace', object('v1', 'Service', 'hook'), blocked],
    [0, 'holds the object', first, blocked],
    [1, 'holds the CRD but not its conversion webhook', converting, stream(converting, service, first)],
    [0, 'holds both', stream(converting, service), stream(converting, service, first)],
  ] as const)('there are %i warnings where the release %s', ([amount, , installed, input]) => {
    expect(warningsAfter(installed, input)).toBe(amount);
  });

  it('each of many kinds is matched with its own rule', () => {
    const numbers = Array.from({ length: 2000 }, (_, index) => index);
    const rules = numbers.map((index) => ({ ...rule, resources: [`kind${2 * index}s`] }));
    const objects = numbers.map((index) => `apiVersion: a.example/v1\nkind: Kind${index}\nmetadata: {name: a}\n`);
    const hooks = webhook({ clientConfig: { service: inShop('hook') }, rules });
    expect(warningsAfter('', stream(service, hooks, ...objects))).toBe(1000);
  });
});
