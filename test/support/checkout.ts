import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/support/paths.ts';
import { folderWith } from './files.ts';
import { commitAll } from './git.ts';

/** The files of the checkout as a repository of their own, so that no npm script there touches the dist/ in use. */
export function freshRepository() {
  const folder = folderWith();
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', '.', ':!test'];
  const files = execFileSync('git', args, { cwd: ROOT, encoding: 'utf8' }).split('\0');
  for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(folder, file));
  commitAll(folder);
  return folder;
}
