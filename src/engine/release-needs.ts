// Which custom resources need another part of their own release to be there, or to run, before they can be created.
import { memoize } from 'lodash-es';
import { EACH, type Path } from '../findings/path.ts';
import { AdmissionRules, ANY, type AdmissionRule } from '../kubernetes/admission-rules.ts';
import { HOOK } from '../kubernetes/annotations.ts';
import { CONVERSION_CLIENT, definedKind, isCrd } from '../kubernetes/crd.ts';
import { groupOf } from '../kubernetes/group-kind.ts';
import { WEBHOOK_CONFIGURATIONS } from '../kubernetes/kinds.ts';
import { isBuiltIn } from '../kubernetes/scopes.ts';
import type { Reader } from '../manifest/reader.ts';

export type WebhookKind = 'admission' | 'conversion';

/** Each of the objects whose kind one of the CRDs defines, with that CRD. `crds` may hold other objects too. */
export function objectsNeedingCrd<T extends Reader, C extends Reader>(
  objects: readonly T[],
  crds: readonly C[],
): Map<T, C> {
  const byKind = new Map(crds.filter(isCrd).map((crd) => [definedKind(crd), crd]));
  const needs = new Map<T, C>();
  for (const object of objects.filter(isEarlyCustomResource)) {
    const crd = byKind.get(object.groupKind);
    if (crd) needs.set(object, crd);
  }
  return needs;
}

/**
 * Each of the objects that the API server refuses until a Service among the objects has a ready pod. Leave out a Service
 * that runs already. `crds` tell plurals and conversions, so give those that are installed apart from the release too.
 * A webhook's selectors and match conditions are not read: it may in fact pass an object by.
 */
export function objectsNeedingWebhook<T extends Reader>(
  objects: readonly T[],
  crds: readonly Reader[],
): Map<T, WebhookKind> {
  const needs = new Map<T, WebhookKind>();
  const customs = objects.filter(isEarlyCustomResource);
  if (customs.length === 0) return needs;
  const services = new Set(
    objects.filter(({ groupKind }) => groupKind === 'Service').map(({ id }) => `${id.namespace}/${id.name}`),
  );
  const callsOurService = (owner: Reader, client: Path): boolean =>
    services.has(['namespace', 'name'].map((key) => owner.string([...client, 'service', key])).join('/'));
  const configurations = objects.filter(({ groupKind }) => WEBHOOK_CONFIGURATIONS.includes(groupKind));
  const rules = new AdmissionRules(configurations.flatMap((owner) => blockingRules(owner, callsOurService)));
  const definitions = objectsNeedingCrd(customs, crds);
  const storedVersion = memoize(storedVersionOf);

  for (const object of customs) {
    const { apiVersion, kind } = object.id;
    const crd = definitions.get(object);
    const version = apiVersion.split('/')[1] ?? '';
    if (rules.cover(groupOf(apiVersion), version, crd?.string(['spec', 'names', 'plural']) ?? regularPlural(kind))) {
      needs.set(object, 'admission');
    } else if (crd && callsOurService(crd, CONVERSION_CLIENT) && (storedVersion(crd) ?? version) !== version) {
      needs.set(object, 'conversion');
    }
  }
  return needs;
}

/** Helm creates its own kinds ahead of the webhook configurations, and a late hook after all the rest. */
function isEarlyCustomResource(object: Reader): boolean {
  return !isBuiltIn(object.id) && !/post-|test/.test(object.annotation(HOOK) ?? '');
}

/** The rules of the webhooks that refuse a create while their Service has no pod. */
function blockingRules(owner: Reader, callsOurService: (owner: Reader, client: Path) => boolean): AdmissionRule[] {
  const defaultPolicy = owner.id.apiVersion.endsWith('/v1') ? 'Fail' : 'Ignore';
  return owner.find(['webhooks', EACH]).flatMap((webhook) => {
    const policy = owner.string([...webhook, 'failurePolicy']) ?? defaultPolicy;
    if (policy !== 'Fail' || !callsOurService(owner, [...webhook, 'clientConfig'])) return [];
    const isExact = owner.string([...webhook, 'matchPolicy']) === 'Exact';
    return owner
      .items([...webhook, 'rules'])
      .filter((rule) => owner.strings([...rule, 'operations']).some((each) => each === 'CREATE' || each === ANY))
      .map((rule) => ({
        apiGroups: owner.strings([...rule, 'apiGroups']),
        apiVersions: isExact ? owner.strings([...rule, 'apiVersions']) : [ANY],
        resources: owner.strings([...rule, 'resources']),
      }));
  });
}

function regularPlural(kind: string): string {
  return `${kind
    .toLowerCase()
    .replace(/(?<![aeiou])y$/, 'ie')
    .replace(/s$/, 'se')}s`;
}

function storedVersionOf(crd: Reader): string | undefined {
  const stored = crd.find(['spec', 'versions', EACH]).find((version) => crd.get([...version, 'storage']) === true);
  return stored && crd.string([...stored, 'name']);
}
