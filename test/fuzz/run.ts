// npm run fuzz -- [ROUNDS [SEED]]. Mutates styled manifests and holds our reading and our edits against kubectl's.
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { omit } from 'lodash-es';
import { CACHE, isolatedEnv } from '../../scripts/support/paths.ts';
import { tool } from '../../scripts/support/tools.ts';
import { Failure } from '../../src/findings/failure.ts';
import { objectsIn, readStream, writeStream } from '../../src/manifest/stream.ts';
import { folderWith } from '../support/files.ts';
import { differences, jsonObjects } from '../support/kubectl-reading.ts';
import { editChoices, editOf, type Choices } from '../support/random-edits.ts';
import { manifest, styled } from '../support/styled-yaml.ts';

const [rounds = 50, firstSeed = 1] = process.argv.slice(2).map(Number);
const PER_ROUND = 2000;
const HANG_MILLISECONDS = 5000;
const FOUND = join(CACHE, 'fuzz');
/** kubectl reads these in its own way. */
const FIXED = ['id', 'apiVersion', 'kind', 'metadata'];
const PIECES = [
  ...' \n\t\r:-#"\'|>{}[],&*!?\\%@`+1x\x85\u2028\ufeff',
  ': ',
  '- ',
  '? ',
  ' #',
  '\n\n',
  '\n ',
  '\n  ',
  '|+\n',
  '>-\n',
  '\n...\n',
  '<<: ',
  '!!str ',
  '&a ',
  '*a',
  '\\\n',
  "''",
  '\nmetadata:',
  '\n  namespace:',
];

const mutation = fc.tuple(fc.nat(9), fc.nat(), fc.constantFrom(...PIECES));

function mutate(text: string, [kind, place, piece]: [number, number, string]) {
  const lines = text.split('\n');
  const [at, line] = [place % text.length, place % lines.length];
  if (kind < 4) return text.slice(0, at) + piece + text.slice(at);
  if (kind < 6) return text.slice(0, at) + (kind === 4 ? '' : piece) + text.slice(at + 1);
  const replacements = [[], [lines[line], lines[line]], [` ${lines[line]}`], [lines[line].replace(/^ /, '')]];
  return lines.toSpliced(line, 1, ...replacements[kind - 6]).join('\n');
}

/** kubectl goes on past a file that it cannot read, so each object carries its number in `id`. */
function kubectlReadsEach(texts: (string | undefined)[]) {
  const folder = folderWith(Object.fromEntries(texts.flatMap((text, id) => (text ? [[`${id}.yaml`, text]] : []))));
  const args = ['patch', '--local', '-f', folder, '--type=merge', '-p', '{}', '-o', 'json'];
  const { stdout } = spawnSync(tool('kubectl'), args, { env: isolatedEnv(folder), maxBuffer: 2 ** 28 });
  rmSync(folder, { recursive: true });
  return new Map(jsonObjects(stdout.toString()).map((object) => [object.id, object]));
}

/** The edits of a default run, and then structural ones at random. Undefined where we refuse the text. */
function repair(text: string, sequence: Choices[]) {
  try {
    const parts = readStream(Buffer.from(text), 'fuzz');
    const [resource, second] = objectsIn(parts);
    if (!resource || second) return undefined;
    const reading = JSON.parse(
      JSON.stringify(resource.get([]), (_, value) => (typeof value === 'bigint' ? Number(value) : value)),
    );
    resource.set(['metadata', 'namespace'], 'no');
    resource.delete(['metadata', 'labels']);
    let wanted = { ...reading, metadata: { ...omit(reading.metadata, ['labels']), namespace: 'no' } };
    for (const choices of sequence) {
      const edit = editOf(wanted, choices, FIXED);
      edit.apply(resource);
      wanted = edit.wanted;
    }
    return { reading, wanted, output: writeStream(parts).join('') };
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

const totals = { mutants: 0, readByKubectl: 0, refusedOfThose: 0, faults: 0 };

function fault(kind: string, text: string, detail: unknown) {
  const file = join(FOUND, `${firstSeed}-${++totals.faults}-${kind}.yaml`);
  writeFileSync(file, text);
  console.log(file, JSON.stringify(detail));
}

mkdirSync(FOUND, { recursive: true });
for (let seed = firstSeed; seed < firstSeed + rounds; seed++) {
  const mutants = fc.tuple(
    styled(manifest.map((object) => ({ id: 'ID', ...object }))),
    fc.array(mutation, { minLength: 1, maxLength: 3 }),
  );
  // With a comment first, kubectl does not take a flow map for JSON. Helm never does.
  const texts = fc
    .sample(mutants, { seed, numRuns: PER_ROUND })
    .map(([{ text }, mutations], id) => `#\n${mutations.reduce(mutate, text).replace('ID', `i${id}i`)}`.toWellFormed());
  const sequences = fc.sample(fc.array(editChoices, { minLength: 1, maxLength: 3 }), { seed, numRuns: PER_ROUND });
  const ours = texts.map((text, id) => {
    try {
      const run = () => repair(text, sequences[id]);
      return runInNewContext('run()', { run }, { timeout: HANG_MILLISECONDS }) as ReturnType<typeof repair>;
    } catch (error) {
      return void fault(
        (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? 'hang' : 'crash',
        text,
        String(error),
      );
    }
  });
  const [before, after] = [kubectlReadsEach(texts), kubectlReadsEach(ours.map((each) => each?.output))];
  texts.forEach((text, id) => {
    const [theirs, own] = [before.get(`i${id}i`), ours[id]];
    totals.mutants++;
    // CR CR LF is two breaks to Go's YAML reader, and one after kubectl's line reader has been at it.
    if (!theirs || text.includes('\r\r\n')) return;
    totals.readByKubectl++;
    if (!own) return void totals.refusedOfThose++;
    // kubectl drops a namespace that is empty or no string.
    if (!theirs.metadata?.namespace) delete own.reading.metadata?.namespace;
    if (!isDeepStrictEqual(own.reading, theirs)) return fault('misread', text, differences(theirs, own.reading)[0]);
    let edited = after.get(`i${id}i`);
    // Go's reader goes wrong where a raw U+FEFF starts one of its 512-byte buffers, so a longer first comment moves it.
    if (!isDeepStrictEqual(edited, own.wanted) && own.output.includes('\ufeff'))
      edited = kubectlReadsEach([`########${own.output}`]).get(`i${id}i`);
    if (!isDeepStrictEqual(edited, own.wanted))
      fault('misedit', text, [differences(own.wanted, edited)[0], own.output]);
  });
}
console.log(totals);
process.exitCode = totals.faults > 0 || totals.readByKubectl === 0 ? 1 : 0;
