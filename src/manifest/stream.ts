import { Failure } from '../findings/failure.ts';
import type { Path } from '../findings/path.ts';
import type { Recorder } from '../findings/recorder.ts';
import type { TypeMeta } from '../kubernetes/group-kind.ts';
import { FILENAME_MARKER } from '../kubernetes/origin.ts';
import type { Document } from '../yaml/document.ts';
import { removeAt } from '../yaml/edit/edit.ts';
import { MAX_DOCUMENTS, SPLIT_IT } from '../yaml/limits.ts';
import { primitiveOf } from '../yaml/scalar.ts';
import { splitDocuments } from '../yaml/split.ts';
import { entryAt, nodeAt, type Node } from '../yaml/tree.ts';
import { isNull } from '../yaml/value.ts';
import { KubeObject } from './object.ts';
import { RENDERED, RERENDER, sourceCommentOf } from './templates.ts';

/** A document and the objects in it: one, those of a List, or none. */
export interface Part {
  readonly document: Document;
  readonly objects: readonly KubeObject[];
}

/** A document is valid YAML, and lacks an `apiVersion` or a `kind`. */
export class NotAnObject extends Failure {}

/** Helm 4 refuses empty output, so a stream that every object has left says so. */
const NOTHING_LEFT = '# helm-fixup left out every object.\n';

/** `name` is what messages call the input. `recorder` takes the warnings about its form. */
export function readStream(content: Buffer | string, name: string, recorder?: Recorder): Part[] {
  let previous: string | undefined;
  let room = MAX_DOCUMENTS;
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  return splitDocuments(bytes, name, RENDERED).map((document) => {
    document.source = sourceCommentOf(document);
    // Helm 3 names a file from crds/ once, however many documents it holds.
    if (previous && isFromCrdsFolder(previous)) document.source ??= previous;
    previous = document.source;
    const objects = objectsOf(document, [], undefined, () => {
      if (--room < 0) throw new Failure(`${name} holds more than ${MAX_DOCUMENTS} objects`, SPLIT_IT);
    });
    if (document.ignoredFrom !== undefined) {
      const message = 'Helm and kubectl ignore the text that follows the end of this object, so it is not repaired';
      recorder?.warn(message, 'Start the next object with "---", and indent each object evenly.', objects[0]);
    }
    return { document, objects };
  });
}

export function objectsIn(parts: readonly Part[]): KubeObject[] {
  return parts.flatMap((part) => part.objects);
}

export function isFromCrdsFolder(template: string): boolean {
  return /(?:^|\/)crds\//.test(template) && !template.includes('/templates/');
}

/** The text in pieces. As one string it would be a second copy of the input, and twice the size if one letter is wide. */
export function writeStream(parts: readonly Part[]): string[] {
  const objects = objectsIn(parts);
  if (objects.length > 0 && objects.every((object) => object.dropped)) return [NOTHING_LEFT];
  const pieces: string[] = [];
  for (const part of parts) {
    const body = writePart(part);
    if (!body) continue;
    const { separator } = part.document;
    const last = pieces.at(-1);
    if (last?.endsWith('\n') === false) pieces.push('\n');
    // Only where another input's first document follows on is a separator missing.
    const lead = last === undefined || separator.startsWith('---') ? separator : '---\n';
    for (const piece of [lead, ...body]) if (piece !== '') pieces.push(piece);
  }
  return pieces;
}

/** The body of a document with its edits, in pieces, or undefined when all its objects have left. */
export function writePart({ document, objects }: Part): string[] | undefined {
  const dropped = objects.filter((object) => object.dropped);
  if (dropped.length > 0 && dropped.length === objects.length) return undefined;
  if (dropped.length === 0) return document.renderPieces();
  // Items leave a copy of the List, so that the paths of this one stay valid.
  const copy = document.clone();
  for (const { base } of dropped.reverse()) removeAt(copy, base);
  return copy.renderPieces();
}

function stringAt(node: Node, path: Path): string | undefined {
  const found = nodeAt(node, path);
  const value = found?.type === 'scalar' ? primitiveOf(found) : undefined;
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** `implied` is the type that a typed list gives its items. `count` is called for each object. */
function objectsOf(document: Document, base: Path, implied: TypeMeta | undefined, count: () => void): KubeObject[] {
  const node = nodeAt(document.root, base);
  if (!node || isNull(node) || (node.type === 'map' && node.fields.size === 0)) return [];
  const apiVersion = stringAt(node, ['apiVersion']) ?? implied?.apiVersion;
  const kind = stringAt(node, ['kind']) ?? implied?.kind;
  if (!apiVersion || !kind) throw notAnObject(document, base, node, kind ? 'apiVersion' : 'kind');
  const marked = stringAt(node, ['metadata', 'annotations', FILENAME_MARKER]);
  if (base.length === 0) document.source ??= marked;
  const object = new KubeObject(document, base, marked ?? document.source, { apiVersion, kind });
  if (kind !== 'List' && !(kind.endsWith('List') && nodeAt(node, ['items']))) {
    count();
    return [object];
  }
  const ofItems = kind === 'List' ? undefined : { apiVersion, kind: kind.slice(0, -'List'.length) };
  return object.items(['items']).flatMap((item) => objectsOf(document, [...base, ...item], ofItems, count));
}

function notAnObject(document: Document, base: Path, node: Node, missing: string): Failure {
  const first = node.type === 'scalar' ? node.origin : node.entries[0]?.place;
  const at = (entryAt(document.root, base)?.place ?? first)?.start ?? 0;
  const why = node.type === 'map' ? `it has no ${missing}` : `it is ${node.type === 'list' ? 'a list' : 'plain text'}`;
  const remedy = document.source
    ? RERENDER
    : 'Check that the command before this one succeeded and printed only manifests.';
  return new NotAnObject(`this is no Kubernetes object: ${why}`, remedy, document.site(at));
}
