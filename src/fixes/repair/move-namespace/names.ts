// What a value is called, which says what it is for.
import { EACH, endsWith, type Path } from '../../../findings/path.ts';
import { groupOf } from '../../../kubernetes/group-kind.ts';
import {
  ABOUT_A_NAMESPACE,
  FOREIGN_FIELDS,
  FOREIGN_GROUPS,
  FOREIGN_NAME,
  FOREIGN_SCALER,
  SCALER_NAMESPACE,
} from '../../../kubernetes/look-alikes.ts';
import { ARGUMENT } from '../../../kubernetes/namespace-references.ts';
import { isNamespaceVariable } from '../../../kubernetes/namespace-variables.ts';
import type { Resource } from '../../resource.ts';
import { textBefore, type Mention } from './mentions.ts';

/** The words that say what a value is for: its keys, its variable's name, and the flag or text before it. */
export function wordsAround(resource: Resource, mention: Mention): string {
  const { path } = mention;
  const keys = path.filter((step) => typeof step === 'string');
  return [...keys, variableName(resource, path), previousArgument(resource, path), textBefore(mention)].join(' ');
}

/** The nearest of those words: the flag before it, its variable's name, or its key. */
export function nameOfValue(resource: Resource, path: Path): string {
  const key = path.findLast((step) => typeof step === 'string');
  return previousArgument(resource, path) ?? variableName(resource, path) ?? key ?? '';
}

function variableName(resource: Resource, path: Path): string | undefined {
  return path.at(-1) === 'value' ? resource.string([...path.slice(0, -1), 'name'])?.slice(0, 256) : undefined;
}

export function previousArgument(resource: Resource, path: Path): string | undefined {
  const previous = endsWith(path, ARGUMENT)
    ? resource.string([...path.slice(0, -1), Number(path.at(-1)) - 1])
    : undefined;
  return previous?.startsWith('-') && previous.length <= 256 && !previous.includes('=') ? previous : undefined;
}

/** Whether a name has "namespace" in it and still takes no Kubernetes namespace. */
export function isLookAlikeName(name: string): boolean {
  return FOREIGN_NAME.test(name) || ABOUT_A_NAMESPACE.test(name);
}

/** The name of the environment variable that a value is, or may become through `envFrom`. */
function environmentName(resource: Resource, path: Path): string | undefined {
  if (endsWith(path, ['env', EACH, 'value'])) return variableName(resource, path);
  const isData = /^(?:ConfigMap|Secret)$/.test(resource.groupKind) && path[0] !== 'metadata';
  const isVariable = isData || endsWith(path, [/env(?:Vars|ironment)?$/i, /^/]) || endsWith(path, [/^[A-Z\d_]+$/]);
  return isVariable ? String(path.at(-1)) : undefined;
}

/** Whether a whole value is, or may well be, the namespace of another system, such as Vault's. */
export function isForeignValue(resource: Resource, path: Path): boolean {
  const variable = environmentName(resource, path);
  if (variable !== undefined && !isNamespaceVariable(variable)) return true;
  if (isLookAlikeName(nameOfValue(resource, path)) || FOREIGN_FIELDS.some((tail) => endsWith(path, tail))) return true;
  if (endsWith(path, SCALER_NAMESPACE))
    return FOREIGN_SCALER.test(resource.string([...path.slice(0, -2), 'type']) ?? '');
  return (
    FOREIGN_GROUPS.includes(groupOf(resource.id.apiVersion)) &&
    /^spec\/(?:forProvider\/)?namespace$/.test(path.join('/'))
  );
}
