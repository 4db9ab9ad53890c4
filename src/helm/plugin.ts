// Our two plugins: the command `helm fixup`, and the post-renderer, which Helm 4 takes only as a plugin's name.
import { homedir } from 'node:os';
import { basename, delimiter, join, relative, resolve, sep } from 'node:path';
import { Failure } from '../findings/failure.ts';
import { replaceExecutable } from '../system/executable.ts';
import {
  copyFile,
  isLink,
  kindOfPath,
  listFolder,
  readFile,
  realPath,
  remove,
  replaceFile,
  replaceLink,
} from '../system/files.ts';
import { ownProgram } from '../system/own-program.ts';
import { readData } from '../yaml/data.ts';
import { toYaml } from '../yaml/edit/write.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import { COMMAND_PLUGIN_NAME } from './commands.ts';

const PROGRAM = 'helm-fixup';
/** Helm splits a command at spaces before it expands this, so the folder may have some. */
const IN_PLUGIN = '${HELM_PLUGIN_DIR}/';

/** A program in the plugin's folder, or a script anywhere, which the Node on PATH runs. */
type Program = string | { readonly script: string };

export interface Plugin {
  readonly name: string;
  /** The folder that a new one gets. */
  readonly folder: string;
  manifest(version: string, program: Program): string;
  /** Tells a plugin of this name that any version of ours wrote. */
  isOurs(manifest: Fields, folder: string): boolean;
  /** What Helm runs for tab completion. */
  readonly completion?: string;
}

function commandOf(program: Program): Fields {
  return typeof program === 'string' ? { command: IN_PLUGIN + program } : { command: 'node', args: [program.script] };
}

export const POST_RENDERER_PLUGIN: Plugin = {
  name: PROGRAM,
  // Helm gives a clone the name of the repository, and an archive that of its folder.
  folder: `${PROGRAM}-post-renderer`,
  manifest: (version, program) =>
    toYaml({
      apiVersion: 'v1',
      type: 'postrenderer/v1',
      name: PROGRAM,
      version,
      runtime: 'subprocess',
      runtimeConfig: { platformCommand: [commandOf(program)] },
    }),
  isOurs: (manifest, folder) =>
    manifest.type === 'postrenderer/v1' && [PROGRAM, POST_RENDERER_PLUGIN.folder].includes(basename(folder)),
};

/** It is in Helm 3's format, which Helm 4 reads too. The repository's plugin.yaml is the same with hooks. */
export const COMMAND_PLUGIN: Plugin = {
  name: COMMAND_PLUGIN_NAME,
  folder: COMMAND_PLUGIN_NAME,
  manifest: (version, program) =>
    toYaml({
      name: COMMAND_PLUGIN_NAME,
      version,
      usage: 'repair, customise and install a chart with helm-fixup',
      description: 'Runs Helm with a chart repaired and customised. See helm fixup --help.',
      ...(typeof program === 'string' ? commandOf(program) : { platformCommand: [commandOf(program)] }),
    }),
  isOurs: ({ usage }) => typeof usage === 'string' && usage.endsWith(' with helm-fixup'),
  completion: `#!/bin/sh\nexec "\${0%/*}/${PROGRAM}" complete "$@"\n`,
};

/** By Helm's own rules. */
function pluginsFolders(env: NodeJS.ProcessEnv): [string, ...string[]] {
  const home = env.HOME ?? homedir();
  const byPlatform: Partial<Record<NodeJS.Platform, string>> = { darwin: join(home, 'Library'), win32: env.APPDATA };
  const data = env.XDG_DATA_HOME || (byPlatform[process.platform] ?? join(home, '.local', 'share'));
  const [first, ...others] = (env.HELM_PLUGINS?.split(delimiter) ?? []).filter(Boolean).map((each) => resolve(each));
  return [first ?? resolve(env.HELM_DATA_HOME || join(data, 'helm'), 'plugins'), ...others];
}

/** Where a new plugin goes. */
export function pluginsFolder(env: NodeJS.ProcessEnv): string {
  return pluginsFolders(env)[0];
}

export interface Installed {
  readonly folder: string;
  /** `helm`: a clone or an archive of ours, from `helm plugin install`. `link`: from `install-plugin`. */
  readonly origin: 'link' | 'helm' | 'foreign';
  /** The program that is running lies in it. */
  readonly holdsUs: boolean;
}

function installedFolders(env: NodeJS.ProcessEnv): string[] {
  return [...new Set(pluginsFolders(env))]
    .filter((home) => kindOfPath(home) === 'folder')
    .flatMap((home) => listFolder(home).map((name) => join(home, name)))
    .filter((folder) => kindOfPath(join(folder, 'plugin.yaml')));
}

export function pluginNames(env: NodeJS.ProcessEnv): string[] {
  return installedFolders(env)
    .map((folder) => manifestIn(folder).name)
    .filter((name) => typeof name === 'string');
}

/** The plugins that have this one's name, or its folder. */
export function findInstalled(plugin: Plugin, env: NodeJS.ProcessEnv): Installed[] {
  return installedFolders(env).flatMap((folder): Installed[] => {
    const manifest = manifestIn(folder);
    if (manifest.name !== plugin.name && basename(folder) !== plugin.folder) return [];
    const isWhole = kindOfPath(join(folder, 'README.md')) !== undefined;
    const origin = !plugin.isOurs(manifest, folder) ? 'foreign' : isWhole ? 'helm' : 'link';
    return [{ folder, origin, holdsUs: ownProgram().path.startsWith(realPath(folder) + sep) }];
  });
}

/** One that Helm cannot read either claims no name. */
function manifestIn(folder: string): Fields {
  try {
    const [manifest] = readData(readFile(join(folder, 'plugin.yaml')), 'plugin.yaml');
    return isFields(manifest) ? manifest : {};
  } catch (error) {
    if (error instanceof Failure) return {};
    throw error;
  }
}

/** Of a linked folder only the link goes, and the running program stays. */
export function removePlugin({ folder, holdsUs }: Installed): void {
  remove(holdsUs && !isLink(folder) ? join(folder, 'plugin.yaml') : folder);
}

/**
 * Makes a folder a plugin that runs this program. With `owner`, the plugin that holds the program, the link leads through
 * that folder: it then follows an update, and the owner's hook knows it on an uninstall.
 */
export function linkPlugin(plugin: Plugin, folder: string, version: string, owner?: string): void {
  // Helm's link to a folder of the user's, which is not ours to write in.
  if (isLink(folder)) remove(folder);
  const { path, isBinary } = ownProgram();
  const isWindows = process.platform === 'win32';
  const program = isWindows && !isBinary ? { script: path } : isWindows ? `${PROGRAM}.exe` : PROGRAM;
  replaceFile(join(folder, 'plugin.yaml'), plugin.manifest(version, program));
  if (plugin.completion) replaceExecutable(join(folder, 'plugin.complete'), plugin.completion);
  if (typeof program !== 'string' || join(realPath(folder), program) === path) return;
  // A link takes a privilege there.
  if (isWindows) copyFile(path, join(folder, program));
  else replaceLink(join(folder, program), owner ? relative(folder, join(owner, program)) : path);
}
