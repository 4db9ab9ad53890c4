import { EACH, type Path } from '../../../findings/path.ts';
import type { Resource } from '../../resource.ts';
import { dropField, isUnset, keepDefault, relocate, renameField, type Conversion } from './conversion.ts';

export const convertIngress: Conversion = (resource) => {
  const routes = resource.find(['spec', 'rules', EACH, 'http', 'paths', EACH]);
  for (const route of routes) {
    keepDefault(resource, [...route, 'pathType'], 'ImplementationSpecific');
    convertBackend(resource, [...route, 'backend']);
  }
  convertBackend(resource, ['spec', 'backend']);
  renameField(resource, ['spec', 'backend'], 'defaultBackend');
  return undefined;
};

function convertBackend(resource: Resource, backend: Path): void {
  const port = [...backend, 'servicePort'];
  const name = [...backend, 'serviceName'];
  // With both empty it names no Service, and v1 refuses one beside a `resource`.
  if (isUnset(resource, name) && (isUnset(resource, port) || resource.get(port) === 0)) {
    for (const path of [name, port]) dropField(resource, path);
  }
  relocate(resource, name, [...backend, 'service', 'name']);
  // A port's name must hold a letter, so a quoted number can only mean the number.
  const quotedNumber = /^\d+$/.exec(resource.string(port) ?? '');
  if (quotedNumber) resource.set(port, Number(quotedNumber[0]), 'read a quoted port as its number');
  relocate(resource, port, [...backend, 'service', 'port', resource.string(port) === undefined ? 'number' : 'name']);
}
