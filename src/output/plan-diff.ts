// Two versions of one object, line by line, with no Secret's data.
import { structuredPatch } from 'diff';
import { isEqual, sortBy } from 'lodash-es';
import { objectsIn, readStream } from '../manifest/stream.ts';
import type { Hide } from '../secrets/hide.ts';
import { HIDDEN, withoutSecrets } from '../secrets/shown.ts';
import { displayYaml } from '../yaml/display.ts';
import { toJson } from '../yaml/edit/write.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';
import { printable } from './terminal.ts';

/** The search for the shortest diff is quadratic in its length. Past this, only the amounts are told. */
const MAX_EDIT_LENGTH = 4000;
/** A new CRD has thousands. */
const MAX_NEW_LINES = 200;
const CHANGED = '(hidden, changed)';
const FIRST = ['apiVersion', 'kind', 'metadata', 'name'];

export function objectDiff(before: Fields | undefined, after: Fields, hide: Hide, context: number): string[] {
  if (isEqual(before, after)) return [];
  const [old, next] = [before && hidden(before, hide), hidden(after, hide)];
  const [oldText, text] = [old && displayYaml(ordered(old)), displayYaml(ordered(marked(next, old, after, before)))];
  const lines = oldText ? changedLines(oldText, text, context) : linesOfNew(text);
  return lines.map(printable);
}

function changedLines(old: string, next: string, context: number): string[] {
  const hunks = structuredPatch('', '', old, next, '', '', { context, maxEditLength: MAX_EDIT_LENGTH })?.hunks;
  if (!hunks) return [`  … more than ${MAX_EDIT_LENGTH} lines differ`];
  return hunks.flatMap(({ lines }, index) => [
    ...(index > 0 ? ['  …'] : []),
    ...lines.map((line) => `${line.charAt(0)} ${line.slice(1)}`.trimEnd()),
  ]);
}

function linesOfNew(text: string): string[] {
  const lines = text.trimEnd().split('\n');
  const rest = lines.length - MAX_NEW_LINES;
  return [
    ...lines.slice(0, MAX_NEW_LINES).map((line) => `+ ${line}`),
    ...(rest > 0 ? [`+ … and ${rest} more lines`] : []),
  ];
}

function hidden(body: Fields, hide: Hide): Value {
  const [object] = objectsIn(readStream(toJson(body), 'the plan'));
  const shown = (value: Value): Value => {
    if (typeof value === 'string') return hide(value);
    if (Array.isArray(value)) return value.map(shown);
    return isFields(value)
      ? Object.fromEntries(Object.entries(value).map(([key, field]) => [key, shown(field)]))
      : value;
  };
  if (body.kind === 'CustomResourceDefinition') return body;
  // A Secret shows which keys it has.
  const keys = body.kind === 'Secret' &&
    isFields(body.data) && {
      data: Object.fromEntries(Object.keys(body.data).map((key) => [/^[\w.-]+$/.test(key) ? key : HIDDEN, HIDDEN])),
    };
  return shown({ ...(((object && withoutSecrets(object, object)) ?? body) as Fields), ...keys });
}

/** Says so where a value has changed in a part that is hidden. */
function marked(shown: Value, oldShown: Value | undefined, real: Value | undefined, oldReal: Value | undefined): Value {
  if (typeof shown === 'string')
    return shown === oldShown && !isEqual(real, oldReal) ? shown.replace(HIDDEN, CHANGED) : shown;
  if (typeof shown !== 'object' || shown === null) return shown;
  const at = (key: string | number): Value => {
    const [a, b, c, d] = [shown, oldShown, real, oldReal].map((each) =>
      typeof each === 'object' ? (each as Fields | null)?.[key] : undefined,
    );
    return marked(a ?? null, b, c, d);
  };
  return Array.isArray(shown)
    ? shown.map((_, index) => at(index))
    : Object.fromEntries(Object.keys(shown).map((key) => [key, at(key)]));
}

/** The server and a manifest order keys differently. */
function ordered(value: Value): Value {
  if (Array.isArray(value)) return value.map(ordered);
  if (!isFields(value)) return value;
  const keys = sortBy(Object.keys(value), [
    (key): number => (FIRST.includes(key) ? FIRST.indexOf(key) : FIRST.length),
    String,
  ]);
  return Object.fromEntries(keys.map((key) => [key, ordered(value[key] ?? null)]));
}
