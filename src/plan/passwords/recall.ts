// Reads, from the text that a place has now, what stands where the new text has a draw.
import { escapeRegExp } from 'lodash-es';
import { holesOf, literalAt, type Draw, type Template } from './draws.ts';
import { areAsLong, isBinary } from './encodings.ts';
import { BCRYPT, PEM, URL_USER } from './shapes.ts';

export interface Recalled {
  /** By the index of the hole in the template. */
  readonly found: ReadonlyMap<number, string>;
  /** Whether the fixed text is the same all through, so that no finding rests on a label. */
  readonly fits: boolean;
  /** Values under a hole's label that could not be told to be its own. */
  readonly doubts: readonly string[];
}

interface Candidate {
  readonly start: number;
  readonly text: string;
}

const PLAIN_WORD = /^[\w+/.~%!*^@#$-]+=*$/;
const VARIABLE = /^(?:\$[{(]|\$[A-Z_]+$|\{\{|%\()/;
/** The key before a value on its line: `password = "`, `"token": "`, `requirepass `, `<secret>`. */
const LABEL = /([\w.-]{1,64})["']?[ \t]*(?:[:=>]|=>)?[ \t]*["']?$/;
/** A user's name as the field just before a value's own. */
const USER = /\b(?:user(?:name)?|login)["']?\s*[:=]\s*["']?([\w.@-]+)[\s"',;]+[\w.-]+["']?\s*[:=]\s*["']?$/i;

export function recall(template: Template, old: string): Recalled {
  const found = fit(template, old);
  return found ? { found, fits: true, doubts: [] } : byLabels(template, old);
}

function shapeOf(draw: Draw): RegExp | undefined {
  return { pem: PEM, salted: BCRYPT, word: undefined, clock: undefined }[draw.kind];
}

export function fit(template: Template, old: string): Map<number, string> | undefined {
  const [only] = template;
  if (template.length === 1 && typeof only === 'object' && only.kind === 'word') {
    const isCompound = !isBinary(old) && /\n.|:\/\//.test(old) && old.length !== only.first.length;
    return old === '' || (isCompound && !only.source) ? undefined : new Map([[0, old]]);
  }
  const found = new Map<number, string>();
  let at = 0;
  for (const [index, part] of template.entries()) {
    const text = typeof part === 'string' ? part : fillOf(template, index, part, old.slice(at));
    if (text === undefined || !old.startsWith(text, at)) return undefined;
    if (typeof part !== 'string') found.set(index, text);
    at += text.length;
  }
  return at === old.length ? found : undefined;
}

function fillOf(template: Template, index: number, draw: Draw, rest: string): string | undefined {
  const shape = shapeOf(draw);
  if (shape) return new RegExp(`^${shape.source}`).exec(rest)?.[0];
  const [after, isLast] = [literalAt(template, index + 1), index === template.length - 1];
  const { length } = draw.first;
  const isAsLong = isLast ? rest.length === length : rest.startsWith(after, length);
  const text = rest.slice(0, isAsLong ? length : isLast ? undefined : Math.max(rest.indexOf(after), 0));
  const isEnclosed = /^["'@]/.test(after) && !text.includes(after.charAt(0));
  const isOneValue = isAsLong || isEnclosed || PLAIN_WORD.test(text);
  return text !== '' && isOneValue && !text.includes('\n') && !VARIABLE.test(text) ? text : undefined;
}

/** The chart has changed the text around the draws. A value counts where its label and its section are the hole's. */
function byLabels(template: Template, old: string): Recalled {
  const pieces = template.map((part) => (typeof part === 'string' ? part : part.first));
  const text = pieces.join('');
  const textBefore = (index: number): string => pieces.slice(0, index).join('');
  const pairs = template.flatMap((part, index) => {
    if (typeof part === 'string') return [];
    const [before, after] = [textBefore(index), pieces.slice(index + 1).join('')];
    return candidatesFor(part, before, after, old)
      .filter(({ text: value, start: at }) => !VARIABLE.test(value) && !isStillThere(text, old, at, value))
      .map((candidate) => ({
        ...candidate,
        index,
        isWhole: isWhole(part, before, after, old, candidate),
        isSameSection: URL_USER.test(lastLineOf(before)) || haveSameOwner(before, old.slice(0, candidate.start)),
        score: likenessOf(before, after, old, candidate),
      }));
  });
  const near = pairs.filter((pair) => pair.isWhole && pair.isSameSection);
  const sure = near.filter((pair) =>
    near.every((rival) => {
      const agrees = template[rival.index] === template[pair.index] && rival.text === pair.text;
      return agrees || (rival.index !== pair.index && rival.start !== pair.start) || rival.score < pair.score;
    }),
  );
  const doubts = pairs.filter((pair) => !sure.some(({ text: value }) => value === pair.text));
  const found = new Map(sure.map((pair) => [pair.index, pair.text]));
  if (found.size === holesOf(template).length) return { found, fits: false, doubts: [] };
  const unread = template.flatMap((part, index) => {
    if (typeof part === 'string' || found.has(index)) return [];
    const isOpen = isRough(part) || textBefore(index).endsWith('/');
    return isOpen ? unreadLines(textBefore(index), text, old) : [];
  });
  return { found, fits: false, doubts: [...doubts.map((pair) => pair.text), ...unread] };
}

/** As `randAscii` draws. Nothing shows where such a value begins or ends. */
function isRough({ kind, first, second }: Draw): boolean {
  return kind === 'word' && /[^\w+/=%.~-]/.test(first + second);
}

/** A hole with no sure value is no new password if the last word before it stood in the old text as often. */
function unreadLines(before: string, text: string, old: string): string[] {
  const word = lastLineOf(before)
    .match(/[A-Za-z]{3,}/g)
    ?.at(-1);
  if (!word) return [];
  const [, ...rests] = old.split(word);
  return rests.length < text.split(word).length - 1 ? [] : rests.map((rest) => word + rest.replace(/\n.*/s, ''));
}

/** Whether a value has the hole's own bounds. A mark that both draws have by chance shifts those. */
function isWhole(draw: Draw, before: string, after: string, old: string, { start, text }: Candidate): boolean {
  const bounds = `${before.at(-1) ?? ''}${after[0] ?? '\n'}`;
  const areBoundsAlike = bounds === `${old[start - 1] ?? ''}${old[start + text.length] ?? '\n'}`;
  if (isRough(draw)) return areAsLong(text, draw.first) && (areBoundsAlike || /^(["'])\1$/.test(bounds));
  return draw.kind !== 'word' || areBoundsAlike || !/[/._~-]/.test(bounds);
}

function lastLineOf(text: string): string {
  return text.slice(Math.max(text.lastIndexOf('\n') + 1, text.length - 512));
}

/** A value that the new text has too, under the same label, is a fixed one. */
function isStillThere(text: string, old: string, start: number, value: string): boolean {
  return text.includes((LABEL.exec(lastLineOf(old.slice(0, start)))?.[0] ?? '') + value);
}

function candidatesFor(draw: Draw, before: string, after: string, old: string): Candidate[] {
  const line = lastLineOf(before);
  const all = (pattern: string): Candidate[] =>
    [...old.matchAll(new RegExp(pattern, 'g'))].map(({ 0: whole, index, groups }) => {
      const text = groups?.value ?? whole;
      return { start: index + whole.length - text.length, text };
    });
  const shape = shapeOf(draw);
  if (shape)
    return all(shape.source).filter(({ text }) => draw.kind !== 'pem' || text.startsWith(draw.first.slice(0, 22)));
  const user = URL_USER.exec(line)?.[0];
  if (user) return all(`${escapeRegExp(user)}(?<value>[^\\s@]+)(?=@)`);
  const label = LABEL.exec(line)?.[1];
  if (!label) return [];
  const asLong = `.{${draw.first.length}}(?=${after === '' || after.startsWith('\n') ? '\\n|$' : escapeRegExp(after.charAt(0))})`;
  const lead = line.slice(line.lastIndexOf(label));
  const exact = isRough(draw) ? all(`(?<![\\w.-])${escapeRegExp(lead)}(?<value>${asLong})`) : [];
  if (exact.length > 0 && !/["']$/.test(lead)) return exact;
  const value = [
    '(?<=")(?:[^"\\\\\\n]|\\\\.)+(?=")',
    "(?<=')[^'\\n]+(?=')",
    ...(/[^\w+/=-]/.test(draw.first) ? [asLong] : []),
    `[^\\s"',;&<>{}[\\]:=|][^\\s"',;&<}]*(?![^\\s"',;&<}])`,
  ].join('|');
  return all(`(?<![\\w.-])${escapeRegExp(label)}["']?(?:[ \\t]*(?:=>|[:=>])[ \\t]*|[ \\t]+)["']?(?<value>${value})`);
}

/** Given the text before each of two values: whether they follow one user's name, or else stand in one section. */
function haveSameOwner(one: string, other: string): boolean {
  const [user, otherUser] = [one, other].map((before) => USER.exec(before.slice(-256))?.[1]);
  return (user !== undefined && user === otherUser) || sectionOf(one) === sectionOf(other);
}

/** The line that a value's line is indented under, or else the last `[section]`. */
function sectionOf(before: string): string {
  const lines = before.split('\n');
  const indent = (lines.pop() ?? '').search(/\S|$/);
  const isAbove = (line: string): boolean => /^\s*[^\s#;]/.test(line) && line.search(/\S/) < indent;
  const section = lines.findLast((line) => isAbove(line) || /^\s*\[.+\]\s*$/.test(line)) ?? '';
  return section.replace(/\W+/g, '');
}

/** How many bytes are the same on both sides of the value. */
function likenessOf(before: string, after: string, old: string, { start, text }: Candidate): number {
  let [left, right] = [0, 0];
  while (left < start && before.at(-1 - left) === old[start - 1 - left]) left++;
  while (right < after.length && after[right] === old[start + text.length + right]) right++;
  return left + right;
}
