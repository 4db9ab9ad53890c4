// The commands that run Helm themselves. Their code loads only when one of them runs.
import type { FlagName } from '../config/flags.ts';
import { RELAY_COMMAND } from '../helm/relay.ts';
import type { Invocation } from '../pipeline/invocation.ts';
import { flagsBut, type Command } from './command.ts';
import { splitHelmArguments } from './helm-arguments.ts';

/** Helm has flags of the first four names too, and they are Helm's. */
const FOR_CHARTS = flagsBut('namespace', 'version', 'kubeconfig', 'kube-context', 'release', 'fail-on');
/** A stored manifest has had its fixes. The first two are for its hooks. */
const FOR_STORED: readonly FlagName[] = [
  'image',
  'registry',
  'recreate',
  'no-guard',
  'accept',
  'strict',
  'quiet',
  'report',
  'config',
  'help',
];
const FOR_DIFF: readonly FlagName[] = [
  ...FOR_CHARTS,
  'detailed-exitcode',
  'output',
  'context',
  'color',
  'suppress',
  'suppress-output-line-regex',
  'disable-validation',
];

function examplesOf(name: string, examples: readonly string[]): string {
  return `Examples:\n${examples.map((example) => `  helm fixup ${name} ${example}`).join('\n')}`;
}

function verb(
  name: string,
  usage: string,
  summary: string,
  flags: readonly FlagName[],
  examples: readonly string[],
): Command {
  return {
    name,
    usage: `${usage} [flags]`,
    summary,
    details: `It runs "helm ${name}" (HELM_BIN, else helm on PATH). The flags below are ours.
Every other one is Helm's: -n, the cluster flags and the rest of "helm ${name} --help".
With the plugin, "helm fixup ${name}" is the same command.

${examplesOf(name, examples)}

Exit status: Helm's; 1 where we stopped the run; 2 for wrong usage.`,
    flags,
    runsHelm: true,
    split: (args) => splitHelmArguments([name, ...args], [...FOR_CHARTS, 'detailed-exitcode'], false),
    run: async (invocation) => (await import('../deploy/index.ts')).deploy(invocation, false),
  };
}

async function relay(invocation: Invocation): Promise<number> {
  const { ask } = await import('../system/channel.ts');
  const [input, [folder]] = [invocation.readStdin(), invocation.flags.operands];
  const answer = folder === undefined ? input : await ask(folder);
  if (answer) invocation.print(answer.toString());
  return answer ? 0 : 1;
}

export const DEPLOY_COMMANDS: readonly Command[] = [
  verb('install', 'NAME CHART', 'install a chart with Helm, repaired, with its CRDs', FOR_CHARTS, [
    'shop ./shop -n shop --create-namespace',
    'olm ./olm -n olm --create-namespace --move operator-lifecycle-manager',
  ]),
  verb('upgrade', 'NAME CHART', 'upgrade a release past what would stop Helm, and keep its data', FOR_CHARTS, [
    'shop ./shop -n shop',
    '--install shop ./shop -n shop --create-namespace --wait --label team=web',
  ]),
  verb('rollback', 'NAME [REVISION]', 'go back to a revision in the same way, and clear a pending one', FOR_STORED, [
    'shop -n shop',
    'shop 3 -n shop --wait',
  ]),
  verb('uninstall', 'NAME...', "uninstall a release, but not what is kept or is another's", FOR_STORED, [
    'shop -n shop',
    "shop -n shop --image 'bitnami/*=bitnamilegacy/*'",
  ]),
  {
    name: 'diff',
    usage: 'install|upgrade|rollback|uninstall ...',
    summary: 'show what that command would do, and write nothing',
    details: `It takes the command's own line, and has the same warnings and refusals. Each object is shown against the live one.

${examplesOf('diff', ['upgrade shop ./shop -n shop --set replicas=3', 'upgrade shop ./shop -n shop -o json', 'rollback shop -n shop --detailed-exitcode'])}

Exit status: 0, also with changes; 1 where the command would be refused; 2 for wrong usage.`,
    flags: FOR_DIFF,
    runsHelm: true,
    split: (args) => splitHelmArguments(args, FOR_DIFF, true),
    run: async (invocation) => (await import('../deploy/diff.ts')).diff(invocation),
  },
  verb('template', 'NAME CHART', 'print the manifests that install would give Helm', FOR_CHARTS, [
    'shop ./shop -n shop --include-crds',
  ]),
  {
    name: RELAY_COMMAND,
    usage: '[FOLDER]',
    details: 'The post-renderer that install and upgrade give Helm.',
    flags: [],
    split: (args) => ({ flags: [], operands: args }),
    run: relay,
  },
];
