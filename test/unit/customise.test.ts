// What the fixtures do not show: wrong options, the config file, and the images subcommand.
import { join } from 'node:path';
import fc from 'fast-check';
import { mapValues } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ok } from '../support/exec.ts';
import { example, folderWith, textOf } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { configMap, deployment, object, stream } from '../support/objects.ts';

const SHOP = ['-n', 'shop'];
const podWith = (...images: string[]) =>
  object('v1', 'Pod', 'web', { spec: { containers: images.map((image, index) => ({ name: `c${index}`, image })) } });
const configFile = (text: string) => join(folderWith({ 'policy.yaml': text }), 'policy.yaml');

it.for([
  ['--image=nginx', 'gives no new name, tag or digest'],
  ['--image=nginx=1.27', 'write nginx=*:1.27'],
  ['--image=nginx=Web', 'would make an invalid reference'],
  ['--image=a b=web', "takes an image's name first"],
  ['--image=nginx@sha256:abc', "takes an image's name first"],
  ['--image=nginx:1|--image=docker.io/library/nginx:2', 'replaces docker.io/library/nginx in two ways'],
  ['--image=a=b|--image=b=a', 'in a circle'],
  ['--image=a/*=b/*|--image=b/*=a/*', 'in a circle'],
  ['--image=web=shop/*', 'more wildcards'],
  ['--registry=mirror', 'names no host'],
  ['--registry=https://me:hunter2@mirror.example.com', 'takes no URL, login or digest'],
  ['--registry=mirror.example.com/Hub', 'in lower case'],
  ['--registry=mirror.example.com/{host}', '{registry}'],
  ['--registry=quay.io/a:1=mirror.example.com', 'with no tag'],
  ['--registry=a.example|--registry=b.example', 'sends every image to two places'],
  ['--label=team', 'takes KEY=VALUE'],
  ['--label=a/b/c=d', 'invalid key'],
  ['--label=Example.com/team=web', 'capitals'],
  ['--label=owner=me@example.com', 'An annotation takes any text'],
  [`--label=team=${'a'.repeat(64)}`, 'up to 63'],
  ['--label=team=a|--label=team=b', 'gives team two values'],
  ['--annotation=helm.sh/hook=pre-install', 'Helm takes every object for'],
  ['--pod-defaults=defaults.yaml', "not a file's name"],
  ['--pod-defaults={a: [}', 'is not valid YAML'],
  ['--pod-defaults={tolerations: [{efect: NoSchedule}]}', 'tolerations[0].efect. Did you mean effect?'],
  ['--pod-defaults={spec: {}}', "Start inside the pod's spec"],
  ['--pod-defaults={env: []}', "a container's field"],
  ['--pod-defaults={securityContext: {privileged: false}}', "a container's field"],
  ['--pod-defaults={nodeSelector: {spot: true}}', 'takes a string at nodeSelector.spot. Put it in quotes'],
  ['--pod-defaults={imagePullSecrets: [login]}', 'takes a map at imagePullSecrets[0]'],
  ['--pod-defaults={nodeSelector: null}', 'To remove a field of the chart, use a --patch'],
  ['--pod-defaults={containers: [{tty: true}]}', 'write name: "*"'],
  ['--pod-defaults={containers: [{name: a, resources: {limits: {memory: 1GB}}}]}', 'has no quantity'],
  ['--pod-defaults={volumes: [{name: a}, {name: a}]}', 'repeats an earlier entry in volumes[1]'],
])('refuses %s', async ([args, message]) => {
  const { status, stdout, stderr } = await fixup([...SHOP, ...args.split('|')], deployment('web'));
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('hunter2');
});

describe('a config file', () => {
  it('names the line of a mistake', async () => {
    const file = configFile('label: {a: b}\npod-defaults:\n  tolerations:\n    - key: a\n      efect: NoSchedule\n');
    expect((await fixup([...SHOP, '--config', file], '')).stderr).toContain(`${file}:5: pod-defaults has the unknown`);
  });

  it('keeps a value as the text that it is', async () => {
    const file = configFile('label: {version: 1.10, on: yes}\nannotation: {note: "a=b: {c} # $(d)\\nand more"}\n');
    const { stdout } = await ok(fixup([...SHOP, '--config', file], configMap('settings')));
    expect(parse(stdout, { version: '1.1' }).metadata).toMatchObject({
      labels: { version: '1.10', on: 'yes' },
      annotations: { note: 'a=b: {c} # $(d)\nand more' },
    });
  });

  it('gives what the flags give, however it was saved', async () => {
    const text = textOf(example('policy.yaml'));
    const policy = parse(text);
    const flags = [
      `--registry=${policy.registry}`,
      '--label=example.com/team=platform',
      `--pod-defaults=${JSON.stringify(policy['pod-defaults'])}`,
      '--pod-security=restricted',
    ];
    const { stdout } = await ok(fixup([...SHOP, ...flags], deployment('web')));
    for (const saved of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`, JSON.stringify(policy), `---\n---\n${text}`])
      expect((await fixup([...SHOP, '--config', configFile(saved)], deployment('web'))).stdout).toBe(stdout);
  });
});

describe('images', () => {
  const input = stream(podWith('nginx:1.27', 'docker.io/library/nginx:1.27', 'quay.io/shop/web'));
  const listed = async (...args: string[]) => (await ok(fixup(['images', ...args], input))).stdout;

  it('prints each once, and needs no namespace', async () => {
    expect(await listed()).toBe('docker.io/library/nginx:1.27\nquay.io/shop/web\n');
  });

  it('prints where each goes, and one that stays twice', async () => {
    expect(await listed('--registry=docker.io=m.example')).toBe(
      'docker.io/library/nginx:1.27 m.example/library/nginx:1.27\nquay.io/shop/web quay.io/shop/web\n',
    );
    expect(await listed('--image=nginx=caddy:2')).toContain('docker.io/library/nginx:1.27 docker.io/library/caddy:2\n');
  });

  it('has the mirror copy the version that --image chose', async () => {
    expect(await listed('--registry=m.example', '--image=nginx:1.28')).toContain(
      'docker.io/library/nginx:1.28 m.example/library/nginx:1.28\n',
    );
  });

  it('sees what other options add and drop', async () => {
    expect(await listed('--pod-defaults={containers: [{name: logs, image: logs}]}')).toContain('library/logs\n');
    expect(await listed('--drop=Pod/*')).toBe('');
  });

  it('warns of what it is unsure of', async () => {
    const manifests = configMap('settings', { CACHE_IMAGE: 'redis:7', IMAGE_REGISTRY: 'images.shop.example' });
    const { stdout, stderr } = await ok(fixup(['images'], manifests));
    expect(stdout).toBe('');
    expect(stderr).toContain('redis:7 may be an image, but names no registry, and is not listed');
    expect(await fixup(['images', '--strict'], manifests)).toMatchObject({ status: 1, stdout: '' });
  });
});

describe.for(['data', 'stringData'])("in a Secret's %s", (map) => {
  const valuesAt = (host: string, hub = '') => ({
    image: `${host}/shop/private:edge`,
    'config.yaml': `# é\npassword: hunter2\nrun: ${host}/shop/worker:1.0\nhelper_image: ${hub}shop/helper:2\n`,
    sidecar: `${host}/shop/sidecar:stable`,
    robot: 'quay.io/robot:hunter2',
    login: 'quay.io/robot:hunter2',
    password: 'quay.io/hunter2:1.0',
    dsn: 'db.example.com/shop/orders:hunter2',
    url: 'https://robot:hunter2@quay.io/shop/web:1.0',
    BASE_IMAGE: 'hunter2/base',
  });
  const secretOf = (values: object) => {
    const encoded = mapValues(values, (text: string) => (map === 'data' ? Buffer.from(text).toString('base64') : text));
    return object('v1', 'Secret', { name: 'login', namespace: 'shop' }, { [map]: encoded });
  };
  const input = secretOf(valuesAt('quay.io'));

  it('--registry moves whole references, and nothing else', async () => {
    const { stdout, stderr, findings } = await ok(reported([...SHOP, '--registry=m.example'], input));
    expect(parse(stdout)).toEqual(parse(secretOf(valuesAt('m.example', 'm.example/'))));
    expect(stderr).toContain('BASE_IMAGE: this may name an image');
    expect(stderr + JSON.stringify(findings)).not.toContain('hunter2');
  });

  it('images lists those, and shows nothing else', async () => {
    const { stdout, stderr } = await ok(fixup(['images'], input));
    expect(stdout).toBe(
      'docker.io/shop/helper:2\nquay.io/shop/private:edge\nquay.io/shop/sidecar:stable\nquay.io/shop/worker:1.0\n',
    );
    expect(stderr).not.toContain('hunter2');
  });
});

describe('--image with a glob', () => {
  const input = podWith('shop/web:1.2', 'shop/jobs/mail:2', 'quay.io/shop/web:1', 'nginx');
  const imagesOf = (text: string) => parse(text).spec.containers.map(({ image }: any) => image);

  it.for([
    ['shop/*=legacy/*', 'legacy/web:1.2 legacy/jobs/mail:2 quay.io/shop/web:1 nginx'],
    ['shop/*=shop/old/*', 'shop/old/web:1.2 shop/old/jobs/mail:2 quay.io/shop/web:1 nginx'],
    ['shop/jobs/*=shop/*', 'shop/web:1.2 shop/mail:2 quay.io/shop/web:1 nginx'],
    ['*/web:3', 'shop/web:3 shop/jobs/mail:2 quay.io/shop/web:3 nginx'],
    ['docker.io/*:3', 'shop/web:3 shop/jobs/mail:3 quay.io/shop/web:1 nginx:3'],
    ['shop/web:1.*=*:2', 'shop/web:2 shop/jobs/mail:2 quay.io/shop/web:1 nginx'],
    ['ngin*=caddy:2', 'shop/web:1.2 shop/jobs/mail:2 quay.io/shop/web:1 caddy:2'],
    ['*:3|shop/*:4|shop/web:5', 'shop/web:5 shop/jobs/mail:4 quay.io/shop/web:3 nginx:3'],
  ])('%s, and again', async ([rules, images]) => {
    const args = [...SHOP, ...rules.split('|').map((rule) => `--image=${rule}`)];
    const { stdout } = await ok(fixup(args, input));
    expect(imagesOf(stdout).join(' ')).toBe(images);
    expect((await ok(fixup(args, stdout))).stdout).toBe(stdout);
  });

  it('is an error where it matches nothing, or makes no reference', async () => {
    expect((await fixup([...SHOP, '--image=other/*:2'], input)).stderr).toContain('matches nothing');
    const { stderr } = await fixup([...SHOP, '--image=*=m.example/*'], podWith('localhost:5000/web:1'));
    expect(stderr).toContain('no valid reference');
  });
});

it('a second run with any image options changes nothing', async () => {
  const name = fc.constantFrom('nginx', 'shop/web', 'docker.io/shop/web', 'quay.io/shop/web', 'm.example/hub/web');
  const version = fc.constantFrom('', ':1', ':2', `@sha256:${'a'.repeat(64)}`);
  const image = fc.tuple(name, version).map((parts) => parts.join(''));
  const from = fc.constantFrom('', 'docker.io=', 'shop=', 'quay.io/shop/web=', 'm.example=');
  const to = fc.constantFrom('m.example', 'm.example/hub', 'm.example/{registry}', 'quay.io/new');
  const option = fc.oneof(
    fc.tuple(name, image).map(([old, next]) => `--image=${old}=${next}`),
    fc.tuple(from, to).map((parts) => `--registry=${parts.join('')}`),
  );
  const images = fc.array(image, { minLength: 3, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(images, fc.array(option, { minLength: 1, maxLength: 3 }), async (used, options) => {
      const first = await fixup([...SHOP, ...options], podWith(...used));
      fc.pre(first.status === 0);
      expect((await ok(fixup([...SHOP, ...options], first.stdout))).stdout).toBe(first.stdout);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('an optional image in a config file may match nothing, and any other may not', async () => {
  const run = (optional: boolean, image: string) =>
    fixup(
      [...SHOP, '--config', configFile(`image:\n  nginx: {to: "caddy:2", optional: ${optional}}\n`)],
      podWith(image),
    );
  expect(await run(true, 'redis')).toMatchObject({ status: 0, stderr: expect.stringContaining('0 warnings') });
  expect((await run(true, 'nginx')).stdout).toContain('caddy:2');
  expect(await run(false, 'redis')).toMatchObject({ status: 1, stderr: expect.stringContaining('optional: true') });
});

describe('a repair leaves the annotation that the user wrote', () => {
  const annotations = { batch: '$(BATCH)' };
  const chart = configMap({ name: 'oven', annotations: { broken: '$(CHART)' } });
  const patch = (body: unknown) => `--patch=${JSON.stringify({ target: { kind: 'ConfigMap' }, patch: body })}`;
  const kustomize = (text: string, files = {}) => `--kustomize=${folderWith({ 'kustomization.yaml': text, ...files })}`;

  it.for<[string, () => string]>([
    ['--annotation', () => '--annotation=batch=$(BATCH)'],
    ['a merge patch', () => patch({ metadata: { annotations } })],
    ['a JSON patch', () => patch([{ op: 'add', path: '/metadata/annotations/batch', value: '$(BATCH)' }])],
    ['commonAnnotations', () => kustomize('resources: [all.yaml]\ncommonAnnotations: {batch: $(BATCH)}\n')],
    [
      'a file of its own',
      () => kustomize('resources: [all.yaml, more.yaml]\n', { 'more.yaml': configMap({ name: 'more', annotations }) }),
    ],
  ])('with %s, on a second run too', async ([, flag]) => {
    const args = [...SHOP, flag(), '--strip-annotation=bat*'];
    const { stdout } = await ok(fixup(args, chart));
    expect(stdout).toContain('$(BATCH)');
    expect(stdout).not.toContain('$(CHART)');
    expect(await reported(args, stdout)).toMatchObject({ stdout, warnings: [] });
  });
});
