import { join } from 'node:path';
import { version } from '../../package.json';
import { commandLine } from '../findings/words.ts';
import {
  COMMAND_PLUGIN,
  ForeignPlugin,
  installPlugin,
  isInstalled,
  pluginsFolder,
  POST_RENDERER_PLUGIN,
  type Plugin,
} from '../helm/plugin.ts';
import { flagsBut, type Command } from './command.ts';

export const installPluginCommand: Command = {
  name: 'install-plugin',
  usage: '[--command-only]',
  summary: 'make "helm fixup" work, and "--post-renderer helm-fixup" on Helm 4',
  details: `It is safe to run again, and updates the plugins of an earlier version.

Examples:
  helm-fixup install-plugin                   # Helm 4
  helm-fixup install-plugin --command-only    # Helm 3`,
  flags: ['command-only', 'help'],
  ignores: flagsBut(),
  run(invocation) {
    const { env, stderr } = invocation.world;
    const warn = (text: string): void => stderr.write(`helm-fixup: warning: ${text}\n`);
    const install = (plugin: Plugin, title: string, use: string): void => {
      const folder = installPlugin(plugin, version, env);
      invocation.print(`Installed ${title} in ${folder}
Use it:  ${use}
Undo it: helm plugin uninstall ${plugin.name}, or ${commandLine(['rm', '-r', folder])}
`);
    };
    const commandOnly = invocation.flags.control['command-only'];
    if (!commandOnly)
      install(POST_RENDERER_PLUGIN, 'the Helm 4 plugin', 'helm install NAME CHART --post-renderer helm-fixup');
    try {
      install(COMMAND_PLUGIN, 'the command plugin', 'helm fixup install NAME CHART');
    } catch (error) {
      // The post-renderer works without it.
      if (commandOnly || !(error instanceof ForeignPlugin)) throw error;
      warn(`${error.message}, so "helm fixup" is not ours. "helm-fixup install" does the same.`);
    }
    if (isInstalled(POST_RENDERER_PLUGIN, env)) {
      const folder = join(pluginsFolder(env), POST_RENDERER_PLUGIN.name);
      warn(`Helm 3 cannot read a Helm 4 plugin, and loads no plugin from a folder that holds one. \
For Helm 3, remove ${folder} and use --command-only; to use both Helms, give each its own HELM_PLUGINS.`);
    }
    return 0;
  },
};
