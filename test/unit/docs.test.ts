import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../scripts/support/paths.ts';
import { OPTION_ROWS } from '../../src/config/schema.ts';
import { FIXES } from '../../src/fixes/index.ts';
import { example, textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);

it("the README shows check's real output", async () => {
  const { stdout } = await fixup(['check', '-n', 'shop'], textOf(example('shop.rendered.yaml')));
  expect(textOf(ROOT, 'README.md')).toContain(stdout);
});

it('every option and every fix has its row', () => {
  for (const [name] of OPTION_ROWS)
    expect(textOf(ROOT, 'docs/options.md')).toMatch(new RegExp(`^\\| (\`-.\`, )?\`--${name}[ \`]`, 'm'));
  for (const { name } of FIXES) expect(textOf(ROOT, 'docs/fixes.md')).toContain(`| [${name}](`);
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
