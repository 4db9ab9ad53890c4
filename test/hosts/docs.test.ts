// Every command that the manual shows is run as a reader would: in order, in a copy of the repository's examples.
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/support/paths.ts';
import { tool } from '../../scripts/support/tools.ts';
import { borrowServer } from '../support/borrowed-server.ts';
import { commandsOf, PAGES, unwrapped } from '../support/docs.ts';
import { HELMS, Sandbox } from '../support/sandbox.ts';

const NEEDS_CLUSTER = /kubectl|helmfile|--kube-context|\b(?:install|upgrade) /;
const NEEDS_CONTROLLERS = [
  'README.md',
  ...['deploying', 'upgrades', 'pins', 'passwords', 'pipelines'].map((page) => `docs/${page}.md`),
];

describe.each(HELMS)('%s', (helm) => {
  it.for(PAGES.filter((page) => commandsOf(page).length > 0))('%s', async (page) => {
    const commands = commandsOf(page);
    const server = commands.some(({ script }) => NEEDS_CLUSTER.test(script))
      ? await borrowServer(NEEDS_CONTROLLERS.includes(page) ? 'live' : 'bare')
      : undefined;
    onTestFinished(() => server?.stop());
    const user = await Sandbox.create(helm, server);
    symlinkSync(tool('helmfile'), join(user.bin, 'helmfile'));
    cpSync(join(ROOT, 'examples'), join(user.home, 'examples'), { recursive: true });
    for (const { where, script, shown } of commands) {
      const { status, stdout, stderr } = await user.run('bash', ['-e', '-o', 'pipefail', '-c', script]);
      // What a page shows may be a refusal.
      if (!shown) expect(status, `${where}: ${stderr}`).toBe(0);
      const parts = (shown ?? '').split(/\n|…/).filter((part) => part.trim() !== '...');
      for (const part of parts) expect(unwrapped(stdout + stderr), where).toContain(unwrapped(part));
    }
  });
});
