import { commandLine } from '../findings/words.ts';
import { installPlugin } from '../hosts/helm-plugin.ts';
import type { World } from '../system/world.ts';

export function runInstallPlugin(version: string, world: World): void {
  const folder = installPlugin(version, world.env);
  world.stdout.write(`Installed the Helm 4 plugin in ${folder}
Use it:  helm install NAME CHART --post-renderer helm-fixup
Undo it: helm plugin uninstall helm-fixup, or ${commandLine(['rm', '-r', folder])}
`);
  world.stderr
    .write(`helm-fixup: warning: Helm 3 cannot read a Helm 4 plugin, and loads no plugin from a folder that holds one. \
If you use both, give each its own HELM_PLUGINS. Helm 3 needs only helm-fixup on PATH.
`);
}
