// A chart is a function of a source of random text here, so that each call is another render.
import { createHash } from 'node:crypto';
import { hashSync } from 'bcryptjs';
import { parseAllDocuments, stringify } from 'yaml';
import { Findings } from '../../src/findings/recorder.ts';
import { readPinnedValues } from '../../src/config/patterns.ts';
import { Refused } from '../../src/findings/refusal.ts';
import { idOf } from '../../src/kubernetes/live-object.ts';
import { objectKey } from '../../src/kubernetes/object-key.ts';
import { objectsIn, readStream, writeStream } from '../../src/manifest/stream.ts';
import { pinDrawnValues } from '../../src/pipeline/pins/secrets.ts';

export const ALPHANUMERIC = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
export const ASCII = Array.from({ length: 95 }, (_, code) => String.fromCharCode(32 + code)).join('');
let counter = 0;
export const bytes = (length) => createHash('shake256', { outputLength: length }).update(`${counter++}`).digest();
export const random = (length = 16, letters = ALPHANUMERIC) =>
  [...bytes(length)].map((n) => letters[n % letters.length]).join('');
export const uuid = () => random(30, '0123456789abcdef').replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-a$4-');
export const base64 = (text) => Buffer.from(text).toString('base64');
export const sha256 = (text) => createHash('sha256').update(text).digest('hex');
export const urlquery = (text) =>
  encodeURIComponent(text)
    .replace(/[!'()*]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll('%20', '+');
export const bcrypt = (text) => hashSync(text, 4).replace('$2b$', '$2a$');

export const secret = (name, data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, ...metadata },
  data: Object.fromEntries(Object.entries(data).map(([key, value]) => [key, base64(value)])),
});
export const plainSecret = (name, stringData) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData });
export const configMap = (name, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
export const workload = (container, annotations = {}, name = 'web') => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { template: { metadata: { annotations }, spec: { containers: [{ name: 'app', ...container }] } } },
});
export const fromKey = (variable, name, key) => ({ name: variable, valueFrom: { secretKeyRef: { name, key } } });

export const textOf = (objects) => objects.map((object) => `---\n${stringify(object, { lineWidth: 0 })}`).join('');
export const read = (objects) => objectsIn(readStream(textOf(objects), 'test'));
export const decoded = (object, key) => Buffer.from(object.data[key], 'base64').toString();
export const annotationsOf = (object) => object.spec.template.metadata.annotations;

const placed = (id) => ({ ...id, namespace: id.namespace ?? 'shop' });
const asLive = ({ stringData = {}, ...object }: any) => ({
  ...object,
  metadata: { namespace: 'shop', ...object.metadata },
  ...(object.kind === 'Secret' && { data: { ...object.data, ...secret('', stringData).data } }),
});

/** `host` is `helm`, `helm3` (which hides the hooks), `terraform` or `argocd`. A refusal is thrown. */
export async function upgrade(previous, chart, options: any = {}) {
  const { live = [], recreate = [], pin = [], host = 'helm', values = {}, storedValues = {} } = options;
  const isUnseen = (object) => host === 'helm3' && object.metadata.annotations?.['helm.sh/hook'];
  const rendered = chart().filter((each) => !isUnseen(each));
  const [parts, findings] = [readStream(textOf(rendered), 'test'), new Findings()];
  const cluster = new Map([...previous, ...live].map(asLive).map((each) => [objectKey(idOf(each)), each]));
  const place = ({ id }) => placed(id);
  const revision = {
    objects: read(previous.filter((each) => !isUnseen(each))),
    hooks: read(previous.filter(isUnseen)),
    chart: { version: '1' },
    values: async () => ({ config: storedValues, defaults: {} }),
  };
  let renders = 1;
  const renderAgain = async () => {
    const objects = chart();
    renders++;
    const text = textOf(objects.filter((each) => !isUnseen(each)));
    return { text, unseenHooks: read(objects.filter(isUnseen)), chart: { version: '1', config: values, defaults: {} } };
  };
  const job: any = {
    objects: objectsIn(parts),
    host: {
      reader: {
        place,
        placed: async (objects) => objects.map(place).map((id) => ({ id, live: cluster.get(objectKey(id)) })),
      },
      revisions: host === 'argocd' ? undefined : [revision],
      isOurs: () => true,
      ...(host !== 'terraform' && { renderAgain }),
    },
    run: {
      findings,
      settings: {
        skip: [],
        pinned: readPinnedValues(pin),
        recreate: recreate.map((name) => ({ kind: 'Secret', name })),
      },
    },
    fixAgain: async (text) => objectsIn(readStream(text, 'test')),
  };
  const { refusals = [], ...result } = await pinDrawnValues(job);
  if (refusals.length > 0) throw new Refused(refusals);
  const objects = parseAllDocuments(writeStream(parts).join('')).map((document) => document.toJS());
  return { ...result, objects, rendered, renders, findings: findings.all };
}
