// The API server is the oracle for what a schema drops from an object.
import fc from 'fast-check';
import { cloneDeep, mapValues, unset } from 'lodash-es';
import { expect, it } from 'vitest';
import { narrowings, prunedFields } from '../../src/guard/crd-pruning.ts';
import { PRESERVE, version } from '../support/data-objects.ts';
import { crd } from '../support/objects.ts';
import { useCluster } from '../support/sandbox.ts';

const cluster = useCluster('helm3');

/** A value, and any structural schema that it is valid under. Those of one `shape` are valid for the same values. */
type Shape = 'text' | { list: Shape } | { map: Shape };
const shapes = fc.letrec<{ shape: Shape }>((tie) => ({
  shape: fc.oneof(
    { maxDepth: 3 },
    fc.constant('text' as const),
    fc.record({ list: tie('shape') }),
    fc.record({ map: tie('shape') }),
    fc.record({ map: tie('shape') }),
  ),
})).shape;

function valueOf(shape: Shape): any {
  if (shape === 'text') return 'text';
  return 'list' in shape ? [valueOf(shape.list)] : { a: valueOf(shape.map), b: valueOf(shape.map) };
}

function schemasOf(shape: Shape): fc.Arbitrary<any> {
  const anything = fc.constant(PRESERVE);
  if (shape === 'text') return fc.oneof(fc.constant({ type: 'string' }), anything);
  const below = schemasOf('list' in shape ? shape.list : shape.map);
  const forms =
    'list' in shape
      ? fc.record({ type: fc.constant('array'), items: below })
      : fc
          .oneof(
            {
              arbitrary: fc.record({ properties: fc.record({ a: below, b: below }, { requiredKeys: [] }) }),
              weight: 3,
            },
            fc.record({ additionalProperties: fc.oneof(below, fc.constant(true)) }),
          )
          .map((form) => ({ type: 'object', ...form }));
  return fc.oneof(
    { arbitrary: forms, weight: 3 },
    forms.map((form) => ({ ...form, ...PRESERVE })),
    anything,
  );
}

it('drops what the API server drops, and sees a narrowing wherever something can be lost', async () => {
  const pairs = shapes.chain((shape) => fc.tuple(fc.constant(valueOf(shape)), schemasOf(shape), schemasOf(shape)));
  const cases = Object.fromEntries(fc.sample(pairs, { numRuns: 400, seed: 1 }).map((each, at) => [`case${at}`, each]));
  const { user } = cluster;
  /** The spec as the server stores it under the first or the second schema of each case. */
  const pruned = async (which: 1 | 2, spec: object) => {
    const group = `pruning-${which}.example`;
    const versions = [version('v1', { properties: mapValues(cases, which) })];
    await user.kubectl(['create', '-f', '-'], crd(group, { spec: { versions } }));
    await user.established(`widgets.${group}`);
    const widget = JSON.stringify({ apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'all' }, spec });
    return JSON.parse((await user.kubectl(['create', '--validate=false', '-o', 'json', '-f', '-'], widget)).stdout)
      .spec;
  };
  const stored = await pruned(1, mapValues(cases, 0));
  const left = await pruned(2, stored);
  let losses = 0;
  for (const [name, [, ...schemas]] of Object.entries(cases)) {
    const [live, next] = schemas.map((schema) => ({ type: 'object', properties: { [name]: schema } }));
    const object = cloneDeep({ [name]: stored[name] });
    const paths = prunedFields(object, live, next);
    for (const path of paths) unset(object, path);
    expect(object[name], JSON.stringify(schemas)).toEqual(left[name]);
    if (paths.length > 0) losses++;
    if (paths.length > 0) expect(narrowings(live, next), JSON.stringify(schemas)).not.toEqual([]);
    expect(narrowings(live, live), JSON.stringify(live)).toEqual([]);
  }
  expect(losses).toBeGreaterThan(40);
});
