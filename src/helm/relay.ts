// The post-renderer that our own commands give Helm. It only hands the manifests to the command that started Helm.
import { delimiter, join } from 'node:path';
import { kindOfPath, listFolder, readFile, realPath } from '../system/files.ts';
import { ownProgram } from '../system/own-program.ts';
import type { Scratch } from '../system/scratch.ts';
import { toYaml } from '../yaml/edit/write.ts';
import { pluginsFolder } from './plugin.ts';

export interface RelaySetup {
  readonly flags: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** The hidden subcommand, and the name that Helm knows it by. */
export const RELAY_COMMAND = 'relay-manifests';
export const RELAY_PLUGIN = 'helm-fixup-relay';

/** A plugin that fetches charts or values, in either Helm's format. */
const DOWNLOADER = /^["']?downloaders["']?\s*:|getter\/v1/m;

/**
 * Helm 3 takes the post-renderer's name for a program on PATH, and Helm 4 for a plugin. One setup serves both, which saves
 * asking Helm for its version. But the plugin stops Helm 3 from loading others, so we do ask where the user has a downloader.
 */
export function setUpRelay(scratch: Scratch, env: NodeJS.ProcessEnv, askMajor: () => 3 | 4): RelaySetup {
  const program = ownProgram();
  const args = [...(program.isBinary ? [] : [program.path]), RELAY_COMMAND, scratch.folder];
  const flagsFor = (name: string): string[] => [
    `--post-renderer=${name}`,
    ...args.map((arg) => `--post-renderer-args=${arg}`),
  ];
  const downloaders = downloadersOf(env);
  const mustAsk = downloaders.length > 0 || process.platform === 'win32';
  if (mustAsk && askMajor() === 3) return { flags: flagsFor(process.execPath), env };

  const runtimeConfig = { platformCommand: [{ command: '${HELM_FIXUP_PROGRAM}' }] };
  const plugin = { apiVersion: 'v1', type: 'postrenderer/v1', name: RELAY_PLUGIN, version: '1.0.0' };
  scratch.write(`plugins/${RELAY_PLUGIN}/plugin.yaml`, toYaml({ ...plugin, runtime: 'subprocess', runtimeConfig }));
  // Helm 4 looks for downloaders in one folder, where it takes a list for its other plugins.
  downloaders.forEach((folder, index) => scratch.link(`plugins/${index}`, folder));
  const forHelm4 = { ...env, HELM_PLUGINS: join(scratch.folder, 'plugins'), HELM_FIXUP_PROGRAM: process.execPath };
  if (mustAsk) return { flags: flagsFor(RELAY_PLUGIN), env: forHelm4 };

  scratch.link(`bin/${RELAY_PLUGIN}`, process.execPath);
  const path = [join(scratch.folder, 'bin'), env.PATH].filter(Boolean).join(delimiter);
  return { flags: flagsFor(RELAY_PLUGIN), env: { ...forHelm4, PATH: path, HELM_NO_PLUGINS: '1' } };
}

function downloadersOf(env: NodeJS.ProcessEnv): string[] {
  const homes = env.HELM_PLUGINS?.split(delimiter) ?? [pluginsFolder(env)];
  return homes
    .filter((home) => kindOfPath(home) === 'folder')
    .flatMap((home) => listFolder(home).map((name) => join(home, name)))
    .filter((folder) => kindOfPath(join(folder, 'plugin.yaml')))
    .filter((folder) => DOWNLOADER.test(readFile(join(folder, 'plugin.yaml')).toString()))
    .map(realPath);
}
