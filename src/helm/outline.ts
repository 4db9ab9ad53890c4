// A copy of a chart with only what decides on its crds/ folders, for Helm to say which of those files it would install.
// Each holds just its number there, since Helm prints them with no sure mark between them.
import { join } from 'node:path';
import { kindOfPath, listFolder, readFile } from '../system/files.ts';

export interface ChartOutline {
  /** By path. An archive stays one, since Helm applies no .helmignore within it. */
  readonly chart: ReadonlyMap<string, Buffer> | Buffer;
  /** By their numbers. */
  readonly crdFiles: readonly Buffer[];
  readonly chartYaml: Buffer | undefined;
}

type Files = ReadonlyMap<string, () => Buffer>;

const SUBCHARTS = /^(?:charts\/[^/]+\/)*/;
const NEEDED = /^(?:Chart\.yaml|requirements\.yaml|values\.yaml|\.helmignore|crds(?:\/.*)?|charts|charts\/[^/]+)$/s;

/** Undefined where there is no chart to read, which is for Helm to tell. */
export async function readOutline(path: string): Promise<ChartOutline | undefined> {
  const kind = kindOfPath(path);
  if (kind === undefined) return undefined;
  const files = kind === 'folder' ? new Map(filesIn(path, '')) : await unpack(readFile(path));
  const crdFiles: Buffer[] = [];
  const outline = await outlineOf(files, crdFiles);
  return { chart: kind === 'folder' ? outline : await pack(outline), crdFiles, chartYaml: outline.get('Chart.yaml') };
}

async function outlineOf(files: Files, crdFiles: Buffer[]): Promise<Map<string, Buffer>> {
  const outline = new Map<string, Buffer>();
  for (const [path, read] of files) {
    const inChart = path.replace(SUBCHARTS, '');
    if (inChart.startsWith('crds/')) outline.set(path, Buffer.from(`# file ${crdFiles.push(read()) - 1}\n`));
    else if (/^charts\/[^/]+\.tgz$/.test(inChart))
      outline.set(path, await pack(await outlineOf(await unpack(read()), crdFiles)));
    else if (NEEDED.test(inChart)) outline.set(path, read());
  }
  return outline;
}

function filesIn(folder: string, below: string): [string, () => Buffer][] {
  return listFolder(join(folder, below)).flatMap((name): [string, () => Buffer][] => {
    const [path, onDisk] = [below + name, join(folder, below, name)];
    const kind = NEEDED.test(path.replace(SUBCHARTS, '')) ? kindOfPath(onDisk) : undefined;
    return kind === 'folder' ? filesIn(folder, `${path}/`) : kind ? [[path, (): Buffer => readFile(onDisk)]] : [];
  });
}

/** An archive holds one folder, whose name does not count. */
async function unpack(packed: Buffer): Promise<Files> {
  const { readArchive } = await import('../system/archive.ts');
  // Helm refuses a broken archive with its own words, and before anything is written.
  const files = await readArchive(packed).catch(() => new Map<string, Buffer>());
  const inside = (name: string): string =>
    name
      .split(/[/\\]/)
      .slice(1)
      .filter((step) => step !== '' && step !== '.')
      .join('/');
  return new Map([...files].map(([name, content]) => [inside(name), (): Buffer => content]));
}

async function pack(files: ReadonlyMap<string, Buffer>): Promise<Buffer> {
  const { writeArchive } = await import('../system/archive.ts');
  return writeArchive(new Map([...files].map(([path, content]) => [`chart/${path}`, content])));
}
