import { UsageFailure } from '../../findings/failure.ts';
import { didYouMean } from '../../findings/nearest.ts';
import { formatPath, type Path } from '../../findings/path.ts';
import type { Origin } from '../../fixes/customise/apply-patches/options.ts';
import { typeName } from '../../patch/words.ts';
import { isFields, type Fields, type Value } from '../../yaml/value.ts';

/** One document that the user wrote. Paths start at its root. */
export interface PatchSource {
  /** `line` counts within a text that stands at the path, such as a patch inside a kustomization. */
  locate(path: Path, line?: number): string;
  spelling(path: Path): string | undefined;
  excerpt?(paths: readonly Path[]): string;
}

/** A value that the user wrote, with its place. A null is as good as absent. No message quotes the value. */
export class Given implements Origin {
  constructor(
    readonly value: Value,
    private readonly source: PatchSource,
    private readonly path: Path = [],
    private readonly ignoresCase = false,
  ) {}

  /** kustomize takes the names of its own fields in any letter case. */
  inAnyCase(ignoresCase: boolean): Given {
    return new Given(this.value, this.source, this.path, ignoresCase);
  }

  isNamed(key: string, name: string): boolean {
    return key === name || (this.ignoresCase && key.toLowerCase() === name.toLowerCase());
  }

  locate(path: Path = [], line?: number): string {
    return this.source.locate([...this.path, ...path], line);
  }

  spelling(path: Path): string | undefined {
    return this.source.spelling([...this.path, ...path]);
  }

  /** The text of its document, with only what stands at these paths. */
  excerpt(paths: readonly Path[]): string {
    return this.source.excerpt?.(paths) ?? '';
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

  at(name: string): Given {
    const fields = this.fields();
    const key = Object.hasOwn(fields, name) ? name : Object.keys(fields).find((each) => this.isNamed(each, name));
    const value = key === undefined ? null : (fields[key] ?? null);
    return new Given(value, this.source, [...this.path, key ?? name], this.ignoresCase);
  }

  fields(): Fields {
    if (this.value === null) return {};
    return isFields(this.value) ? this.value : this.wrongType('a map', 'Write it as "key: value" lines.');
  }

  /** Refuses every other key. */
  only(known: readonly string[]): this {
    const seen = new Set<string>();
    for (const key of Object.keys(this.fields())) {
      const name = known.find((each) => this.isNamed(key, each)) ?? this.refuseKey(key, known);
      if (seen.has(name)) this.at(key).fail(`the key ${JSON.stringify(name)} is given twice`, 'Join the two.');
      seen.add(name);
    }
    return this;
  }

  refuseKey(key: string, known: readonly string[]): never {
    return this.at(key).fail(
      `unknown key ${JSON.stringify(key)}`,
      didYouMean(key, known, `The keys here are ${known.join(', ')}.`),
    );
  }

  items(): Given[] {
    if (this.value === null) return [];
    if (!Array.isArray(this.value)) return this.wrongType('a list', 'Start each item with "- ".');
    return this.value.map((item, index) => new Given(item, this.source, [...this.path, index], this.ignoresCase));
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
