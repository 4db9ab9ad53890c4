// A fixture holds args, input, and the exact output and messages. "npm test -- -u" writes the last two anew.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../scripts/support/paths.ts';
import { FIXES } from '../../src/fixes/index.ts';
import { wordsOf } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { fixup, fixupForArgoCd, reported } from '../support/in-process.ts';

const FOLDER = join(ROOT, 'test/fixtures');
const names = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.txt'));

/** One move feeds another, or the CRD that told a scope has left. */
const NOT_TWICE = /swap|omit-learns-the-scope/;

/** With `argocd` as the first word, the input stands for what Helm has rendered. */
const run = (words: string[], input: string) =>
  words[0] === 'argocd' ? fixupForArgoCd(words.slice(1), input) : fixup(words, input);

function read(name: string) {
  const [, args, input] = textOf(FOLDER, name).split(/^== \w+.*\n/m);
  return { args, input, words: wordsOf(args) };
}

it.for(names)('%s', async (name) => {
  const { args, input, words } = read(name);
  const { status, stdout, stderr } = await run(words, input);
  // Repairs are only summed up on stderr, so their own words come from the report.
  const { warnings } = stderr.includes('helm-fixup: repaired:') ? await reported(words, input) : { warnings: [] };
  const repairs = warnings.filter(({ message }) => !stderr.includes(message));
  const inFull = repairs.map(({ path = [], message }) => `${path.join('.')}: ${message}\n`).join('');
  const output =
    stdout === input
      ? '== output: unchanged\n'
      : status === 0
        ? `== output\n${stdout}`
        : `== output: none, exit ${status}\n${stdout}`;
  await expect(
    `== args\n${args}== input\n${input}${output}== stderr\n${stderr}${inFull && `== repairs in full\n${inFull}`}`,
  ).toMatchFileSnapshot(join(FOLDER, name));
  if (status === 0 && !NOT_TWICE.test(name)) expect((await run(words, stdout)).stdout, 'a second run').toBe(stdout);
});

it.for(names)('%s, as saved on Windows', async (name) => {
  const { input, words } = read(name);
  const saved = (text: string) => text.replaceAll('\n', '\r\n');
  const [clean, windows] = [await run(words, input), await run(words, `\ufeff${saved(input)}`)];
  expect([windows.status, windows.stderr]).toEqual([clean.status, clean.stderr]);
  expect(windows.stdout.replace(/^\ufeff/, '')).toBe(
    clean.stdout.startsWith('# helm-fixup left') ? clean.stdout : saved(clean.stdout),
  );
});

it.for(FIXES.map(({ name }) => name))('%s has a case that it acts on and one that it leaves alone', (fix) => {
  const texts = names.filter((name) => name.startsWith(fix)).map((name) => textOf(FOLDER, name));
  expect(texts.some((text) => !text.includes('== output: unchanged\n'))).toBe(true);
  expect(texts.some((text) => text.includes('== output: unchanged\n'))).toBe(true);
});
