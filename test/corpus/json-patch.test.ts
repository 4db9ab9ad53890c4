// The public RFC 6902 suite: on our reader and applier as it stands, and through the program with each document in an object.
import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { PatchFault } from '../../src/patch/fault.ts';
import { applyOperations, operationsOf } from '../../src/patch/json-patch.ts';
import { readData } from '../../src/yaml/data.ts';
import { textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { PATCH_SUITES } from './captures.ts';

const cases = PATCH_SUITES.flatMap((path) =>
  JSON.parse(textOf(path)).map((each: any, index: number) => ({ ...each, name: `${basename(path)} ${index}` })),
).filter(({ patch, disabled }) => patch && !disabled);

const below = (pointer: unknown) =>
  typeof pointer === 'string' && /^(\/|$)/.test(pointer) ? `/doc${pointer}` : pointer;

describe.runIf(cases.length > 0)('RFC 6902', () => {
  it.for(cases)('$name', async ({ doc, patch, expected = doc, error }) => {
    const apply = () => applyOperations(doc, operationsOf(patch), { bytes: 0 });
    if (error) expect(apply).toThrow(PatchFault);
    else expect(apply()).toEqual(expected);

    const head = { apiVersion: 'example.com/v1', kind: 'Holder', metadata: { name: 'a', namespace: 'shop' } };
    const moved = patch.map((each: any) => ({ ...each, path: below(each.path), from: below(each.from) }));
    const args = ['-n', 'shop', '--patch', JSON.stringify({ target: { kind: 'Holder' }, patch: moved })];
    const { status, stdout, stderr } = await fixup(args, JSON.stringify({ ...head, doc }));
    if (error) expect([stdout, stderr]).toEqual(['', expect.stringMatching(/: operation \d/)]);
    else expect([status, readData(Buffer.from(stdout), 'output')]).toEqual([0, [{ ...head, doc: expected }]]);
  });
});
