import type { Path } from '../../../findings/path.ts';
import type { FieldSpec } from '../../../kubernetes/label-paths.ts';
import type { PatchOperation } from '../../../patch/json-patch.ts';
import type { Fields } from '../../../yaml/value.ts';
import type { PatchTarget, TextPattern } from '../../shared/targets.ts';

/** Where something was written. Paths start at that thing. */
export interface Origin {
  /** The file and line, or the flag. */
  locate(path?: Path): string;
  /** A scalar as it was typed: `1.10`, `yes`. Undefined where that is not known. */
  spelling(path: Path): string | undefined;
}

interface Written {
  readonly origin: Origin;
}

export interface Aimed extends Written {
  readonly target: PatchTarget;
  /** The target, for a message. */
  readonly sought: string;
  readonly ifUnmatched: 'error' | 'warning' | 'nothing';
}

export interface MergeStep extends Aimed {
  readonly type: 'merge';
  readonly patch: Fields;
  readonly allowNameChange: boolean;
  readonly allowKindChange: boolean;
}

export interface OperationsStep extends Aimed {
  readonly type: 'operations';
  readonly operations: readonly PatchOperation[];
  /** Whether `replace` adds a key that is not there, as in kustomize. */
  readonly replaceAdds: boolean;
}

export interface NamespaceStep extends Written {
  readonly type: 'namespace';
  readonly namespace: string;
  /** It reaches only objects that a base adds, which may live in any namespace. */
  readonly isOfAdded?: boolean;
}

/** Labels or annotations. */
export interface PairsStep extends Written {
  readonly type: 'pairs';
  readonly pairs: readonly (readonly [string, string])[];
  readonly fields: readonly FieldSpec[];
}

export interface ReplicasStep extends Aimed {
  readonly type: 'replicas';
  readonly count: number;
}

export interface ImageTransformer extends Written {
  readonly name: string;
  /** Fits a whole reference, with any tag and digest. */
  readonly pattern: TextPattern;
  readonly newName?: string;
  readonly newTag?: string;
  readonly digest?: string;
  readonly tagSuffix?: string;
}

export interface ImagesStep {
  readonly type: 'images';
  readonly rules: readonly ImageTransformer[];
  readonly ifUnmatched: 'warning' | 'nothing';
}

/** Something in the file that has no effect here, and that its author should hear of. */
export interface WarningStep {
  readonly type: 'warning';
  readonly message: string;
  readonly remedy: string;
}

export type PatchStep =
  MergeStep | OperationsStep | NamespaceStep | PairsStep | ReplicasStep | ImagesStep | WarningStep;

export interface ResourceFile extends Written {
  readonly type: 'file';
  readonly name: string;
  readonly text: string;
}

/** An entry of `resources`. The input is Helm's output, or the result of the set before. */
export type ResourceSource =
  ResourceFile | { readonly type: 'input' } | { readonly type: 'base'; readonly base: PatchSet };

export type SortOrder =
  | { readonly type: 'fifo' }
  | { readonly type: 'legacy'; readonly first: readonly string[]; readonly last: readonly string[] };

/** One kustomization, one post-renderer of a HelmRelease, or all of --patch-file and --patch. */
export interface PatchSet {
  readonly isKustomization: boolean;
  readonly resources: readonly ResourceSource[];
  /** They work on the resources, before the steps do. */
  readonly components: readonly PatchSet[];
  /** In running order. */
  readonly steps: readonly PatchStep[];
  /** Without it, the objects stay in Helm's order, and added ones follow. */
  readonly order?: SortOrder;
}

export function setOnInput(steps: readonly PatchStep[], isKustomization: boolean): PatchSet {
  return { isKustomization, resources: [{ type: 'input' }], components: [], steps };
}

/** The set, with its bases and components at every level. */
function levelsIn(set: PatchSet): PatchSet[] {
  const bases = set.resources.flatMap((source) => (source.type === 'base' ? source.base : []));
  return [...[...bases, ...set.components].flatMap(levelsIn), set];
}

export function stepsIn(set: PatchSet): PatchStep[] {
  return levelsIn(set).flatMap(({ steps }) => steps);
}

export function filesIn(set: PatchSet): ResourceFile[] {
  return levelsIn(set).flatMap(({ resources }) => resources.filter((source) => source.type === 'file'));
}

export interface PatchOptions {
  readonly patches: readonly PatchSet[];
}
