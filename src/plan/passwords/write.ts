import { groupBy } from 'lodash-es';
import { someOf } from '../../findings/words.ts';
import type { Resource } from '../../fixes/resource.ts';
import type { Reader } from '../../manifest/reader.ts';
import type { Replacement } from '../../yaml/edit/edit.ts';
import type { Draw, Template } from './draws.ts';
import { BASE64, textOf } from './encodings.ts';
import { isSecret, type Place } from './places.ts';
import { pathOf } from './refusal.ts';
import { isChecksum, type Site } from './sites.ts';

/** Through the object, and with a note: a recorded edit of a ConfigMap or a variable would show the password. */
export function write(
  next: readonly Resource[],
  sites: readonly Site[],
  edits: ReadonlyMap<Place, readonly string[]>,
): void {
  const edited = sites.filter((site) => edits.has(site));
  const indexes = new Map<Reader, number>(next.map((resource, index) => [resource, index]));
  for (const [index, own] of Object.entries(groupBy(edited, ({ object }) => indexes.get(object)))) {
    const resource = next[Number(index)] as Resource;
    for (const site of own) {
      const parts = edits.get(site) ?? [];
      if (site.isEncoded) resource.object.set(site.path, BASE64.encode(parts.join('')));
      else if (parts.some((part, at) => part !== site.template[at] && /[^\w.+/=$-]/.test(part)))
        resource.object.set(site.path, textOf(parts.join('')));
      else resource.object.rewrite(site.path, replacementsOf(site, parts));
    }
    const [sums, values] = [own.filter(isChecksum), own.filter((site) => !isChecksum(site))];
    const what = isSecret(resource) ? 'value of' : 'password in';
    if (values.length > 0) {
      resource.note(`kept the release's ${what} ${someOf(values.map(pathOf))}, which the chart draws at random`);
    }
    if (sums.length > 0) resource.note(`made ${someOf(sums.map(({ name }) => name))} follow the kept passwords`);
  }
}

function replacementsOf(site: Site, parts: readonly string[]): Replacement[] {
  const template: Template = parts.length === site.template.length ? site.template : [site.text];
  let index = 0;
  return template.flatMap((part, at) => {
    const [from, to] = [textOf(typeof part === 'string' ? part : part.first), textOf(parts[at] ?? '')];
    index += from.length;
    return from === to ? [] : [{ index: index - from.length, from, to }];
  });
}

export function inText(text: string, kept: ReadonlyMap<Draw, string>): string {
  let result = text;
  for (const [{ first }, value] of [...kept].sort(([a], [b]) => b.first.length - a.first.length)) {
    if (first.length < 6) continue;
    result = result.replaceAll(textOf(first), () => textOf(value));
    result = result.replaceAll(BASE64.encode(first), () => BASE64.encode(value));
  }
  return result;
}
