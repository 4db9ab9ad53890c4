// Warnings for the mentions that stay. They must be few enough to be read, so what is plainly no reference gets none.
import { endsWith, shapeOf, type Path } from '../../../findings/path.ts';
import { isSystemNamespace, NAMESPACE_HINT, PROSE_FIELDS } from '../../../kubernetes/namespace-references.ts';
import { isSecretData } from '../../../secrets/shown.ts';
import type { Resource } from '../../resource.ts';
import { matchAt, textBefore, type Mention } from './mentions.ts';
import { wordsAround } from './names.ts';
import { fixedValueAt } from './references.ts';

/** More labels follow, as in an API group, a public host or a file name, and not those of the cluster's DNS. */
const PART_OF_DOMAIN = /\.(?!(?:svc|pod|serviceaccount|cluster)\b)\w/y;
const PART_OF_FILE_PATH = /(?<=[^/]\/|^\/)(?<!namespaces?\/|\bns\/)/y;
const CLUSTER_HOST = /\.svc\b/y;
const COMMENT = /^\s*(?:#|\/\/|;)/;
/** `host.OLD` and `OLD/name`. */
const HOST_BEFORE = /(?<=[a-z0-9]\.)/y;
const NAME_AFTER = /\/[a-z0-9]/y;

export class Leftovers {
  private readonly warned = new Set<string>();

  constructor(private readonly resource: Resource) {}

  /** A key that is itself an old name, as in a map of settings by namespace. */
  key(path: Path, name: string): void {
    if (endsWith(path.slice(0, -1), [NAMESPACE_HINT])) this.warn(path, name);
  }

  mention(mention: Mention): void {
    if (!this.warned.has(tagOf(mention.path, mention.from)) && this.couldBeReference(mention)) {
      this.warn(mention.path, mention.from);
    }
  }

  private couldBeReference(mention: Mention): boolean {
    const { path, text, index, from } = mention;
    const end = index + from.length;
    const fixed = fixedValueAt(path);
    if (fixed === 'name' || PROSE_FIELDS.some((tail) => endsWith(path, tail))) return false;
    if (fixed === 'image') return matchAt(CLUSTER_HOST, text, end) !== null;
    if (matchAt(PART_OF_DOMAIN, text, end) || matchAt(PART_OF_FILE_PATH, text, index)) return false;
    if (COMMENT.test(textBefore(mention))) return false;
    if (NAMESPACE_HINT.test(wordsAround(this.resource, mention))) return true;
    if (fixed === 'label') return false;
    if (matchAt(HOST_BEFORE, text, index) || matchAt(NAME_AFTER, text, end)) return true;
    // A bare mention could be the password itself, which a warning would give away.
    if (isSecretData(this.resource, path)) return false;
    // With nothing to say that a namespace is meant, "default" is a word, and so is any one word in a sentence.
    return from !== 'default' && !(/^[a-z]+$/.test(from) && /[a-z,] $/i.test(textBefore(mention)));
  }

  /** One warning stands for every item of a list. */
  private warn(path: Path, name: string): void {
    if (this.warned.has(tagOf(path, name))) return;
    this.warned.add(tagOf(path, name));
    const meaning = isSystemNamespace(name) ? "the chart's namespace and not the cluster's" : 'the namespace';
    this.resource.warn(
      path,
      `still mentions ${name}`,
      `If it means ${meaning}, change it in the values or with --patch.`,
    );
  }
}

function tagOf(path: Path, name: string): string {
  return `${name}\0${shapeOf(path)}`;
}
