// The forms of `diff`. That each agrees with what a run does is checked in every scenario of test/hosts.
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { configMap, deployment, object, widget } from '../support/objects.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const PASSWORDS = ['correct-horse-battery', 'staple-tr0ub4dor'];
const reader = deployment('reader').replace('image: web', 'image: web\n          envFrom: [secretRef: {name: db}]');
const version = (n: number, ...more: string[]) =>
  chartOf([
    object('v1', 'Secret', 'db', { stringData: { password: PASSWORDS[n] } }),
    configMap('settings', { a: '1', b: '2', c: '3', d: '4', dsn: `db ${PASSWORDS[n]}`, level: `level-${n}` }),
    deployment('web').replaceAll('app: web', `app: web-${n}`),
    reader,
    ...more,
  ]);

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const diff = (chart: string, flags: string[], env = {}) =>
    cluster.user.run('helm-fixup', ['diff', 'upgrade', 'app', chart, ...flags], { env });
  beforeAll(() => ok(cluster.user.run('helm-fixup', ['install', 'app', version(0), '--checksums'])));

  it('gives the plan as data, with no password', async () => {
    const odd = configMap({ name: 'odd', annotations: { by: '$(USER)' } });
    const { stdout } = await ok(diff(version(1, odd), ['-o', 'json', '--color']));
    const plan = JSON.parse(stdout);
    expect(plan.objects.map(({ object, action, rolls }: any) => `${action} ${object.name} ${rolls}`).sort()).toEqual([
      'create odd false',
      'update db false',
      'update reader true',
      'update settings false',
    ]);
    expect(plan).toMatchObject({
      version: 1,
      outcome: 'changes',
      steps: [],
      pins: [{ object: { kind: 'Deployment', namespace: 'default', name: 'web' } }],
      warnings: [{ fix: 'strip-annotations', object: { name: 'odd' } }],
      refusals: [],
    });
    expect(plan.objects.flatMap(({ diff }: any) => diff)).toContain('+   level: level-1');
    for (const password of PASSWORDS) for (const form of [password, btoa(password)]) expect(stdout).not.toContain(form);
    expect(parse((await ok(diff(version(0), ['-o', 'yaml']))).stdout)).toMatchObject({
      outcome: 'unchanged',
      objects: [],
    });
  });

  it('gives a refusal as data, and a failure of Helm too', async () => {
    const invalid = object('v1', 'Service', 'web', { spec: { ports: [{ port: 70000 }] } });
    const refused = await diff(version(0, invalid), ['-o', 'json', '--detailed-exitcode']);
    expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining('refused')]);
    expect(JSON.parse(refused.stdout)).toMatchObject({
      outcome: 'refused',
      refusals: [{ object: { kind: 'Service' }, message: expect.stringContaining('70000') }],
    });
    const broken = await diff(folderWith({ 'templates/bad.yaml': '{{ fail "no" }}' }, version(0)), ['-o', 'json']);
    expect([broken.status, JSON.parse(broken.stdout).refusals]).toEqual([1, [{ message: 'Helm exited with 1' }]]);
  });

  it('has a short form, and flags that shorten the long one', async () => {
    expect((await ok(diff(version(1), ['-o', 'simple']))).stdout.replace(/(?<=^step: .*web: ).*/m, '…')).toBe(
      `~ Secret default/db
~ ConfigMap default/settings
~ Deployment default/reader
step: Deployment default/web: …
rolls: Deployment default/reader
Summary: 3 to change, 1 step.
`,
    );
    const flags = ['--context=0', '--suppress-secrets', '--suppress=Deployment', '--suppress-output-line-regex=dsn'];
    const { stdout } = await ok(diff(version(1), flags, { HELM_DIFF_COLOR: 'true' }));
    expect(stdout.split('\n').filter((line) => line.startsWith(' '))).toEqual([
      '    \x1b[31m-   level: level-0\x1b[39m',
      '    \x1b[32m+   level: level-1\x1b[39m',
    ]);
    expect((await ok(diff(version(1), ['-C', '-1']))).stdout).toMatch(/kind: ConfigMap[^~]* a: "1"/);
  });

  it('counts a kind that is yet to come as a change, under --disable-validation', async () => {
    const chart = version(0, widget('later.example'));
    expect((await diff(chart, ['--detailed-exitcode'])).status).toBe(1);
    const { status, stdout } = await diff(chart, ['--detailed-exitcode', '--disable-validation']);
    expect([status, stdout]).toEqual([2, expect.stringContaining('this would be refused: Widget')]);
  });
});
