// --crds-from: CRDs that Helm never shows to a post-renderer.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../findings/failure.ts';
import type { Findings } from '../findings/finding.ts';
import { count } from '../findings/words.ts';
import type { CallingHelm } from '../hosts/calling-helm.ts';
import { chartCrds } from '../hosts/chart-crds.ts';
import { isCrd } from '../kubernetes/crd.ts';
import type { Resource } from '../manifest/resource.ts';
import { readStream, resourcesIn, type Part } from '../manifest/stream.ts';
import { readFile, withFiles } from '../system/files.ts';
import { standaloneText } from './standalone.ts';

/** Whether Helm must read it. What is not on disk is taken as a chart reference. */
export function isChart(source: string): boolean {
  return !existsSync(source) || /\.(?:tgz|tar\.gz)$/.test(source) || existsSync(join(source, 'Chart.yaml'));
}

/** The CRDs of the sources that the stream lacks, each as a document of its own. The first of a name counts. */
export function takeInCrds(
  sources: readonly string[],
  stream: readonly Resource[],
  helm: CallingHelm | undefined,
  findings: Findings,
): Part[] {
  const names = new Set(stream.filter(isCrd).map(({ id }) => id.name));
  const parts: Part[] = [];
  for (const source of sources) {
    const resources = read(source, helm);
    const crds = resources.filter(isCrd);
    if (crds.length === 0)
      throw new Failure(`--crds-from ${source} holds no CRD`, 'Name a chart with a crds/ folder, or CRD files.');
    if (crds.length < resources.length) {
      const message = `--crds-from ${source} also holds ${count(resources.length - crds.length, 'other object')}, not taken in`;
      findings.warn(message, 'Apply those yourself if the chart needs them.');
    }
    for (const crd of crds) {
      if (names.has(crd.id.name)) continue;
      names.add(crd.id.name);
      // The line that Helm 3 would write, so that findings name the source.
      const origin = `# Source: ${JSON.stringify(source).slice(1, -1)}\n`;
      parts.push(...readStream(`---\n${origin}${standaloneText(crd)}`, source, findings));
    }
  }
  for (const crd of resourcesIn(parts)) crd.note('taken in by --crds-from');
  return parts;
}

function read(source: string, helm: CallingHelm | undefined): Resource[] {
  if (/\.(?:ya?ml|json)$/.test(source) && !existsSync(source)) readFile(source);
  if (isChart(source)) return resourcesIn(readStream(chartCrds(source, helm), source));
  return withFiles(`read ${source}`, () => filesOf(source)).flatMap((file) =>
    resourcesIn(readStream(readFile(file), file)),
  );
}

function filesOf(source: string): string[] {
  if (!statSync(source).isDirectory()) return [source];
  return readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(?:ya?ml|json)$/.test(name) && !/(?:^|[/\\])kustomization\.ya?ml$/.test(name))
    .sort()
    .map((name) => join(source, name));
}
