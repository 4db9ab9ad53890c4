import { argocdCommand } from './argocd/index.ts';
import { checkCommand } from './check.ts';
import type { Command } from './command.ts';
import { completeCommand } from './complete.ts';
import { DEPLOY_COMMANDS } from './deploy.ts';
import { filterCommand } from './filter.ts';
import { imagesCommand } from './images.ts';
import { installPluginCommand } from './install-plugin.ts';
import { optionsCommand } from './options/index.ts';

/** In the order of the help. */
const COMPLETED: readonly Command[] = [
  filterCommand,
  ...DEPLOY_COMMANDS,
  optionsCommand,
  checkCommand,
  imagesCommand,
  argocdCommand,
  installPluginCommand,
];

export const COMMANDS: readonly Command[] = [...COMPLETED, completeCommand(COMPLETED)];
