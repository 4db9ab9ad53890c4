// The hook of `helm plugin install` and `update` ends with this command too.
import { join } from 'node:path';
import { version } from '../../package.json';
import { Failure } from '../findings/failure.ts';
import {
  COMMAND_PLUGIN,
  findInstalled,
  linkPlugin,
  pluginsFolder,
  POST_RENDERER_PLUGIN,
  removePlugin,
  type Installed,
  type Plugin,
} from '../helm/plugin.ts';
import { askVersion, helmProgram, majorOf } from '../helm/version.ts';
import type { Invocation } from '../pipeline/invocation.ts';
import type { Command } from './command.ts';

export const installPluginCommand: Command = {
  name: 'install-plugin',
  usage: '[--command-only]',
  summary: 'make "helm fixup" work, and "--post-renderer helm-fixup" on Helm 4',
  details: `It installs only what your Helm (HELM_BIN, else helm on PATH) can load. Under Helm 3 it removes our Helm 4 plugin,
beside which Helm 3 loads no plugin at all. It is safe to run again, and updates the plugins of an earlier version.`,
  flags: ['command-only', 'help'],
  async run(invocation) {
    const { env } = invocation.world;
    const commandOnly = invocation.flags.control['command-only'];
    const major = await majorIfAny(env);
    const commands = findInstalled(COMMAND_PLUGIN, env);
    const owner = commands.find(({ origin, holdsUs }) => origin === 'helm' && holdsUs);
    const rival = commands.find((each) => each !== owner && each.origin !== 'link');
    const addsPostRenderer = major === 4 && !commandOnly;
    // Two plugins of one name stop Helm from loading any.
    if (rival && (owner || (rival.origin === 'foreign' && !addsPostRenderer))) throw taken(COMMAND_PLUGIN, rival);

    // Helm 4 gives a hook no HELM_BIN. It is then the Helm in use, whichever is on PATH.
    const isHelm4Hook = env.HELM_PLUGIN_DIR !== undefined && !env.HELM_BIN;
    if (major === 3 && !isHelm4Hook) removePostRenderer(invocation);
    else installPostRenderer(invocation, addsPostRenderer, owner?.folder);

    const links = commands.filter(({ origin }) => origin === 'link');
    if (!owner && !rival) {
      const folder = link(COMMAND_PLUGIN, links, env);
      invocation.print(`Installed "helm fixup" in ${folder}. To remove it: helm plugin uninstall fixup\n`);
    } else {
      for (const each of links) removePlugin(each);
      if (rival?.origin === 'foreign')
        warn(invocation, `${taken(COMMAND_PLUGIN, rival).message}, so "helm fixup" is not ours. Use "helm-fixup".`);
      else if (rival) invocation.print(`"helm fixup" stays the copy that Helm installed in ${rival.folder}.\n`);
    }
    if (major === undefined && !commandOnly)
      warn(invocation, 'found no Helm. For "--post-renderer helm-fixup" on Helm 4, run "helm fixup install-plugin".');
    return 0;
  },
};

/** Helm need not be installed yet, as in a Dockerfile. But one that HELM_BIN names must answer. */
async function majorIfAny(env: NodeJS.ProcessEnv): Promise<3 | 4 | undefined> {
  try {
    return majorOf(await askVersion(helmProgram(env), { env }));
  } catch (error) {
    if (!(error instanceof Failure) || env.HELM_BIN) throw error;
    return undefined;
  }
}

/** One that is there already is brought up to date, whether or not a new one is wanted. */
function installPostRenderer(invocation: Invocation, isWanted: boolean, owner: string | undefined): void {
  const { env } = invocation.world;
  const found = findInstalled(POST_RENDERER_PLUGIN, env);
  const foreign = found.find(({ origin }) => origin === 'foreign');
  if (foreign && isWanted) warn(invocation, `${taken(POST_RENDERER_PLUGIN, foreign).message}, and it stays as it is.`);
  if (foreign || (!isWanted && found.length === 0)) return;
  const folder = link(POST_RENDERER_PLUGIN, found, env, owner);
  invocation.print(`Installed "--post-renderer helm-fixup" in ${folder}. To remove it: helm plugin uninstall helm-fixup
Helm 3 loads no plugin beside that one. If you use it too, give each Helm its own HELM_PLUGINS.\n`);
}

function removePostRenderer(invocation: Invocation): void {
  for (const found of findInstalled(POST_RENDERER_PLUGIN, invocation.world.env)) {
    if (found.origin === 'foreign') continue;
    removePlugin(found);
    invocation.print(`Removed the Helm 4 plugin in ${found.folder}, beside which Helm 3 loads no plugin.\n`);
  }
}

/** In the place of an earlier one, if there is any. Gives the folder. */
function link(plugin: Plugin, [first, ...others]: Installed[], env: NodeJS.ProcessEnv, owner?: string): string {
  const folder = first?.folder ?? join(pluginsFolder(env), plugin.folder);
  linkPlugin(plugin, folder, version, owner);
  for (const other of others) removePlugin(other);
  return folder;
}

function taken({ name }: Plugin, { folder, origin }: Installed): Failure {
  const what = origin === 'foreign' ? 'a plugin that helm-fixup did not make' : 'another copy of this plugin';
  return new Failure(`${folder} holds ${what}`, `Run "helm plugin uninstall ${name}" first.`);
}

function warn({ world }: Invocation, text: string): void {
  world.stderr.write(`helm-fixup: warning: ${text}\n`);
}
