import type { Path } from '../findings/path.ts';
import type { ObjectView } from './group-kind.ts';

export const CRD = 'CustomResourceDefinition.apiextensions.k8s.io';

export const CONVERSION_CLIENT: Path = ['spec', 'conversion', 'webhook', 'clientConfig'];
export const V1BETA1_CONVERSION_CLIENT: Path = ['spec', 'conversion', 'webhookClientConfig'];

/** A base64 line break, which older kubebuilder projects ship in place of a certificate. */
export const DUMMY_CA_BUNDLE = 'Cg==';

export function isCrd(object: ObjectView): boolean {
  return object.groupKind === CRD;
}

/** The `Kind.group` that a CRD defines. */
export function definedKind(crd: ObjectView): string {
  return `${crd.string(['spec', 'names', 'kind'])}.${crd.string(['spec', 'group'])}`;
}
