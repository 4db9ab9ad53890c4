// --checksums. It is not among FIXES, since it must see the data as --then and the pins leave it.
import { createHash } from 'node:crypto';
import { groupBy, memoize } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import { CHECKSUM, isHook } from '../../kubernetes/annotations.ts';
import { ROLLING_KINDS } from '../../kubernetes/kinds.ts';
import { configReadBy } from '../../kubernetes/name-references.ts';
import { isBuiltIn } from '../../kubernetes/scopes.ts';
import { eventsOf } from '../../manifest/hooks.ts';
import type { Resource } from '../resource.ts';
import { podMetadataOf, podSpecsIn } from '../shared/pod-specs.ts';

export const ADD_CHECKSUMS = 'add-checksums';

/** Where each kind holds its data. A later field wins a key, as `stringData` does at the API server. */
const DATA_FIELDS: ReadonlyMap<string, Readonly<Record<string, BufferEncoding>>> = new Map<
  string,
  Record<string, BufferEncoding>
>([
  ['ConfigMap', { data: 'utf8', binaryData: 'base64' }],
  ['Secret', { data: 'base64', stringData: 'utf8' }],
]);

export function addChecksums(resources: readonly Resource[], releaseNamespace: string | undefined): void {
  const keyOf = (kind: string, name = '', namespace = releaseNamespace): string => `${kind}/${namespace}/${name}`;
  const sources = groupBy(resources.filter(isSource), ({ id }) => keyOf(id.kind, id.name, id.namespace));
  const digestOfSource = memoize((source: Resource): string => digestOf(dataOf(source)));

  for (const resource of resources) {
    for (const { podSpec, metadata } of rollingTemplatesIn(resource)) {
      const read = configReadBy(resource.get(podSpec)).flatMap(({ kind, name }) =>
        (sources[keyOf(kind, name, resource.id.namespace)] ?? []).map(
          (source) => `${kind}/${name}=${digestOfSource(source)}`,
        ),
      );
      if (read.length === 0) continue;
      resource.set([...metadata, 'annotations', CHECKSUM], digestOf(read), 'added by --checksums');
    }
  }
}

/** A hook that no upgrade runs keeps its first data, whatever the chart renders for it later. */
function isSource(resource: Resource): boolean {
  return DATA_FIELDS.has(resource.groupKind) && (!isHook(resource) || eventsOf(resource.object, 'upgrade').length > 0);
}

/** A pod that runs to its end reads the data anew at each run, and a change might start one. */
function rollingTemplatesIn(resource: Resource): { podSpec: Path; metadata: Path }[] {
  if (isHook(resource) || (isBuiltIn(resource.id) && !ROLLING_KINDS.has(resource.groupKind))) return [];
  return podSpecsIn(resource).flatMap((podSpec) => {
    const metadata = podMetadataOf(resource, podSpec);
    const restarts = (resource.string([...podSpec, 'restartPolicy']) ?? 'Always') === 'Always';
    return metadata && restarts ? { podSpec, metadata } : [];
  });
}

/** The same for the same bytes, however the chart spells them. */
function dataOf(source: Resource): string[] {
  const data = new Map<string, string>();
  for (const [field, encoding] of Object.entries(DATA_FIELDS.get(source.groupKind) ?? {})) {
    for (const key of source.typeAt([field]) === 'map' ? source.keys([field]) : [])
      data.set(key, Buffer.from(source.text([field, key]) ?? '', encoding).toString('base64'));
  }
  return [...data].map(([key, value]) => `${key}=${value}`);
}

/** Neither order nor repeats count. */
function digestOf(lines: readonly string[]): string {
  return createHash('sha256')
    .update([...new Set(lines)].sort().join('\n'))
    .digest('hex');
}
