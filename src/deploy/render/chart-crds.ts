// The objects of crds/ that Helm would install: those of the chart and of its enabled subcharts.
import type { Served } from '../../cluster/served.ts';
import { EACH } from '../../findings/path.ts';
import { HOME_FLAGS, valuesFile, VALUES_FLAGS } from '../../helm/command-line.ts';
import { readOutline } from '../../helm/outline.ts';
import { valuesText } from '../../helm/stand-in.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Session } from '../session.ts';
import type { Rendered, Renderer } from './renderer.ts';

/** An object of a crds/ folder, and Helm's name for its file: `shop/charts/db/crds/backup.yaml`. */
export interface FolderObject {
  readonly source: string;
  readonly object: KubeObject;
}

/** Where the chart did not render, the values are those of the command line. */
export async function crdsOfRender(
  session: Session,
  { line, chartPath }: Renderer,
  rendered: Rendered | undefined,
  served: Served | undefined,
): Promise<FolderObject[]> {
  const outline = line.isOn('skip-crds') ? undefined : await readOutline(chartPath);
  if (!outline || outline.crdFiles.length === 0) return [];
  const { scratch } = session;
  const path = Buffer.isBuffer(outline.chart)
    ? scratch.write('outline.tgz', outline.chart)
    : scratch.writeFolder('outline', outline.chart);
  const file = (name: string, values: Fields): string => valuesFile(scratch.write(name, valuesText(values)));
  const asked = line
    .only(rendered ? [] : [...HOME_FLAGS, ...VALUES_FLAGS])
    .as('template', ['outline', path])
    .with({ 'include-crds': true, 'kube-version': served?.version })
    .with({ values: rendered && line.isOn('reuse-values') && file('defaults.json', rendered.chart.values) })
    .with({ values: rendered && file('config.json', rendered.config) });
  const outcome = await session.ask(asked);
  if (outcome.status !== 0 && rendered) session.pass(outcome);
  return [...outcome.stdout.toString().matchAll(/^# Source: (.*)\n# file (\d+)$/gm)].flatMap(([, source = '', index]) =>
    objectsIn(readStream(outline.crdFiles[Number(index)] ?? '', source)).map((object) => ({ source, object })),
  );
}

/** What a CRD serves, as `example.com/v1/Widget`. */
export function kindsOf(crd: KubeObject): string[] {
  const [group, kind] = [crd.string(['spec', 'group']), crd.string(['spec', 'names', 'kind'])];
  const listed = crd.find(['spec', 'versions', EACH]).filter((path) => crd.get([...path, 'served']) !== false);
  const versions = [crd.string(['spec', 'version']), ...listed.map((path) => crd.string([...path, 'name']))];
  return versions.flatMap((version) => (version ? `${group}/${version}/${kind}` : []));
}
