import { flagsBut, type Command } from './command.ts';

export const imagesCommand: Command = {
  name: 'images',
  usage: '[options]',
  details: '',
  flags: flagsBut(),
  run: () => 2,
};
