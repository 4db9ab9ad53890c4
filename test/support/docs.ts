// The manual's examples, as the tests run them. docs/development.md says how to write one.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/support/paths.ts';
import { wordsOf } from './exec.ts';
import { textOf } from './files.ts';

/** The README comes first. */
export const PAGES = [
  'README.md',
  ...readdirSync(ROOT).filter((name) => name !== 'README.md'),
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));

/** The fenced blocks of a page, each with the comment on the line before it. */
function blocksOf(page: string, text = textOf(ROOT, page)) {
  return [...text.matchAll(/^(?: *<!-- (.*) -->\n+)?( *)```(\w*)\n([^]*?)^\2```$/gm)].map((match) => {
    const [whole, comment = '', indent, language, body] = match;
    return {
      comment,
      language,
      body: body.replace(new RegExp(`^${indent}`, 'gm'), ''),
      where: `${page}:${text.slice(0, match.index).split('\n').length}`,
      /** Whether the next block follows with nothing between. */
      leadsOn: /^\s*```/.test(text.slice(match.index + whole.length)),
    };
  });
}

/** Blocks in these languages hold data or messages. */
const NOT_COMMANDS = ['yaml', 'json', 'text', 'diff', 'hcl', 'dockerfile', 'ts'];
const LOOKS_LIKE_COMMAND = /^(?:\$|helm|helm-fixup|helmfile|kubectl|npm|npx|terraform|tofu|docker|git) /m;

/** Where a page shows a command that no test would run, and gives no reason for that. */
export function unrunCommandsOf(page: string, text = textOf(ROOT, page)) {
  const blocks = blocksOf(page, text);
  const unrun = blocks.filter(({ comment, language, body }) => {
    if (comment.startsWith('not run')) return !/^not run: \S.{9,}/.test(comment);
    if (language === 'console') return !body.startsWith('$ ');
    return language !== 'sh' && (!NOT_COMMANDS.includes(language) || LOOKS_LIKE_COMMAND.test(body));
  });
  const hasOddFence = (text.match(/^[ >]*(?:```|~~~)/gm) ?? []).length !== 2 * blocks.length;
  return [...unrun.map(({ where }) => where), ...(hasOddFence ? [`${page}: a fence that the tests cannot read`] : [])];
}

/** An input, and the output or the message that the page shows for it. */
export function examplesOf(page: string) {
  return blocksOf(page).flatMap(({ comment, body, where }, index, blocks) => {
    if (!comment.startsWith('example:')) return [];
    const [second, third] = blocks.slice(index + 1);
    const message =
      second.language === 'text' ? second : second.leadsOn && third.language === 'text' ? third : undefined;
    const output = second === message ? undefined : second.body;
    return { where, args: wordsOf(comment.slice('example:'.length)), input: body, output, message: message?.body };
  });
}

/** Shell scripts in the order of the page, and what it shows them to print. */
export function commandsOf(page: string) {
  return blocksOf(page).flatMap(({ comment, language, body, where }) => {
    if (comment.startsWith('not run')) return [];
    if (language === 'sh') return [{ where, script: body, shown: undefined as string | undefined }];
    if (language !== 'console') return [];
    return [...body.matchAll(/^\$ ((?:.*[\\|]\n)*.*\n)((?:(?!\$ ).*\n)*)/gm)].map(([, script, shown]) => ({
      where,
      script,
      shown,
    }));
  });
}

/** A page may wrap a long line. */
export const unwrapped = (text: string) => text.replace(/\s+/g, ' ').trim();
