import type { LiveMetadata } from '../../cluster/live-objects.ts';
import type { Fields } from '../../yaml/value.ts';

export const CRDS_PATH = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
export const FIELD_MANAGER = 'helm-fixup';

export interface CrdVersion {
  readonly name: string;
  readonly served?: boolean;
  readonly schema?: { readonly openAPIV3Schema?: Fields };
}

interface Condition {
  readonly type: string;
  readonly status: string;
  readonly message?: string;
}

/** The parts of a v1 CRD that apply looks at, once the API server has taken it. */
export interface CrdObject {
  readonly metadata: LiveMetadata;
  readonly spec: {
    readonly group: string;
    readonly names: { readonly plural: string };
    readonly versions: readonly CrdVersion[];
    readonly conversion?: { readonly webhook?: { readonly clientConfig?: { readonly caBundle?: string } } };
  };
  readonly status?: { readonly conditions?: readonly Condition[] | null };
}

export function conditionOf(crd: CrdObject, type: string, status: 'True' | 'False'): Condition | undefined {
  return crd.status?.conditions?.find((condition) => condition.type === type && condition.status === status);
}

export function caBundleOf(crd: CrdObject | undefined): string | undefined {
  return crd?.spec.conversion?.webhook?.clientConfig?.caBundle;
}
