import type { Scope } from '../kubernetes/scope-table.ts';
import type { Scopes } from '../kubernetes/scopes.ts';
import type { Resource } from '../manifest/resource.ts';

export interface AnnotationGlobs {
  readonly stripAnnotations: readonly string[];
  readonly keepAnnotations: readonly string[];
}

/** The options that fixes read. */
export interface FixOptions extends AnnotationGlobs {
  /** A move with no `to` goes to the release namespace. */
  readonly moves: readonly { readonly from: string; readonly to: string | undefined }[];
  readonly dropNamespace: boolean;
  readonly drops: readonly { readonly kind: string; readonly name: string }[];
  readonly scopes: ReadonlyMap<string, Scope>;
  readonly protect: boolean;
  readonly upgradeApis: boolean;
  readonly skip: readonly string[];
}

/** The release namespace, which is looked for only when something asks. */
export interface ReleaseNamespace {
  known(): string | undefined;
  /** Stops the run where it is not known. */
  required(): string;
}

export interface FixContext {
  readonly options: FixOptions;
  readonly namespace: ReleaseNamespace;
  readonly scopes: Scopes;
  readonly forArgoCd: boolean;
  /** A warning that is about no one object. */
  warn(message: string, remedy: string): void;
}

export interface Fix {
  readonly name: string;
  /** Sees every object that is still in the stream, because a CRD in one document decides the scope of another. */
  run(resources: readonly Resource[], context: FixContext): void;
}
