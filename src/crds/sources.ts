// Reads what --crds-from names.
import { join } from 'node:path';
import type { CrdSource } from '../engine/take-in-crds.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import { chartCrds } from '../helm/chart-crds.ts';
import { kindOfPath, listFolder, readFile } from '../system/files.ts';

/** Whether Helm must read it. What is not on disk is taken as a chart reference. */
export function isChart(source: string): boolean {
  return (
    !kindOfPath(source) || /\.(?:tgz|tar\.gz)$/.test(source) || kindOfPath(join(source, 'Chart.yaml')) !== undefined
  );
}

export async function readCrdSource(name: string, helm: CallingHelm | undefined): Promise<CrdSource> {
  const isMissingFile = /\.(?:ya?ml|json)$/.test(name) && !kindOfPath(name);
  if (!isMissingFile && isChart(name)) return { name, files: [{ name, text: await chartCrds(name, helm) }] };
  return { name, files: filesOf(name).map((file) => ({ name: file, text: readFile(file) })) };
}

function filesOf(source: string): string[] {
  if (kindOfPath(source) !== 'folder') return [source];
  return listFolder(source, true)
    .filter((name) => /\.(?:ya?ml|json)$/.test(name) && !/(?:^|[/\\])kustomization\.ya?ml$/.test(name))
    .map((name) => join(source, name));
}
