import type { Path } from '../../../findings/path.ts';
import type { ImageReference } from '../../../kubernetes/images.ts';

/** Where an image's parts stand, when they do not stand in one string. */
export interface Parts {
  /** The key that holds what comes before the name: `registry`, `hub`. */
  readonly prefix?: Path;
  readonly tag?: Path;
  readonly digest?: Path;
}

/** A place that names an image, or may. */
export interface ImageMention {
  /** The string that holds the name. */
  readonly path: Path;
  /** Undefined where the text is no valid reference, as when a variable stands in it. */
  readonly image: ImageReference | undefined;
  /**
   * `image`: it is one. `likely`: it is called one, but names no host, and its reader may put another registry
   * before it, or it may be a machine's. `possible`: it only resembles one. `registry`: it may be the start of images' names.
   */
  readonly verdict: 'image' | 'likely' | 'possible' | 'registry';
  /** Where the reference starts in the string. */
  readonly index: number;
  readonly parts?: Parts;
  /** In free text, what it is called: its key, its variable or its flag. */
  readonly name?: string;
  /** It stands in a Secret's data, so a message may show it only if it is surely an image. */
  readonly isSecret?: boolean;
  /** The string is base64, and `index` counts in what it decodes to. */
  readonly isEncoded?: boolean;
}

/** A key, flag or variable that says its value is an image: `sidecarImage`, `--proxy-image`, `RELATED_IMAGE_WEB`. */
export function namesImage(name: string): boolean {
  return /images?(?:[-_.]?(?:name|ref|reference|url|repo|repository))?$|^RELATED_IMAGE_/i.test(name.slice(-80));
}

export function namesRegistry(name: string): boolean {
  return /(?:registry|repository|(?<![a-z])hub)$/i.test(name.slice(-80));
}

/** Unlike a schema registry, or any other that is a host too. */
export function namesImageRegistry(name: string): boolean {
  return /(?:^-*|(?:image|docker|container|oci|default|private)[-_.]?)registry$/i.test(name.slice(-80));
}

/** A picture, or a file with a line number. */
export function isFileName(name: string): boolean {
  return /\.(?:png|jpe?g|gif|svg|ico|webp|iso|img|qcow2|ya?ml|json|conf|log|sock|html|sh|go|py|rb|pem|crt)$/.test(name);
}
