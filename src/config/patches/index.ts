// --kustomize, --patch-file and --patch, read and checked before any manifest is.
import type { PatchOptions, PatchSet, Step } from '../../fixes/customise/apply-patches/options.ts';
import { UsageFailure } from '../../findings/failure.ts';
import type { Path } from '../../findings/path.ts';
import type { Options } from '../options.ts';
import { withinText } from './documents.ts';
import { readLoose } from './entries.ts';
import { Given } from './given.ts';
import { readKustomization } from './kustomization.ts';
import { Reading, type Spent } from './reading.ts';

type Key = 'kustomize' | 'patch-file' | 'patch';

/** Says where a part of an option's value stands. A flag has no such place. */
type Locate = (path?: Path) => string | undefined;

export function patchOptionsOf(options: Options): PatchOptions {
  const { kustomize = [], 'patch-file': files = [], patch: inline = [] } = options.config;
  const spent: Spent = { bytes: 0, patches: 0 };
  const each = <Item, Read>(
    key: Key,
    items: readonly Item[],
    read: (item: Item, reading: Reading, locate: Locate, index: number) => Read[],
  ): Read[] => {
    const layer = options.layerOf(key);
    if (!layer) return [];
    const reading = new Reading(layer.files, layer.folder ?? '.', spent);
    const isList = Array.isArray(layer.given[key]);
    return items.flatMap((item, index) =>
      read(item, reading, (path = []) => layer.locate?.([key, ...(isList ? [index] : []), ...path]), index),
    );
  };
  const sets = each('kustomize', kustomize, (path, reading, locate) => readKustomization(path, reading, locate()));
  const steps = [
    ...each('patch-file', files, (path, reading, locate) =>
      readAll(reading.file(path, locate()), reading.beside(path), () => path),
    ),
    ...each('patch', inline, (item, reading, locate, index) => {
      const flag = inline.length > 1 ? `--patch ${index + 1} of ${inline.length}` : '--patch';
      const place = (path: Path, line?: number): string => withinText(locate(path) ?? flag, line);
      const documents =
        typeof item === 'string'
          ? reading.embedded(item, (line) => place([], line))
          : [new Given(item, { locate: place, spelling: (): undefined => undefined })];
      return readAll(documents, reading, () => place([]));
    }),
  ];
  const loose: PatchSet[] = steps.length > 0 ? [{ isKustomization: false, resources: [], steps }] : [];
  return { patches: [...sets, ...loose] };
}

function readAll(documents: readonly Given[], reading: Reading, locate: () => string): Step[] {
  if (documents.length > 0) return documents.flatMap((document) => readLoose(document, reading));
  throw new UsageFailure('there is no patch here', 'Write one, or "[]" for none.', { location: locate() });
}
