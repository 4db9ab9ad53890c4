// Lets each npm script work on a fresh clone. It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from 'node:child_process';

const npm = (args, stdio) => spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio }).status;

if (npm(['ls', '--depth=0', '--include=dev'], 'ignore') !== 0) {
  console.error('Installing packages');
  process.exitCode = npm(['ci', '--include=dev', '--ignore-scripts', '--loglevel=error'], ['ignore', 2, 2]) ?? 1;
}
