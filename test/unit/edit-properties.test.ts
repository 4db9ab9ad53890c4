// Every case that is drawn is checked. PROPERTY_RUNS and PROPERTY_SEED give a longer or another run.
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { objectsIn, readStream, writeStream } from '../../src/manifest/stream.ts';
import { commentsIn, dataOf, Layout } from '../support/edited-bytes.ts';
import { editChoices, editOf, valueAt } from '../support/random-edits.ts';
import { manifest, PROPERTY_SETTINGS, styled } from '../support/styled-yaml.ts';

fc.configureGlobal(PROPERTY_SETTINGS);

const FIXED = ['apiVersion', 'kind'];

function open(text: string) {
  const parts = readStream(text, 'test');
  return { object: objectsIn(parts)[0], written: () => writeStream(parts).join('') };
}

describe('over manifests in every style', () => {
  it('an edit gives the wanted data, and touches no byte outside the edited nodes', () => {
    fc.assert(
      fc.property(styled(manifest), editChoices, fc.context(), ({ value, text }, choices, context) => {
        const edit = editOf(value, choices, FIXED);
        const { object, written } = open(text);
        const changed = edit.apply(object);
        context.log(JSON.stringify([edit.action, edit.from, edit.path, written()]));
        expect(dataOf(written())).toEqual(edit.wanted);
        if (edit.action !== 'move') expect(changed).toBe(!isDeepStrictEqual(value, edit.wanted));
        if (!changed) expect(written()).toBe(text);
        const layout = new Layout(text);
        expect(layout.firstLost(layout.changeable(edit, value), written())).toBeUndefined();
      }),
    );
  });

  it('what is copied or moved into block style keeps its comments and its spelling', () => {
    const actions = fc.constantFrom('copy', 'move') as fc.Arbitrary<'copy' | 'move'>;
    fc.assert(
      fc.property(styled(manifest), actions, fc.nat(), fc.context(), ({ value, text }, action, first, context) => {
        const { from } = editOf(value, { action, first, second: 0, value: null, whole: false }, FIXED);
        const to = first % 2 === 0 ? ['new'] : ['new', 'in', 0];
        const { object, written } = open(text);
        object[action](from!, to);
        context.log(JSON.stringify([from, written()]));
        const [before, after] = [new Layout(text), new Layout(written())];
        const moved = valueAt(value, from!);
        expect(valueAt(dataOf(written()), to)).toEqual(moved);
        const spelt = new Map(after.spellings(to, moved).map(([path, text]) => [String(path.slice(to.length)), text]));
        for (const [path, spelling] of before.spellings(from!, moved)) {
          // A document in brackets has no room for a second line of a string.
          if (before.isInBlock(['kind']) || !spelling.includes(' '))
            expect(spelt.get(String(path.slice(from!.length)))).toBe(spelling);
        }
        if (before.isInBlock(from!) && !/<<|\? /.test(before.textAt(from!))) {
          expect(commentsIn(written())).toEqual(expect.arrayContaining(commentsIn(text)));
        }
      }),
    );
  });

  it('a list that is put in another order loses no comment', () => {
    fc.assert(
      fc.property(styled(manifest), editChoices, fc.context(), ({ value, text }, choices, context) => {
        const edit = editOf(value, { ...choices, action: 'reorder', value: 1 }, FIXED);
        const { object, written } = open(text);
        edit.apply(object);
        context.log(JSON.stringify([edit.path, written()]));
        expect(dataOf(written())).toEqual(edit.wanted);
        if (edit.action === 'reorder' && !/[&*]n\d|<<|\?/.test(text))
          expect(commentsIn(written()).sort()).toEqual(commentsIn(text).sort());
      }),
    );
  });

  it('any sequence of edits gives the wanted data, and a clone taken on the way sees none of the later ones', () => {
    const sequences = fc.array(editChoices, { minLength: 2, maxLength: 6 });
    fc.assert(
      fc.property(styled(manifest), sequences, fc.context(), ({ value, text }, sequence, context) => {
        const { object, written } = open(text);
        let model = value;
        const clones = sequence.map((choices) => {
          const edit = editOf(model, choices, FIXED);
          context.log(JSON.stringify([edit.action, edit.from, edit.path]));
          edit.apply(object);
          model = edit.wanted;
          return { clone: object.clone(), text: written(), model };
        });
        context.log(JSON.stringify(written()));
        expect(object.get([])).toEqual(model);
        for (const each of clones) {
          expect(dataOf(each.text)).toEqual(each.model);
          expect(each.clone.document.render()).toBe(each.text);
        }
      }),
    );
  });

  it('any object can be set to any other', () => {
    fc.assert(
      fc.property(styled(manifest), manifest, ({ text }, wanted) => {
        const { object, written } = open(text);
        object.set([], wanted);
        expect(dataOf(written())).toEqual(wanted);
        expect(object.set([], wanted)).toBe(false);
      }),
    );
  });
});
