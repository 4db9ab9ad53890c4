// What --kustomize names: a kustomization, its folder, or a file with a Flux HelmRelease.
import { basename, join } from 'node:path';
import { UsageFailure } from '../../findings/failure.ts';
import { nearest } from '../../findings/nearest.ts';
import { commandLine, someOf } from '../../findings/words.ts';
import type { PatchSet, ResourceFile } from '../../fixes/customise/apply-patches/options.ts';
import { FILENAME_MARKER } from '../../kubernetes/origin.ts';
import { isHelmRelease, readHelmRelease } from './flux.ts';
import type { Given } from './given.ts';
import type { Reading } from './reading.ts';
import { readSteps, TRANSFORMER_FIELDS } from './transformers.ts';

const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const FIELDS = ['apiVersion', 'kind', 'metadata', 'resources', ...TRANSFORMER_FIELDS];
/** The rest of kustomize's fields. Any other key is a slip. */
const LEFT_TO_KUSTOMIZE =
  /^(?:name(?:Prefix|Suffix)|(?:configMap|secret|helmChartInflation)Generator|generator(?:s|Options)|transformers|validators|components|bases|crds|configurations|replacements|vars|imageTags|helm(?:Charts|Globals)|openapi|sortOptions|buildMetadata)$/;
const REMOTE = /^[a-z][\w+.-]*:\/\/|^git(?:@|::)|^github\.com[/:]/;
const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;

/** `location` is where the path is given, if that is in a file. */
export function readKustomization(path: string, outer: Reading, location: string | undefined): PatchSet[] {
  const file = outer.files.kind(path) === 'folder' ? fileIn(path, outer, location) : path;
  const reading = outer.beside(file);
  const documents = reading.file(file, location);
  const [release, secondRelease] = documents.filter(isHelmRelease);
  secondRelease?.fail('the file holds more than one HelmRelease', "Put this release's own in a file by itself.");
  if (release) return readHelmRelease(release, reading);
  const [kustomization, second] = documents;
  if (!kustomization)
    throw new UsageFailure(`${file} is empty`, 'Write a kustomization, or leave out --kustomize.', { location });
  checkHead(kustomization);
  second?.fail('a kustomization is one document', 'Join the two, or give --kustomize twice.');
  for (const key of Object.keys(kustomization.fields()).filter((each) => !FIELDS.includes(each))) {
    if (!LEFT_TO_KUSTOMIZE.test(key) && nearest(key, FIELDS)) kustomization.only(FIELDS);
    kustomization
      .at(key)
      .fail(`the field ${JSON.stringify(key)} is not supported`, realKustomize(kustomization, reading));
  }
  return [
    {
      isKustomization: true,
      resources: readResources(kustomization, reading),
      steps: readSteps(kustomization, reading),
    },
  ];
}

function fileIn(folder: string, { files }: Reading, location: string | undefined): string {
  const [file, second] = FILE_NAMES.map((name) => join(folder, name)).filter((path) => files.kind(path) === 'file');
  if (!file) throw new UsageFailure(`${folder} holds no kustomization.yaml`, 'Name the file itself.', { location });
  if (!second) return file;
  throw new UsageFailure(`${folder} holds both ${basename(file)} and ${basename(second)}`, 'Name one of them.', {
    location,
  });
}

function checkHead(document: Given): void {
  const remedy = 'A patch goes in --patch-file.';
  if (Array.isArray(document.value)) document.fail('this is a list, not a kustomization', remedy);
  const [apiVersion, kind] = [document.at('apiVersion').text(), document.at('kind').text()];
  if (
    /^(?:Kustomization|Component)$/.test(kind ?? 'Kustomization') &&
    (apiVersion?.startsWith('kustomize.config.k8s.io/') ?? true)
  )
    return;
  document.fail(
    `this is ${[apiVersion, kind].filter(Boolean).join(' ')}, not a kustomization or a Flux HelmRelease`,
    remedy,
  );
}

/** Whether an entry is where a script would put Helm's output. */
function isPlaceholder(entry: Given, reading: Reading): boolean {
  const name = entry.requiredText();
  return STDIN.test(name) || (!REMOTE.test(name) && reading.files.kind(reading.pathOf(name)) === undefined);
}

function readResources(kustomization: Given, reading: Reading): ResourceFile[] {
  const field = kustomization.at('resources');
  const entries = field.items();
  for (const entry of entries) {
    const isRemote = REMOTE.test(entry.requiredText());
    // A URL can hold a token, so it is not shown.
    if (isRemote || reading.files.kind(reading.pathOf(entry.requiredText())) === 'folder')
      entry.fail(
        `${entry.name} is ${isRemote ? 'a URL' : 'a folder'}, and only files are supported`,
        realKustomize(kustomization, reading),
      );
  }
  const absent = entries.filter((entry) => isPlaceholder(entry, reading));
  if (absent.length > 1) {
    const names = someOf(absent.map((entry) => entry.requiredText()));
    field.fail(
      `more than one of the resources does not exist: ${names}`,
      "Only the one that stands for Helm's output may be missing.",
    );
  }
  const files = entries
    .filter((entry) => !absent.includes(entry))
    .map((entry) => {
      const name = reading.pathOf(entry.requiredText());
      return { origin: entry, name, text: reading.text(name, entry.locate()) };
    });
  const filled = files.filter(({ text }) => text.trim() !== '');
  // An empty file keeps the place of Helm's output as well as a missing one does.
  if (absent.length > 0 || filled.length < files.length || files.length === 0) return filled;
  const stale = files.find(({ text }) => /^# Source: /m.test(text) || text.includes(FILENAME_MARKER));
  const remedy = "Delete it. The one entry that does not exist stands for Helm's output.";
  stale?.origin.fail(`${stale.name} is a stale copy of Helm's output`, remedy);
  return field.fail(
    "every file under resources exists, so none stands for Helm's output",
    'If one is a stale copy of that output, delete it. Otherwise add an entry such as all.yaml, and no file for it.',
  );
}

function realKustomize(kustomization: Given, reading: Reading): string {
  const placeholder = kustomization
    .at('resources')
    .items()
    .find((entry) => isPlaceholder(entry, reading));
  const name = placeholder?.requiredText() ?? 'all.yaml';
  const build = commandLine(['kustomize', 'build', reading.folder]);
  const script = STDIN.test(name)
    ? `${build} --load-restrictor LoadRestrictionsNone`
    : `cat > ${commandLine([reading.pathOf(name)])} && ${build}`;
  return `Run the real kustomize in place of --kustomize: ${commandLine(['--then', 'sh', '--then-arg=-c', '--then-arg', script])}`;
}
