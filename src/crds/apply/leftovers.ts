// A server-side apply leaves the fields that another manager owns, so what an earlier chart had would stay for ever.
import { get, has, isEqual } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import { isHelmAnnotation, MANAGED_BY, WRITTEN_BY } from '../../kubernetes/annotations.ts';
import { isFields, type Fields } from '../../yaml/value.ts';
import { CA_BUNDLE, ownersOf, STRATEGY, type CrdObject } from './crd-object.ts';

/** Managers that write a chart's CRD as the chart has it. What any other wrote is a controller's or a person's. */
const HELMS = /^(?:helm|terraform-provider-helm)/;
const INSTALLERS = /^(?:kubectl(?:-create|-replace|-client-side-apply)?|argocd-controller|before-first-apply)$/;

/** The fields that an earlier owner left on the live CRD, and that the chart does not have. */
export function leftoversOf(live: CrdObject, wanted: Fields, strippedKeys: readonly string[]): Path[] {
  const isOnlyOf = (path: Path, patterns: readonly RegExp[]): boolean =>
    ownersOf(live, path).every(({ manager }) => patterns.some((pattern) => pattern.test(manager)));
  const inSpec = absentFrom(wanted, live.spec, ['spec']).filter((path) => {
    if (isDefault(live, path) || isEqual(path, CA_BUNDLE)) return false;
    // A conversion is one setting, and belongs to whoever chose it. Some operators set up their own as they start.
    if (path[1] === 'conversion') return get(wanted, STRATEGY) === 'None' || isOnlyOf(STRATEGY, [HELMS, INSTALLERS]);
    return isOnlyOf(path, [HELMS, INSTALLERS]);
  });
  const inMetadata = (['labels', 'annotations'] as const).flatMap((map) =>
    Object.keys(live.metadata[map])
      .filter((key) =>
        map === 'labels' ? key !== MANAGED_BY : !isHelmAnnotation(key) && ![...strippedKeys, WRITTEN_BY].includes(key),
      )
      .map((key) => ['metadata', map, key])
      .filter((path) => !has(wanted, path) && ownersOf(live, path).length > 0 && isOnlyOf(path, [HELMS])),
  );
  return [...inSpec, ...inMetadata];
}

/** Lists are left out: those of a CRD are replaced whole. */
function absentFrom(wanted: Fields, live: unknown, path: Path): Path[] {
  if ((get(wanted, path) ?? null) === null) return [path];
  return Object.entries(isFields(live) ? live : {}).flatMap(([key, field]) =>
    absentFrom(wanted, field, [...path, key]),
  );
}

/** What the server would fill in again. */
function isDefault(live: CrdObject, path: Path): boolean {
  const { kind } = live.spec.names;
  const defaults: Fields = {
    conversion: { strategy: 'None' },
    strategy: 'None',
    singular: kind.toLowerCase(),
    listKind: `${kind}List`,
    port: 443,
  };
  return isEqual(get(live, path), defaults[String(path.at(-1))]);
}
