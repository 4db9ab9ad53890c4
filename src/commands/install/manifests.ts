// Takes the objects of crds/ into Helm's render, so that one run repairs and patches both, and out of it again.
import { uniqBy } from 'lodash-es';
import type { Recorder } from '../../findings/recorder.ts';
import { HOOK, isHook } from '../../kubernetes/annotations.ts';
import { markKeep } from '../../manifest/keep.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { Resource } from '../../manifest/resource.ts';
import { standaloneText } from '../../manifest/standalone.ts';
import { objectsIn, readStream, writeStream, type Part } from '../../manifest/stream.ts';
import { FILENAME_MARKER } from '../../kubernetes/origin.ts';
import { sourceCommentOf } from '../../manifest/templates.ts';
import type { FolderObject } from './chart-crds.ts';

/** It leaves out the namespace, which the repairs fill in, and the group, which a conversion may change. */
export function kindAndName({ id }: KubeObject): string {
  return `${id.kind}/${id.name}`;
}

/** Those that the templates do not render too. The first of a name counts, as it does for Helm 3. */
export function notRendered(fromFolders: readonly FolderObject[], rendered: Buffer): FolderObject[] {
  if (fromFolders.length === 0) return [];
  const templated = objectsIn(readStream(Buffer.from(rendered), "Helm's output")).filter((each) => !isHook(each));
  const taken = new Set(templated.map(kindAndName));
  return uniqBy(fromFolders, ({ object }) => kindAndName(object)).filter(
    ({ object }) => !taken.has(kindAndName(object)),
  );
}

export function joined(rendered: Buffer, fromFolders: readonly FolderObject[]): Buffer {
  const documents = fromFolders.map(({ source, object }) => `---\n# Source: ${source}\n${standaloneText(object)}`);
  const lineEnd = documents.length > 0 && rendered.length > 0 && rendered.at(-1) !== 0x0a ? '\n' : '';
  return Buffer.concat([rendered, Buffer.from(lineEnd + documents.join(''))]);
}

/** The filter's output, on its way to Helm. */
export class Delivery {
  private readonly parts: Part[];
  readonly objects: readonly KubeObject[];
  /** Those of the objects that came from crds/. */
  readonly fromFolders: readonly KubeObject[];

  constructor(output: readonly string[], fromFolders: readonly FolderObject[]) {
    this.parts = readStream(output.join(''), 'the repaired manifests');
    this.objects = objectsIn(this.parts);
    const sources = new Set(fromFolders.map(({ source }) => source));
    const names = new Set(fromFolders.map(({ object }) => kindAndName(object)));
    // A patch may have changed the name, and --then may have taken the comment off. `object.source` will not do: an
    // object that we added after these has no comment, and so counts as one more document of the last file.
    this.fromFolders = this.objects.filter((object) => {
      const source = object.annotation(FILENAME_MARKER) ?? sourceCommentOf(object.document);
      return source === undefined ? names.has(kindAndName(object)) : sources.has(source);
    });
  }

  /** A CRD that a chart has moved from its templates to crds/ would be deleted if it left the release. */
  keepInRelease(object: KubeObject, recorder: Recorder): void {
    markKeep(new Resource(object, recorder));
  }

  /** For `template --include-crds`: they come first, and Helm 4 names their files as Helm 3 does. */
  withFoldersShown(major: 3 | 4): string {
    const shown = new Set(this.fromFolders);
    const isShown = ({ objects }: Part): boolean => objects.some((object) => shown.has(object));
    this.parts.sort((a, b) => Number(isShown(b)) - Number(isShown(a)));
    for (const object of major === 4 ? shown : []) {
      if (object.source) object.set(['metadata', 'annotations', FILENAME_MARKER], object.source);
      // Charts for Helm 2 have `crd-install` here, and Helm 4 would leave out the object as a hook that it does not know.
      object.delete(['metadata', 'annotations', HOOK]);
    }
    // Helm 4 writes that comment itself.
    const comments = new Set(major === 4 ? this.fromFolders.map(({ source }) => `# Source: ${source}\n`) : []);
    return this.without([]).replace(/(?<=^---\n)# Source: .*\n/gm, (line) => (comments.has(line) ? '' : line));
  }

  without(leftOut: readonly KubeObject[]): string {
    const leaving = new Set(leftOut);
    for (const object of this.objects) object.dropped = leaving.has(object);
    return writeStream(this.parts).join('');
  }
}
