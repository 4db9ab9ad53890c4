// Reads a command line as Go's pflag does, and so as Helm does. Node's own parser differs on `-n=shop` and `-i=false`.

export interface Flag {
  /** The long name. A letter that stands for none is its own name. */
  readonly name: string;
  readonly value: string | undefined;
}

export interface Grammar {
  longNameOf(letter: string): string | undefined;
  /** Whether the flag takes `next`, which is the word after it or the rest of a row of letters, for its value. */
  takes(name: string, next: string, operands: readonly string[]): boolean;
}

export function tokenise(args: readonly string[], grammar: Grammar): { flags: Flag[]; operands: string[] } {
  const [rest, flags, operands] = [[...args], [] as Flag[], [] as string[]];
  const add = (name: string, joined: string | undefined): void => {
    const takesNext = joined === undefined && rest[0] !== undefined && grammar.takes(name, rest[0], operands);
    flags.push({ name, value: takesNext ? rest.shift() : joined });
  };
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') operands.push(...rest.splice(0));
    else if (!/^-./s.test(word)) operands.push(word);
    else if (word.startsWith('--')) {
      const [name = '', joined] = word.slice(2).split(/=(.*)/s);
      add(name, joined);
    } else {
      const [name, after] = [grammar.longNameOf(word.charAt(1)) ?? word.charAt(1), word.slice(2)];
      if (after === '') add(name, undefined);
      else if (/^=./s.test(after)) add(name, after.slice(1));
      else if (grammar.takes(name, after, operands)) add(name, after);
      else {
        flags.push({ name, value: undefined });
        rest.unshift(`-${after}`);
      }
    }
  }
  return { flags, operands };
}

/** As one word, which no parser can take for anything else. */
export function spellFlag({ name, value }: Flag): string {
  return `${name.length === 1 ? '-' : '--'}${name}${value === undefined ? '' : `=${value}`}`;
}
