// A kustomization with the bases and components that it names, as they lie in their folders.
import { basename, extname, join, resolve } from 'node:path';
import { UsageFailure } from '../../findings/failure.ts';
import { EMBEDDED_ROOT } from '../embedded.ts';
import type { Given } from './given.ts';
import type { Reading } from './reading.ts';

export const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const REMOTE = /^[a-z][\w+.-]*:\/\/|^git(?:@|::)|^github\.com[/:]/;
const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
/** A link can lead back to a folder under a new path. */
const MOST_LEVELS = 32;

export type OverlayEntry = { readonly given: Given; readonly path: string } & (
  | { readonly type: 'stdin' | 'missing' | 'remote' }
  | { readonly type: 'file'; readonly text: string }
  | { readonly type: 'folder'; readonly base: Kustomization }
);

export interface Kustomization {
  readonly file: string;
  readonly given: Given;
  readonly reading: Reading;
  /** `resources`, then `bases`. */
  readonly resources: readonly OverlayEntry[];
  readonly components: readonly OverlayEntry[];
}

/** `location` is where the folder is named, if that is in a file. */
export function fileIn(folder: string, { files }: Reading, location: string | undefined): string {
  const [file, second] = FILE_NAMES.map((name) => join(folder, name)).filter((path) => files.kind(path) === 'file');
  if (!file) throw new UsageFailure(`${folder} holds no kustomization.yaml`, 'Name the file itself.', { location });
  if (!second) return file;
  throw new UsageFailure(`${folder} holds both ${basename(file)} and ${basename(second)}`, 'Name one of them.', {
    location,
  });
}

/** `outer` are the files of the kustomizations that led here. */
export function kustomizationOf(
  file: string,
  [first, second]: readonly Given[],
  reading: Reading,
  location: string | undefined,
  outer: readonly string[] = [],
): Kustomization {
  if (!first) throw new UsageFailure(`${file} is empty`, 'Write a kustomization, or leave it out.', { location });
  const given = first.inAnyCase(true);
  checkHead(given);
  second?.fail('a kustomization is one document', 'Join the two, or give --kustomize twice.');
  const entriesOf = (key: string): OverlayEntry[] =>
    given
      .at(key)
      .items()
      .map((item) => entryOf(item, key !== 'resources', reading, [...outer, resolve(file)]));
  const resources = [...entriesOf('resources'), ...entriesOf('bases')];
  return { file, given, reading, resources, components: entriesOf('components') };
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

function entryOf(given: Given, isMostlyFolder: boolean, reading: Reading, outer: readonly string[]): OverlayEntry {
  const name = given.requiredText();
  const path = reading.pathOf(name);
  reading.count(1, given);
  if (STDIN.test(name)) return { type: 'stdin', given, path };
  if (REMOTE.test(name)) return { type: 'remote', given, path };
  const kind = reading.files.kind(path);
  if (kind === 'file') return { type: 'file', given, path, text: reading.text(path, given.locate()) };
  if (kind === undefined) {
    // To take a lost base for Helm's output would drop its patches. What a release remembers was accepted before.
    const isFolder = name.endsWith('/') || !(isMostlyFolder ? /^\.(?:ya?ml|json)$/ : /^\.[a-z]/i).test(extname(name));
    if (!isFolder || path.startsWith(resolve(EMBEDDED_ROOT))) return { type: 'missing', given, path };
    const remedy = "Correct the path. If the entry stands for Helm's output, end its name in .yaml.";
    return given.fail(`there is no folder ${path}`, remedy);
  }
  const file = fileIn(path, reading, given.locate());
  if (outer.includes(resolve(file)) || outer.length > MOST_LEVELS)
    given.fail(`${path} is a base of itself`, 'Take the entry out.');
  const inner = reading.beside(file);
  const base = kustomizationOf(file, inner.file(file, given.locate()), inner, given.locate(), outer);
  return { type: 'folder', given, path, base };
}

/** The kustomization, and all below it. */
export function levelsOf(top: Kustomization): Kustomization[] {
  const below = [...top.resources, ...top.components];
  return [top, ...below.flatMap((entry) => (entry.type === 'folder' ? levelsOf(entry.base) : []))];
}
