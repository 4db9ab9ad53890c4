// Our messages, where the program that starts Helm takes Helm's stderr.
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { tool } from '../../scripts/support/tools.ts';
import { failed, ok } from '../support/exec.ts';
import { example, folderWith, textOf } from '../support/files.ts';
import { HELMS, Sandbox } from '../support/sandbox.ts';

const SHOP = example('charts/shop');
const WARNING = /repaired: .*built-by/g;
const ERROR = /error: unknown option --mvoe/g;
/** Node gives a child sockets. In a session of its own, the child has no terminal either. */
const FROM_NODE = `const [program, ...args] = process.argv.slice(1);
const { status, stdout, stderr } = require('node:child_process').spawnSync(program, args, { encoding: 'utf8', detached: true });
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = status;`;

describe.each(HELMS)('%s', (helm) => {
  let user: Sandbox;
  beforeAll(async () => {
    user = await Sandbox.create(helm);
  });

  const template = (option: string) => [
    ...['helm', 'template', SHOP, '-n', 'shop'],
    ...['--post-renderer', 'helm-fixup', '--post-renderer-args', option],
  ];

  it.for([
    ['directly', []],
    ['through a script', ['sh', '-c', '"$@"; exit $?', 'sh']],
  ] as const)('tells the stderr of a program that gives Helm a socket, %s', async ([, between]) => {
    const run = (option: string) => user.run(process.execPath, ['-e', FROM_NODE, ...between, ...template(option)]);
    const { stdout, stderr } = await ok(run('--protect'));
    expect(stderr.match(WARNING)).toHaveLength(1);
    expect(stdout).not.toContain('helm-fixup');
    const refused = await run('--mvoe=a');
    expect(refused).toMatchObject({ status: 1, stdout: '' });
    expect(refused.stderr.match(ERROR)).toHaveLength(1);
  });

  function helmfile(option: string) {
    const release = {
      name: 'app',
      namespace: 'shop',
      chart: SHOP,
      postRenderer: 'helm-fixup',
      postRendererArgs: [option],
    };
    return ['--file', join(folderWith({ 'helmfile.yaml': stringify({ releases: [release] }) }), 'helmfile.yaml')];
  }

  it.for([[[]], [['--enable-live-output']]])('shows a warning once under helmfile %j', async ([flags]) => {
    const { stdout, stderr } = await ok(user.run(tool('helmfile'), [...helmfile('--protect'), ...flags, 'template']));
    expect(stderr.match(WARNING)).toHaveLength(1);
    expect(stdout).not.toContain('helm-fixup');
  });

  it('shows an error under helmfile', async () => {
    expect(await failed(user.run(tool('helmfile'), [...helmfile('--mvoe=a'), 'template']))).toMatch(ERROR);
  });

  it("writes to helmfile's log file only where helmfile would not write over it", async () => {
    const logOf = async (redirect: string) => {
      const log = join(folderWith(), 'log');
      await ok(
        user.run('sh', ['-c', `"$@" ${redirect} "$0"`, log, tool('helmfile'), ...helmfile('--protect'), 'template']),
      );
      return textOf(log);
    };
    expect((await logOf('2>>')).match(WARNING)).toHaveLength(1);
    expect(await logOf('2>')).not.toContain('helm-fixup:');
  });
});
