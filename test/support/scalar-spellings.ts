// Scalars in every spelling that YAML has. They are made as text and not from data, since plain Helm says what they mean.
import fc from 'fast-check';

const LONG = 'a long line of many words '.repeat(9).trim();
const TEXTS = ['a', 'serve \\', '--read-only', 'two words', 'k: v', '# no comment', '- item', 'é ü 中', '😀', LONG];
const ODD_TEXTS = [
  'a\tb',
  'space ',
  'tab\t',
  'nbsp\u00a0',
  '{{ x }}',
  '<no <no value>value>',
  'x: >',
  '"q" \'s\'',
  '...',
];
const WORDS = `y N yes No on OFF true False ~ null 0755 0o17 0x1F 0b11 1_000 +1 -0 007 1e3 12e03 1.50 .5 1:20 4294967296
  2001-01-01 2001-01-01T00:00:00Z 1.2.3 = a:b a#b -x é`.split(/\s+/);

const text = fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...TEXTS) }, fc.constantFrom(...ODD_TEXTS));
const lead = fc.constantFrom('', '', '', '', '  ', ' ', '\t');
const line = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(lead, text).map((parts) => parts.join('')) },
  { weight: 3, arbitrary: fc.constant('') },
);

/** The lines of a value. Those after the first are indented from the column of its key or dash. */
export type Spelling = string[];

const block = fc
  .record({
    style: fc.constantFrom('|', '>', '>'),
    chomping: fc.constantFrom('', '-', '+'),
    indent: fc.integer({ min: 1, max: 9 }),
    statesIndent: fc.boolean(),
    isChompingFirst: fc.boolean(),
    comment: fc.constantFrom('', '', '', ' # why'),
    lines: fc.array(line, { minLength: 1, maxLength: 6 }),
  })
  .map(({ style, chomping, indent, statesIndent, isChompingFirst, comment, lines }): Spelling => {
    const stated = statesIndent || /^\s/.test(lines.find(Boolean) ?? '') ? String(indent) : '';
    const header = style + (isChompingFirst ? chomping + stated : stated + chomping) + comment;
    return [header, ...lines.map((each) => each && ' '.repeat(indent) + each)];
  });

/** Text over several lines, which YAML folds. */
const flowLines = (part: fc.Arbitrary<string>) =>
  fc
    .tuple(part, fc.array(fc.oneof(part, part, fc.constant('')), { maxLength: 3 }), part)
    .map(([first, middle, last]) => [first, ...[...middle, last].map((each) => each && `  ${each}`)]);
const inQuotes = (quote: string) => (lines: Spelling) => `${quote}${lines.join('\n')}${quote}`.split('\n');
const singleText = fc.tuple(lead, text).map((parts) => parts.join('').replaceAll("'", "''"));
const doubleText = fc.oneof(
  text.map((each) => JSON.stringify(each).slice(1, -1)),
  fc.constantFrom('\\n', '\\n  x', '\\t', '\\u00e9', '\\U0001F600', '\\_', '\\e', ' ', '\\r\\n'),
);
const word = fc.constantFrom(...WORDS);

const scalar = fc.oneof(
  { weight: 12, arbitrary: block },
  { weight: 2, arbitrary: word.map((each) => [each]) },
  flowLines(fc.constantFrom('a', 'two words', 'é', 'a\tb', LONG)),
  fc.oneof(singleText, word).map((each) => [`'${each}'`]),
  fc.oneof(doubleText, word).map((each) => [`"${each}"`]),
  flowLines(singleText).map(inQuotes("'")),
  flowLines(doubleText).map(inQuotes('"')),
  fc.tuple(word, word).map(([first, second]) => [`{a: ${first}, b: [${second}]}`]),
  word.map((each) => [`!!str ${each}`]),
);

const indented = (lines: string[], by: string) => lines.map((each) => each && by + each);

/** The ways in which a value can stand in a map. */
const PLACES: ((key: string, value: Spelling) => string[])[] = [
  (key, [head, ...rest]) => [`${key}: ${head}`, ...rest],
  (key, [head, ...rest]) => [`${key}: ${head}`, ...rest, '# a comment'],
  (key, [head, ...rest]) => [`${key}: ${head}`, ...rest, '# a comment', ''],
  (key, [head, ...rest]) => [`${key}:`, `- ${head}`, ...rest, '- next'],
  (key, [head, ...rest]) => [`${key}:`, `    - - ${head}`, ...indented(rest, '      ')],
  (key, [head, ...rest]) => [`${key}:`, `  - inner: ${head}`, ...indented(rest, '    '), '# a comment'],
  (key, [head, ...rest]) => [`${key}: &${key} ${head}`, ...rest, `${key}alias: *${key}`],
  (key, [head, ...rest]) => [`${key}: &${key}`, `  a: ${head}`, ...indented(rest, '  '), `${key}merged: {<<: *${key}}`],
];
/** Those with no anchor, since one anchor sends its whole document to another reader. */
const PLACES_WITHOUT_ANCHORS = PLACES.slice(0, -2);

/** The entries of a map, indented by two spaces. */
export function scalarEntries(seed: number, count: number, { anchors = false } = {}) {
  const placed = fc.tuple(fc.constantFrom(...(anchors ? PLACES : PLACES_WITHOUT_ANCHORS)), scalar);
  const lines = fc
    .sample(placed, { seed, numRuns: count, unbiased: true })
    .flatMap(([place, value], index) => place(`k${index}`, value));
  return `${indented(lines, '  ').join('\n')}\n`;
}
