/** Keys and list indexes. An array, because annotation keys hold dots and slashes. */
export type Path = readonly (string | number)[];

/** In a pattern: any item of a list. */
export const EACH = -1;

export type Pattern = readonly (string | RegExp | typeof EACH)[];

/** Whether the last steps of a path fit a pattern. */
export function endsWith(path: Path, tail: Pattern): boolean {
  return tail.every((wanted, index) => {
    const step = path[path.length - tail.length + index];
    if (wanted === EACH) return typeof step === 'number';
    return typeof step === 'string' && (typeof wanted === 'string' ? step === wanted : wanted.test(step));
  });
}

/** `spec.rules[0].host`, `metadata.annotations["a.io/b"]`. */
export function formatPath(path: Path): string {
  return path
    .map((step, depth) => {
      if (typeof step === 'number') return `[${step}]`;
      if (!/^[\w$-]+$/.test(step)) return `[${JSON.stringify(step)}]`;
      return depth === 0 ? step : `.${step}`;
    })
    .join('');
}

/** The path with its indexes blanked, which is the same for every item of a list. */
export function shapeOf(path: Path): string {
  return path.map((step) => (typeof step === 'number' ? '' : step)).join('\0');
}
