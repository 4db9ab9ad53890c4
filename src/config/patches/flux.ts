// A Flux HelmRelease. Flux runs kustomize once for each of its post-renderers.
import { someOf } from '../../findings/words.ts';
import { setOnInput, type PatchSet, type PatchStep } from '../../fixes/customise/apply-patches/options.ts';
import { isFields } from '../../yaml/value.ts';
import type { Given } from './given.ts';
import type { Reading } from './reading.ts';
import { readPairs, readSteps } from './transformers.ts';

/** The middle two left with API version v2. */
const KEYS = ['patches', 'patchesStrategicMerge', 'patchesJson6902', 'images'];

const READ = [['apiVersion'], ['kind'], ['metadata', 'name'], ['spec', 'postRenderers'], ['spec', 'commonMetadata']];

export function isHelmRelease({ value }: Given): boolean {
  const { apiVersion, kind } = isFields(value) ? value : {};
  return kind === 'HelmRelease' && typeof apiVersion === 'string' && apiVersion.startsWith('helm.toolkit.fluxcd.io/');
}

/** The release that Flux would make, and the name of the HelmRelease itself. */
function namesOf(document: Given): { name: string | undefined; own: string | undefined } {
  const [metadata, spec] = [document.at('metadata'), document.at('spec')];
  const [own, target] = [metadata.at('name').text(), spec.at('targetNamespace').text()];
  const name = spec.at('releaseName').text() ?? (target ? `${target}-${own}` : own);
  return { name, own };
}

/** A file's only HelmRelease is taken whatever its name. */
function choose(documents: readonly Given[], release: string | undefined): Given {
  const [first, second] = documents as [Given, ...Given[]];
  if (!second) return first;
  const all = documents.map((document) => ({ document, ...namesOf(document) }));
  const names = someOf(
    all.map(({ name }) => name ?? '(no name)'),
    10,
  );
  const alone = "put this release's HelmRelease in a file by itself.";
  if (release === undefined)
    return second.fail(
      `the file holds more than one HelmRelease (${names}), and the release's name is not known here`,
      `Use "helm fixup template", which knows it, or ${alone}`,
    );
  const named = all.filter(({ name }) => name === release);
  const [chosen, rival] = named.length > 0 ? named : all.filter(({ own }) => own === release);
  rival?.document.fail(`more than one HelmRelease is for the release ${release}`, `To choose, ${alone}`);
  return (
    chosen?.document ??
    first.fail(
      `no HelmRelease is for the release ${release}. The file has ${names}`,
      `Use one of those names, or ${alone}`,
    )
  );
}

export function readHelmRelease(
  file: string,
  documents: readonly Given[],
  release: string | undefined,
  reading: Reading,
): PatchSet[] {
  const chosen = choose(documents, release);
  // The rest of the file may hold passwords, and those of other releases.
  reading.files.narrow?.(file, chosen.excerpt(READ));
  const spec = chosen.at('spec');
  const renderers = spec.at('postRenderers').items();
  const sets = renderers.map((renderer): PatchSet => {
    const kustomization = renderer.only(['kustomize']).at('kustomize').only(KEYS);
    return setOnInput(readSteps(kustomization, reading), true);
  });
  const common = spec.at('commonMetadata').only(['labels', 'annotations']);
  // Flux sets these last, and on each object's own metadata alone.
  const last: PatchStep[] = ['labels', 'annotations'].flatMap((key) =>
    readPairs(common.at(key), [{ path: ['metadata', key], create: true }], reading),
  );
  if (renderers.length === 0 && last.length === 0) {
    const message = `${spec.locate()}: the HelmRelease has no postRenderers`;
    last.push({ type: 'warning', message, remedy: 'Add them under spec, or leave out --kustomize.' });
  }
  return last.length > 0 ? [...sets, setOnInput(last, false)] : sets;
}
