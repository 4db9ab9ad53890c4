// Helm 4 takes a post-renderer only as the name of a plugin.
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { Failure } from '../findings/failure.ts';
import {
  copyFile,
  isLink,
  kindOfPath,
  readFile,
  realPath,
  replaceFile,
  replaceLink,
  withFiles,
} from '../system/files.ts';
import { toYaml } from '../yaml/edit/write.ts';
import type { Fields } from '../yaml/value.ts';

const NAME = 'helm-fixup';
/** Helm splits a command at spaces before it expands this, so the folder may have some. */
const IN_PLUGIN = '${HELM_PLUGIN_DIR}/';

/** Runs a program in the plugin's folder, or a script anywhere with the Node on PATH. */
export function pluginManifest(version: string, program: string | { readonly script: string } = NAME): string {
  const command: Fields =
    typeof program === 'string' ? { command: IN_PLUGIN + program } : { command: 'node', args: [program.script] };
  const runtimeConfig = { platformCommand: [command] };
  return toYaml({
    apiVersion: 'v1',
    type: 'postrenderer/v1',
    name: NAME,
    version,
    runtime: 'subprocess',
    runtimeConfig,
  });
}

/** By Helm's own rules, so that it works before Helm is installed, as in a Dockerfile. */
export function pluginsFolder(env: NodeJS.ProcessEnv): string {
  const home = env.HOME ?? homedir();
  const byPlatform: Partial<Record<NodeJS.Platform, string>> = { darwin: join(home, 'Library'), win32: env.APPDATA };
  const data = env.XDG_DATA_HOME || (byPlatform[process.platform] ?? join(home, '.local', 'share'));
  return resolve(
    env.HELM_PLUGINS?.split(delimiter).find(Boolean) ?? join(env.HELM_DATA_HOME || join(data, 'helm'), 'plugins'),
  );
}

/** Links the plugin to this program, so that both Helms run one version. Gives the plugin's folder. */
export function installPlugin(version: string, env: NodeJS.ProcessEnv): string {
  const folder = join(pluginsFolder(env), NAME);
  const [manifest, link] = [join(folder, 'plugin.yaml'), join(folder, NAME)];
  // In the standalone binary, the script is the executable itself.
  const script = process.argv[1] ?? process.execPath;
  const isBinary = script === process.argv0 || script === process.execPath;
  const program = isBinary ? process.execPath : realPath(script);
  return withFiles(`install the plugin in ${folder}`, () => {
    const foreign = kindOfPath(manifest) && !/^type: postrenderer\/v1\r?$/m.test(readFile(manifest).toString());
    if (foreign || (kindOfPath(link) && !isLink(link))) {
      if (!foreign && realPath(link) === program) return folder;
      throw new Failure(
        `${folder} holds a plugin that this command did not make`,
        `Run "helm plugin uninstall ${NAME}" first.`,
      );
    }
    if (process.platform !== 'win32') {
      replaceFile(manifest, pluginManifest(version));
      replaceLink(link, program);
    } else if (isBinary) {
      // A link takes a privilege there.
      replaceFile(manifest, pluginManifest(version, basename(program)));
      copyFile(program, join(folder, basename(program)));
    } else {
      replaceFile(manifest, pluginManifest(version, { script: program }));
    }
    return folder;
  });
}
