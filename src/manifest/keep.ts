import { RESOURCE_POLICY } from '../kubernetes/annotations.ts';
import type { Resource } from './resource.ts';

export function markKeep(resource: Resource): void {
  resource.set(['metadata', 'annotations', RESOURCE_POLICY], 'keep', 'marked keep, so that Helm never deletes it');
}
