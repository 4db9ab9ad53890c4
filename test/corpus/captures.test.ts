// Each capture against kubectl's reading of it. What is intended is stated here again, apart from the program's tables.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { diffArrays } from 'diff';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { PROGRAM } from '../../scripts/support/paths.ts';
import { batchReads } from '../support/batched-reading.ts';
import { exec, ok } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { differences, type Difference } from '../support/kubectl-reading.ts';
import { useCluster } from '../support/sandbox.ts';
import { CAPTURES, CASES } from './captures.ts';

const PLAIN = ['-n', 'team-a'];
const FRESH = 'zq-fresh-ns';
/** Spellings that only Go's reader takes may be refused, with their line, but no more than this many in a set. */
const MAY_REFUSE = 6;

const kindOf = ({ apiVersion, kind }: any) => `${kind}.${apiVersion.includes('/') ? apiVersion.split('/')[0] : ''}`;

/** Most bytes are in a few large CRDs. One that is the same text in every stream is read once, and comes last in each. */
async function readEach(...streams: string[]) {
  const split = streams.map((text) => text.split(/^(?=---\n)/m));
  const common = split[0].filter((each) => each.length > 20_000 && split.every((others) => others.includes(each)));
  const rests = split.map((documents) => documents.filter((each) => !common.includes(each)).join(''));
  const [shared, ...readings] = await Promise.all([common.join(''), ...rests].map(batchReads));
  return readings.map((objects) => [...objects, ...shared]);
}

function isIntended({ path, before, after }: Difference) {
  const field = path.slice(1).join('/');
  if (/^(metadata|subjects\/\d+|.*service)\/namespace$/.test(field)) return !before && after === 'team-a';
  if (field.endsWith('/caBundle')) return before === 'Cg==' && after === undefined;
  if (after === undefined)
    return path.at(-2) === 'annotations' && /^\$\([A-Z_\d]+\)|^%!s\(<nil>\)$|^<no value>$/.test(String(before));
  return (
    /annotations|labels|selector/i.test(String(path.at(-2))) && typeof before !== 'string' && typeof after === 'string'
  );
}

/** An edit adds, removes or replaces one line, which holds its key or that of the map that it emptied. */
function expectOtherLinesUntouched(input: string, output: string, changed: Difference[]) {
  const [old, next] = [input, output].map((text) => text.split(/\r?\n|\r/));
  const parts = diffArrays(old, next);
  const [added, removed] = (['added', 'removed'] as const).map((side) =>
    parts.flatMap((part) => (part[side] ? part.value : [])),
  );
  const keys = [...new Set(changed.flatMap(({ path }) => path.slice(-2).map(String)))];
  // In JSON, a new member follows a comma on the line of the last.
  const rewritten = removed.filter((line) => !added.some((longer) => longer.startsWith(`${line}, `)));
  expect([...added, ...rewritten].filter((line) => !keys.some((key) => line.includes(key)))).toEqual([]);
  expect(added.length).toBeLessThanOrEqual(changed.length);
  expect(removed.length).toBeLessThanOrEqual(2 * changed.length);
}

describe.runIf(CAPTURES.length > 0)('captures', () => {
  const cluster = useCluster('helm3');
  const served = new Map<string, boolean>();
  const refused: string[] = [];
  const totals = { moved: 0, warned: 0 };

  beforeAll(async () => {
    const { resources } = JSON.parse((await cluster.user.kubectl(['api-resources', '-o', 'json'])).stdout);
    for (const { kind, group = '', namespaced } of resources) served.set(`${kind}.${group}`, namespaced);
  });

  afterAll(() => {
    console.log(`${CAPTURES.length} captures; refused: ${refused.join(', ') || 'none'}`);
    console.log(`moving team-a: ${totals.moved} mentions moved, ${totals.warned} warnings of mentions left`);
    expect(refused.length).toBeLessThanOrEqual(MAY_REFUSE);
  });

  it.concurrent.for(CAPTURES)('$name', async ({ name, read: text }) => {
    const input = text();
    const first = await fixup(PLAIN, input);
    // Its start costs more than all the rest, so the program itself gets a share, and every large or refused capture.
    if (first.status !== 0 || input.length > 500_000 || CAPTURES.findIndex((each) => each.name === name) % 8 === 0) {
      const { status, stdout } = await exec(PROGRAM, PLAIN, { input });
      expect([status, stdout === first.stdout], 'the program gives the same').toEqual([first.status, true]);
    }
    // Charts name their templates; the odd spellings are all in one made-up chart, "c".
    const isOdd = /(?:# Source: |filename: ['"]?)c\/templates\/t.yaml/.test(input);
    if (first.status === 1 && isOdd) {
      expect(first).toMatchObject({ stdout: '', stderr: expect.stringMatching(/t\.yaml:\d+.*: \w/) });
      return void refused.push(name);
    }
    expect(first.status, first.stderr).toBe(0);
    const output = first.stdout;

    const there = await ok(reported([...PLAIN, `--move=team-a=${FRESH}`], input));
    const [before, after, afterMove] = await readEach(input, output, there.stdout);
    if (!isOdd && /^kind:/m.test(input)) expect(before.length).toBeGreaterThan(0);
    const changed = differences(before, after);
    expect(changed.filter((difference) => !isIntended(difference))).toEqual([]);
    const namespaced = new Map(served);
    for (const { spec } of after.filter(({ kind }) => kind === 'CustomResourceDefinition')) {
      namespaced.set(`${spec.names.kind}.${spec.group}`, spec.scope !== 'Cluster');
    }
    after.forEach((object, index) => {
      const scope = namespaced.get(kindOf(object));
      if (scope === true) expect(object.metadata.namespace, object.kind).toBeTruthy();
      if (scope === false) expect(object.metadata.namespace, object.kind).toBe(before[index].metadata.namespace);
    });

    // An alias whose anchor was edited is written out, over as many lines as it takes.
    if (!(isOdd && /: &\w/.test(input))) expectOtherLinesUntouched(input, output, changed);

    const second = await reported(PLAIN, output);
    expect(second.stdout === output && second.changes.length === 0, 'a second run changes nothing').toBe(true);
    expect(second.warnings.filter(({ message }) => message.startsWith('the scope of'))).toEqual([]);
    expect((await fixup(['check', ...PLAIN], output)).status).toBe(0);

    const back = await ok(fixup([...PLAIN, `--move=${FRESH}=team-a`], there.stdout));
    expect(back.stdout === output, 'moving there and back restores the bytes').toBe(true);
    for (const { path, before: old, after: moved } of differences(after, afterMove)) {
      const isEncoded = after[Number(path[0])].kind === 'Secret' && path[1] === 'data';
      const decoded = (value: unknown) => (isEncoded ? atob(String(value)) : value);
      expect(String(decoded(moved)).replaceAll(FRESH, 'team-a')).toBe(decoded(old));
    }
    if (isOdd) return;
    totals.moved += there.stdout.split(FRESH).length - 1;
    totals.warned += there.warnings.filter(({ message }) => message.startsWith('still mentions')).length;
  });
});

describe.runIf(CASES.length > 0)('cases', () => {
  it.concurrent.for(CASES)('$name', async ({ folder }) => {
    const file = (name: string) => textOf(folder, name);
    const result = await exec(PROGRAM, file('args').trim().split(/\s+/), { input: file('input.yaml'), cwd: folder });
    if (!existsSync(join(folder, 'want.yaml'))) return expect(result).toMatchObject({ status: 1, stdout: '' });
    expect(result.status, result.stderr).toBe(0);
    const [got, wanted] = await Promise.all([result.stdout, file('want.yaml')].map(batchReads));
    expect(wanted.length).toBeGreaterThan(0);
    expect(got).toEqual(wanted);
  });
});
