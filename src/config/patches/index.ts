// --kustomize, --patch-file and --patch, read and checked before any manifest is.
import { UsageFailure } from '../../findings/failure.ts';
import type { Path } from '../../findings/path.ts';
import { setOnInput, type PatchOptions, type PatchStep } from '../../fixes/customise/apply-patches/options.ts';
import type { Item, Options } from '../options.ts';
import { withinText } from './documents.ts';
import { readLoose } from './entries.ts';
import { Given } from './given.ts';
import { readKustomization } from './kustomization.ts';
import { Reading, type Spent } from './reading.ts';

type Key = 'kustomize' | 'patch-file' | 'patch';

/** `release` is the release's name. It picks one of the HelmReleases of a file. */
export function patchOptionsOf(options: Options, release?: string): PatchOptions {
  const spent: Spent = { bytes: 0, patches: 0 };
  const each = <Read>(key: Key, read: (item: Item, reading: Reading, index: number) => Read[]): Read[] =>
    options.itemsOf(key).flatMap((item, index) => read(item, new Reading(item.files, item.folder, spent), index));
  const sets = each('kustomize', (item, reading) =>
    readKustomization(item.value as string, reading, item.locate(), release),
  );
  const inline = options.itemsOf('patch').filter(({ layer }) => !layer.locate);
  const steps = [
    ...each('patch-file', (item, reading) => {
      const path = item.value as string;
      return readAll(reading.file(path, item.locate()), reading.beside(path), () => path);
    }),
    ...each('patch', (item, reading, index) => {
      const flag = inline.length > 1 ? `--patch ${index + 1} of ${inline.length}` : '--patch';
      const place = (path: Path, line?: number): string => withinText(item.locate(path) ?? flag, line);
      const documents =
        typeof item.value === 'string'
          ? reading.embedded(item.value, (line) => place([], line))
          : [new Given(item.value, { locate: place, spelling: (): undefined => undefined })];
      return readAll(documents, reading, () => place([]));
    }),
  ];
  const loose = steps.length > 0 ? [setOnInput(steps, false)] : [];
  return { patches: [...sets, ...loose] };
}

function readAll(documents: readonly Given[], reading: Reading, locate: () => string): PatchStep[] {
  if (documents.length > 0) return documents.flatMap((document) => readLoose(document, reading));
  throw new UsageFailure('there is no patch here', 'Write one, or "[]" for none.', { location: locate() });
}
