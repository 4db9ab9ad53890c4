// A second render costs as much as the first. A chart whose text names no function that draws needs none.
import { join } from 'node:path';
import { kindOfPath, listFolder, readFile, realPath } from '../../system/files.ts';
import type { Parameters } from './parameters.ts';
import type { Repository } from './repository.ts';
import { findValuesFiles } from './values-files.ts';

/** All of Helm's functions that draw, by the start of their names. A word that only looks like one costs a render. */
const DRAWS = /\b(?:rand[A-Z]|uuid|gen[A-Z]|bcrypt|htpasswd|encryptAES|shuffle)/;
/** We do not look into a packed chart. */
const UNSEEN = /\.(?:tgz|gz|tar)$/;

/** Values count too, since `tpl` runs them. The chart's folder must have been confined. */
export function mayDraw(parameters: Parameters, repository: Repository): boolean {
  const { valuesFiles, ignoresMissingFiles, values = '', set, setString, setFile } = parameters;
  const seen = new Set<string>();
  const draws = (path: string): boolean => {
    if (seen.has(realPath(path))) return false;
    seen.add(realPath(path));
    if (kindOfPath(path) === 'folder') return listFolder(path).some((name) => draws(join(path, name)));
    return UNSEEN.test(path) || DRAWS.test(readFile(path).toString('latin1'));
  };
  const files = [
    ...findValuesFiles(valuesFiles, repository, ignoresMissingFiles),
    ...Object.values(setFile).map((path) => repository.resolve(path)),
  ];
  const texts = [values, ...Object.values(set), ...Object.values(setString)];
  return texts.some((text) => DRAWS.test(text)) || [repository.folder, ...files].some(draws);
}
