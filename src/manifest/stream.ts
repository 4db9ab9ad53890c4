import { Failure } from '../findings/failure.ts';
import { Findings } from '../findings/finding.ts';
import type { Path } from '../findings/path.ts';
import { Document, FILENAME_MARKER, RERENDER } from './document.ts';
import { removeAt } from './edit.ts';
import { Resource, type TypeMeta } from './resource.ts';
import { primitiveOf } from './scalar.ts';
import { splitDocuments } from './split.ts';
import { entryAt, nodeAt, type Collection, type Node } from './tree.ts';
import { isNull, valueOf, type Value } from './value.ts';

/** A document and the objects in it: one, those of a List, or none. */
export interface Part {
  readonly document: Document;
  readonly resources: readonly Resource[];
}

/** Helm 4 refuses empty output, so a stream that every object has left says so. */
const NOTHING_LEFT = '# helm-fixup left out every object.\n';

/** `name` is what messages call the input. Without `findings`, edits go unrecorded. */
export function readStream(content: Buffer | string, name: string, findings = new Findings()): Part[] {
  let previous: string | undefined;
  return splitDocuments(typeof content === 'string' ? Buffer.from(content) : content, name).map((document) => {
    // Helm 3 names a file from crds/ once, however many documents it holds.
    if (previous && isFromCrdsFolder(previous)) document.template ??= previous;
    previous = document.template;
    const resources = resourcesOf(document, [], undefined, findings);
    if (document.ignoredFrom !== undefined) {
      const message = 'Helm and kubectl ignore the text that follows the end of this object, so it is not repaired';
      findings.warn(message, 'Start the next object with "---", and indent each object evenly.', resources[0]);
    }
    return { document, resources };
  });
}

/** The documents of a YAML file that holds no Kubernetes objects, as Go reads them. */
export function readData(content: Buffer, name: string): Value[] {
  return splitDocuments(content, name).map((document) => valueOf(document.root));
}

export function resourcesIn(parts: readonly Part[]): Resource[] {
  return parts.flatMap((part) => part.resources);
}

export function isFromCrdsFolder(template: string): boolean {
  return /(?:^|\/)crds\//.test(template) && !template.includes('/templates/');
}

/** The text in pieces. As one string it would be a second copy of the input, and twice the size if one letter is wide. */
export function writeStream(parts: readonly Part[]): string[] {
  const resources = resourcesIn(parts);
  if (resources.length > 0 && resources.every((resource) => resource.dropped)) return [NOTHING_LEFT];
  const pieces: string[] = [];
  for (const part of parts) {
    const body = writePart(part);
    if (body === undefined) continue;
    const { separator } = part.document;
    const last = pieces.at(-1);
    if (last?.endsWith('\n') === false) pieces.push('\n');
    // Only where another input's first document follows on is a separator missing.
    pieces.push(...[last === undefined || separator.startsWith('---') ? separator : '---\n', body].filter(Boolean));
  }
  return pieces;
}

/** The body of a document with its edits, or undefined when all its objects have left. */
export function writePart({ document, resources }: Part): string | undefined {
  const dropped = resources.filter((resource) => resource.dropped);
  if (dropped.length > 0 && dropped.length === resources.length) return undefined;
  if (dropped.length === 0) return document.render();
  // Items leave a second reading of the List, so that the paths of this one stay valid.
  const copy = new Document(document.position, '', document.render());
  for (const { base } of dropped.reverse()) removeAt(copy.root as Collection, base);
  copy.edited = true;
  return copy.render();
}

function stringAt(node: Node, path: Path): string | undefined {
  const found = nodeAt(node, path);
  const value = found?.type === 'scalar' ? primitiveOf(found) : undefined;
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** `implied` is the type that a typed list gives its items. */
function resourcesOf(document: Document, base: Path, implied: TypeMeta | undefined, findings: Findings): Resource[] {
  const node = nodeAt(document.root, base);
  if (!node || isNull(node) || (node.type === 'map' && node.fields.size === 0)) return [];
  const apiVersion = stringAt(node, ['apiVersion']) ?? implied?.apiVersion;
  const kind = stringAt(node, ['kind']) ?? implied?.kind;
  if (!apiVersion || !kind) throw notAnObject(document, base, node, kind ? 'apiVersion' : 'kind');
  const marked = stringAt(node, ['metadata', 'annotations', FILENAME_MARKER]);
  if (base.length === 0) document.template ??= marked;
  const resource = new Resource(document, base, marked ?? document.template, { apiVersion, kind }, findings);
  if (kind !== 'List' && !(kind.endsWith('List') && nodeAt(node, ['items']))) return [resource];
  const ofItems = kind === 'List' ? undefined : { apiVersion, kind: kind.slice(0, -'List'.length) };
  return resource.items(['items']).flatMap((item) => resourcesOf(document, [...base, ...item], ofItems, findings));
}

function notAnObject(document: Document, base: Path, node: Node, missing: string): Failure {
  const first = node.type === 'scalar' ? node.origin : node.entries[0]?.place;
  const at = (entryAt(document.root, base)?.place ?? first)?.start ?? 0;
  const why = node.type === 'map' ? `it has no ${missing}` : `it is ${node.type === 'list' ? 'a list' : 'plain text'}`;
  const remedy = document.template
    ? RERENDER
    : 'Check that the command before this one succeeded and printed only manifests.';
  return new Failure(`this is no Kubernetes object: ${why}`, remedy, document.site(at));
}
