// --crds-from: CRDs that Helm never shows to a post-renderer.
import { Failure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import { count } from '../findings/words.ts';
import { isCrd } from '../kubernetes/crd.ts';
import type { KubeObject } from '../manifest/object.ts';
import { standaloneText } from '../manifest/standalone.ts';
import { objectsIn, readStream, type Part } from '../manifest/stream.ts';

/** What one --crds-from holds. */
export interface CrdSource {
  readonly name: string;
  readonly files: readonly { readonly name: string; readonly text: Buffer | string }[];
}

/** The CRDs of the sources that the stream lacks, each as a document of its own. The first of a name counts. */
export function takeInCrds(sources: readonly CrdSource[], stream: readonly KubeObject[], recorder: Recorder): Part[] {
  const names = new Set(stream.filter(isCrd).map(({ id }) => id.name));
  const parts: Part[] = [];
  for (const { name, files } of sources) {
    const objects = files.flatMap((file) => objectsIn(readStream(file.text, file.name)));
    const crds = objects.filter(isCrd);
    if (crds.length === 0)
      throw new Failure(`--crds-from ${name} holds no CRD`, 'Name a chart with a crds/ folder, or CRD files.');
    if (crds.length < objects.length) {
      const message = `--crds-from ${name} also holds ${count(objects.length - crds.length, 'other object')}, not taken in`;
      recorder.warn(message, 'Name only the CRD files, and apply the rest yourself if the chart needs it.');
    }
    for (const crd of crds) {
      if (names.has(crd.id.name)) continue;
      names.add(crd.id.name);
      // The line that Helm 3 would write, so that findings name the source.
      const origin = `# Source: ${JSON.stringify(name).slice(1, -1)}\n`;
      parts.push(...readStream(`---\n${origin}${standaloneText(crd)}`, name, recorder));
    }
  }
  for (const crd of objectsIn(parts)) recorder.change('taken in by --crds-from', crd);
  return parts;
}
