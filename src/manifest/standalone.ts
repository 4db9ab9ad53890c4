// A CRD on its own, away from the stream that it came in.
import { isSubdomain } from '../kubernetes/names.ts';
import { FILENAME_MARKER } from '../kubernetes/origin.ts';
import type { KubeObject } from './object.ts';
import type { Reader } from './reader.ts';

const ANNOTATIONS = ['metadata', 'annotations'];

/** A repaired copy, without Helm's origin markers and without the annotations that `leaveOut` picks. */
export function standaloneCopy(crd: KubeObject, leaveOut: (key: string) => boolean = () => false): KubeObject {
  const copy = crd.clone();
  const keys = copy.keys(ANNOTATIONS);
  const leaving = keys.filter((key) => key === FILENAME_MARKER || leaveOut(key));
  if (leaving.length > 0 && leaving.length === keys.length) copy.delete(ANNOTATIONS);
  else for (const key of leaving) copy.delete([...ANNOTATIONS, key]);
  return copy;
}

/** The text of that copy. */
export function standaloneText(crd: KubeObject, leaveOut?: (key: string) => boolean): string {
  const body = standaloneCopy(crd, leaveOut).document.render();
  const text = body.replace(/^[ \t]*\r?\n/, '').replace(/^# Source: .*\r?\n/, '');
  return text.endsWith('\n') ? text : `${text}\n`;
}

/** CRDs by name, the later of two counting. A valid name has no slash, so it is safe as a file name and in a URL. */
export function byName<Crd extends Reader>(crds: readonly Crd[]): Map<string, Crd> {
  return new Map(
    crds.map((crd) => {
      const name = crd.id.name ?? '';
      if (!isSubdomain(name)) crd.fail(['metadata', 'name'], 'this is not a valid name for a CRD');
      return [name, crd];
    }),
  );
}
