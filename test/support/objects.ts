// Small manifests for tests. Each is one document, with no separator.
import { stringify } from 'yaml';

export const INJECT = 'cert-manager.io/inject-ca-from';

export function object(apiVersion: string, kind: string, metadata: string | object, rest: object = {}) {
  const fields = { apiVersion, kind, metadata: typeof metadata === 'string' ? { name: metadata } : metadata, ...rest };
  return stringify(fields, { aliasDuplicateObjects: false, lineWidth: 0 });
}

export const stream = (...documents: string[]) => documents.map((text) => `---\n${text}`).join('');

export const configMap = (metadata: string | object, data: object = { key: 'value' }) =>
  object('v1', 'ConfigMap', metadata, { data });

export const namespace = (name: string) => object('v1', 'Namespace', name);

export const claim = (metadata: string | object) =>
  object('v1', 'PersistentVolumeClaim', metadata, {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });

export function deployment(metadata: string | object) {
  const labels = { app: 'web' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web' }] } };
  return object('apps/v1', 'Deployment', metadata, { spec: { selector: { matchLabels: labels }, template } });
}

interface CrdShape {
  kind?: string;
  version?: string;
  properties?: object;
  annotations?: object;
  spec?: object;
}

/** `widgets.GROUP`, whose objects have a `spec.size`. */
export function crd(group: string, { kind = 'Widget', version = 'v1', properties, annotations, spec }: CrdShape = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = {
    type: 'object',
    properties: { spec: { type: 'object', properties: properties ?? { size: { type: 'integer' } } } },
  };
  const versions = [{ name: version, served: true, storage: true, schema: { openAPIV3Schema } }];
  return object(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    { name: `${plural}.${group}`, annotations },
    {
      spec: { group, scope: 'Namespaced', names: { kind, plural }, versions, ...spec },
    },
  );
}

export const widget = (group: string, metadata: string | object = 'first') =>
  object(`${group}/v1`, 'Widget', metadata, { spec: { size: 3 } });

/** The `spec` of a CRD that converts through a Service. */
export function conversion(serviceNamespace: string | undefined, caBundle?: string) {
  const clientConfig = { service: { name: 'hook', namespace: serviceNamespace }, caBundle };
  return { conversion: { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } } };
}
