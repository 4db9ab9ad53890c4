// Plain Helm installs crds/ before it renders, and some charts do not render without those kinds. We write nothing before
// the checks, so for them such a chart is rendered as if the kinds were served.
import * as v from 'valibot';
import type { Served } from '../../cluster/served.ts';
import { HOME_FLAGS, PLACE_FLAGS, VALUES_FLAGS } from '../../helm/command-line.ts';
import { readOutline } from '../../helm/outline.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { readData } from '../../yaml/data.ts';
import type { Session } from '../session.ts';
import { kindsOf, type FolderObject } from './chart-crds.ts';
import type { Rendered, Renderer } from './renderer.ts';

const METADATA = v.object({ name: v.string(), version: v.string() });
/** How Helm tells that a template failed, as against a flag, a value or the download. */
const TEMPLATE_FAILED = /execution error at|error calling lookup|template: /;

/** Undefined where the new CRDs are not what the chart lacks. `said` is Helm's error. */
export async function rehearse(
  session: Session,
  { line, chartPath }: Renderer,
  crds: readonly FolderObject[],
  served: Served,
  said: string,
): Promise<Rendered | undefined> {
  const kinds = crds
    .flatMap(({ object }) => (isCrd(object) ? kindsOf(object) : []))
    .filter((kind) => !served.kinds.has(kind));
  const [release, chartYaml] = [line.operands.at(-2), (await readOutline(chartPath))?.chartYaml];
  if (kinds.length === 0 || !TEMPLATE_FAILED.test(said) || release === undefined || !chartYaml) return undefined;
  const metadata = v.safeParse(METADATA, readData(chartYaml, 'Chart.yaml')[0]);
  const versions = [...served.apiVersions, ...kinds, ...kinds.map((kind) => kind.replace(/\/[^/]*$/, ''))];
  const asked = line.only([...PLACE_FLAGS, ...HOME_FLAGS, ...VALUES_FLAGS, 'skip-schema-validation', 'enable-dns']);
  const outcome = await session.ask(
    asked.as('template', line.operands).with({ 'kube-version': served.version, 'api-versions': versions.join(',') }),
  );
  // A chart that looks its CRD up cannot be made to find it. There the CRDs are all that can be checked.
  const demandsCrd = /\bCRD|CustomResourceDefinition|custom resource/i.test(outcome.stderr);
  if (outcome.status !== 0 && !demandsCrd) session.pass(outcome);
  if (!metadata.success) return undefined;
  return {
    release,
    text: outcome.stdout.toString(),
    config: {},
    chart: { metadata: metadata.output, values: {}, files: new Map(), notes: '' },
  };
}
