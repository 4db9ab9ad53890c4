// Our two plugins: the command `helm fixup`, and the post-renderer, which Helm 4 takes only as a plugin's name.
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { Failure } from '../findings/failure.ts';
import { copyFile, isLink, kindOfPath, readFile, realPath, replaceFile, replaceLink } from '../system/files.ts';
import { ownProgram } from '../system/own-program.ts';
import { toYaml } from '../yaml/edit/write.ts';
import type { Fields } from '../yaml/value.ts';

const NAME = 'helm-fixup';
/** Helm splits a command at spaces before it expands this, so the folder may have some. */
const IN_PLUGIN = '${HELM_PLUGIN_DIR}/';

/** A program in the plugin's folder, or a script anywhere, which the Node on PATH runs. */
type Program = string | { readonly script: string };

export interface Plugin {
  readonly name: string;
  manifest(version: string, program?: Program): string;
  /** Tells a manifest that any version of ours wrote. */
  readonly mark: RegExp;
}

function commandOf(program: Program): Fields {
  return typeof program === 'string' ? { command: IN_PLUGIN + program } : { command: 'node', args: [program.script] };
}

/** The manifest of the post-renderer. */
export function pluginManifest(version: string, program: Program = NAME): string {
  const runtimeConfig = { platformCommand: [commandOf(program)] };
  return toYaml({
    apiVersion: 'v1',
    type: 'postrenderer/v1',
    name: NAME,
    version,
    runtime: 'subprocess',
    runtimeConfig,
  });
}

export const POST_RENDERER_PLUGIN: Plugin = {
  name: NAME,
  manifest: pluginManifest,
  mark: /^type: postrenderer\/v1\r?$/m,
};

/** It is in Helm 3's format, which Helm 4 reads too. */
export const COMMAND_PLUGIN: Plugin = {
  name: 'fixup',
  manifest: (version, program = NAME) =>
    toYaml({
      name: 'fixup',
      version,
      usage: 'repair, customise and install a chart with helm-fixup',
      description: 'helm fixup install, upgrade and template',
      platformCommand: [commandOf(program)],
    }),
  mark: /^usage: .* with helm-fixup"?\r?$/m,
};

/** By Helm's own rules, so that it works before Helm is installed, as in a Dockerfile. */
export function pluginsFolder(env: NodeJS.ProcessEnv): string {
  const home = env.HOME ?? homedir();
  const byPlatform: Partial<Record<NodeJS.Platform, string>> = { darwin: join(home, 'Library'), win32: env.APPDATA };
  const data = env.XDG_DATA_HOME || (byPlatform[process.platform] ?? join(home, '.local', 'share'));
  return resolve(
    env.HELM_PLUGINS?.split(delimiter).find(Boolean) ?? join(env.HELM_DATA_HOME || join(data, 'helm'), 'plugins'),
  );
}

/** Whether a plugin of ours is in Helm's folder of plugins. */
export function isInstalled({ name, mark }: Plugin, env: NodeJS.ProcessEnv): boolean {
  const manifest = join(pluginsFolder(env), name, 'plugin.yaml');
  return kindOfPath(manifest) !== undefined && mark.test(readFile(manifest).toString());
}

/** A folder that holds someone else's plugin, or a copy of another build of ours. */
export class ForeignPlugin extends Failure {}

/** Links the plugin to this program, so that both Helms run one version. Gives the plugin's folder. */
export function installPlugin(plugin: Plugin, version: string, env: NodeJS.ProcessEnv): string {
  const folder = join(pluginsFolder(env), plugin.name);
  const [manifest, link] = [join(folder, 'plugin.yaml'), join(folder, NAME)];
  const { path: program, isBinary } = ownProgram();
  const isForeign = kindOfPath(manifest) && !isInstalled(plugin, env);
  if (isForeign || (kindOfPath(link) && !isLink(link))) {
    if (!isForeign && realPath(link) === program) return folder;
    throw new ForeignPlugin(
      `${folder} holds a plugin that this command did not make`,
      `Run "helm plugin uninstall ${plugin.name}" first.`,
    );
  }
  if (process.platform !== 'win32') {
    replaceFile(manifest, plugin.manifest(version));
    replaceLink(link, program);
  } else if (isBinary) {
    // A link takes a privilege there.
    replaceFile(manifest, plugin.manifest(version, basename(program)));
    copyFile(program, join(folder, basename(program)));
  } else {
    replaceFile(manifest, plugin.manifest(version, { script: program }));
  }
  return folder;
}
