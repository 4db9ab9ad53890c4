import { argocdCommand } from './argocd/index.ts';
import { checkCommand } from './check.ts';
import type { Command } from './command.ts';
import { filterCommand } from './filter/index.ts';
import { imagesCommand } from './images.ts';
import { installPluginCommand } from './install-plugin.ts';
import { INSTALL_COMMANDS } from './install/index.ts';

/** In the order of the help. */
export const COMMANDS: readonly Command[] = [
  filterCommand,
  ...INSTALL_COMMANDS,
  checkCommand,
  imagesCommand,
  argocdCommand,
  installPluginCommand,
];
