// Writes a template with the kept values in its holes.
import { literalAt, rootsOf, type Draw, type Template } from './draws.ts';
import { escapingAt, type Evidence } from './evidence.ts';
import { refuse } from './refusal.ts';
import type { Site } from './sites.ts';

/** What means nothing special in any file format or shell. */
const HARMLESS = /^[\w.~+/=-]*$/;

export class Filler {
  constructor(
    private readonly kept: ReadonlyMap<Draw, string>,
    private readonly evidence: Evidence,
  ) {}

  keeps(draw: Draw): boolean {
    return (
      this.kept.has(draw) ||
      (draw.source?.template.some((part) => typeof part !== 'string' && this.keeps(part)) ?? false)
    );
  }

  /** The text for each part of the template. */
  partsOf(site: Site, template: Template = site.template): string[] {
    return template.map((part, index) => {
      if (typeof part === 'string') return part;
      const value = this.kept.get(part);
      if (value !== undefined) return this.spelled(site, template, index, value);
      if (!part.source || !this.keeps(part)) return part.first;
      return part.source.encoding.encode(this.partsOf(site, part.source.template).join(''));
    });
  }

  /** A password that a person once gave may hold characters that the chart's own never do. */
  private spelled(site: Site, template: Template, index: number, value: string): string {
    const draw = template[index] as Draw;
    if (template.length === 1 || draw.kind !== 'word') return value;
    const own = this.evidence
      .of(draw)
      .find((seen) => seen.site === site && [seen.value, seen.spelling].includes(value));
    const escaping = escapingAt(template, index);
    if (own && own.weight !== 'inferred') return own.spelling;
    if (escaping) return escaping.encode(value);
    const isQuoted = literalAt(template, index - 1).endsWith("'") && !/['\n]/.test(value);
    const isPair = template.length === 2 && /^[\w.-]+:$/.test(literalAt(template, 0));
    const isRough = rootsOf([draw]).some(({ first }) => !HARMLESS.test(first));
    if (own || isQuoted || isPair || isRough || HARMLESS.test(value)) return value;
    return refuse(site, "the release's password has characters that may need escaping there");
  }
}
