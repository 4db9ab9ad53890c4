// Random data, written in every style that YAML has. The data itself is the oracle for reading it back.
import fc from 'fast-check';

export const PROPERTY_SETTINGS = {
  seed: Number(process.env.PROPERTY_SEED ?? 20),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 600),
};

export type Data = string | number | boolean | null | Data[] | { [key: string]: Data };

const AWKWARD = [
  '',
  ' ',
  'yes',
  'No',
  '~',
  'null',
  '0755',
  '1e3',
  '0X1F',
  '1_000',
  '.inf',
  '=',
  '<<',
  '- a',
  'a: b',
  'a #b',
  '# c',
  '? x',
  '{x}',
  '[x',
  '*a',
  '&a',
  '!t',
  '|',
  '> f',
  "it's",
  '"q"',
  'a\\b',
  'a,b',
  '...',
  'metadata:',
  'é😀',
  'a\tb',
  'two words',
  'three more words',
  'web.team-a.svc',
];
const word = fc.stringMatching(/^[a-m]{2,6}$/);
const line = fc.oneof(word, fc.constantFrom(...AWKWARD));
const lines = fc
  .tuple(fc.array(line, { minLength: 2, maxLength: 4 }), fc.constantFrom('', '\n', '\n\n'))
  .map(([each, end]) => each.join('\n') + end);
const key = fc.oneof({ arbitrary: word, weight: 4 }, fc.constantFrom(...AWKWARD.filter((each) => each !== '<<')));

export const data = fc.letrec<{ any: Data }>((tie) => ({
  any: fc.oneof(
    { maxDepth: 4, depthSize: 'medium' },
    fc.oneof(line, lines, fc.nat(999), fc.boolean(), fc.constant(null)),
    fc.array(tie('any'), { maxLength: 3 }),
    fc.dictionary(key, tie('any'), { maxKeys: 4, noNullPrototype: true }),
  ),
})).any;

/** Shaped like a CRD's schema, and deep enough that the outline lets its rows go, and scans them again. */
const deep = fc
  .tuple(
    fc.array(fc.oneof(fc.option(word), fc.constant('properties')), { minLength: 3, maxLength: 9 }),
    data,
    fc.oneof(word, line, lines),
  )
  .map(([steps, inner, description]) =>
    steps.reduce<Data>((below, step) => (step === null ? [below, description] : { description, [step]: below }), inner),
  );

const strings = fc.dictionary(word, fc.oneof(line, lines), { maxKeys: 3, noNullPrototype: true });

/** A namespaced object on which only inject-namespace has work to do. */
export const manifest = fc
  .record(
    {
      apiVersion: fc.constant('v1'),
      kind: fc.constant('ConfigMap'),
      before: data,
      metadata: fc.record(
        {
          name: word,
          namespace: fc.constantFrom(null, '', 'team-a'),
          labels: fc.option(strings),
          annotations: fc.option(strings),
        },
        { requiredKeys: ['name'], noNullPrototype: true },
      ),
      after: fc.oneof(data, deep),
    },
    { requiredKeys: ['apiVersion', 'kind', 'metadata'], noNullPrototype: true },
  )
  .map((object) => object as Record<string, any>);

/** Data with one of its spellings. The choices of style are a list of numbers, so that a failure shrinks. */
export function styled<T extends Record<string, any>>(values: fc.Arbitrary<T>) {
  return fc
    .tuple(values, fc.array(fc.nat(59), { minLength: 1, maxLength: 200, size: 'max' }))
    .map(([value, choices]) => ({ value, text: new Writer(choices).document(value) }));
}

const isTree = (value: Data): value is Exclude<Data, string | number | boolean | null> =>
  typeof value === 'object' && value !== null;
const isPlain = (text: string) => /^[a-mtw][a-z. -]*[a-z]$/.test(text);
const pad = (width: number) => ' '.repeat(width);

class Writer {
  private used = 0;
  private readonly anchors = new Map<string, string>();
  private readonly usesAnchors: boolean;

  constructor(private readonly choices: number[]) {
    this.usesAnchors = this.pick(4) === 3;
  }

  private pick(amount: number) {
    return this.choices[this.used++ % this.choices.length] % amount;
  }

  private oneOf(...texts: string[]) {
    return texts[this.pick(texts.length)];
  }

  document(value: Record<string, Data>) {
    const form = this.pick(12);
    const body =
      form === 11
        ? JSON.stringify(value, null, this.pick(3))
        : form === 10
          ? this.flow(value, 0)
          : this.block(value, form === 9 ? 2 : 0);
    const text = `${this.oneOf('', '# a comment\n', '\n')}${body}\n`;
    return this.pick(6) === 5 ? text.replaceAll('\n', '\r\n') : text;
  }

  private block(tree: Data[] | Record<string, Data>, indent: number): string {
    const entries = Array.isArray(tree)
      ? tree.map((item) => `-${this.value(item, indent, true)}`)
      : Object.entries(tree).flatMap(([name, value]) => [
          ...(this.pick(15) === 14 ? [`${this.key(name)}: overridden`] : []),
          this.usesAnchors && this.pick(15) === 14
            ? `? ${this.key(name)}\n${pad(indent)}:${this.value(value, indent, false)}`
            : `${this.key(name)}${this.oneOf('', '', '', ' ')}:${this.value(value, indent, false)}`,
        ]);
    return entries
      .map(
        (entry, index) =>
          (index > 0 && this.pick(10) === 9 ? `${pad(this.pick(2) * indent)}# between ${this.used}\n` : '') +
          pad(indent) +
          entry,
      )
      .join('\n');
  }

  /** What follows a colon or a dash. */
  private value(value: Data, indent: number, isItem: boolean): string {
    const known = this.anchors.get(JSON.stringify(value));
    if (known && this.pick(3) > 0) return ` *${known}`;
    const name = this.usesAnchors && this.pick(3) === 2 ? `n${this.used}` : undefined;
    const text = this.bare(value, indent, isItem, name !== undefined);
    if (name) this.anchors.set(JSON.stringify(value), name);
    return name ? ` &${name}${text}` : text;
  }

  private bare(value: Data, indent: number, isItem: boolean, isAnchored: boolean): string {
    const comment = this.oneOf('', '', '', ` # note: ${this.used}`, '  ');
    const deeper = indent + 1 + this.pick(4);
    if (isTree(value) && Object.keys(value).length > 0 && this.pick(5) < 4) {
      if (isItem && !isAnchored && this.pick(4) < 3) return this.block(value, deeper + 1).slice(indent + 1);
      if (!Array.isArray(value) && this.usesAnchors && this.pick(4) === 3)
        return `\n${pad(deeper)}<<:\n${this.block(value, deeper + 2)}`;
      return `${comment}\n${this.block(value, Array.isArray(value) && !isItem && this.pick(2) === 0 ? indent : deeper)}`;
    }
    if (value === null && this.pick(2) === 0) return comment;
    if (typeof value === 'string' && /^\S/.test(value) && this.pick(3) === 0)
      return ` ${this.blockScalar(value, comment, indent, deeper)}`;
    const gap = this.pick(8) === 7 ? `\n${pad(deeper)}` : ' ';
    return `${gap}${this.flow(value, deeper)}${comment}${this.oneOf('', '', '', '', '\n')}`;
  }

  private blockScalar(text: string, comment: string, indent: number, deeper: number) {
    const chomp = text.endsWith('\n\n') ? '+' : text.endsWith('\n') ? '' : '-';
    const body = text.replace(/\n$/, '').split('\n');
    const stated = this.oneOf('', '', String(deeper - indent));
    if (body.length === 1 && isPlain(body[0]) && this.pick(2) === 0)
      return `>${chomp}${stated}${comment}\n${body[0]
        .split(' ')
        .map((each) => pad(deeper) + each)
        .join('\n')}`;
    return `|${chomp}${stated}${comment}\n${body.map((each) => each && pad(deeper) + each).join('\n')}`;
  }

  private flow(value: Data, indent: number): string {
    if (value === null) return this.oneOf('null', '~');
    if (typeof value === 'boolean') return value ? this.oneOf('true', 'yes', 'On') : this.oneOf('false', 'no', 'OFF');
    if (typeof value === 'number') return this.oneOf(String(value), `0x${value.toString(16)}`, `0${value.toString(8)}`);
    if (typeof value === 'string') {
      const text = this.key(value);
      return /^[a-z ]+$/.test(value) && value.trim() === value && this.pick(2) === 0
        ? text.replace(' ', `\n${pad(indent + 1)}`)
        : text;
    }
    const gap = this.oneOf('', ' ', `\n${pad(indent + 1)}`, ` # note ${this.used}\n${pad(indent + 1)}`);
    const entries = Object.entries(value).map(
      ([name, each]) => (Array.isArray(value) ? '' : `${this.key(name)}: `) + this.flow(each, indent),
    );
    const body = gap + entries.join(`,${gap}`) + (entries.length > 0 ? this.oneOf('', '', ',') : '') + gap;
    return Array.isArray(value) ? `[${body}]` : `{${body}}`;
  }

  private key(text: string) {
    const style = this.pick(5);
    if (style < 3 && (isPlain(text) || /^(?:apiVersion|properties|namespace|name|v1|ConfigMap)$/.test(text)))
      return text;
    return style % 2 === 0 || text.includes('\n') ? JSON.stringify(text) : `'${text.replaceAll("'", "''")}'`;
  }
}
