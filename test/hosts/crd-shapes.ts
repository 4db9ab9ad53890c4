// CRDs that call for a cure.
import { crd } from '../support/objects.ts';
import { make } from './plan-scenario.ts';

export const widget = (group: string, name: string, spec: object) =>
  make('Widget', name, { apiVersion: `${group}/v1`, spec });

/** Objects are stored in the last of the versions. */
export function versionedCrd(group: string, kind: string, names: string[]) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = names.map((name) => ({ name, served: true, storage: name === names.at(-1), schema }));
  return crd(group, { kind, spec: { versions } });
}

/** Templates whose descriptions do not compress. With 6,000 words they are too large for a release. */
export function wordyCrds(group: string, words: number) {
  return ['Widget', 'Gadget', 'Gizmo', 'Ratchet'].map((kind) =>
    crd(group, { kind, properties: { size: { type: 'integer', description: 'TEXT' } } }).replace(
      'TEXT',
      `"{{ range until ${words} }}{{ print \`${kind}\` . | sha256sum }} {{ end }}"`,
    ),
  );
}
