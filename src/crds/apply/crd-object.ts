import { get, has } from 'lodash-es';
import * as v from 'valibot';
import { Failure, TRY_AGAIN } from '../../findings/failure.ts';
import type { ObjectId } from '../../findings/finding.ts';
import type { Path } from '../../findings/path.ts';
import { CONVERSION_CLIENT } from '../../kubernetes/crd.ts';
import { isFields, type Fields } from '../../yaml/value.ts';

const STRINGS = v.optional(v.record(v.string(), v.string()), {});
const FIELDS = v.custom<Fields>(isFields);
const CONDITION = v.object({ type: v.string(), status: v.string(), message: v.optional(v.string()) });
const OWNER = v.object({
  manager: v.optional(v.string(), ''),
  operation: v.optional(v.string()),
  time: v.optional(v.string(), ''),
  fieldsV1: v.optional(FIELDS),
});

/** The parts of a v1 CRD that apply looks at, once the API server has taken it. */
const CRD_SHAPE = v.object({
  metadata: v.object({ annotations: STRINGS, labels: STRINGS, managedFields: v.optional(v.array(OWNER), []) }),
  spec: v.looseObject({
    group: v.string(),
    names: v.looseObject({ plural: v.string(), kind: v.string() }),
    preserveUnknownFields: v.optional(v.boolean()),
    versions: v.array(v.looseObject({ name: v.string(), served: v.optional(v.boolean()) })),
  }),
  status: v.optional(
    v.object({ conditions: v.nullish(v.array(CONDITION)), storedVersions: v.nullish(v.array(v.string())) }),
  ),
});

export type CrdObject = v.InferOutput<typeof CRD_SHAPE>;
type Condition = v.InferOutput<typeof CONDITION>;
export type Owner = v.InferOutput<typeof OWNER>;

export const CA_BUNDLE: Path = [...CONVERSION_CLIENT, 'caBundle'];
export const STRATEGY: Path = ['spec', 'conversion', 'strategy'];

export function crdId(name: string): ObjectId {
  return { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', name };
}

export function asCrd(reply: Fields): CrdObject {
  const parsed = v.safeParse(CRD_SHAPE, reply);
  if (parsed.success) return parsed.output;
  throw new Failure(`the server sent a CRD with no valid ${v.getDotPath(parsed.issues[0])}`, TRY_AGAIN);
}

/** One that never was has no objects, and no user. */
export function isEstablished(crd: CrdObject): boolean {
  return crdConditionOf(crd, 'Established', 'True') !== undefined;
}

export function crdConditionOf(crd: CrdObject, type: string, status: 'True' | 'False'): Condition | undefined {
  return crd.status?.conditions?.find((condition) => condition.type === type && condition.status === status);
}

export function caBundleOf(crd: CrdObject | undefined): string | undefined {
  return get(crd, CA_BUNDLE) as string | undefined;
}

/** The field managers that own a field. */
export function ownersOf({ metadata }: CrdObject, path: Path): Owner[] {
  const steps = path.map((key) => `f:${key}`);
  return metadata.managedFields.filter(({ fieldsV1 }) => has(fieldsV1, steps));
}
