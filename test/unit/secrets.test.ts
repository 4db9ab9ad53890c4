import { expect, it } from 'vitest';
import { reported } from '../support/in-process.ts';
import { configMap, object, stream } from '../support/objects.ts';

const WORD = 'hunter2';
const ENCODED = Buffer.from(WORD).toString('base64');
/** A move edits it, so a report would have it as `before` and `after`. */
const HOST = `${WORD}@db.old.svc`;

const secret = (more: object = { stringData: { url: HOST } }) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'key' },
  ...more,
});
const wrapper = (spec: object) => object('a.example/v1', 'Wrapper', 'outer', { spec });
const plain = object('v1', 'Secret', 'key', { data: { password: ENCODED } });
const annotated = (annotations: object) => configMap({ name: 'other', annotations });

const INPUTS = {
  'inside another object': wrapper({ manifest: secret() }),
  'in a list inside another object': wrapper({ objects: [secret({ data: { url: HOST } })] }),
  "in a policy's rule": wrapper({ generate: { kind: 'Secret', name: 'key', data: { data: { url: HOST } } } }),
  'as a template with no kind': wrapper({ templates: [{ name: 'key', stringData: { url: HOST } }] }),
  'in a kind that makes Secrets': object('a.example/v1', 'ClusterSecret', 'key', { data: { url: HOST } }),
  'as YAML in a string': configMap('other', { 'key.yaml': `kind: Secret\ndata:\n  url: ${HOST}\n` }),
  'as JSON in an annotation of another object': annotated({ original: JSON.stringify(secret()) }),
  'in any annotation of its own': object('v1', 'Secret', { name: 'key', annotations: { note: HOST } }),
  'copied into an annotation of another object': stream(annotated({ note: HOST }), plain),
  'copied there in base64': stream(annotated({ note: `${ENCODED} db.old.svc` }), plain),
  'copied there from a nested Secret': stream(annotated({ note: HOST }), wrapper({ manifest: secret() })),
  'copied into a variable': stream(wrapper({ env: [{ name: 'URL', value: HOST }] }), plain),
  'copied into a label of the Namespace': stream(
    object('v1', 'Namespace', { name: 'shop', labels: { a: WORD } }),
    plain,
  ),
  'with its kind in lower case': object('v1', 'secret', 'key', { stringData: { url: HOST } }),
  'with a wrong group': object('core/v1', 'Secret', 'key', { data: { url: HOST } }),
  'with its data under metadata': object('v1', 'Secret', { name: 'key', stringData: { url: HOST } }),
  'with its data under its labels': object('v1', 'Secret', { name: 'key', labels: { data: { url: HOST } } }),
  'with its data not indented': object('v1', 'Secret', 'key', { stringData: null, url: HOST }),
  'with its data as a list': object('v1', 'Secret', 'key', { stringData: [HOST] }),
  'with a value run into its key': object('v1', 'Secret', { name: 'key', annotations: { [`password:${WORD}`]: null } }),
  'in a comment beside a nested one': `${wrapper({ manifest: secret() })}# was ${WORD}\n`,
  'as the password of a URL': configMap('other', { url: `postgres://app:${HOST}` }),
};

const check = (input: string, ...more: string[]) =>
  reported(['check', '--diff', '-n', 'shop', '--move=old', '--drop-namespace', ...more], input);

it.for(Object.entries(INPUTS))("no output shows a Secret's data %s", async ([, input]) => {
  for (const more of [[], ['--drop=*/*'], ['--strip-annotation=*']]) {
    const { stdout, stderr, findings } = await check(input, ...more);
    expect(stdout).toContain('@@');
    expect(stdout + stderr + JSON.stringify(findings)).not.toMatch(new RegExp(`${WORD}|${ENCODED}`));
  }
});

it('no warning tells that a password is the name of the old namespace', async () => {
  const { warnings } = await check(object('v1', 'Secret', 'key', { stringData: { password: 'old' } }));
  expect(warnings).toEqual([]);
});

it.for([
  ['a reference to a Secret', wrapper({ ref: { kind: 'Secret', name: 'key', namespace: 'old' } })],
  ["a cloud's kind of that name", object('cloud.example/v1', 'Secret', 'key', { spec: { ref: { namespace: 'old' } } })],
  ['a URL with a variable for its password', configMap('other', { url: 'db://app:$(PASSWORD)@db.old.svc' })],
  [
    "an object's name that a Secret holds too",
    stream(
      annotated({ host: 'db.old.svc' }),
      object('v1', 'Secret', { name: 'db.old', namespace: 'shop' }, { stringData: { host: 'db.old' } }),
    ),
  ],
])('%s is shown', async ([, input]) => {
  const { stdout, changes } = await check(input);
  expect(changes.find(({ fix }) => fix === 'move-namespace').before).toContain('old');
  expect(stdout).toMatch(/^-.*old/m);
});

it('a document that cannot be read whole is left out of the diff', async () => {
  const { stdout } = await check(`${configMap('other')}rest: {kind: Secret, password: ${WORD}, a: [}\n`);
  expect(stdout).not.toContain(WORD);
});
