import { spellFlag, tokenise } from '../../config/tokenise.ts';
import { HELM_GRAMMAR } from '../../helm/command-line.ts';
import type { Command } from '../command.ts';

const OURS = ['A', 'all-namespaces', 'help'];

export const optionsCommand: Command = {
  name: 'options',
  usage: '[RELEASE] [flags]',
  summary: 'print the options that a release remembers, or list the releases',
  details: `With a release, it prints a config file that gives the same manifests. With none, it lists the releases and
which of them have options, or have lost them. It takes Helm's -n and Helm's cluster flags, and writes nothing.

Examples:
  helm fixup options shop -n shop > shop.yaml
  helm fixup options -A`,
  flags: ['all-namespaces', 'help'],
  split(args) {
    const { flags, operands } = tokenise(args, HELM_GRAMMAR);
    return {
      flags: flags.filter(({ name }) => OURS.includes(name)).map(spellFlag),
      operands: [...flags.filter(({ name }) => !OURS.includes(name)).map(spellFlag), '--', ...operands],
    };
  },
  run: async (invocation) => (await import('./show.ts')).showOptions(invocation),
};
