// A CRD on its own, away from the stream that it came in.
import { isSubdomain } from '../kubernetes/names.ts';
import { FILENAME_MARKER } from '../manifest/document.ts';
import type { Resource } from '../manifest/resource.ts';
import { readStream, resourcesIn, writeStream } from '../manifest/stream.ts';
import type { Fields } from '../manifest/value.ts';
import { toYaml } from '../manifest/write.ts';

const ANNOTATIONS = ['metadata', 'annotations'];

/** Its repaired text, without Helm's origin markers and without the annotations that `leaveOut` picks. */
export function standaloneText(crd: Resource, leaveOut: (key: string) => boolean = () => false): string {
  const { apiVersion, kind } = crd.id;
  const body = crd.base.length === 0 ? crd.document.render() : toYaml({ apiVersion, kind, ...(crd.get([]) as Fields) });
  const parts = readStream(body.replace(/^[ \t]*\r?\n/, '').replace(/^# Source: .*\r?\n/, ''), crd.source ?? 'stdin');
  for (const copy of resourcesIn(parts)) {
    const keys = copy.keys(ANNOTATIONS);
    const leaving = keys.filter((key) => key === FILENAME_MARKER || leaveOut(key));
    if (leaving.length > 0 && leaving.length === keys.length) copy.delete(ANNOTATIONS, '');
    else for (const key of leaving) copy.delete([...ANNOTATIONS, key], '');
  }
  const text = writeStream(parts).join('');
  return text.endsWith('\n') ? text : `${text}\n`;
}

/** CRDs by name, the later of two counting. A valid name has no slash, so it is safe as a file name and in a URL. */
export function byName(crds: readonly Resource[]): Map<string, Resource> {
  return new Map(
    crds.map((crd) => {
      const name = crd.id.name ?? '';
      if (!isSubdomain(name)) crd.fail(['metadata', 'name'], 'this is not a valid name for a CRD');
      return [name, crd];
    }),
  );
}
