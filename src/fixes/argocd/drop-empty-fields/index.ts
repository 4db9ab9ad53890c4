// An empty field that the server leaves out, or fills in later, keeps an object OutOfSync where Argo CD does not expect that.
import type { Path } from '../../../findings/path.ts';
import type { Fix } from '../../fix.ts';
import { isOrdinary } from '../../shared/sync-order.ts';
import { blanksFilledLater } from './filled-later.ts';
import { omittedByServer } from './omitted.ts';

export const dropEmptyFields: Fix = {
  name: 'drop-empty-fields',
  isAsked: (_, { forArgoCd }) => forArgoCd,
  run(resources) {
    for (const resource of resources.filter(isOrdinary)) {
      const drop = (paths: readonly Path[], message: string): void =>
        paths.forEach((path) => resource.delete(path, message));
      drop(blanksFilledLater(resource), 'removed an empty field, which the cluster fills in');
      drop(omittedByServer(resource), 'removed an empty field, which the server leaves out');
    }
  },
};
