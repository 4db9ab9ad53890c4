// Input at the size limit, under a cap on memory. Each run must finish, or be refused.
import { readFileSync } from 'node:fs';
import { MAX_DOCUMENTS, MAX_INPUT_BYTES } from '../../src/yaml/limits.ts';
import { sampleApp, sampleObjects } from '../support/sample-manifests.ts';
import { asDocuments, asList, jsonObjectsOf, OURS } from './inputs.ts';
import { file, lastErrors, measure, print } from './measure.ts';

const CAP_GIB = 2;
const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: one\ndata:\n';
/** Leaves room for what a form puts around its pieces. */
const ROOM = MAX_INPUT_BYTES - 1024;

function filled(piece: string): string {
  return piece.repeat(Math.floor(ROOM / Buffer.byteLength(piece)));
}

export function limit(chart: string): void {
  const text = readFileSync(chart, 'utf8');
  const objects = jsonObjectsOf(text);
  const forms: Record<string, () => string> = {
    'the chart as YAML': () => filled(`${text}\n---\n`),
    'as JSON documents': () => filled(asDocuments(objects)),
    'as one JSON List': () => asList([filled(`${objects.join(',')},`).slice(0, -1)]),
    'sample applications': () => filled(sampleApp('web')),
    'as many of those as it takes': () => sampleApp('web').repeat(MAX_DOCUMENTS / 5),
    'tiny objects': () => filled(sampleObjects(1)),
    'tiny objects in a List': () => asList([filled(`${jsonObjectsOf(sampleObjects(1)).join()},`).slice(0, -1)]),
    'one map of tiny keys': () => HEAD + filled('  a: b\n'),
    'the same with an anchor': () => `${HEAD}  z: &z z\n${filled('  a: b\n')}`,
  };
  console.log(`${MAX_INPUT_BYTES / 2 ** 20} MiB of input, in at most ${CAP_GIB} GiB of memory`);
  for (const [name, make] of Object.entries(forms)) {
    const command = ['prlimit', `--data=${CAP_GIB * 2 ** 30}`, '--core=0', ...OURS];
    const { status, ...cost } = measure({ command, input: file('limit.yaml', make()) });
    print(name, cost);
    if (status !== 0) console.log(`    exit ${status}: ${/^.*(?:error|ERROR).*/m.exec(lastErrors())?.[0]}`);
  }
}
