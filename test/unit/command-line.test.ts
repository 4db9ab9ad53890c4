import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { version } from '../../package.json';
import { LAUNCHER } from '../../scripts/support/paths.ts';
import { filterCommand } from '../../src/commands/filter.ts';
import { COMMANDS } from '../../src/commands/index.ts';
import { failed, ok } from '../support/exec.ts';
import { folderWith, textOf } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { configMap, object, stream } from '../support/objects.ts';

const BARE = configMap('web');
const BROKEN = `# Source: shop/templates/cm.yaml\n${configMap({ name: 'web', annotations: { by: '$(USER)' } })}`;

describe('flags', () => {
  it.for(['-n 0123', '-n0123', '-n=0123', '--namespace 0123', '--namespace=0123', '-n other -n 0123'])(
    '%s',
    async (words) => {
      expect((await ok(fixup(words.split(' '), BARE))).stdout).toContain('namespace: "0123"');
    },
  );

  it.for([
    [['--drop-namespce'], 'unknown option --drop-namespce. Did you mean --drop-namespace?'],
    [['--constructor'], 'unknown option --constructor'],
    [['--move old'], 'so write --flag=value'],
    [['--namespace='], 'the namespace is empty'],
    [['-n', 'Shop'], '"Shop" is not a valid namespace'],
    [['-n', '--protect'], '--namespace needs a value'],
    [['--protect=yes'], '--protect takes no value'],
    [['chart.yaml'], 'unexpected argument "chart.yaml"'],
    [['--crds=omitt'], 'Did you mean omit?'],
    [['--skip=move-namespace'], '--skip takes inject-namespace, strip-annotations, drop-dummy-ca'],
    [['--move=a=b', '--move=a=c'], '--move sends a to two places'],
    [['--move=a='], 'the namespace is empty'],
    [['--drop=Secret'], '--drop takes KIND/NAME'],
    [['--strip-annotation=!a'], 'takes no "!"'],
    [['--scope=Widget.a.io=global'], '--scope takes Kind.group=Cluster'],
    [['--crds-from=crds'], 'does not say where the CRDs go'],
    [['--then-arg=-x'], '--then-arg needs --then'],
    [['--diff'], '--diff belongs to check'],
    [['--command-only'], '--command-only belongs to install-plugin'],
    [['--verbose'], 'unknown option --verbose. See "helm-fixup --help".'],
    [['--lable=a=b'], 'Did you mean --label?'],
    [['chekc'], 'Did you mean check?'],
    [['--then=cat', '--then=sort'], '--then is given twice'],
    [['--report', '-'], '--report cannot write to stdout'],
    [['--crds-out', '-'], '--crds-out cannot write to stdout'],
    [['--crds-out='], '--crds-out is empty'],
    [['-n', 'shop', '--remember', '--protect'], '--remember works only where Helm runs us'],
  ] as const)('%j is wrong usage', async ([args, message]) => {
    expect(await fixup([...args], BARE)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  it('needs no namespace until a fix does, and never takes HELM_NAMESPACE', async () => {
    await ok(fixup([], configMap({ name: 'web', namespace: 'shop' })));
    expect((await fixup([], BARE, { env: { HELM_NAMESPACE: 'stale' } })).status).toBe(2);
  });

  it('gives empty output for empty input', async () => {
    expect(await fixup(['-q'], '')).toEqual({ status: 0, stdout: '', stderr: '' });
  });

  it('prints the version, and a help with every option and examples', async () => {
    expect((await ok(fixup(['--version']))).stdout).toBe(`${version}\n`);
    const { stdout } = await ok(fixup(['-h']));
    for (const text of ['Examples:', ...filterCommand.flags.map((name) => `--${name}`)]) expect(stdout).toContain(text);
    expect(await fixup([], '', { stdin: 'terminal' })).toMatchObject({ status: 2, stdout });
  });
});

describe('help', () => {
  it.for(COMMANDS.filter(({ name, summary }) => name && summary))('$name has its own', async ({ name, flags }) => {
    expect((await ok(fixup(['--help']))).stdout).toContain(`\n  helm-fixup ${name} `);
    const { stdout } = await ok(fixup([name, '--help']));
    expect(stdout).toMatch(new RegExp(`^helm-fixup ${name} `));
    expect(stdout.match(/(?<=^ {2}(?:-., | {4})--)[\w-]+/gm)!.sort()).toEqual([...flags].sort());
  });

  it('is grouped by job', async () => {
    const headings = (await ok(fixup(['--help']))).stdout.match(/^[A-Z][\w ]+:$/gm);
    expect(headings).toEqual(['Repair:', 'Customise:', 'CRDs:', 'Install safely:', 'General:', 'Examples:']);
  });
});

describe('findings', () => {
  it('are in the report with their object, source and path', async () => {
    const object = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop', name: 'web' };
    const common = { object, source: 'shop/templates/cm.yaml', message: expect.any(String) };
    const path = ['metadata', 'annotations', 'by'];
    expect((await reported(['-n', 'shop'], BROKEN)).findings).toEqual([
      { ...common, fix: 'inject-namespace', level: 'change', path: ['metadata', 'namespace'], after: 'shop' },
      { ...common, fix: 'strip-annotations', level: 'change', path, before: '$(USER)' },
      { ...common, fix: 'strip-annotations', level: 'warning', path, remedy: expect.any(String) },
    ]);
  });

  it.for([
    [['-n', 'shop'], 'a: [', 1],
    [['--nonsense'], BARE, 2],
    [['-n', 'shop', '--strict'], BROKEN, 1],
  ] as const)('are reported when %j fails', async ([args, input, status]) => {
    const result = await reported([...args], input);
    expect(result).toMatchObject({ status, stdout: '' });
    expect(result.findings.at(-1)).toMatchObject({ level: 'error', remedy: expect.any(String) });
  });

  it('are one line where several objects have the same warning', async () => {
    const widgets = [...'abcde'].map((name) => object('a.example/v1', 'Widget', name));
    const { stderr, warnings } = await reported(['-n', 'shop'], stream(...widgets));
    expect(stderr).toMatch(
      /^helm-fixup: warning: Widget shop\/a, also b, c and 2 more: .*\nhelm-fixup: 5 changes, 5 warnings\n$/,
    );
    expect(warnings).toHaveLength(5);
  });

  it('are coloured only at a terminal, and silent under --quiet but for errors', async () => {
    const stderrOf = async (args: string[], setting = {}) =>
      (await fixup(['-n', 'shop', ...args], BROKEN, setting)).stderr;
    expect(await stderrOf([], { stderr: 'terminal', env: {} })).toContain('\x1b[33m');
    expect(await stderrOf([], { stderr: 'terminal', env: { NO_COLOR: '1' } })).not.toContain('\x1b');
    expect(await stderrOf([])).not.toContain('\x1b');
    expect(await stderrOf(['-q'])).toBe('');
    expect(await stderrOf(['-q', '--strict'])).toContain('1 warning under --strict');
  });

  it('never put a control character on the terminal raw', async () => {
    const odd = 'a\x1b[2J\x07\x9b\r\u202eb';
    const input =
      `# Source: ${odd}\n${JSON.stringify({ apiVersion: 'v1', kind: odd, metadata: { name: odd, annotations: { [odd]: odd } } })}\n`.replace(
        '\r',
        '',
      );
    for (const args of [[], ['--strict'], ['check', '--diff']]) {
      const { stdout, stderr } = await fixup([...args, '-n', 'shop'], input, {
        stdout: 'terminal',
        env: { NO_COLOR: '1' },
      });
      expect(stdout + stderr).toContain('\\u001b[2J');
      expect(stdout + stderr).not.toMatch(/(?![\n\t])[\p{Cc}\u202e]/u);
    }
  });
});

describe('--then', () => {
  const script = (body: string) => join(folderWith({ script: `#!/bin/sh\nset -e\n${body}\n` }), 'script');

  it('hands our output to the program, with each argument as it is', async () => {
    const program = script('printf "# %s\\n" "$@"; cat /dev/stdin; echo a note > /dev/stderr');
    const { stdout, stderr } = await ok(
      fixup(['-n', 'shop', '--then', program, '--then-arg', '-x', '--then-arg=$(id); * ', '--then-arg='], BARE),
    );
    expect(stdout).toBe(`# -x\n# $(id); * \n# \n${(await fixup(['-n', 'shop'], BARE)).stdout}`);
    expect(stderr).toContain('a note');
  });

  it.for([
    ['cat; echo it broke >&2; exit 3', 'exited with 3: it broke'],
    ['echo "# nothing"; echo why >&2', 'printed no object: why'],
    ['echo Error: oops', 'no Kubernetes object'],
    ['kill -9 $$', 'was ended by SIGKILL'],
  ])('fails when the program does: %s', async ([body, message]) => {
    expect(await fixup(['-n', 'shop', '--then', script(body)], BARE)).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  it('ends the program, and what that has started, when it is told to end', async () => {
    const program = script('sleep 600 &\necho $$ $! > "$0.tmp"\nmv "$0.tmp" "$0.pids"\nwait');
    const child = spawn(process.execPath, [LAUNCHER, '-n', 'shop', '--then', program]);
    child.stdin.end(BARE);
    await expect.poll(() => existsSync(`${program}.pids`), { timeout: 30_000 }).toBe(true);
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([null, 'SIGTERM']);
    // One that has ended and is not yet reaped has no command line.
    const isRunning = async (pid: string) => (await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')) !== '';
    for (const pid of textOf(`${program}.pids`).trim().split(' '))
      await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
  });

  it('uses no shell, and leaves an older CRD file alone when it fails', async () => {
    const folder = folderWith({ 'crds.yaml': 'older' });
    const input = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.a.example');
    expect(await failed(fixup(['--then=cat | cat', `--crds-out=${folder}/crds.yaml`], input))).toContain(
      'cannot run cat | cat',
    );
    expect(textOf(folder, 'crds.yaml')).toBe('older');
  });
});
