// What --kustomize names: a kustomization, its folder, or a file with Flux HelmReleases.
import { isEmpty, isObject } from 'lodash-es';
import { nearest } from '../../findings/nearest.ts';
import type { PatchSet, ResourceSource } from '../../fixes/customise/apply-patches/options.ts';
import { isHelmRelease, readHelmRelease } from './flux.ts';
import { inletOf, isEmptyFile, type Inlet } from './helms-output.ts';
import { fileIn, kustomizationOf, levelsOf, type Kustomization } from './overlay.ts';
import type { Reading } from './reading.ts';
import { adviceFor } from './real-kustomize.ts';
import { readSortOptions } from './sort-options.ts';
import { readSteps, TRANSFORMER_FIELDS } from './transformers.ts';

const FIELDS = [
  'apiVersion',
  'kind',
  'metadata',
  'resources',
  'bases',
  'components',
  'sortOptions',
  ...TRANSFORMER_FIELDS,
];
/** The rest of kustomize's fields. Any other key is a slip. */
const LEFT_TO_KUSTOMIZE =
  /^(?:name(?:Prefix|Suffix)|(?:configMap|secret|helmChartInflation)Generator|generator(?:s|Options)|transformers|validators|crds|configurations|replacements|vars|helm(?:Charts|Globals)|openapi|buildMetadata)$/i;

/** `location` is where the path is given, if that is in a file. */
export function readKustomization(
  path: string,
  outer: Reading,
  location: string | undefined,
  release: string | undefined,
): PatchSet[] {
  const file = outer.files.kind(path) === 'folder' ? fileIn(path, outer, location) : path;
  const reading = outer.beside(file);
  const documents = reading.file(file, location);
  if (documents.some(isHelmRelease)) return readHelmRelease(file, documents.filter(isHelmRelease), release, reading);
  const top = kustomizationOf(file, documents, reading, location);
  for (const level of levelsOf(top)) checkFields(level, top);
  const inlet = inletOf(top);
  if (inlet.isStale) {
    const remedy = "Delete it. The one entry that does not exist stands for Helm's output.";
    inlet.entry?.given.fail(`${inlet.entry.path} is a stale copy of Helm's output`, remedy);
  }
  // As in kustomize, the order that a base asks for does not count.
  const order = readSortOptions(top.given.at('sortOptions'));
  return [{ ...setOf(top, inlet, { setsNamespace: false, holdsRelease: false }), order }];
}

function checkFields({ given, resources, components }: Kustomization, top: Kustomization): void {
  const others = Object.keys(given.fields()).filter((key) => !FIELDS.some((field) => given.isNamed(key, field)));
  for (const key of others) {
    const field = given.at(key);
    const isUnused = field.isAbsent || field.value === '' || (isObject(field.value) && isEmpty(field.value));
    const isKustomizes = LEFT_TO_KUSTOMIZE.test(key);
    if (isKustomizes && isUnused) continue;
    if (!isKustomizes && nearest(key, FIELDS)) given.refuseKey(key, FIELDS);
    field.fail(`the field ${JSON.stringify(key)} is not supported`, adviceFor(top));
  }
  given.only([...FIELDS, ...others]);
  // A URL can hold a token, so it is not shown.
  const remote = [...resources, ...components].find(({ type }) => type === 'remote')?.given;
  remote?.fail(`${remote.name} is a URL, and only local files and folders are supported`, adviceFor(top));
  const stray = components.find(({ type }) => type !== 'folder')?.given;
  stray?.fail(`${stray.name} is no folder`, 'Name the folder that holds the Component.');
}

/** What the kustomizations above one mean for it. */
interface Above {
  /** Then its own `namespace` would be overwritten. */
  readonly setsNamespace: boolean;
  /** It is a component that is given Helm's output. */
  readonly holdsRelease: boolean;
}

function setOf(level: Kustomization, inlet: Inlet, above: Above): PatchSet {
  const steps = readSteps(level.given, level.reading);
  const holdsRelease = above.holdsRelease || levelsOf(level).includes(inlet.level);
  const setsNamespace = above.setsNamespace || steps.some(({ type }) => type === 'namespace');
  const resources = level.resources.flatMap((entry): ResourceSource[] => {
    if (entry === inlet.entry) return [{ type: 'input' }];
    if (entry.type === 'folder')
      return [{ type: 'base', base: setOf(entry.base, inlet, { setsNamespace, holdsRelease: false }) }];
    const isFilled = entry.type === 'file' && !isEmptyFile(entry);
    return isFilled ? [{ type: 'file', origin: entry.given, name: entry.path, text: entry.text }] : [];
  });
  return {
    isKustomization: true,
    resources: level === inlet.level && !inlet.entry ? [{ type: 'input' }] : resources,
    components: level.components.flatMap((entry) =>
      entry.type === 'folder' ? setOf(entry.base, inlet, { setsNamespace, holdsRelease }) : [],
    ),
    steps: steps.flatMap((step) =>
      step.type !== 'namespace' ? step : above.setsNamespace ? [] : { ...step, isOfAdded: !holdsRelease },
    ),
  };
}
