// The commands that run Helm themselves. Their code loads only when one of them runs.
import { FLAG_ROWS, isFlagValue } from '../../config/flags.ts';
import { takesNextWord } from '../../helm/arguments.ts';
import { RELAY_COMMAND, RELAY_PLUGIN } from '../../helm/relay.ts';
import { flagsBut, type Command } from '../command.ts';
import type { Invocation } from '../invocation.ts';

export type Verb = 'install' | 'upgrade' | 'template';

/** Helm has flags of these names too, and they are Helm's. */
const OUR_FLAGS = flagsBut('namespace', 'version', 'kubeconfig', 'kube-context', 'fail-on');

function split(verb: Verb, args: readonly string[]): { flags: string[]; operands: string[] } {
  const [rest, flags, operands] = [[...args], [] as string[], [] as string[]];
  const ours = FLAG_ROWS.filter(([name]) => OUR_FLAGS.includes(name));
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [flag] = word.split('=');
    const [name, row] = ours.find(([long, { short }]) => flag === `--${long}` || (short && flag === `-${short}`)) ?? [];
    if (word === '--') operands.push(word, ...rest.splice(0));
    else if (!name) operands.push(word, ...rest.splice(0, takesNextWord(verb, word) ? 1 : 0));
    else flags.push(word, ...rest.splice(0, row?.value && word === flag && isFlagValue(name, rest[0] ?? '') ? 1 : 0));
  }
  return { flags, operands };
}

function wrapper(verb: Verb, summary: string, examples: readonly string[]): Command {
  return {
    name: verb,
    usage: 'NAME CHART [flags]',
    summary,
    details: `It runs "helm ${verb}" (HELM_BIN, else helm on PATH) and repairs what Helm renders. The flags below are ours.
Every other one is Helm's: -n, --version, --values, the cluster flags and the rest of "helm ${verb} --help".
After "helm-fixup install-plugin", "helm fixup ${verb}" is the same command.

Examples:
${examples.map((example) => `  helm fixup ${verb} ${example}`).join('\n')}

Exit status: Helm's; 1 where we stopped the run; 2 for wrong usage.`,
    flags: OUR_FLAGS,
    ignores: ['fail-on'],
    split: (args) => split(verb, args),
    run: async (invocation) => (await import('./deploy.ts')).deploy(verb, invocation),
  };
}

/** Sends Helm's major version as one character, and then the manifests. */
async function relay(invocation: Invocation): Promise<number> {
  const { ask } = await import('../../system/channel.ts');
  const major = invocation.world.env.HELM_PLUGIN_NAME === RELAY_PLUGIN ? '4' : '3';
  const answer = await ask(invocation.flags.operands[0] ?? '', [Buffer.from(major), invocation.readStdin()]);
  if (answer) invocation.print(answer.toString());
  return answer ? 0 : 1;
}

export const INSTALL_COMMANDS: readonly Command[] = [
  wrapper('install', 'install a chart with Helm, repaired, with its CRDs', [
    'shop ./shop -n shop --create-namespace',
    'olm ./olm -n olm --create-namespace --move operator-lifecycle-manager',
  ]),
  wrapper('upgrade', 'upgrade a release, with the options that it remembers', [
    'shop ./shop -n shop',
    '--install shop ./shop -n shop --create-namespace --wait --label team=web',
  ]),
  wrapper('template', 'print the manifests that install would give Helm', ['shop ./shop -n shop --include-crds']),
  {
    name: RELAY_COMMAND,
    usage: 'FOLDER',
    details: 'The post-renderer that install, upgrade and template give Helm.',
    flags: [],
    split: (args) => ({ flags: [], operands: args }),
    run: relay,
  },
];
