// Helm takes its own flags out of a plugin's arguments. It takes one switch for a flag with a value, and so takes the
// next word along: `helm --kube-insecure-skip-tls-verify fixup diff upgrade …` would reach us as an upgrade.
import { isEqual } from 'lodash-es';
import { UsageFailure } from '../findings/failure.ts';
import type { World } from '../system/world.ts';
import { starterOf } from './caller.ts';
import { CLUSTER_FLAGS, HelmCommandLine, isTrue } from './command-line.ts';
import { COMMAND_PLUGIN_NAME } from './commands.ts';

const SWITCH = '--kube-insecure-skip-tls-verify';
/** The loader's own list. */
const TAKEN = [
  '-n',
  ...['namespace', 'registry-config', 'repository-cache', 'repository-config', ...Object.keys(CLUSTER_FLAGS)].map(
    (name) => `--${name}`,
  ),
];

/** Our arguments with each such word put back, as Helm's own command line shows it. */
export async function withSwallowedWords(
  argv: readonly string[],
  world: World,
): Promise<readonly string[] | UsageFailure> {
  const { env } = world;
  if (env.HELM_PLUGIN_NAME !== COMMAND_PLUGIN_NAME || !isTrue(env.HELM_KUBEINSECURE_SKIP_TLS_VERIFY)) return argv;
  const typed = starterOf(await world.ancestors())?.argv.slice(1);
  if (typed && !(typed.includes(SWITCH) && HelmCommandLine.parse(typed).verb === COMMAND_PLUGIN_NAME)) return argv;
  const loaded = typed
    ?.flatMap((word, index) => (word === COMMAND_PLUGIN_NAME ? [load(typed.toSpliced(index, 1))] : []))
    .find(({ passed }) => isEqual(passed, argv));
  if (loaded) return loaded.meant;
  return new UsageFailure(
    `Helm drops the word after ${SWITCH} before it runs a plugin, and we cannot tell which that was`,
    'Run the command as "helm-fixup …", and not as "helm fixup …".',
  );
}

/** What the loader passes on, and what it would if it knew the switch for one. */
function load(args: readonly string[]): { passed: string[]; meant: string[] } {
  const [passed, meant, rest] = [[] as string[], [] as string[], [...args]];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (TAKEN.includes(word)) {
      const taken = rest.splice(0, 1);
      if (word === SWITCH) meant.push(...taken);
    } else if (word !== '--debug' && !TAKEN.includes(word.split('=')[0] ?? '')) {
      passed.push(word);
      meant.push(word);
    }
  }
  return { passed, meant };
}
