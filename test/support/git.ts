import { execFileSync } from 'node:child_process';

/** Makes a repository of a folder, with all its files in one commit on `main`, and gives that commit. */
export function commitAll(folder: string) {
  const settings = ['user.name=test', 'user.email=test@test.invalid', 'commit.gpgsign=false'];
  const git = (...args: string[]) =>
    execFileSync('git', [...settings.flatMap((each) => ['-c', each]), ...args], { cwd: folder, encoding: 'utf8' });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--no-verify', '--message=test');
  return git('rev-parse', 'HEAD').trim();
}
