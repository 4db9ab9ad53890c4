// What the YAML writer of Go (go.yaml.in/yaml/v3) does to a block scalar that it has read.
//
// In a folded scalar (`>`), a line break is written as a blank line, unless a line next to it starts with blank space.
// That writer looks at the scalar's first line where it should look at the next one. If the first line starts with text,
// it writes a blank line after every such line. Otherwise it writes none, and lines run together when they are read.
import { textOf } from './scalar.ts';
import type { Scalar } from './tree.ts';

/** Whether the header has `+`, so that the blank lines after the text belong to the value. */
export function keepsBlankLines({ style, spelling }: Scalar): boolean {
  return style === 'block' && /^.\d?\+/.test(spelling);
}

/** Whether the value may be another, or unreadable, once Go has written this scalar. */
export function isMiswrittenByGo(scalar: Scalar): boolean {
  if (scalar.style !== 'block') return false;
  const text = textOf(scalar);
  // Go states no indentation for a leading tab, and then refuses its own text.
  return text.startsWith('\t') || (scalar.spelling.startsWith('>') && /(?:^|\n)[ \t]|\n\n$/.test(text));
}

/** The value for which Go wrote this folded scalar. Undefined where a writer with that fault cannot have written it. */
export function valueBeforeMisfolding(scalar: Scalar): string | undefined {
  const lines = textOf({ ...scalar, spelling: `|${scalar.spelling.slice(1)}`, decoded: undefined });
  if (/^\n*[ \t]/.test(lines)) return lines;
  if (/^[^ \t\n].*\n[^\n]/m.test(lines)) return undefined;
  return lines.replace(/^([^ \t\n].*\n)\n/gm, '$1');
}
