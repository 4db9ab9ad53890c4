import { EACH, type Path } from '../../../findings/path.ts';
import { CONVERSION_CLIENT, V1BETA1_CONVERSION_CLIENT } from '../../../kubernetes/crd.ts';
import { isFields, type Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import { dropField, isUnset, keepDefault, relocate, renameField, type Conversion } from './conversion.ts';
import { structuralSchema } from './crd-schema.ts';

const VERSIONS = ['spec', 'versions'];
const APPROVAL = 'api-approved.kubernetes.io';

/** Fields that v1beta1 could give once for all versions, and their keys in a version. */
const SHARED_FIELDS = [
  ['validation', 'schema'],
  ['subresources', 'subresources'],
  ['additionalPrinterColumns', 'additionalPrinterColumns'],
] as const;

export const convertCrd: Conversion = (crd) => {
  if (crd.items(VERSIONS).length === 0) {
    const name = crd.text(['spec', 'version']);
    if (!name) return 'it names no version';
    crd.set(VERSIONS, [{ name, served: true, storage: true }], 'listed its one version');
  }
  const prunes = crd.get(['spec', 'preserveUnknownFields']) === false;
  for (const version of crd.items(VERSIONS)) convertVersion(crd, version, prunes);
  for (const key of ['version', 'preserveUnknownFields', ...SHARED_FIELDS.map(([old]) => old)]) {
    dropField(crd, ['spec', key]);
  }
  keepDefault(crd, ['spec', 'scope'], 'Namespaced');
  convertConversion(crd);
  if (/(?:^|\.)(?:k8s|kubernetes)\.io$/.test(crd.string(['spec', 'group']) ?? '') && !crd.annotation(APPROVAL)) {
    crd.set(['metadata', 'annotations', APPROVAL], 'unapproved, converted from v1beta1', 'v1 needs it in this group');
  }
  return undefined;
};

function convertVersion(crd: Resource, version: Path, prunes: boolean): void {
  for (const [old, key] of SHARED_FIELDS) {
    if (crd.has(['spec', old]) && isUnset(crd, [...version, key])) {
      crd.copy(['spec', old], [...version, key], `each version has its own ${key} in v1`);
    }
  }
  for (const column of crd.find([...version, 'additionalPrinterColumns', EACH])) {
    renameField(crd, [...column, 'JSONPath'], 'jsonPath');
  }
  const path = [...version, 'schema', 'openAPIV3Schema'];
  const old: Value | undefined = crd.get(path);
  const { schema, lost } = structuralSchema(isFields(old) ? old : {}, prunes);
  crd.set(
    path,
    schema,
    prunes ? 'made the schema structural' : 'gave it a structural schema that keeps unknown fields',
  );
  if (lost.length === 0) return;
  const message = `v1 cannot express some of its schema, so these are no longer checked: ${lost.join(', ')}`;
  const remedy =
    'Every field is still stored; expect the operator to meet values that were refused before. To accept that, remove those checks with --patch.';
  crd.warn(path, message, remedy);
}

function convertConversion(crd: Resource): void {
  const reviewVersions = ['spec', 'conversion', 'webhook', 'conversionReviewVersions'];
  if (crd.string(['spec', 'conversion', 'strategy']) !== 'Webhook') {
    return dropField(crd, ['spec', 'conversion', 'conversionReviewVersions']);
  }
  relocate(crd, V1BETA1_CONVERSION_CLIENT, CONVERSION_CLIENT);
  relocate(crd, ['spec', 'conversion', 'conversionReviewVersions'], reviewVersions);
  keepDefault(crd, reviewVersions, ['v1beta1']);
}
