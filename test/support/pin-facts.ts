// Runs a pin of workloads on typed facts.
import { settingsOf } from '../../src/config/settings.ts';
import { Findings } from '../../src/findings/recorder.ts';
import type { Scaling } from '../../src/fixes/pin/pin-replicas.ts';
import type { Pin, PinFacts } from '../../src/fixes/pin/pin.ts';
import type { Applying } from '../../src/fixes/shared/pinnable.ts';
import { resourcesOver } from '../../src/fixes/resource.ts';
import { idOf, type LiveObject } from '../../src/kubernetes/live-object.ts';
import { objectKey } from '../../src/kubernetes/object-key.ts';
import { objectsIn, readStream, writeStream } from '../../src/manifest/stream.ts';
import { toYaml } from '../../src/yaml/edit/write.ts';
import type { Fields } from '../../src/yaml/value.ts';

const DEFAULTS = settingsOf({ config: {}, layerOf: () => undefined, itemsOf: () => [], locate: () => undefined });

export type Strings = Record<string, string>;

export const manifest = (apiVersion: string, kind: string, name: string, rest: Fields): LiveObject => ({
  apiVersion,
  kind,
  metadata: { name },
  ...rest,
});

export function workload(name: string, matchLabels: Strings, more: Strings = {}, pod: Fields = {}, spec: Fields = {}) {
  const template = {
    metadata: { labels: { ...matchLabels, ...more } },
    spec: { containers: [{ name: 'app', image: 'app:1' }], ...pod },
  };
  return manifest('apps/v1', 'Deployment', name, { spec: { selector: { matchLabels }, template, ...spec } });
}

export const service = (name: string, selector: Strings) => manifest('v1', 'Service', name, { spec: { selector } });

export const policy = (name: string, podSelector: Fields, rest: Fields = {}) =>
  manifest('networking.k8s.io/v1', 'NetworkPolicy', name, { spec: { podSelector, ...rest } });

const partsOf = (objects: readonly Fields[]) =>
  readStream(objects.map((each) => `---\n${toYaml(each)}`).join(''), 'test');
export const read = (objects: readonly Fields[]) => objectsIn(partsOf(objects));
export const asLive = (each: LiveObject): LiveObject => ({
  ...each,
  metadata: { namespace: 'shop', ...each.metadata },
});

export interface Situation extends Partial<Applying & Scaling> {
  /** Without it, what was installed is live. */
  readonly live?: readonly LiveObject[];
  readonly recreate?: PinFacts['options']['recreate'];
  /** As under Argo CD. */
  readonly storesNothing?: true;
}

export function pinned(
  pin: Pin<Applying & Scaling>,
  installed: readonly LiveObject[],
  chart: readonly LiveObject[],
  situation: Situation = {},
) {
  const { live = installed, recreate = [], storesNothing, ...extra } = situation;
  const [parts, stored, findings] = [partsOf(chart), storesNothing ? undefined : read(installed), new Findings()];
  const objects = objectsIn(parts);
  const facts: PinFacts & Applying & Scaling = {
    options: { ...DEFAULTS, recreate },
    place: ({ id }) => ({ ...id, namespace: id.namespace ?? 'shop' }),
    live: new Map(live.map(asLive).map((each) => [objectKey(idOf(each)), each])),
    stored,
    revisions: stored ? [stored] : [],
    applyMethod: 'client-side',
    earlyHooks: [],
    handedOver: new Set(),
    autoscalers: [],
    ...extra,
  };
  const { heldBack, refusals = [] } = findings.step(pin.name, (recorder) =>
    pin.run(resourcesOver(objects, recorder), facts),
  );
  const output = objectsIn(readStream(writeStream(parts).join(''), 'output')).map((each) => each.get([]) as LiveObject);
  return {
    output,
    held: heldBack.map(({ id }) => `${id.kind}/${id.name}`),
    refusals,
    warnings: findings.at('warning'),
  };
}
