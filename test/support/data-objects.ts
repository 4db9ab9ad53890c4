// Manifests of what holds data, for the guard's tests.
import { object } from './objects.ts';

export const KEEP = { 'helm.sh/resource-policy': 'keep' };
export const PRESERVE = { 'x-kubernetes-preserve-unknown-fields': true };

interface SetShape {
  /** What it runs, which also names its Service, its labels and its container. */
  program?: string;
  templates?: string[];
  whenDeleted?: string;
  volumes?: object[];
}

export function statefulSet(metadata: string | object, shape: SetShape = {}) {
  const { program = 'db', templates = ['data'], whenDeleted, volumes } = shape;
  const labels = { app: program };
  const mounted = [...templates, ...(volumes ?? []).map((volume: any) => volume.name)];
  const volumeMounts = mounted.map((name, index) => ({ name, mountPath: `/${program}/${index}` }));
  const containers = [{ name: program, image: `example.invalid/${program}`, volumeMounts }];
  const storage = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  return object('apps/v1', 'StatefulSet', metadata, {
    spec: {
      serviceName: program,
      selector: { matchLabels: labels },
      persistentVolumeClaimRetentionPolicy: whenDeleted && { whenDeleted },
      template: { metadata: { labels }, spec: { containers, volumes } },
      volumeClaimTemplates: templates.map((name) => ({ metadata: { name }, spec: storage })),
    },
  });
}

/** One version of a CRD, whose objects have this schema for their `spec`. */
export function version(name: string, spec: object, storage = true) {
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', ...spec } } };
  return { name, served: true, storage, schema: { openAPIV3Schema } };
}

/** The schema of a map with these string fields. */
export const fields = (...names: string[]) => ({
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
});
