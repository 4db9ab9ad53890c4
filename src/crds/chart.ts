// --crds-chart. The CRDs are templates, which Helm upgrades, unlike the files in crds/.
import { createHash } from 'node:crypto';
import { basename, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Failure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import { HOOK } from '../kubernetes/annotations.ts';
import type { KubeObject } from '../manifest/object.ts';
import { byName, standaloneCopy, standaloneText } from '../manifest/standalone.ts';
import { kindOfPath, listFolder, readFile, remove, replaceFiles } from '../system/files.ts';
import { toYaml } from '../yaml/edit/write.ts';
import { dropDescriptions } from './descriptions.ts';

/** The first line of every file, by which a later run knows it for ours. Charts that users keep depend on it. */
const MARK = '# Written by helm-fixup --crds-chart, and replaced by its next run.';
/** Labels that hold `NAME-VERSION`; the second is the older habit. */
const CHART_LABELS = ['helm.sh/chart', 'chart'];
const MAX_RELEASE_BYTES = 1024 * 1024;
/** Helm's own record around the files, and the difference between its compressor and ours. */
const RELEASE_MARGIN = 1.05;

/** Checks all that can be checked, and gives the function that writes. `stream` tells the source chart's version. */
export function prepareChart(
  crds: readonly KubeObject[],
  stream: readonly KubeObject[],
  folder: string,
  recorder: Recorder,
): () => void {
  // As a hook, a CRD would be deleted and made again on each install.
  const copies = [...byName(crds).values()].map((crd) => standaloneCopy(crd, (key) => key.startsWith(HOOK)));
  const manifests = manifestsThatFit(copies, recorder);
  const files = new Map(
    copies.map(({ id }, index) => [join(folder, 'templates', `${id.name}.yaml`), asTemplate(manifests[index] ?? '')]),
  );
  const ofParent = stream.filter(({ source }) => !source?.includes('/charts/'));
  files.set(join(folder, 'Chart.yaml'), `${MARK}\n${chartYaml(folder, [...crds, ...ofParent], manifests)}`);
  const stale = ownFiles(folder).filter((file) => !files.has(file));
  return () => {
    replaceFiles(files);
    stale.forEach(remove);
  };
}

/** Helm also deletes `<no value>` from all that it renders, once, so one inside another comes out as one. */
function asTemplate(text: string): string {
  return `${MARK}\n${text.replaceAll('{{', '{{ "{{" }}').replaceAll('<no value>', '<no <no value>value>')}`;
}

function chartYaml(folder: string, resources: readonly KubeObject[], manifests: readonly string[]): string {
  const name =
    basename(resolve(folder))
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'crds';
  const labels = CHART_LABELS.flatMap((key) => resources.map((each) => each.string(['metadata', 'labels', key]) ?? ''));
  const version = labels
    .map((label) => /-v?((?:(?:0|[1-9]\d{0,8})\.){2}(?:0|[1-9]\d{0,8}))(?!\d)/.exec(label)?.[1])
    .find(Boolean);
  // Terraform upgrades a local chart only when its version changes.
  const digest = createHash('sha256').update(manifests.join('---\n')).digest('hex').slice(0, 8);
  const description = 'CustomResourceDefinitions, split out of another chart by helm-fixup';
  return toYaml({
    apiVersion: 'v2',
    name,
    description,
    type: 'application',
    version: `${version ?? '0.1.0'}+${digest}`,
  });
}

/** Descriptions are most of a large CRD, and only people read them. */
function manifestsThatFit(copies: readonly KubeObject[], recorder: Recorder): string[] {
  const whole = copies.map((copy) => standaloneText(copy));
  const before = sizeIfTooLarge(whole);
  if (!before) return whole;
  copies.forEach(dropDescriptions);
  const bare = copies.map((copy) => standaloneText(copy));
  const after = sizeIfTooLarge(bare);
  const otherWays = 'use --crds apply, or --crds-out with "kubectl apply --server-side"';
  const problem = (size: string): string =>
    `a release of the CRD chart takes ${size}, and will not fit Helm's 1 MiB release Secret`;
  if (after) throw new Failure(problem(`${after} even without descriptions`), `Instead, ${otherWays}.`);
  recorder.warn(
    `${problem(before)}, so the schemas' descriptions are left out`,
    `Only "kubectl explain" shows them. To keep them, ${otherWays}.`,
  );
  return bare;
}

/** Helm stores the templates in base64 beside the rendered manifest, as JSON, gzipped, and in base64 again. */
function sizeIfTooLarge(manifests: readonly string[]): string | undefined {
  const record = JSON.stringify([manifests.map((text) => Buffer.from(asTemplate(text)).toString('base64')), manifests]);
  const bytes = (gzipSync(record, { level: 9 }).length * 4) / 3;
  return bytes * RELEASE_MARGIN > MAX_RELEASE_BYTES ? `about ${Math.round(bytes / 1024)} KiB` : undefined;
}

/** The files of an earlier run. Hidden ones, such as .git, are left alone; any other stops us. */
function ownFiles(folder: string): string[] {
  const visible = (path: string): string[] =>
    kindOfPath(path) ? listFolder(path).flatMap((name) => (name.startsWith('.') ? [] : join(path, name))) : [];
  const templates = join(folder, 'templates');
  const files = [...visible(folder).filter((path) => path !== templates), ...visible(templates)];
  const foreign = files.find(
    (file) => kindOfPath(file) !== 'file' || !readFile(file).toString().trimStart().startsWith(MARK),
  );
  if (foreign === undefined) return files;
  throw new Failure(
    `${folder} holds ${foreign}, which helm-fixup did not write`,
    'Give --crds-chart a new or empty folder.',
  );
}
