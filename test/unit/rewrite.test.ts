// A part of a string is replaced where it stands, whatever the style of the string and the characters of the part.
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { objectsIn, readStream, writeStream } from '../../src/manifest/stream.ts';

const STYLES = ['{a: TEXT, z: 1}', '\n  a: TEXT\n  z: 1'].flatMap((map) =>
  ['TEXT', "'TEXT'", '"TEXT"'].map((style) => map.replace('TEXT', style)),
);
const PARTS = ["a'b", "'", 'a"b', 'a\\nb', 'a: b', 'a:', 'a #b', '*a', '- a', 'a,b', 'a}', ' a', 'a\nb', 'a\x07', ''];

it.for([...STYLES, '\n  a: |-\n    TEXT\n  z: 1'])('in %j', (style) => {
  for (const text of ['OLD', 'x OLD y']) {
    for (const to of PARTS) {
      const parts = readStream(`apiVersion: v1\nkind: ConfigMap\ndata: ${style.replace('TEXT', text)}\n`, 'input');
      objectsIn(parts)[0].rewrite(['data', 'a'], [{ index: text.indexOf('OLD'), from: 'OLD', to }]);
      expect(parse(writeStream(parts).join('')).data).toEqual({ a: text.replace('OLD', to), z: 1 });
    }
  }
});
