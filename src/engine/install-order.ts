// Custom resources that cannot be made in the release that they are in.
import type { ObjectId } from '../findings/finding.ts';
import { EACH, type Path } from '../findings/path.ts';
import { HOOK } from '../kubernetes/annotations.ts';
import { CONVERSION_CLIENT, definedKind, isCrd } from '../kubernetes/crd.ts';
import { groupOf } from '../kubernetes/group-kind.ts';
import { WEBHOOK_CONFIGURATIONS } from '../kubernetes/kinds.ts';
import { isBuiltIn } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { Resource } from '../manifest/resource.ts';
import { isFromCrdsFolder } from '../manifest/stream.ts';

const TWO_STEPS =
  'Install in two steps: first without it (--drop, or the values), then upgrade once the operator is ready';

/** `resources` has the CRDs that have left the stream too: they still tell plurals and conversions. */
export function warnOfInstallOrder(
  resources: readonly Resource[],
  takenIn: ReadonlySet<KubeObject>,
  _installed: readonly ObjectId[],
): void {
  const staying = resources.filter((resource) => !resource.dropped);
  const crds = new Map(resources.filter(isCrd).map((crd) => [definedKind(crd), crd]));
  const services = new Set(
    staying.filter(({ groupKind }) => groupKind === 'Service').map(({ id }) => `${id.namespace}/${id.name}`),
  );
  const callsOurService = (owner: Resource, client: Path): boolean =>
    services.has(['namespace', 'name'].map((key) => owner.string([...client, 'service', key])).join('/'));
  const customs = staying.filter(
    (resource) => !isBuiltIn(resource.id) && !/post-|test/.test(resource.annotation(HOOK) ?? ''),
  );
  const rules = customs.length === 0 ? [] : blockingRules(staying, callsOurService);

  for (const resource of customs) {
    const crd = crds.get(resource.groupKind);
    if (crd && !crd.dropped && (takenIn.has(crd.object) || !isFromCrdsFolder(crd.source ?? ''))) {
      const message = 'its CRD is in the same release, so a first install fails with "no matches for kind"';
      resource.warn(undefined, message, 'Use --crds apply, or install the CRDs first from --crds-chart.');
    }
    if (rules.some((rule) => covers(rule, resource, crd))) {
      const message =
        'an admission webhook of the same release must accept it, and is not running during a first install';
      resource.warn(undefined, message, `${TWO_STEPS}; or set the webhook's failurePolicy to Ignore.`);
    } else if (crd && callsOurService(crd, CONVERSION_CLIENT) && !isStoredVersion(resource, crd)) {
      const message =
        'a conversion webhook of the same release must convert it, and is not running during a first install';
      resource.warn(undefined, message, `${TWO_STEPS}; or write it in the CRD's storage version.`);
    }
  }
}

interface Rule {
  readonly apiGroups: readonly string[];
  readonly apiVersions: readonly string[] | undefined;
  readonly resources: readonly string[];
}

/** The rules of the webhooks that refuse a create while their Service in this release has no pod. */
function blockingRules(
  staying: readonly Resource[],
  callsOurService: (owner: Resource, client: Path) => boolean,
): Rule[] {
  const configurations = staying.filter(({ groupKind }) => WEBHOOK_CONFIGURATIONS.includes(groupKind));
  return configurations.flatMap((owner) => {
    const defaultPolicy = owner.id.apiVersion.endsWith('/v1') ? 'Fail' : 'Ignore';
    const blocks = (webhook: Path): boolean =>
      (owner.string([...webhook, 'failurePolicy']) ?? defaultPolicy) === 'Fail' &&
      callsOurService(owner, [...webhook, 'clientConfig']);
    return owner
      .find(['webhooks', EACH, 'rules', EACH])
      .filter((rule) => blocks(rule.slice(0, 2)) && lists(owner.strings([...rule, 'operations']), 'CREATE'))
      .map((rule) => ({
        apiGroups: owner.strings([...rule, 'apiGroups']),
        apiVersions:
          owner.string([...rule.slice(0, 2), 'matchPolicy']) === 'Exact'
            ? owner.strings([...rule, 'apiVersions'])
            : undefined,
        resources: owner.strings([...rule, 'resources']),
      }));
  });
}

function lists(values: readonly string[], wanted: string): boolean {
  return values.some((value) => value === wanted || value === '*' || value === '*/*');
}

function covers(rule: Rule, { id }: Resource, crd: Resource | undefined): boolean {
  const regularPlural = `${id.kind
    .toLowerCase()
    .replace(/(?<![aeiou])y$/, 'ie')
    .replace(/s$/, 'se')}s`;
  return (
    lists(rule.apiGroups, groupOf(id.apiVersion)) &&
    lists(rule.apiVersions ?? ['*'], id.apiVersion.split('/')[1] ?? '') &&
    lists(rule.resources, crd?.string(['spec', 'names', 'plural']) ?? regularPlural)
  );
}

function isStoredVersion({ id }: Resource, crd: Resource): boolean {
  const stored = crd.find(['spec', 'versions', EACH]).find((version) => crd.get([...version, 'storage']) === true);
  return !stored || id.apiVersion.endsWith(`/${crd.string([...stored, 'name'])}`);
}
