// The pods of a StatefulSet that its update strategy does not roll.
import { get, omit } from 'lodash-es';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { Fields } from '../yaml/value.ts';
import { covers } from './client-patch.ts';
import type { Observed } from './facts.ts';

type StatefulSet = Pick<Observed, 'wanted' | 'dependents'> & { readonly live: LiveObject };

/** `position` counts from the set's first pod. */
export function rollsPod(set: Fields, position: number): boolean {
  return get(set, 'spec.updateStrategy.type') !== 'OnDelete' && position >= partitionOf(set);
}

/**
 * The pod template that a successor must start with. Only a controller's status tells which revision the pods below a
 * partition are to have, and a new one takes its first template for that. Undefined where no template is right: the live
 * one would reach those pods, and theirs would take the others back.
 */
export function firstTemplateOf({ live, wanted, dependents }: StatefulSet): Fields | undefined {
  const current = get(live, 'status.currentRevision');
  const holdsPodsBack = partitionOf(live) + partitionOf(wanted) > 0 && current !== get(live, 'status.updateRevision');
  if (!holdsPodsBack) return get(live, 'spec.template') as Fields;
  const revision = dependents?.history.find(({ metadata }) => metadata.name === current);
  const held = get(revision, 'data.spec.template') as Fields | undefined;
  const next = get(wanted, 'spec.template') as Fields;
  const goesBack = held && covers(held, next) && !covers(get(live, 'spec.template'), next);
  return goesBack ? omit(held, '$patch') : undefined;
}

function partitionOf(set: Fields): number {
  return Number(get(set, 'spec.updateStrategy.rollingUpdate.partition') ?? 0);
}
