// A command or a plugin of Helm's that is not ours. With this, the program can stand wherever Helm does.
import { HELMS_OWN_COMMANDS } from '../helm/commands.ts';
import { pluginNames } from '../helm/plugin.ts';
import { helmProgram } from '../helm/version.ts';
import { runProgram } from '../system/programs.ts';
import type { Command } from './command.ts';

export function isHelmsCommand(name: string, env: NodeJS.ProcessEnv): boolean {
  return HELMS_OWN_COMMANDS.includes(name) || pluginNames(env).includes(name);
}

/** Its operands are Helm's whole command line. */
export const passOnCommand: Command = {
  name: 'helm',
  usage: 'COMMAND ...',
  details: 'Runs Helm with the same arguments.',
  flags: [],
  runsHelm: true,
  async run({ flags, world: { env } }): Promise<number> {
    return (await runProgram(helmProgram(env), flags.operands, { env, shares: ['stdin', 'stdout', 'stderr'] })).status;
  },
};
