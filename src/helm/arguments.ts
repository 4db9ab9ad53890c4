// A user's arguments for Helm, kept in their order and spelling, so that some can be taken out and the rest passed on.
import { HelmCommandLine } from './command-line.ts';

export const VALUES_FLAGS = ['values', 'set', 'set-file', 'set-json', 'set-literal', 'set-string'];
export const HOME_FLAGS = ['registry-config', 'repository-cache', 'repository-config', 'content-cache'];
/** They pick and fetch one chart, and would be wrong, or leak a password, for any other. */
export const FETCH_FLAGS = `version devel repo username password pass-credentials ca-file cert-file key-file
  insecure-skip-tls-verify plain-http verify keyring`.split(/\s+/);

/** Helm's one-letter switches, which may be joined to each other and to a flag that follows: `-if values.yaml`. */
const SHORT_SWITCHES: Readonly<Record<string, string>> = { i: '--install', g: '--generate-name' };

/** Whether Helm takes the word after this one for its value. */
export function takesNextWord(verb: string, word: string): boolean {
  return word.startsWith('-') && word !== '--' && new HelmCommandLine([verb, word, 'next']).operands.at(-1) !== 'next';
}

export class HelmArguments {
  private constructor(
    private readonly verb: string,
    /** Each flag with its value. */
    private readonly flags: readonly (readonly string[])[],
    readonly operands: readonly string[],
  ) {}

  static parse(verb: string, words: readonly string[]): HelmArguments {
    const [rest, flags, operands] = [[...words], [] as string[][], [] as string[]];
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      const short = /^-[^-]/.test(word) ? SHORT_SWITCHES[word.charAt(1)] : undefined;
      const joined = word.slice(2);
      if (word === '--') operands.push(...rest.splice(0));
      else if (!/^-./.test(word)) operands.push(word);
      else if (short) rest.unshift(...(/^(?:=|$)/.test(joined) ? [short + joined] : [short, `-${joined}`]));
      else flags.push([word, ...rest.splice(0, takesNextWord(verb, word) ? 1 : 0)]);
    }
    return new HelmArguments(verb, flags, operands);
  }

  /** The flags alone. */
  get words(): string[] {
    return this.flags.flat();
  }

  get commandLine(): HelmCommandLine {
    return new HelmCommandLine([this.verb, ...this.words]);
  }

  only(names: readonly string[]): string[] {
    return this.flags.filter((flag) => names.some((name) => this.valueOf(flag, name) !== undefined)).flat();
  }

  without(names: readonly string[]): HelmArguments {
    const flags = this.flags.filter((flag) => names.every((name) => this.valueOf(flag, name) === undefined));
    return new HelmArguments(this.verb, flags, this.operands);
  }

  /** Gives each flag of a name the value that `change` makes of its own. */
  map(name: string, change: (value: string) => string): HelmArguments {
    const flags = this.flags.map((flag) => {
      const value = this.valueOf(flag, name);
      return value === undefined ? flag : [`--${name}=${change(value)}`];
    });
    return new HelmArguments(this.verb, flags, this.operands);
  }

  private valueOf(flag: readonly string[], name: string): string | undefined {
    return new HelmCommandLine([this.verb, ...flag]).value(name);
  }
}

const UNIT_SECONDS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 1e-3 };

/** Of a duration as Go writes it, `1m30s`, which Helm has checked. Units below a millisecond count for nothing. */
export function secondsOf(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]+)([^\d.]+)/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_SECONDS[unit] ?? 0), 0);
}
