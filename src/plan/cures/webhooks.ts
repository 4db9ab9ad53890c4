// An object that a webhook of its own release must accept cannot be created together with that webhook.
import { objectsNeedingWebhook } from '../../engine/release-needs.ts';
import { SERVICE_CLIENTS } from '../../kubernetes/kinds.ts';
import type { Cure, HoldBack } from '../steps.ts';

export const webhooks: Cure = ({ objects, crds }) => {
  const needy = objectsNeedingWebhook(
    objects.map(({ object }) => object),
    crds,
  );
  const isInPlace = objects.every(({ object, live }) => live !== undefined || !SERVICE_CLIENTS.has(object.groupKind));
  // Helm would delete a live object that it is not given.
  return objects
    .filter(({ object, live, trial }) => needy.has(object) && !live && !(isInPlace && trial.kind === 'accepted'))
    .map(({ id, wanted }): HoldBack => ({
      do: 'hold-back',
      id,
      body: wanted,
      why: "created as soon as the release's own webhook answers",
    }));
};
