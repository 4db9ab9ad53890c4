// The post-renderer that our own commands give Helm. It tells the command that Helm is about to write, and hands Helm the
// manifests that the command has planned.
import { uniqueId } from 'lodash-es';
import { ownProgram } from '../system/own-program.ts';
import type { Scratch } from '../system/scratch.ts';
import { toYaml } from '../yaml/edit/write.ts';

export const RELAY_COMMAND = 'relay-manifests';
const PLUGIN = 'helm-fixup-relay';

export interface RelaySetup {
  readonly flags: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** Helm 3 takes a program, and Helm 4 the name of a plugin. A relay that `echoes` gives Helm its own bytes back. */
export function setUpRelay(scratch: Scratch, major: 3 | 4, echoes = false): RelaySetup {
  const program = ownProgram();
  const args = [...(program.isBinary ? [] : [program.path]), RELAY_COMMAND, ...(echoes ? [] : [scratch.folder])];
  const flags = [
    `--post-renderer=${major === 3 ? process.execPath : PLUGIN}`,
    ...args.map((arg) => `--post-renderer-args=${arg}`),
  ];
  if (major === 3) return { flags, env: {} };
  const runtimeConfig = { platformCommand: [{ command: '${HELM_FIXUP_PROGRAM}' }] };
  const plugin = {
    apiVersion: 'v1',
    type: 'postrenderer/v1',
    name: PLUGIN,
    version: '1.0.0',
    runtime: 'subprocess',
    runtimeConfig,
  };
  const plugins = scratch.writeFolder(uniqueId('plugins'), new Map([[`${PLUGIN}/plugin.yaml`, toYaml(plugin)]]));
  return { flags, env: { HELM_PLUGINS: plugins, HELM_FIXUP_PROGRAM: process.execPath } };
}
