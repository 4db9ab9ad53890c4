// A chart that stands in for the user's once that has been rendered and fixed. It draws nothing and looks nothing up, so
// Helm does just what was planned, and under Helm 3 it is the only way to change a hook.
import { groupBy, omit } from 'lodash-es';
import { FILENAME_MARKER } from '../kubernetes/origin.ts';
import type { KubeObject } from '../manifest/object.ts';
import { safeFromRoundTrip, safeFromTrimming } from '../manifest/round-trip/protect.ts';
import { standaloneCopy, standaloneText } from '../manifest/standalone.ts';
import { sourceCommentOf } from '../manifest/templates.ts';
import { toJson, toYaml } from '../yaml/edit/write.ts';
import type { Fields, Value } from '../yaml/value.ts';

export interface ChartHead {
  readonly metadata: Fields & { name: string; version: string };
  /** With the subcharts' defaults, which a later --reuse-values needs. */
  readonly values: Fields;
  /** Such as the README, which dashboards read from the release. */
  readonly files: ReadonlyMap<string, Buffer>;
  readonly notes: string;
}

/** A document that is no Kubernetes object. Only `helm template` takes one, and prints it as it is. */
export interface OtherYaml {
  readonly source: string;
  readonly yaml: string;
}

/** A path in a chart at which Helm loads a file and renders it as a manifest. */
const LOADED = /^((?:charts\/[^/._][^/]*\/)*)(templates|crds)\/(?:[^/.][^/]*\/)*[^/._][^/]*(?<!NOTES\.txt)$/;

/** `templates/web.yaml`, or `charts/db/templates/db.yaml`. A chart can print any comment, so the path is checked. */
function pathOf(object: KubeObject | OtherYaml, folder: 'templates' | 'crds'): string {
  const source =
    'yaml' in object ? object.source : (object.annotation(FILENAME_MARKER) ?? sourceCommentOf(object.document) ?? '');
  const path = source.replace(/^[^/]*\//, '');
  return LOADED.exec(path)?.[2] === folder && !path.includes('\\') ? path : `${folder}/helm-fixup.yaml`;
}

/** A template that renders as this text. Helm deletes `<no value>` once, so one inside another comes out as one. */
export function templateFor(text: string): string {
  return text.replaceAll('{{', '{{ "{{" }}').replaceAll('<no value>', '<no <no value>value>');
}

/** JSON for a file that Helm reads as YAML, where a key of over 1,024 characters needs a `?` in front. */
export function valuesText(values: Value): string {
  return toJson(values).replace(/"[^"\\]*(?:\\.[^"\\]*)*":?/g, (token) =>
    token.length > 1000 && token.endsWith(':') ? `? ${token}` : token,
  );
}

/** Each object keeps the name of its template, by which Helm orders hooks and `--show-only` chooses. */
export function standInChart(
  head: ChartHead,
  templates: readonly (KubeObject | OtherYaml)[],
  crds: readonly KubeObject[] = [],
): Map<string, string | Buffer> {
  const files = new Map<string, string | Buffer>(head.files);
  files.set('Chart.yaml', toJson(omit(head.metadata, 'dependencies')));
  files.set('values.yaml', valuesText(head.values));
  if (head.notes) files.set('templates/NOTES.txt', templateFor(head.notes));
  for (const [folder, objects] of [
    ['templates', templates],
    ['crds', crds],
  ] as const) {
    for (const [path, within] of Object.entries(
      groupBy<KubeObject | OtherYaml>(objects, (object) => pathOf(object, folder)),
    )) {
      const text = within.map((object) => ('yaml' in object ? object.yaml : standaloneText(object))).join('---\n');
      files.set(path, folder === 'templates' ? templateFor(safeFromTrimming(text)) : text);
      for (const { 0: subchart, 1: name = '', index } of (LOADED.exec(path)?.[1] ?? '').matchAll(/charts\/([^/]+)\//g))
        files.set(`${path.slice(0, index)}${subchart}Chart.yaml`, toJson({ apiVersion: 'v2', name, version: '0.0.0' }));
    }
  }
  return files;
}

/** As Helm stores a manifest. */
export function manifestText(objects: readonly KubeObject[], chart: string): string {
  return objects
    .map((object) => `---\n# Source: ${chart}/${pathOf(object, 'templates')}\n${standaloneText(object)}`)
    .join('');
}

/** A post-renderer's output for Helm 4, which reads each object's template from an annotation and then removes that. */
export function markedText(objects: readonly KubeObject[], chart: string): string {
  const documents = objects.map((object) => {
    const copy = standaloneCopy(object);
    copy.set(['metadata', 'annotations', FILENAME_MARKER], `${chart}/${pathOf(object, 'templates')}`);
    const text = copy.document.render().replace(/^\s*# Source: .*\r?\n/, '');
    // Of a key that stands twice Kubernetes reads the last, and Helm would look for its annotation in the first.
    const isDoubled = [/^metadata:/gm, /^ {1,4}annotations:/gm].some((key) => (text.match(key)?.length ?? 0) > 1);
    return `---\n${isDoubled ? toYaml(copy.get([]) ?? null) : text.replace(/(?<!\n)$/, '\n')}`;
  });
  return safeFromRoundTrip(documents.join(''));
}
