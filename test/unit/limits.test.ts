// The built program as a process, under a cap on memory and CPU time that only linear work fits into.
import { describe, expect, it } from 'vitest';
import { LAUNCHER } from '../../scripts/support/paths.ts';
import { exec } from '../support/exec.ts';
import { configMap } from '../support/objects.ts';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n';
const LONG = 1_000_000;

/** In the script, "$@" is the program. */
function capped(script: string, input: string | Buffer, ...args: string[]) {
  const program = [process.execPath, '--max-old-space-size=384', LAUNCHER, '-n', 'shop', ...args];
  return exec('bash', ['-o', 'pipefail', '-c', `ulimit -t 20; ${script}`, 'bash', ...program], { input });
}

const oneLine = (text: string) => ({
  status: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^helm-fixup: error: .*${text}.*\n$`)),
});
const levels = (depth: number) => Array.from({ length: depth }, (_, level) => `${' '.repeat(level)}k:\n`).join('');
const laughs = Array.from(
  { length: 30 },
  (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}, *l${level}]\n`,
).join('');

describe('is refused in one line', () => {
  it.for([
    ['deep block style', HEAD + levels(600), 'nested more than 500'],
    ['deep dashes', `${HEAD}k:\n${'- '.repeat(LONG)}x\n`, 'nested more than 500'],
    ['deep brackets', `${HEAD}k: ${'['.repeat(LONG)}`, 'nested more than 500'],
    ['deep brackets behind an anchor', `${HEAD}k: &a ${'['.repeat(LONG)}`, 'nested more than 500'],
    ['aliases that explode', `${HEAD}l0: &l0 [x]\n${laughs}`, 'aliases expand'],
    ['an alias inside its anchor', `${HEAD}k: &a [*a]\n`, 'no anchor of that name'],
    ['too many documents', `---\n${HEAD}`.repeat(100_001), 'more than 100000 documents'],
    [
      'too many items',
      `kind: ConfigMapList\napiVersion: v1\nitems:\n${'- data: {}\n'.repeat(100_001)}`,
      'than 100000 objects',
    ],
    ['too many keys', `${HEAD}data:\n${'  a: b\n'.repeat(2 * LONG)}`, 'more than 2 million keys'],
    ['Latin-1', Buffer.from(`---\n# Source: shop/a.yaml\n${HEAD}k: café\n`, 'latin1'), 'shop/a.yaml:5.*not UTF-8'],
    ['UTF-16', Buffer.from(`\ufeff${HEAD}`, 'utf16le'), 'stdin:1.*not UTF-8'],
  ] as const)('%s', async ([, input, message]) => {
    expect(await capped('"$@"', input)).toEqual(oneLine(message));
  });

  it('endless input', async () => {
    expect(await capped('"$@" < <(yes "# more")', '')).toEqual(oneLine('over 256 MiB'));
  });

  it.for([
    ['a reader that has left', '"$@" | true', 'cannot write to stdout'],
    ['a full disk', '"$@" > /dev/full', 'no space left'],
    ['a report on a full disk', '"$@" --report=/dev/full', 'no space left'],
    ['a report that has no folder', '"$@" --report=/dev/null/report.json', 'cannot write /dev/null/report.json'],
  ])('%s', async ([, script, message]) => {
    expect(await capped(script, `${HEAD}k: ${'x'.repeat(LONG)}\n`)).toEqual(oneLine(message));
  });
});

it('loses no byte of a long stream of wide letters', async () => {
  const input = `---\n${HEAD}  namespace: shop\ndata:\n  k: ${'é€😀x'.repeat(100_003)}\n`.repeat(10);
  const { status, stdout } = await capped('cat | "$@" | cat', input);
  expect([status, stdout === input]).toEqual([0, true]);
});

it('takes nesting just under the limit', async () => {
  expect((await capped('"$@"', `${HEAD}x: &a 1\n${levels(495)}`, '--move=k')).status).toBe(0);
});

it.for(['"$@" >&-', '"$@" 2>&-', '"$@" 2>/dev/full'])('shows no stack under %s', async (script) => {
  expect(await capped(script, configMap('a'))).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^(?:.*\n)?$/),
  });
});

it.for(['old ', 'a.old.svc ', 'old.', '--namespace', ' ', '$(A', '%!', 'a-', '0', '1_', "''", '\\\\', ': '])(
  'is linear on a long line of %j',
  async (unit) => {
    const long = unit.repeat(LONG / 4 / unit.length);
    const quoted = JSON.stringify(long);
    const plain = unit === ': ' ? 'x' : `${/^\d/.test(unit) ? '' : 'x'}${long}x`;
    const input = `# Source: ${long}\n${HEAD}  annotations:\n    ${quoted}: x\n    a: ${quoted}\n    b: ${plain}\n    cert-manager.io/inject-ca-from: ${quoted}\n${quoted}:\n  args: [${quoted}, old]\n  ${quoted}: {${quoted}: old}\n`;
    const globs = ['--strip-annotation=*a*a*a*a*b*c', '--drop=*a*a*b/*a*a*b', '--move=old'];
    expect((await capped('"$@" > /dev/null', input, ...globs)).status).toBe(0);
    expect((await capped('"$@" | tail -n 1', input, 'check', '--diff', ...globs)).stdout).toMatch(/^\d+ changes/);
  },
);

it.for([
  [
    'annotations to strip',
    `${HEAD}  annotations:\n${Array.from({ length: 30_000 }, (_, index) => `    a${index}: $(X)\n`).join('')}`,
  ],
  [
    'items of a List',
    `apiVersion: v1\nkind: ConfigMapList\nitems:\n${Array.from({ length: 30_000 }, (_, index) => `- metadata:\n    name: a${index}\n`).join('')}`,
  ],
  [
    'names in a rule',
    `${HEAD}rules:\n- resources:\n${'  - pods\n'.repeat(30_000)}  resourceNames:\n${'  - old\n'.repeat(30_000)}`,
  ],
])('is linear in the %s', async ([, input]) => {
  expect((await capped('"$@" > /dev/null', input, '--move=old', '--drop=*/a1*', '-q')).status).toBe(0);
});
