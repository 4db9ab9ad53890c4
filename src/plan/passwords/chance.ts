// Two draws that hold punctuation may begin or end with the same mark, which then looks like fixed text. The text that
// the release has is a third witness: if it fits but for that one mark, the mark was drawn.
import { literalAt, type Draw, type Template } from './draws.ts';
import { areAsLong } from './encodings.ts';
import { fit } from './recall.ts';

/** The whole of a draw that the template has cut short, if it has. */
export function wholeDraw(template: Template, old: string): Draw | undefined {
  if (fit(template, old)) return undefined;
  for (const { draw, wider } of [...template.keys()].flatMap((index) => widenings(template, index))) {
    const value = fit(wider, old)?.get(wider.indexOf(draw));
    if (value !== undefined && areAsLong(value, draw.first)) return draw;
  }
  return undefined;
}

/** The template with one more character in a hole, on either side. */
function widenings(template: Template, index: number): { draw: Draw; wider: Template }[] {
  const hole = template[index];
  if (typeof hole !== 'object' || hole.kind !== 'word' || hole.source) return [];
  const [before, after] = [literalAt(template, index - 1), literalAt(template, index + 1)];
  const isRough = /[^A-Za-z\d+/=]/.test(hole.first + hole.second);
  const mayBeDrawn = (mark: string): boolean => mark === '/' || (isRough && /^[ -~]$/.test(mark));
  const widen = (left: string, right: string): { draw: Draw; wider: Template } => {
    const [head, tail] = [before.slice(0, before.length - left.length), after.slice(right.length)];
    const rest = template.slice(index + (after ? 2 : 1));
    const next = right && !tail ? (rest.shift() as Draw | undefined) : undefined;
    const [first = '', second = ''] = (['first', 'second'] as const).map(
      (side) => left + hole[side] + right + (next?.[side] ?? ''),
    );
    const draw: Draw = { first, second, kind: 'word' };
    const wider = [...template.slice(0, index - (before ? 1 : 0)), head, draw, tail, ...rest];
    return { draw, wider: wider.filter((part) => part !== '') };
  };
  const [lefts = [], rights = []] = [before.slice(-1), after.slice(0, 1)].map((mark) =>
    mayBeDrawn(mark) ? ['', mark] : [''],
  );
  return lefts.flatMap((left) => rights.map((right) => widen(left, right))).slice(1);
}
