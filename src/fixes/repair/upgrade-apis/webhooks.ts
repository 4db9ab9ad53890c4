import { EACH } from '../../../findings/path.ts';
import { keepDefault, type Conversion } from './conversion.ts';

export const convertWebhooks: Conversion = (resource) => {
  const webhooks = resource.find(['webhooks', EACH]);
  const names = new Set(webhooks.map((webhook) => resource.string([...webhook, 'name'])));
  if (names.size < webhooks.length) return 'two of its webhooks have one name';
  if (webhooks.some((webhook) => resource.string([...webhook, 'sideEffects']) === 'Some')) {
    return 'a webhook declares side effects on a dry run, which v1 forbids';
  }
  for (const webhook of webhooks) {
    keepDefault(resource, [...webhook, 'admissionReviewVersions'], ['v1beta1']);
    keepDefault(resource, [...webhook, 'failurePolicy'], 'Ignore');
    keepDefault(resource, [...webhook, 'matchPolicy'], 'Exact');
    keepDefault(resource, [...webhook, 'timeoutSeconds'], 30);
    const sideEffects = [...webhook, 'sideEffects'];
    if ((resource.string(sideEffects) || 'Unknown') !== 'Unknown') continue;
    resource.set(sideEffects, 'NoneOnDryRun', 'v1 needs the side effects declared');
    const message = 'its side effects were unknown, so dry runs were refused; now they reach the webhook';
    const remedy =
      'Check that the webhook changes nothing outside the request on a dry run, then set its sideEffects with --patch.';
    resource.warn(sideEffects, message, remedy);
  }
  return undefined;
};
