import { version } from '../../package.json';
import { commandLine } from '../findings/words.ts';
import { installPlugin } from '../helm/plugin.ts';
import { flagsBut, type Command } from './command.ts';

export const installPluginCommand: Command = {
  name: 'install-plugin',
  usage: '[--command-only]',
  summary: 'make "helm fixup" work, and "--post-renderer helm-fixup" on Helm 4',
  details: 'It is safe to run again, and updates the plugins of an earlier version.',
  flags: ['command-only', 'help'],
  ignores: flagsBut(),
  run(invocation) {
    const { env, stderr } = invocation.world;
    const folder = installPlugin(version, env);
    invocation.print(`Installed the Helm 4 plugin in ${folder}
Use it:  helm install NAME CHART --post-renderer helm-fixup
Undo it: helm plugin uninstall helm-fixup, or ${commandLine(['rm', '-r', folder])}
`);
    stderr.write(`helm-fixup: warning: Helm 3 cannot read a Helm 4 plugin, and loads no plugin from a folder that holds one. \
If you use both, give each its own HELM_PLUGINS. Helm 3 needs only helm-fixup on PATH.
`);
    return 0;
  },
};
