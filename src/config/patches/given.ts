import { UsageFailure } from '../../findings/failure.ts';
import { didYouMean } from '../../findings/nearest.ts';
import { formatPath, type Path } from '../../findings/path.ts';
import type { Origin } from '../../fixes/customise/apply-patches/options.ts';
import { typeName } from '../../patch/words.ts';
import { isFields, type Fields, type Value } from '../../yaml/value.ts';

/** One document that the user wrote. Paths start at its root. */
export interface Source {
  /** `line` counts within a text that stands at the path, such as a patch inside a kustomization. */
  locate(path: Path, line?: number): string;
  spelling(path: Path): string | undefined;
}

/** A value that the user wrote, with its place. A null is as good as absent. No message quotes the value. */
export class Given implements Origin {
  constructor(
    readonly value: Value,
    private readonly source: Source,
    private readonly path: Path = [],
  ) {}

  locate(path: Path = [], line?: number): string {
    return this.source.locate([...this.path, ...path], line);
  }

  spelling(path: Path): string | undefined {
    return this.source.spelling([...this.path, ...path]);
  }

  fail(message: string, remedy: string): never {
    throw new UsageFailure(message, remedy, { location: this.locate() });
  }

  /** What messages call it. */
  get name(): string {
    return formatPath(this.path) || 'the document';
  }

  get isAbsent(): boolean {
    return this.value === null;
  }

  has(key: string): boolean {
    return isFields(this.value) && Object.hasOwn(this.value, key);
  }

  at(key: string): Given {
    const value = Object.hasOwn(this.fields(), key) ? this.fields()[key] : undefined;
    return new Given(value ?? null, this.source, [...this.path, key]);
  }

  fields(): Fields {
    if (this.value === null) return {};
    return isFields(this.value) ? this.value : this.wrongType('a map', 'Write it as "key: value" lines.');
  }

  /** Refuses every other key. */
  only(known: readonly string[]): this {
    const key = Object.keys(this.fields()).find((each) => !known.includes(each));
    if (key === undefined) return this;
    return this.at(key).fail(
      `unknown key ${JSON.stringify(key)}`,
      didYouMean(key, known, `The keys here are ${known.join(', ')}.`),
    );
  }

  items(): Given[] {
    if (this.value === null) return [];
    if (!Array.isArray(this.value)) return this.wrongType('a list', 'Start each item with "- ".');
    return this.value.map((item, index) => new Given(item, this.source, [...this.path, index]));
  }

  /** A scalar as it was typed, so the tag 1.10 is not 1.1. Undefined where it is absent or empty. */
  text(): string | undefined {
    const { value } = this;
    if (value === null || value === '') return undefined;
    if (typeof value === 'object') return this.wrongType('a string', 'Write one value here.');
    return typeof value === 'string' ? value : (this.spelling([]) ?? String(value));
  }

  requiredText(): string {
    return this.text() ?? this.fail(`${this.name} is missing`, 'Add it.');
  }

  isTrue(): boolean {
    const { value } = this;
    return (
      value !== null &&
      (typeof value === 'boolean' ? value : this.wrongType('true or false', 'Write it without quotes.'))
    );
  }

  private wrongType(wanted: string, remedy: string): never {
    return this.fail(`${this.name} is ${typeName(this.value)}, not ${wanted}`, remedy);
  }
}
