import type { Path } from '../../../findings/path.ts';
import type { Reader } from '../../../manifest/reader.ts';

/** The places that a FieldSpec's path leads to. With `create`, also those that are not there yet. */
export function fieldPathsOf(object: Reader, keys: readonly string[], create = false): Path[] {
  const spread = (path: Path): Path[] => (object.typeAt(path) === 'list' ? object.items(path).flatMap(spread) : [path]);
  let paths: Path[] = [[]];
  keys.forEach((key, depth) => {
    const mayBeMade = create && !keys.slice(depth).some((later) => later.endsWith('[]'));
    const name = key.replace(/\[]$/, '');
    paths = paths
      .map((path) => [...path, name])
      .filter((path) => mayBeMade || object.has(path))
      .flatMap(spread);
  });
  return paths;
}
