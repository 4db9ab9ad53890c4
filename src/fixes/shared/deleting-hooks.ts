// Some charts change a selector by deleting the workload in a hook. Behind a pin, that hook would delete it at every upgrade.
import { escapeRegExp } from 'lodash-es';
import type { ObjectId } from '../../findings/finding.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { isFields, type Value } from '../../yaml/value.ts';

const KIND_WORDS: ReadonlyMap<string, string> = new Map([
  ['Deployment', 'deploy(?:ments?)?'],
  ['StatefulSet', 'statefulsets?|sts'],
  ['DaemonSet', 'daemonsets?|ds'],
  ['ReplicaSet', 'replicasets?|rs'],
  ['Service', 'services?|svc'],
  ['ConfigMap', 'configmaps?|cm'],
]);

/** The name alone says nothing: a migration has its database's name as a host. A role only allows the deletion. */
export function isDeletedByHook(id: ObjectId, hooks: readonly KubeObject[]): boolean {
  return isNamedWith('delete', id, hooks);
}

export function isEditedByHook(id: ObjectId, hooks: readonly KubeObject[]): boolean {
  return isNamedWith('patch|scale|apply|replace|annotate|label|set', id, hooks);
}

function isNamedWith(verbs: string, { kind, name = '' }: ObjectId, hooks: readonly KubeObject[]): boolean {
  const kindWord = KIND_WORDS.get(kind) ?? `${escapeRegExp(kind)}(?:e?s)?`;
  const words = [verbs, kindWord, escapeRegExp(name)];
  const patterns = words.map((word) => new RegExp(String.raw`(?<![\w-])(?:${word})(?![\w-])`, 'i'));
  return hooks.some((hook) => {
    const text = ['spec', 'data'].flatMap((field) => textsIn(hook.get([field]))).join(' ');
    return patterns.every((pattern) => pattern.test(text));
  });
}

/** Labels and the names of containers and accounts often repeat a workload's name. */
function textsIn(value: Value | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (!isFields(value)) return typeof value === 'string' ? [value] : [];
  return Object.entries(value).flatMap(([key, each]) =>
    /^(?:metadata|name|serviceAccountName)$/.test(key) ? [] : textsIn(each),
  );
}
