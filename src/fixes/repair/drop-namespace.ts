import { commandLine } from '../../findings/words.ts';
import { HIDDEN, mayShow } from '../../secrets/shown.ts';
import type { Fix } from '../fix.ts';
import type { Resource } from '../resource.ts';

/** The API server sets this one itself, and Helm the other. */
const AUTOMATIC_LABELS = ['kubernetes.io/metadata.name', 'app.kubernetes.io/managed-by'];

export const dropNamespace: Fix = {
  name: 'drop-namespace',
  run(resources, { options, namespace }) {
    for (const resource of resources.filter(({ groupKind }) => groupKind === 'Namespace')) {
      const name = options.dropNamespace ? namespace.required() : namespace.name;
      if (name === undefined || resource.id.name !== name || resource.isNamedBy(options.drops)) continue;
      if (options.dropNamespace) {
        resource.drop("left out the release's own Namespace");
        warnOfLostLabels(resource, name);
      } else {
        const message = "the chart makes the release's own Namespace, which fails where that namespace exists already";
        resource.warn(undefined, message, 'Leave it out with --drop-namespace.');
      }
    }
  },
};

function warnOfLostLabels(resource: Resource, name: string): void {
  const path = ['metadata', 'labels'];
  const labels = resource
    .keys(path)
    .filter((key) => !AUTOMATIC_LABELS.includes(key) && !key.startsWith('-'))
    .map((key) => `${key}=${mayShow(resource, [...path, key]) ? (resource.text([...path, key]) ?? '') : HIDDEN}`);
  if (labels.length === 0) return;
  const command = commandLine(['kubectl', 'label', 'namespace', name, '--overwrite', ...labels]);
  const remedy = `Once they are set, --drop Namespace/${name} ends this warning. Set them yourself: ${command}`;
  resource.warn(path, 'its labels are left out with it', remedy);
}
