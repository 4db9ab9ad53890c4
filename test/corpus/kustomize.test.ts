// Generated patches over real objects, beside the real kustomize. PATCH_BATCHES and PATCH_SEED give a longer or another run.
import { isEqual, once } from 'lodash-es';
import { afterAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { PatchMaker } from '../support/generated-patches.ts';
import { differences, kubectlReads, type Difference } from '../support/kubectl-reading.ts';
import { identityOf, objectsOf, runKustomize, runOurs, withListsSorted } from '../support/kustomize.ts';
import { stream } from '../support/objects.ts';
import { CAPTURES } from './captures.ts';

const BATCHES = Number(process.env.PATCH_BATCHES ?? 10);
const SEED = Number(process.env.PATCH_SEED ?? 1);
const OBJECTS_A_BATCH = 50;
const MARKER = 'postrenderer.helm.sh/postrender-filename';
/** kustomize has no merge keys for these. */
const UNKNOWN_VERSION = /^apiVersion: "?(?:extensions|apps)\/v1beta/m;

const pool = once(() => {
  const documents = CAPTURES.flatMap(({ read }) => read().split(/^---.*\n/m)).filter(
    (text) => text.length < 20_000 && /^kind:/m.test(text) && !UNKNOWN_VERSION.test(text),
  );
  const hasPods = (text: string) => /^\s+containers:/m.test(text);
  return { workloads: documents.filter(hasPods), others: documents.filter((text) => !hasPods(text)) };
});

/** Half are workloads, which have most of the lists that merge. */
function documentsFor(maker: PatchMaker) {
  const chosen = new Map<string, string>();
  for (let tries = 0; tries < 10 * OBJECTS_A_BATCH && chosen.size < OBJECTS_A_BATCH; tries++) {
    const text = maker.pick(maker.chance(0.5) ? pool().workloads : pool().others);
    try {
      const { kind, metadata } = parse(text, { logLevel: 'error' });
      if (metadata.name && !kind.endsWith('List')) chosen.set(`${kind}/${metadata.name}`, text.replace(/\n?$/, '\n'));
    } catch {
      // A repeated key, which kustomize refuses too.
    }
  }
  return [...chosen.values()];
}

/** kustomize drops a key with no value or makes it an empty list, and drops empty annotations. To Kubernetes all are absent. */
function isOnlyEmptiness({ path, before: ours, after: theirs }: Difference, text: string) {
  const isEmptyInInput = new RegExp(`[ \\n]${path.at(-1)}:\\s*(#.*)?$`, 'm').test(text);
  if (theirs !== undefined) return ours === null && isEqual(theirs, []) && /ontainers|^volume/.test(`${path.at(-1)}`);
  if (path.join() === 'metadata,annotations') return Object.keys(ours ?? {}).length === 0;
  return ours === null && isEmptyInInput;
}

/** Under a JSON Patch, kustomize adds a time to an unquoted date. */
const isOnlyDate = ({ before: ours, after: theirs }: Difference) => theirs === `${ours}T00:00:00Z`;

/** The objects that kustomize changes under a patch that says nothing, such as those with two `env` entries of a name. */
async function mangledBy(input: string, objects: any[], documents: string[]) {
  const idle = { target: { name: '.*' }, patch: 'kind: Any\nmetadata: {name: any}' };
  const theirs = await objectsOf(runKustomize(input, { patches: [idle] }));
  const byId = new Map(theirs.map((object) => [identityOf(object), object]));
  return objects.map((object, index) =>
    differences(object, byId.get(identityOf(object))).some((each) => !isOnlyEmptiness(each, documents[index])),
  );
}

function transformersFor(maker: PatchMaker, objects: any[]) {
  const images = JSON.stringify(objects).match(/(?<="image":")[\w./-]+/g) ?? [];
  const changes = [{ newTag: '9.9' }, { newName: 'mirror.example/x' }, { digest: `sha256:${'a'.repeat(64)}` }];
  return {
    images: maker
      .shuffled(images)
      .slice(0, 6)
      .map((name) => ({ name, ...maker.pick(changes), ...maker.pick(changes) })),
    labels: [{ pairs: { team: 'web' }, includeSelectors: maker.chance(0.5), includeTemplates: maker.chance(0.5) }],
    commonAnnotations: { owner: 'yes' },
    replicas: objects
      .filter(({ kind }) => kind === 'Deployment')
      .map(({ metadata }) => ({ name: metadata.name, count: 5 })),
  };
}

describe.runIf(CAPTURES.length > 0)('beside kustomize', () => {
  const totals = { patches: 0, objects: 0, leftOut: 0 };
  afterAll(() => console.log(`seed ${SEED}: ${JSON.stringify(totals)}`));

  it.for(Array.from({ length: BATCHES }, (_, index) => index))('batch %i gives the same data', async (batch) => {
    const maker = new PatchMaker(Math.imul(SEED * 100_003 + batch, 0x9e3779b1));
    const drawn = documentsFor(maker);
    const read = await kubectlReads(stream(...drawn));
    const mangled = await mangledBy(stream(...drawn), read, drawn);
    const [documents, objects] = [drawn, read].map((list) => list.filter((_, index) => !mangled[index]));
    expect(objects.length).toBeGreaterThan(0.8 * drawn.length);
    const own = objects.map((object) => maker.entryFor(object));
    const wide = objects.slice(0, 5).map((object) => maker.wideEntryFrom(object));
    const textOf = new Map(objects.map((object, index) => [identityOf(object), documents[index]]));
    const patchOf = new Map(objects.map((object, index) => [identityOf(object), own[index].patch]));

    // Under `images`, kustomize stops at the `volumes` of a PodSecurityPolicy.
    const butPolicies = documents.filter((_, index) => objects[index].kind !== 'PodSecurityPolicy');

    for (const [input, fields] of [
      [stream(...documents), { patches: [...own, ...wide] }],
      [stream(...butPolicies), transformersFor(maker, objects)],
    ] as const) {
      const [ours, theirs] = await Promise.all([runOurs, runKustomize].map((run) => objectsOf(run(input, fields))));
      expect(ours.map(identityOf)).toEqual(theirs.map(identityOf));
      ours.forEach((object, index) => {
        const id = identityOf(object);
        const found = differences(withListsSorted(object), withListsSorted(theirs[index])).filter(
          (each) => !isOnlyEmptiness(each, textOf.get(id)) && !isOnlyDate(each),
        );
        expect
          .soft(
            found.map((each) => JSON.stringify(each)),
            `${id}\n${'patches' in fields ? patchOf.get(id) : ''}`,
          )
          .toEqual([]);
        expect(object.metadata.annotations?.[MARKER] !== undefined).toBe(textOf.get(id).includes(MARKER));
      });
    }
    totals.patches += own.length + wide.length;
    totals.objects += objects.length;
    totals.leftOut += drawn.length - objects.length;
  });
});
