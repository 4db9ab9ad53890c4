import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Commits all files of a folder on `main`, in a new repository if need be, and gives that commit. */
export function commitAll(folder: string) {
  const settings = ['user.name=test', 'user.email=test@test.invalid', 'commit.gpgsign=false'];
  const git = (...args: string[]) =>
    execFileSync('git', [...settings.flatMap((each) => ['-c', each]), ...args], { cwd: folder, encoding: 'utf8' });
  if (!existsSync(join(folder, '.git'))) git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--no-verify', '--message=test');
  return git('rev-parse', 'HEAD').trim();
}
