import type { ImageReference } from '../../kubernetes/images.ts';
import type { Fields } from '../../yaml/value.ts';

/** One --image. */
export interface ImageRule {
  /** As the user typed it. */
  readonly text: string;
  /** With a full name. A tag or digest narrows the rule to images that have it. The name and the tag may be globs. */
  readonly from: ImageReference;
  /** What is absent stays as it was, except that a new tag or digest takes the place of both. */
  readonly to: Partial<ImageReference>;
  /** It is no error if it matches nothing. */
  readonly isOptional: boolean;
}

/** One --registry. */
export interface RegistryRule {
  /** The start of a full name, in whole parts. Without it, the rule replaces any host. */
  readonly from: string | undefined;
  /** It may hold `OLD_HOST`. */
  readonly to: string;
}

export const OLD_HOST = '{registry}';

export interface ImageOptions {
  readonly images: readonly ImageRule[];
  readonly registries: readonly RegistryRule[];
}

export interface CustomiseOptions extends ImageOptions {
  readonly labels: ReadonlyMap<string, string>;
  readonly annotations: ReadonlyMap<string, string>;
  readonly podDefaults: Fields | undefined;
  readonly podSecurity: 'restricted' | 'openshift' | 'privileged' | undefined;
  readonly checksums: boolean;
}
