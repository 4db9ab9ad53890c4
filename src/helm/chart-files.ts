// Reads a chart on disk as far as we need it: what decides on subcharts, the crds/ folders and the templates' text.
import { join } from 'node:path';
import { kindOfPath, listFolder, readFile } from '../system/files.ts';

export interface ChartFile {
  /** From the chart's own folder, with slashes. A packed subchart counts as a folder. */
  readonly path: string;
  /** The path within the chart or subchart that it belongs to. */
  readonly inChart: string;
  read(): Buffer;
}

const NEEDED = /^(?:Chart\.yaml|requirements\.yaml|values\.yaml|\.helmignore|crds|templates|charts)$/;
/** What the folder of a packed subchart ends in. */
export const UNPACKED = '.unpacked';

/** None where there is no chart to read, which is for Helm to tell. */
export async function readChart(path: string): Promise<ChartFile[]> {
  const kind = kindOfPath(path);
  if (kind === undefined) return [];
  return withSubcharts(kind === 'folder' ? filesIn(path) : await unpack(readFile(path), ''));
}

function fileAt(path: string, read: () => Buffer): ChartFile {
  return { path, inChart: path.replace(/^(?:charts\/[^/]+\/)+/, ''), read };
}

function filesIn(folder: string, below = ''): ChartFile[] {
  const isChartRoot = /^(?:charts\/[^/]+\/)*$/.test(below);
  return listFolder(join(folder, below)).flatMap((name) => {
    const path = join(folder, below, name);
    const kind = isChartRoot && !NEEDED.test(name) ? undefined : kindOfPath(path);
    if (kind === 'folder') return filesIn(folder, `${below}${name}/`);
    return kind ? [fileAt(below + name, () => readFile(path))] : [];
  });
}

async function withSubcharts(files: readonly ChartFile[]): Promise<ChartFile[]> {
  const unpacked = files.map(async (file) =>
    /^charts\/[^/]+\.tgz$/.test(file.inChart)
      ? withSubcharts(await unpack(file.read(), `${file.path.slice(0, -'.tgz'.length)}${UNPACKED}/`))
      : [file],
  );
  return (await Promise.all(unpacked)).flat();
}

/** An archive holds one folder, whose name does not count. */
async function unpack(packed: Buffer, prefix: string): Promise<ChartFile[]> {
  const { readArchive } = await import('../system/archive.ts');
  // Helm refuses a broken archive, or a path that leaves it, with its own words and before anything is written.
  const files = await readArchive(packed).catch(() => new Map<string, Buffer>());
  return [...files].flatMap(([name, content]) => {
    const [, ...steps] = name.split(/[/\\]/);
    const path = steps.filter((step) => step !== '' && step !== '.').join('/');
    return path === '' || steps.includes('..') ? [] : [fileAt(prefix + path, () => content)];
  });
}
