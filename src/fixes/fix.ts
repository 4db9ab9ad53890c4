import type { ObjectGlob } from '../findings/globs.ts';
import type { ReleaseNamespace } from '../kubernetes/release-namespace.ts';
import type { Scope } from '../kubernetes/scope-table.ts';
import type { Scopes } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { PatchOptions } from './customise/apply-patches/options.ts';
import type { CustomiseOptions } from './customise/options.ts';
import type { Resource } from './resource.ts';

export interface AnnotationGlobs {
  readonly stripAnnotations: readonly string[];
  readonly keepAnnotations: readonly string[];
}

/** One --pin. */
export interface PinnedValue {
  /** A glob of the Secret's name. */
  readonly secret: string;
  /** A glob of its keys. */
  readonly key: string;
  /** The key that the value has in the live Secret, where the chart has renamed it. */
  readonly oldKey: string | undefined;
}

/** The options that fixes read. */
export interface FixOptions extends AnnotationGlobs, PatchOptions, CustomiseOptions {
  /** A move with no `to` goes to the release namespace. */
  readonly moves: readonly { readonly from: string; readonly to: string | undefined }[];
  readonly dropNamespace: boolean;
  readonly drops: readonly ObjectGlob[];
  readonly except: readonly ObjectGlob[];
  readonly recreate: readonly ObjectGlob[];
  readonly pinned: readonly PinnedValue[];
  readonly scopes: ReadonlyMap<string, Scope>;
  readonly protect: boolean;
  readonly upgradeApis: boolean;
  readonly conform: boolean;
  readonly skip: readonly string[];
}

/** What is known of where the output goes. It is plain data, gathered before any fix runs. */
export interface Destination {
  readonly forArgoCd: boolean;
  /** Under Argo CD: whether the sidecar reads the live objects, so that the pins run after the fixes. */
  readonly seesLiveObjects?: boolean;
  /** The objects of the release that is being upgraded, where they could be read. */
  readonly stored?: readonly KubeObject[];
  /** How the output will be applied. */
  readonly applyMethod: 'client-side' | 'server-side' | 'unknown';
  /** The target's Kubernetes, where it is known: `1.35.0`, `v1.29`. */
  readonly kubeVersion?: string;
  /** Whether the caller makes a Job anew when its pod template changes. Helm alone fails there. */
  readonly remakesJobs?: boolean;
  /** The cluster's own OpenAPI v3 documents, by `apiVersion`. Absent where no cluster was asked. */
  readonly openApi?: ReadonlyMap<string, unknown>;
  /** What the cluster serves, as `apps/v1/Deployment`. Where it is given, removed APIs not among them are converted. */
  readonly served?: ReadonlySet<string>;
}

export interface FixContext extends Destination {
  readonly options: FixOptions;
  readonly namespace: ReleaseNamespace;
  readonly scopes: Scopes;
  /** A warning that is about no one object. */
  readonly warn: (message: string, remedy: string) => void;
  /** Puts the documents of a file at the end of the stream. `name` is what messages call it. */
  add(text: string, name: string): Resource[];
}

/** What later steps need to know of a fix's work. */
export interface FixResult {
  /** The order that the objects are to have in the output, where that is not the input's. */
  readonly order?: readonly KubeObject[];
  /** The keys that were taken off each object's own annotations. */
  readonly strippedAnnotations?: ReadonlyMap<KubeObject, readonly string[]>;
}

export interface Fix {
  /** As reports, --skip and --accept have it. */
  readonly name: string;
  /** Whether the options ask for it. Without this, it always runs. */
  isAsked?(options: FixOptions, destination: Destination): boolean;
  /** Sees every object that is still in the stream, because a CRD in one document decides the scope of another. */
  run(resources: readonly Resource[], context: FixContext): FixResult | void;
}
