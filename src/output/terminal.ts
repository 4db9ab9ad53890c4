import picocolors from 'picocolors';
import type { Sink } from '../system/world.ts';

export type Colours = ReturnType<typeof picocolors.createColors>;

export function coloursFor(sink: Sink, env: NodeJS.ProcessEnv): Colours {
  return picocolors.createColors(sink.kind === 'terminal' && !env.NO_COLOR && env.TERM !== 'dumb');
}

/** Text from a manifest can hold characters that would drive the terminal, or reorder the line. Tab and LF pass. */
export function printable(text: string): string {
  return text.replace(/\r\n|(?![\t\n])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (character) =>
    character === '\r\n' ? '\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function oneLine(text: string): string {
  return printable(text).replaceAll('\n', '\\n');
}
