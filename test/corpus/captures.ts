import { basename } from 'node:path';
import { attempt } from 'lodash-es';
import { Failure } from '../../src/findings/failure.ts';
import { objectsIn, readStream } from '../../src/manifest/stream.ts';
import { chartOf, textOf } from '../support/files.ts';

const index: Record<'captures' | 'cases' | 'patchSuites', string[]> = JSON.parse(textOf(process.env.CORPUS_INDEX!));

export const CAPTURES = index.captures.map((path) => ({
  name: basename(path),
  read: () => textOf(path),
}));
/** Without those whose YAML is refused, which captures.test.ts counts. Only small ones are, and a full reading is slow. */
export const readableCaptures = () =>
  CAPTURES.filter(
    ({ read }) =>
      read().length > 10_000 ||
      !(attempt(() => objectsIn(readStream(read(), '')).map((each) => each.get([]))) instanceof Failure),
  );
export const CASES = index.cases.map((folder) => ({ name: basename(folder), folder }));
/** The files of the public RFC 6902 suite. */
export const PATCH_SUITES = index.patchSuites;

/** Tests of one real chart run where the set has its Helm 3 capture, and are listed as skipped where it has not. */
export function has(...charts: string[]) {
  return charts.every((chart) => CAPTURES.some(({ name }) => name === `${chart}.helm3.yaml`));
}

export function capture(chart: string) {
  return CAPTURES.find(({ name }) => name === `${chart}.helm3.yaml`)!.read();
}

/**
 * The capture with an open schema in each CRD, but for the one named. The API server takes many seconds over megabytes of
 * schemas, so only one test of each chart needs to give it the real ones.
 */
export function lightCapture(chart: string, whole?: string) {
  const open = '$1openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}\n';
  const lighten = (text: string) =>
    text
      .replace(/^( +)openAPIV3Schema:\n(?:\1 .*\n| *\n)+/gm, open)
      .replace(/^ +selectableFields:\n(?: +- jsonPath: .*\n)+/gm, '');
  const documents = capture(chart).split(/^(?=---\n)/m);
  return documents.map((text) => (whole && text.includes(`\n  name: ${whole}\n`) ? text : lighten(text))).join('');
}

/** A chart that installs what a Helm 3 capture shows, with what came from crds/ there again. */
export function replay(text: string, ...more: string[]) {
  const files = text.split(/^---\n(?=# Source: )/m).filter((file) => file.trim());
  const isCrdFile = (file: string) => /^# Source: (?!.*\/templates\/).*\/crds\//.test(file);
  const body = (file: string) => file.slice(file.indexOf('\n') + 1);
  return chartOf([...files.filter((file) => !isCrdFile(file)).map(body), ...more], files.filter(isCrdFile).map(body));
}
