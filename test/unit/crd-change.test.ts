// Which versions and defaults count. test/e2e/crd-pruning.test.ts holds the pruning itself against the API server's.
import { expect, it } from 'vitest';
import { reasonToStay } from '../../src/crds/apply/sharing.ts';
import { crdLosses, storageObstacle, versionsToList, type CrdChange } from '../../src/guard/crd-change.ts';
import { fields } from '../support/data-objects.ts';

/** `v1*:a,b` is the storage version, with the fields a and b. `-` is not served, and `hook` is a conversion webhook. */
function definition(text: string) {
  const words = text.split(' ');
  const versions = words
    .filter((word) => word !== 'hook')
    .map((word) => {
      const [, name, mark, names] = /^(\w+)([*-]?):(.*)$/.exec(word)!;
      return { name, served: mark !== '-', storage: mark === '*', schema: fields(...names.split(',')) };
    });
  return { versions, convertsByWebhook: words.includes('hook') };
}

function lossOf(change: CrdChange, values: object) {
  const object = { apiVersion: 'a.example/v1', kind: 'Widget', metadata: { name: 'first' }, ...values };
  const stored = { byVersion: new Map((versionsToList(change) ?? []).map((version) => [version, [object]])) };
  return [storageObstacle(change, stored) ?? [], crdLosses(change, stored)].flat().join('; ');
}

it.for([
  ['v1*:a,b', 'v1*:a', 'v1', ''],
  ['v1*:a,b', 'v1*:b', 'v1', 'Widget first (a)'],
  // A new version may have less, until objects are stored in it.
  ['v1*:a', 'v1*:a v2:b', 'v1', ''],
  ['v1*:a', 'v1:a v2*:b', 'v1', 'Widget first (a)'],
  ['v1*:a', 'v1:a v2*:b hook', 'v1', ''],
  // A client that writes through another version prunes by that one's schema.
  ['v1:a v2*:a', 'v1:b v2*:a', 'v2', 'Widget first (a)'],
  ['v1:a v2*:a', 'v1-:b v2*:a', 'v2', ''],
  ['v1:a v2*:b', 'v2*:b', 'v1 v2', 'Widget first (a)'],
  ['v1:a v2*:b hook', 'v2*:b', 'v1 v2', ''],
  ['v1*:a v2:a', 'v2*:a', 'v1', 'the storage version v1'],
  ['v1*:a v2:a hook', 'v1*:a v2:a', 'v1', 'the conversion webhook'],
  ['v1*:a v2beta1:a hook', 'v1*:a', 'v1', 'the conversion webhook'],
  ['v1beta1:a v1*:a hook', 'v1*:a', 'v1', ''],
])('from %s to %s, stored in %s, an object with a loses: %s', ([live, next, stored, wanted]) => {
  const change = { live: definition(live), next: definition(next), storedVersions: stored.split(' ') };
  expect(lossOf(change, { a: 'value' })).toEqual(wanted ? expect.stringContaining(wanted) : '');
});

it('lists nothing where the CRD only grows', () => {
  const change = { live: definition('v1*:a'), next: definition('v1*:a,b v2:c'), storedVersions: ['v1'] };
  expect(versionsToList(change)).toBeUndefined();
});

it('takes no default that the server filled in for a value of the object', () => {
  const [live, next] = [definition('v1*:a'), definition('v1*:a')];
  const tuning = { type: 'object', default: {}, properties: { size: { type: 'integer', default: 3 } } };
  Object.assign(live.versions[0].schema.properties, { tuning });
  const change = { live, next, storedVersions: ['v1'] };
  expect(lossOf(change, { tuning: { size: 3 } })).toBe('');
  expect(lossOf(change, { tuning: { size: 4 } })).toContain('(tuning)');
});

it.for([
  ['shop 1.10.0', { version: '1.9.0' }, 'is newer'],
  ['shop 1.0.0', { version: '1.0.0-rc.1' }, 'is newer'],
  ['shop v1.2', { version: '1.1.9' }, 'is newer'],
  ['shop 1.0.0-rc.1', { version: '1.0.0' }, undefined],
  ['shop 1.0.0', { isFirstInstall: true }, undefined],
  ['other 0.1.0', { isFirstInstall: true }, 'another chart'],
  ['other 9.0.0', {}, undefined],
  ['other 0.1.0', { narrows: true }, 'has more'],
  [undefined, { isFirstInstall: true }, 'unknown origin'],
  [undefined, { narrows: true, previousVersion: '0.9.0' }, undefined],
  [undefined, { previousVersion: '2.0.0' }, 'had the newer chart'],
] as const)('a CRD that %s wrote, met with %j, stays since: %s', ([stamp, facts, wanted]) => {
  const { version = '1.0.0', narrows = false, ...rest } = facts as any;
  const live: any = { metadata: { annotations: { 'helm-fixup/written-by': stamp } } };
  const origin = { kind: 'folder', chart: { name: 'shop', version }, isFirstInstall: false, ...rest };
  expect(reasonToStay('widgets', live, origin, narrows)?.reason).toEqual(wanted && expect.stringContaining(wanted));
});
