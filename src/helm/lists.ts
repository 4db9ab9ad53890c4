// Helm looks for a hook's annotations on the document, and so on a List and not on its items. We give Helm the items one
// by one, so each must say what its List said.
import { HOOK } from '../kubernetes/annotations.ts';
import { KubeObject } from '../manifest/object.ts';
import { readStream, writeStream } from '../manifest/stream.ts';

const ANNOTATIONS = ['metadata', 'annotations'];

export function withListsAsHelmSees(text: string): string {
  if (!text.includes(HOOK) || !/\bkind["']?: *["']?\w*List\b/.test(text)) return text;
  const parts = readStream(text, "Helm's output");
  for (const item of parts.flatMap(({ objects }) => objects.filter(({ base }) => base.length > 0))) {
    const list = new KubeObject(item.document, [], item.source, item.id);
    if (list.annotation(HOOK) === undefined) item.delete([...ANNOTATIONS, HOOK]);
    for (const key of list.keys(ANNOTATIONS).filter((each) => each.startsWith(HOOK)))
      item.set([...ANNOTATIONS, key], list.text([...ANNOTATIONS, key]) ?? '');
  }
  return writeStream(parts).join('');
}
