import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { readData } from '../../src/yaml/data.ts';
import { toJson, toYaml } from '../../src/yaml/edit/write.ts';
import { outlineOf } from '../../src/yaml/read/outline.ts';
import { parseSlice } from '../../src/yaml/read/parse.ts';
import { valueOf } from '../../src/yaml/value.ts';
import { ok } from '../support/exec.ts';
import { fixup } from '../support/in-process.ts';
import { manifest, PROPERTY_SETTINGS, styled } from '../support/styled-yaml.ts';

fc.configureGlobal(PROPERTY_SETTINGS);

const read = (text: string) => readData(Buffer.from(text), 'test')[0];
const sourceOf = (text: string) => ({
  text,
  fail: (at: number, problem: string): never => expect.fail(`${problem} at ${at}`),
  hold: () => undefined,
});

describe('over manifests in every style', () => {
  it('the lazy reading equals the whole parse, and both equal the data', () => {
    let outlined = 0;
    fc.assert(
      fc.property(styled(manifest), ({ value, text }) => {
        if (outlineOf(sourceOf(text))) outlined++;
        expect(read(text)).toEqual(value);
        expect(valueOf(parseSlice(sourceOf(text), 0, text.length))).toEqual(value);
      }),
    );
    expect(outlined).toBeGreaterThan(300);
  });

  it('only the intended paths change, and a second run changes nothing', () =>
    fc.assert(
      fc.asyncProperty(styled(manifest), async ({ value, text }) => {
        const args = ['-n', 'no', '--move=team-a=1e3', '--strip-annotation=a*'];
        const { stdout } = await ok(fixup(args, text));
        const moved = (each: any): any =>
          JSON.parse(JSON.stringify(each), (_, part) =>
            typeof part === 'string' ? part.replaceAll('.team-a.svc', '.1e3.svc') : part,
          );
        const wanted = moved(value);
        Object.assign(
          wanted.metadata,
          { namespace: value.metadata.namespace ? '1e3' : 'no' },
          'labels' in value.metadata && { labels: value.metadata.labels },
        );
        for (const key of Object.keys(value.metadata.annotations ?? {}))
          if (key.startsWith('a')) delete wanted.metadata.annotations[key];
        expect(read(stdout)).toEqual(wanted);
        expect((await ok(fixup(args, stdout))).stdout).toBe(stdout);
      }),
    ));

  it('a manifest that needs no repair keeps its bytes, and one that lacks its namespace loses none', () =>
    fc.assert(
      fc.asyncProperty(styled(manifest), async ({ value, text }) => {
        const { stdout } = await ok(fixup(['-n', 'shop'], text));
        if (value.metadata.namespace) expect(stdout).toBe(text);
        else if (!('namespace' in value.metadata) && !/ \*n\d/.test(text))
          expect(stdout.replace(/(?:\r?\n *| ?, )"?namespace"?: "?shop"?/, '')).toBe(text);
      }),
    ));
});

it('any string that we write reads back the same', () => {
  const strings = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...'01789_.+-eExXoObB:~yYnN# \n\t\'"\\\x85\x7f\u2028\ufeff') }),
  );
  fc.assert(
    fc.property(strings, (text) => {
      const value = { [`${text}.`]: [text] };
      for (const written of [toYaml(value), toJson(value)]) {
        expect(read(written)).toEqual(value);
        expect(written).not.toMatch(/[\x7f-\x9f\u2028\u2029\ufeff]/);
      }
      expect(parse(toYaml(value))).toEqual(value);
    }),
  );
});
