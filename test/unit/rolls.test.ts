import { merge } from 'lodash-es';
import { expect, it } from 'vitest';
import { rollingWorkloads } from '../../src/plan/rolls.ts';

const id = { apiVersion: 'apps/v1', kind: 'StatefulSet', namespace: 'shop', name: 'db' };
const withImage = (image: string) => ({ spec: { template: { spec: { containers: [{ image }] } } } });
const BEFORE = merge({ spec: { replicas: 2 } }, withImage('one'));
const NEW = withImage('two');
const LABELLED = { spec: { template: { metadata: { labels: { app: 'db' } } } } };
const replace = { do: 'replace', id, uid: '', why: '' };
const handOver = { ...replace, handOver: {}, successor: merge({}, BEFORE, LABELLED) };

it.for<[string, object[], object[], boolean]>([
  ['a new image', [NEW], [], true],
  ['more replicas', [{ spec: { replicas: 3 } }], [], false],
  ['a new image, scaled to none', [NEW, { spec: { replicas: 0 } }], [], false],
  ['a new image, paused', [NEW, { spec: { paused: true } }], [], false],
  ['a new image under OnDelete', [NEW, { spec: { updateStrategy: { type: 'OnDelete' } } }], [], false],
  ['a partition above every pod', [NEW, { spec: { updateStrategy: { rollingUpdate: { partition: 2 } } } }], [], false],
  ['a partition below a pod', [NEW, { spec: { updateStrategy: { rollingUpdate: { partition: 1 } } } }], [], true],
  ['being made anew', [], [replace], true],
  ['a hand-over that labels the running pods', [LABELLED], [handOver], false],
  ['a hand-over and a new image', [LABELLED, NEW], [handOver], true],
  ['a step that restarts the pods', [], [{ do: 'patch', id, body: LABELLED }], true],
])('%s', ([, edits, steps, rolls]) => {
  const change = { id, action: 'update', before: BEFORE, after: merge({}, BEFORE, ...edits) } as const;
  expect(rollingWorkloads([change], steps as any)).toEqual(rolls ? [id] : []);
});
