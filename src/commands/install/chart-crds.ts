// Finds the files of crds/ that Helm would install: those of the chart and of its enabled subcharts.
import { join } from 'node:path';
import type { ChartFile } from '../../helm/chart-files.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import { renderingFlags, type Job } from './job.ts';

/** An object of a crds/ folder, and Helm's name for its file: `shop/charts/db/crds/backup.yaml`. */
export interface FolderObject {
  readonly source: string;
  readonly object: KubeObject;
}

const DECIDES_ON_SUBCHARTS = /^(?:Chart\.yaml|requirements\.yaml|values\.yaml|\.helmignore)$/;

/**
 * Helm is asked, with a copy of the chart that has no templates, since those may render only once the CRDs are served.
 * Each file of crds/ holds just its number there, for Helm prints the files with no sure mark between them.
 */
export async function chartCrds(job: Job): Promise<FolderObject[]> {
  const { helmRuns, request } = job;
  if (request.flags.commandLine.isOn('skip-crds')) return [];
  const files = await job.chartFiles();
  const candidates = files.filter(({ inChart }) => inChart.startsWith('crds/'));
  if (candidates.length === 0) return [];
  const copy = (file: ChartFile, content: Buffer | string): string =>
    helmRuns.scratch.write(`outline/${file.path}`, content);
  for (const file of files.filter(({ inChart }) => DECIDES_ON_SUBCHARTS.test(inChart))) copy(file, file.read());
  candidates.forEach((file, index) => copy(file, `# file ${index}\n`));

  const outline = join(helmRuns.scratch.folder, 'outline');
  const args = ['template', '--include-crds', ...(await renderingFlags(job)), '--', request.release, outline];
  const printed = (await helmRuns.output(args)).toString();
  return [...printed.matchAll(/^# Source: (.*)\n# file (\d+)$/gm)].flatMap(([, source = '', index]) => {
    const text = candidates[Number(index)]?.read() ?? '';
    return objectsIn(readStream(text, source)).map((object) => ({ source, object }));
  });
}
