import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../scripts/support/paths.ts';
import { FLAG_ROWS } from '../../src/config/flags.ts';
import { FIXES } from '../../src/fixes/index.ts';
import { examplesOf, PAGES, unwrapped } from '../support/docs.ts';
import { exec, ok } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';

it.for(PAGES.flatMap(examplesOf))('the example at $where', async ({ args, input, output, message }) => {
  const { stdout, stderr } = await fixup(args, input);
  if (output !== undefined) expect(stdout, stderr).toBe(output);
  if (message !== undefined) expect(unwrapped(stderr + stdout)).toContain(unwrapped(message));
});

it('every option and every fix has its row, and the README lists every page', () => {
  for (const [name] of FLAG_ROWS)
    expect(textOf(ROOT, 'docs/reference.md'), name).toMatch(new RegExp(`^\\| (\`-.\`, )?\`--${name}[ \`]`, 'm'));
  for (const fix of FIXES) expect(textOf(ROOT, 'docs/repairs.md')).toContain(`| [${fix.name}](`);
  for (const page of PAGES.slice(1)) expect(textOf(ROOT, 'README.md')).toContain(`](${page})`);
});

it('the demo shows a repair and a customisation, and tells of each edit once', async () => {
  // Colour is for a terminal, though colour libraries turn it on wherever CI is set.
  const env = { ...process.env, CI: 'true' };
  const { stdout, stderr } = await ok(
    exec(join(ROOT, 'node_modules/.bin/tsx'), [join(ROOT, 'scripts/demo.ts')], { env }),
  );
  const lines = (stdout + stderr).split('\n');
  expect(lines).toEqual(expect.arrayContaining(['+  namespace: shop', expect.stringMatching(/^\+ .*mirror.example/)]));
  expect(lines.filter((line) => /set the namespace|^\s+change /.test(line))).toEqual([]);
});

it.for(PAGES)('the links in %s lead to a file and a heading', (page) => {
  const broken = [...textOf(ROOT, page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? join(ROOT, dirname(page), file) : join(ROOT, page);
      if (!existsSync(target) || !anchor) return !existsSync(target);
      const headings = textOf(target)
        .toLowerCase()
        .match(/(?<=^#+ ).*/gm)!;
      return !headings.some((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-') === anchor);
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
