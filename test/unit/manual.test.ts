// test/hosts/docs.test.ts runs the manual's commands. This makes sure that none escapes it.
import { expect, it } from 'vitest';
import { PAGES, unrunCommandsOf } from '../support/docs.ts';

it.for(PAGES)('every command block of %s is run, or says why not', (page) => {
  expect(unrunCommandsOf(page)).toEqual([]);
});

it.for([
  ['a language that is not run', '```bash\nls\n```\n'],
  ['no language', '```\nls\n```\n'],
  ['a command as text', '```text\nhelm fixup install a b\n```\n'],
  ['a console block with no prompt', '```console\nhelm version\n```\n'],
  ['a mark with no reason', '<!-- not run -->\n```sh\nls\n```\n'],
  ['a fence in a quotation', '> ```sh\n> ls\n> ```\n'],
])('a page with %s is found out', ([, text]) => {
  expect(unrunCommandsOf('page.md', text)).toHaveLength(1);
});
