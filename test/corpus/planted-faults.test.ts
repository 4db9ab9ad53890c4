// Plants each kind of fault in valid objects of the captures. --conform must give the valid object back.
import fc from 'fast-check';
import { cloneDeep, set, uniqBy } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { DEFAULT_FIXES } from '../../src/fixes/index.ts';
import { builtInSchema } from '../../src/kubernetes/schemas/index.ts';
import { Schema } from '../../src/kubernetes/schemas/schema.ts';
import { readData } from '../../src/yaml/data.ts';
import { ok } from '../support/exec.ts';
import { fixup, reported } from '../support/in-process.ts';
import { stream } from '../support/objects.ts';
import { CAPTURES, readableCaptures } from './captures.ts';

const RUNS = Number(process.env.PLANTED_RUNS ?? 40);
const ARGS = ['-n', 'team-a', '--conform', ...DEFAULT_FIXES.map((fix) => `--skip=${fix}`)];
/** Larger ones are more of the same CRD schemas, and take long to read and to write out. */
const LARGEST_CAPTURE = 2_000_000;
const LARGEST_OBJECT = 30_000;
const LARGEST_CRD = 150_000;

/** A place in a valid object. `crd` is given for a custom resource. */
interface Site {
  object: any;
  crd: any;
  path: (string | number)[];
  value: any;
  schema: Schema;
}

function* sitesIn(site: Site): Generator<Site> {
  yield site;
  const { value, schema, path } = site;
  if (typeof value !== 'object' || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    const step = Array.isArray(value) ? Number(key) : key;
    const below = schema.name === 'JSONSchemaProps' && key === 'items' ? schema : schema.child(step);
    if (below && !(site.crd && key === 'metadata'))
      yield* sitesIn({ ...site, path: [...path, step], value: child, schema: below });
  }
}

/** JSON cannot write the few objects that hold a number beyond 2^53. */
function isUsable(object: any, largest: number) {
  let isExact = true;
  const text = JSON.stringify(object, (_, value) => (typeof value === 'bigint' ? (isExact = false) : value));
  return isExact && text.length < largest && object?.metadata?.name;
}

const sites: Site[] = [];
for (const { name, read } of readableCaptures().filter((each) => !each.name.includes('.helm4.'))) {
  const text = read();
  if (text.length > LARGEST_CAPTURE) continue;
  const objects: any[] = readData(Buffer.from(text), name).filter((each) => isUsable(each, LARGEST_CRD));
  for (const object of objects.filter((each) => isUsable(each, LARGEST_OBJECT))) {
    const crd = objects.find(
      ({ spec }) => spec?.names?.kind === object.kind && object.apiVersion.startsWith(spec.group),
    );
    const version = crd?.spec.versions?.find(({ name }: any) => object.apiVersion.endsWith(`/${name}`));
    const custom = crd?.apiVersion === 'apiextensions.k8s.io/v1' && version?.schema.openAPIV3Schema;
    const schema = custom ? new Schema(custom) : builtInSchema(object.apiVersion, object.kind);
    if (!schema) continue;
    // One of each kind of place in an object is enough.
    const found = [...sitesIn({ object, crd, path: [], value: object, schema })];
    sites.push(...uniqBy(found, ({ path }) => path.slice(-3).join()));
  }
}

const isStruct = ({ schema, value }: Site) => Boolean(value && schema.properties && !schema.additionalProperties);
const isClosed = (site: Site) => isStruct(site) && !site.schema.preservesUnknownFields;
const isFilledList = ({ value }: Site) => Array.isArray(value) && value.length > 0;
const is = (name: string) => (site: Site) => site.schema.name === name && Boolean(site.value);
const endsIn = ({ path }: Site, ...tail: string[]) => path.slice(-tail.length).join() === tail.join();
const unsetField = ({ schema, value }: Site) =>
  [...schema.properties!].find(([key, field]) => !(key in value) && !field.nullable && key !== 'metadata')?.[0];

interface Fault {
  at: (site: Site) => boolean;
  /** What stands at the site in the faulty object. */
  planted: (site: Site) => unknown;
  /** What stands there in the valid one, where the capture's own value will not do. */
  valid?: (site: Site) => unknown;
}

const FAULTS: Record<string, Fault> = {
  'an undeclared field': {
    at: (site) => isClosed(site) && !site.crd && site.schema.name !== 'JSONSchemaProps',
    // With no cluster, a name that a later Kubernetes could give a field would stay.
    planted: ({ value }) => ({ stray_field: { below: [1] }, ...value }),
  },
  "an undeclared field in a CRD's schema": {
    at: is('JSONSchemaProps'),
    planted: ({ value }) => ({ ...value, strayField: { type: 'string' } }),
  },
  'an undeclared field in a custom resource': {
    at: (site) => isClosed(site) && site.crd,
    planted: ({ value }) => ({ ...value, strayField: 'x' }),
  },
  'a null in a custom resource': {
    at: (site) => site.crd && isStruct(site) && unsetField(site) !== undefined,
    planted: (site) => ({ ...site.value, [unsetField(site)!]: null }),
  },
  'a null list item': {
    at: (site) => isFilledList(site) && site.schema.listMapKeys !== undefined,
    planted: ({ value }) => [null, ...value, null],
  },
  'a number or boolean for a string': {
    at: ({ schema, value }) => schema.type === 'string' && /^(?:[1-9]\d{0,8}|true|false)$/.test(value),
    planted: ({ value }) => JSON.parse(value),
  },
  'a number or boolean in quotes': {
    at: ({ schema, value }) => /integer|boolean/.test(schema.type ?? '') && /number|boolean/.test(typeof value),
    planted: ({ value }) => String(value),
  },
  'a variable twice': {
    at: (site) =>
      isFilledList(site) &&
      site.schema.items?.name === 'EnvVar' &&
      !/"optional":true|\$\(/.test(JSON.stringify(site.value)),
    planted: ({ value }) => [{ name: value.at(-1).name, value: 'overridden' }, ...value],
  },
  'a port twice': {
    at: (site) => isFilledList(site) && site.schema.items?.name === 'ContainerPort',
    planted: ({ value }) => [...value, { ...value[0], name: value[0].name && 'second-name' }],
  },
  'a mount, a volume or a Service port twice': {
    at: (site) => isFilledList(site) && /^(?:VolumeMount|Volume|ServicePort)$/.test(site.schema.items?.name ?? ''),
    planted: ({ value }) => [...value, value[0]],
  },
  'the rules of an aggregated role': {
    at: (site) => is('ClusterRole')(site) && site.value.aggregationRule,
    planted: ({ value }) => ({ ...value, rules: [] }),
  },
  'an empty caBundle': {
    at: (site) => is('WebhookClientConfig')(site) && !site.value.caBundle,
    planted: ({ value }) => ({ ...value, caBundle: '' }),
  },
  'a + in a label or selector': {
    at: (site) =>
      Boolean(site.value) && !site.crd && (endsIn(site, 'metadata', 'labels') || endsIn(site, 'matchLabels')),
    valid: ({ value }) => ({ ...value, build: '1.2.3_abc' }),
    planted: ({ value }) => ({ ...value, build: '1.2.3+abc' }),
  },
  'a long label': {
    at: (site) => Boolean(site.value) && endsIn(site, 'metadata', 'labels'),
    valid: ({ value }) => ({ ...value, long: 'a'.repeat(62) }),
    planted: ({ value }) => ({ ...value, long: `${'a'.repeat(62)}-tail` }),
  },
  'a CA injection with no namespace': {
    at: (site) => endsIn(site, 'cert-manager.io/inject-ca-from') && site.value.startsWith('team-a/'),
    planted: ({ value }) => value.slice('team-a/'.length),
  },
  'a successThreshold that is not 1': {
    at: (site) => Boolean(site.value) && !site.crd && (endsIn(site, 'livenessProbe') || endsIn(site, 'startupProbe')),
    valid: ({ value }) => ({ ...value, successThreshold: 1 }),
    planted: ({ value }) => ({ ...value, successThreshold: 3 }),
  },
};

function withValue({ object, path }: Site, value: unknown) {
  return path.length === 0 ? value : set(cloneDeep(object), path, value);
}

async function expectRepaired(faulty: unknown[], valid: unknown[], asJson: boolean) {
  const write = (data: unknown) =>
    asJson ? `${JSON.stringify(data)}\n` : stringify(data, { version: '1.1', aliasDuplicateObjects: false });
  const read = (text: string) => readData(Buffer.from(text), 'output');
  const wanted = stream(...valid.map(write));
  // A few of the captures' objects have a fault of their own.
  fc.pre((await fixup(ARGS, wanted)).stdout === wanted);
  const { stdout, warnings } = await ok(reported(ARGS, stream(...faulty.map(write))));
  expect(read(stdout)).toEqual(read(wanted));
  expect(warnings.map(({ fix }) => fix)).toContain(faulty.length > valid.length ? 'drop-repeated-objects' : 'conform');
}

function forSomeOf(places: Site[], test: (site: Site, asJson: boolean) => Promise<void>) {
  expect(places.length, 'places for this fault').toBeGreaterThan(0);
  const property = fc.asyncProperty(fc.nat(places.length - 1), fc.boolean(), (at, asJson) => test(places[at], asJson));
  return fc.assert(property, { seed: 1, numRuns: RUNS, endOnFailure: true, unbiased: true });
}

/** The places are found with our own reader and schemas. So in a large set, finding none is a failure. */
const isLargeSet = CAPTURES.length >= 400;

describe.runIf(isLargeSet || sites.length > 0)('--conform takes out a planted fault', () => {
  for (const [name, { at, planted, valid }] of Object.entries(FAULTS)) {
    const places = sites.filter(at);
    it.runIf(isLargeSet || places.length > 0)(name, () =>
      forSomeOf(places, (site, asJson) => {
        const beside = site.crd ? [site.crd] : [];
        const wanted = withValue(site, valid ? valid(site) : site.value);
        return expectRepaired([...beside, withValue(site, planted(site))], [...beside, wanted], asJson);
      }),
    );
  }

  it('an object twice', () => {
    const places = sites.filter(
      ({ path, value }) => path.length === 0 && !value.metadata.annotations?.['helm.sh/hook'],
    );
    return forSomeOf(places, ({ object }, asJson) => expectRepaired([object, object], [object], asJson));
  });
});
