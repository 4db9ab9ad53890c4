// Each capture against kubectl's reading of it. What is intended is stated here again, apart from the program's tables.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { diffArrays } from 'diff';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BINARY } from '../../scripts/support/paths.ts';
import { exec, ok } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { differences, kubectlReads, type Difference } from '../support/kubectl-reading.ts';
import { useCluster } from '../support/sandbox.ts';
import { CAPTURES, CASES } from './captures.ts';

const PLAIN = ['-n', 'team-a'];
const FRESH = 'zq-fresh-ns';
/** Spellings that only Go's reader takes may be refused, with their line, but no more than this many in a set. */
const MAY_REFUSE = 6;

const kindOf = ({ apiVersion, kind }: any) => `${kind}.${apiVersion.includes('/') ? apiVersion.split('/')[0] : ''}`;
const read = async (text: string) => (/kind/.test(text) ? kubectlReads(text) : []);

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

  it.for(CAPTURES)('$name', async ({ name, read: text }) => {
    const input = text();
    const first = await exec(BINARY, PLAIN, { input });
    // Charts name their templates; the odd spellings are all in one made-up chart, "c".
    const isOdd = /(?:# Source: |filename: ['"]?)c\/templates\/t.yaml/.test(input);
    if (first.status === 1 && isOdd) {
      expect(first).toMatchObject({ stdout: '', stderr: expect.stringMatching(/t\.yaml:\d+.*: \w/) });
      return void refused.push(name);
    }
    expect(first.status, first.stderr).toBe(0);
    const output = first.stdout;

    const [before, after] = await Promise.all([read(input), read(output)]);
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

    const there = await reported([...PLAIN, `--move=team-a=${FRESH}`], input);
    expect(there.status, there.stderr).toBe(0);
    const back = await ok(fixup([...PLAIN, `--move=${FRESH}=team-a`], there.stdout));
    expect(back.stdout === output, 'moving there and back restores the bytes').toBe(true);
    for (const { before: old, after: moved } of differences(after, await read(there.stdout))) {
      expect(String(moved).replaceAll(FRESH, 'team-a')).toBe(old);
    }
    if (isOdd) return;
    totals.moved += there.stdout.split(FRESH).length - 1;
    totals.warned += there.warnings.filter(({ message }) => message.startsWith('still mentions')).length;
  });
});

describe.runIf(CASES.length > 0)('cases', () => {
  it.for(CASES)('$name', async ({ folder }) => {
    const file = (name: string) => textOf(folder, name);
    const result = await exec(BINARY, file('args').trim().split(/\s+/), { input: file('input.yaml'), cwd: folder });
    if (!existsSync(join(folder, 'want.yaml'))) return expect(result).toMatchObject({ status: 1, stdout: '' });
    expect(result.status, result.stderr).toBe(0);
    expect(await kubectlReads(result.stdout)).toEqual(await kubectlReads(file('want.yaml')));
  });
});
