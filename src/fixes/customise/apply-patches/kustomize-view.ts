// kustomize moves the items that a merge names to the front of their list, and we leave them in place. An index in a later
// JSON Patch of the same kustomization was written for kustomize's order, so it is read in that.
import { isObject } from 'lodash-es';
import type { Schema } from '../../../kubernetes/schemas/index.ts';
import { arrangedLike } from '../../../patch/item-order.ts';
import { pointersOf, pointerTo, type PatchOperation } from '../../../patch/json-patch.ts';
import { strategicMerge } from '../../../patch/strategic-merge.ts';
import type { Fields, Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import { stepsIn, type PatchSet } from './options.ts';

const INDEXED = /\/\d+(?:\/|$)/;

export class KustomizeView {
  /** The objects that a merge has reached, with their lists as kustomize would have them. */
  private readonly models = new Map<Resource, Fields | undefined>();

  /** Undefined where no patch of the set would notice the order. */
  static of(set: PatchSet): KustomizeView | undefined {
    const operations = stepsIn(set).flatMap((step) => (step.type === 'operations' ? step.operations : []));
    const hasIndex = operations.flatMap(pointersOf).some((pointer) => INDEXED.test(pointer));
    return set.isKustomization && hasIndex ? new KustomizeView() : undefined;
  }

  has(resource: Resource): boolean {
    return this.models.has(resource);
  }

  /** To be called before the merge is written. */
  noteMerge(resource: Resource, patch: Fields, schema: Schema | undefined): void {
    if (!schema || !holdsList(patch)) return;
    const seen = arrangedLike(resource.get([]) ?? null, this.models.get(resource), schema) as Fields;
    this.models.set(resource, strategicMerge(seen, patch, schema, { scalar: (value) => value, namedFirst: true }));
  }

  /** Has `operate` work on the whole object in kustomize's order, and gives its result in ours. */
  through(
    resource: Resource,
    object: Fields,
    schema: Schema | undefined,
    operations: readonly PatchOperation[],
    operate: (object: Fields) => Fields,
  ): Fields {
    const result = operate(arrangedLike(object, this.models.get(resource), schema) as Fields);
    this.models.set(resource, result);
    // A list that the patch writes whole, or moves an item of, has the order that the user asked for.
    const settled = new Set(
      operations.flatMap(({ op, path }) =>
        op === 'test' || op === 'remove' ? [] : op === 'move' ? path.replace(/\/(?:\d+|-)$/, '') : path,
      ),
    );
    return arrangedLike(result, object, schema, (path) => settled.has(pointerTo(path))) as Fields;
  }
}

function holdsList(value: Value): boolean {
  return Array.isArray(value) || (isObject(value) && Object.values(value).some(holdsList));
}
