// The requests that bring one CRD to what the chart says.
import { cloneDeep, get, pick, set, unset } from 'lodash-es';
import type { Request } from '../../cluster/client.ts';
import type { Path } from '../../findings/path.ts';
import { RESOURCE_POLICY } from '../../kubernetes/annotations.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { toJson } from '../../yaml/edit/write.ts';
import type { Fields, Value } from '../../yaml/value.ts';
import { CRD_SHAPE, CRDS_PATH, FIELD_MANAGER, HELM_MANAGER, type CrdObject } from './crd-object.ts';

export interface Plan {
  readonly name: string;
  readonly crd: KubeObject;
  readonly wanted: Fields;
  readonly leftovers: readonly Path[];
  /** Helm 4 applies the files of crds/ on each install, and stops at a field that differs and is not its own. */
  readonly asHelm: boolean;
}

const KEEP = ['metadata', 'annotations', RESOURCE_POLICY];

export function readRequest(name: string): Request<CrdObject> {
  return { path: `${CRDS_PATH}/${name}`, shape: CRD_SHAPE };
}

export function patchRequest(name: string, type: 'merge' | 'json', body: Value, query = ''): Request<CrdObject> {
  const path = `${CRDS_PATH}/${name}?fieldManager=${FIELD_MANAGER}${query}`;
  return { method: 'PATCH', path, contentType: `application/${type}-patch+json`, body: toJson(body), shape: CRD_SHAPE };
}

function applyRequest(name: string, manager: string, body: Fields): Request<CrdObject> {
  const path = `${CRDS_PATH}/${name}?fieldManager=${manager}&force=true`;
  return { method: 'PATCH', path, contentType: 'application/apply-patch+yaml', body: toJson(body), shape: CRD_SHAPE };
}

/** In order. The first makes the whole change to the spec, so a dry run of it tells whether the server takes that. */
export function requestsFor({ name, wanted, leftovers, asHelm }: Plan): [Request<CrdObject>, ...Request<CrdObject>[]] {
  const applies = asHelm ? appliesAsHelm(name, wanted) : ([applyRequest(name, FIELD_MANAGER, wanted)] as const);
  if (leftovers.length === 0) return [...applies];
  // In one step, since a conversion's strategy and its webhook are valid only together.
  const patch = cloneDeep(pick(wanted, 'spec'));
  for (const path of leftovers) set(patch, path, null);
  return [patchRequest(name, 'merge', patch, '&fieldValidation=Strict'), ...applies];
}

/** Under our own name we then hold only the mark, which Helm's next apply would take off. */
function appliesAsHelm(name: string, wanted: Fields): [Request<CrdObject>, Request<CrdObject>] {
  const [helms, ours] = [cloneDeep(wanted), { ...pick(wanted, 'apiVersion', 'kind'), metadata: { name } }];
  const keep = get(wanted, KEEP) as Value | undefined;
  if (keep !== undefined) set(ours, KEEP, keep);
  unset(helms, KEEP);
  return [applyRequest(name, HELM_MANAGER, helms), applyRequest(name, FIELD_MANAGER, ours)];
}
