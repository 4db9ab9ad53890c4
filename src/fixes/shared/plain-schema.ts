// A large chart is mostly CRD schemas. Their text tells at a glance that most hold nothing that the server would rewrite.
import type { Path } from '../../findings/path.ts';
import type { Resource } from '../resource.ts';

const EMPTY = String.raw`(?:false|no|off|0|""|''|\[\s*\]|\{\s*\})`;
/** Keys whose empty value is common, and is stored as it is. */
const KEEPS_EMPTY = String.raw`default|minimum|minLength|minItems|served|storage|status|kind|plural|conditions|storedVersions`;
const KEYWORD = String.raw`description|properties|required|enum|default|items|format|pattern|title|example|nullable|x-kubernetes-[a-z-]+`;

/** A false alarm costs only time. */
const DOUBTS: readonly RegExp[] = [
  new RegExp(String.raw`:(?<!(?:${KEEPS_EMPTY})"?:) *${EMPTY} *[\r\n,}#]`, 'i'),
  /:(?<!creationTimestamp"?:) *(?:null|~|-?\d{16,}) *[\r\n,}#]/i,
  // A keyword with nothing after it, and nothing deeper below it.
  new RegExp(String.raw`\n( +)(?:${KEYWORD}): *\r?\n(?!\1[ -])`),
];

/** Gives a test for the paths of a CRD's schemas, which is true where they need not be read. */
export function skipsPlainSchema({ document, object, id, original }: Resource): (path: Path) => boolean {
  const isAsWritten = object.unpatched === undefined && id.apiVersion === original.apiVersion;
  const isPlain = isAsWritten && !DOUBTS.some((doubt) => doubt.test(document.body));
  return (path) => isPlain && path.at(-1) === 'openAPIV3Schema';
}
