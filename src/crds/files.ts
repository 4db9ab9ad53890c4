import { join } from 'node:path';
import type { KubeObject } from '../manifest/object.ts';
import { byName, standaloneText } from '../manifest/standalone.ts';
import { replaceFile, replaceFiles } from '../system/files.ts';

/** --crds-out. Gives the function that writes. Files of CRDs that a chart no longer has stay: they may be the user's. */
export function prepareFiles(crds: readonly KubeObject[], path: string): () => void {
  const texts = [...byName(crds)].map(
    ([name, crd]) => [join(path, `${name}.yaml`), `---\n${standaloneText(crd)}`] as const,
  );
  if (/\.ya?ml$/i.test(path)) return () => replaceFile(path, texts.map(([, text]) => text).join(''));
  return () => replaceFiles(new Map(texts));
}
