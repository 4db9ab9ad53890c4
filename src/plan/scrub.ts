// Charts repeat a Secret's values in other objects, and the server may quote those.
import { sortBy, uniq } from 'lodash-es';
import { HIDDEN } from '../secrets/shown.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import { asStored } from './client-patch.ts';
import type { Facts } from './facts.ts';

export type Scrub = (text: string) => string;

/** These say where and as whom to connect, and stand openly all over a chart. */
const ADDRESS_KEY = /(?:user|name|host|port|database|db|namespace|type|region|bucket)$/i;
/** A shorter value would be found by chance. */
const MIN_LENGTH = 6;

/** Hides every value of the release's Secrets, old or new, as it is, in base64 and as in a URL. */
export function scrubberOf({ objects, hooks, leaving }: Pick<Facts, 'objects' | 'hooks' | 'leaving'>): Scrub {
  const bodies: (Fields | undefined)[] = [
    ...[...objects, ...hooks].flatMap(({ wanted, stored, live }) => [wanted, stored, live]),
    ...leaving.map(({ live }) => live),
  ];
  const names = [...objects, ...leaving].map(({ id }) => `${id.namespace}/${id.name}`).join(' ');
  const values = bodies.flatMap((body) => {
    const data = body?.kind === 'Secret' ? asStored(body).data : undefined;
    return Object.entries(isFields(data) ? data : {}).flatMap(([key, encoded]) => {
      const text =
        typeof encoded === 'string' && !ADDRESS_KEY.test(key) ? Buffer.from(encoded, 'base64').toString().trim() : '';
      return text.length < MIN_LENGTH || names.includes(text)
        ? []
        : [text, encoded as string, encodeURIComponent(text), JSON.stringify(text).slice(1, -1)];
    });
  });
  const longestFirst = sortBy(uniq(values), ({ length }) => -length);
  return (text) => longestFirst.reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
}
