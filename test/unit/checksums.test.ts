import { expect, it } from 'vitest';
import { fixup } from '../support/in-process.ts';

const READER = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: {template: {spec: {containers: [{name: web, image: web, envFrom: [secretRef: {name: db}]}]}}}
`;

async function checksumOf(fields: string, ...args: string[]): Promise<string> {
  const secret = `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n${fields}\n`;
  const { stdout, stderr } = await fixup(['-n', 'shop', '--checksums', ...args], secret + READER);
  expect(stdout, stderr).toMatch(/checksum: "?[\da-f]{64}/);
  return /[\da-f]{64}/.exec(stdout)![0];
}

const BASE = 'stringData: {user: ann, password: one}';

it.for([
  ['in another order', 'stringData: {password: one, user: "ann"}'],
  ['in base64', 'data: {user: YW5u, password: b25l}'],
  ['over a value that stringData replaces', `data: {password: dHdv}\n${BASE}`],
  ['with a new label', `  labels: {chart: v2}\n${BASE}`],
])('the same data %s rolls nothing', async ([, fields]) => {
  expect(await checksumOf(fields)).toBe(await checksumOf(BASE));
});

it.for([
  ['a value', 'stringData: {user: ann, password: two}'],
  ['a key', 'stringData: {user: ann, pass: one}'],
  ['values that change places', 'stringData: {user: one, password: ann}'],
  ['a key that goes', 'stringData: {user: ann}'],
])('%s rolls the pods', async ([, fields]) => {
  expect(await checksumOf(fields)).not.toBe(await checksumOf(BASE));
});

it('the digest is of what --then prints', async () => {
  expect(await checksumOf(BASE, '--then', 'sed', '--then-arg', 's/one/two/')).toBe(
    await checksumOf('stringData: {user: ann, password: two}'),
  );
});

it('check shows it', async () => {
  const secret = `apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n${BASE}\n`;
  const { stdout } = await fixup(['check', '-n', 'shop', '--checksums', '--diff'], secret + READER);
  expect(stdout).toContain('[add-checksums]');
  expect(stdout).toMatch(new RegExp(`^\\+.*${await checksumOf(BASE)}`, 'm'));
});
