// Packs the files that a patch or a kustomization reads into the option itself.
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { mapKeys } from 'lodash-es';
import { EMBEDDED_ROOT, isEmbedded } from '../config/embedded.ts';
import type { Files } from '../config/files.ts';
import { optionsOf, type Item } from '../config/options.ts';
import { patchOptionsOf } from '../config/patches/index.ts';
import type { OptionName } from '../config/schema.ts';
import { Failure } from '../findings/failure.ts';
import { toJson } from '../yaml/edit/write.ts';
import type { Value } from '../yaml/value.ts';

export const READ_FILES: readonly OptionName[] = ['kustomize', 'patch', 'patch-file'];

/** The item in a form that gives the same on any machine. Its paths tell nothing of the checkout. */
export function embed(name: OptionName, item: Item, release: string | undefined): Value {
  const texts = READ_FILES.includes(name) ? filesReadBy(name, item, release) : undefined;
  if (!texts?.size) return item.given;
  const [isPath, folder] = [name !== 'patch', resolve(item.folder)];
  const common = commonFolder([...(isPath ? [] : [folder]), ...[...texts.keys()].map((path) => dirname(path))]);
  // A file that is named by its whole path must keep it.
  const isNamed = [isPath ? '' : toJson(item.value), ...texts.values()].some((text) => text.includes(common + sep));
  const start = isEmbedded(item.given) ? resolve(EMBEDDED_ROOT) : folder;
  const root = isWithin(common, start) && !isRoot(start) ? start : common;
  const placeOf = (path: string): string =>
    isNamed || isRoot(root) ? resolve(path) : relative(root, resolve(path)).split(sep).join('/') || '.';
  const sorted = Object.fromEntries([...texts].sort(([a], [b]) => (a < b ? -1 : 1)));
  const files = mapKeys(sorted, (_, path) => placeOf(path));
  if (isPath) return { value: placeOf(item.value as string), files };
  return { value: item.value, ...(placeOf(folder) === '.' ? {} : { folder: placeOf(folder) }), files };
}

/** Undefined for an item that cannot be read. A run gets this far with one only if a flag replaces it. */
function filesReadBy(name: OptionName, item: Item, release: string | undefined): Map<string, string> | undefined {
  const texts = new Map<string, string>();
  const files: Files = {
    kind(path) {
      const kind = item.files.kind(path);
      if (kind === 'file' && !texts.has(resolve(path))) texts.set(resolve(path), '');
      return kind;
    },
    read(path) {
      const content = item.files.read(path);
      texts.set(resolve(path), content.toString());
      return content;
    },
    narrow: (path, text) => void texts.set(resolve(path), text),
  };
  try {
    patchOptionsOf(optionsOf([{ given: { [name]: [item.value] }, files, folder: item.folder }]), release);
    return texts;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

function isRoot(folder: string): boolean {
  return folder === parse(folder).root;
}

function isWithin(folder: string, outer: string): boolean {
  const way = relative(outer, folder);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function commonFolder(folders: readonly string[]): string {
  let common = folders[0] ?? sep;
  while (!isRoot(common) && !folders.every((folder) => isWithin(folder, common))) common = join(common, '..');
  return common;
}
