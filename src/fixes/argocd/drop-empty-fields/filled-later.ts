// Fields that an allocator, an admission plugin or a controller fills in. Argo CD takes a blank there for a wish to empty it.
import { isEqual } from 'lodash-es';
import { EACH, type Path } from '../../../findings/path.ts';
import { DUMMY_CA_BUNDLE } from '../../../kubernetes/crd.ts';
import { SERVICE_CLIENTS, VOLUME_CLAIM } from '../../../kubernetes/kinds.ts';
import type { Reader } from '../../../manifest/reader.ts';
import type { Value } from '../../../yaml/value.ts';

interface Row {
  readonly groupKind: string;
  /** The maps that hold the field. */
  readonly within: Path;
  readonly key: string;
  /** What means "not set" there, beside null. */
  readonly blanks?: readonly Value[];
  /** Given where the field is filled in only if the object has this one. */
  readonly onlyWith?: Path;
}

const SPEC: Path = ['spec'];
const PORTS: Path = ['spec', 'ports', EACH];

// No row takes an empty map. A client-side apply that finds one gone from the manifest deletes all that the live map holds.
const ROWS: readonly Row[] = [
  { groupKind: 'Service', within: SPEC, key: 'clusterIP', blanks: [''] },
  { groupKind: 'Service', within: SPEC, key: 'clusterIPs', blanks: [[]] },
  { groupKind: 'Service', within: SPEC, key: 'ipFamilies', blanks: [[]] },
  { groupKind: 'Service', within: SPEC, key: 'ipFamilyPolicy' },
  { groupKind: 'Service', within: SPEC, key: 'healthCheckNodePort', blanks: [0] },
  { groupKind: 'Service', within: PORTS, key: 'nodePort', blanks: [0] },
  // An empty class is no blank: it asks for a volume that has none.
  { groupKind: VOLUME_CLAIM, within: SPEC, key: 'storageClassName' },
  { groupKind: VOLUME_CLAIM, within: SPEC, key: 'volumeName', blanks: [''] },
  { groupKind: 'PersistentVolume', within: SPEC, key: 'claimRef' },
  { groupKind: 'Ingress.networking.k8s.io', within: SPEC, key: 'ingressClassName' },
  { groupKind: 'Job.batch', within: SPEC, key: 'selector' },
  { groupKind: 'Job.batch', within: ['spec', 'template'], key: 'metadata' },
  { groupKind: 'Job.batch', within: ['spec', 'template', 'metadata'], key: 'labels' },
  { groupKind: 'Pod', within: SPEC, key: 'nodeName', blanks: [''] },
  { groupKind: 'Pod', within: SPEC, key: 'serviceAccountName', blanks: [''] },
  { groupKind: 'Pod', within: SPEC, key: 'tolerations', blanks: [[]] },
  { groupKind: 'Secret', within: [], key: 'data' },
  { groupKind: 'ConfigMap', within: [], key: 'data' },
  { groupKind: 'ServiceAccount', within: [], key: 'secrets' },
  { groupKind: 'ServiceAccount', within: [], key: 'imagePullSecrets', blanks: [[]] },
  {
    groupKind: 'ClusterRole.rbac.authorization.k8s.io',
    within: [],
    key: 'rules',
    blanks: [[]],
    onlyWith: ['aggregationRule'],
  },
  ...[...SERVICE_CLIENTS].flatMap(([groupKind, clients]) =>
    clients.map((within) => ({ groupKind, within, key: 'caBundle', blanks: ['', DUMMY_CA_BUNDLE] })),
  ),
];

export function blanksFilledLater(object: Reader): Path[] {
  const rows = ROWS.filter(
    ({ groupKind, onlyWith }) => groupKind === object.groupKind && (!onlyWith || object.has(onlyWith)),
  );
  return rows.flatMap(({ within, key, blanks = [] }) => {
    const isBlank = (path: Path): boolean =>
      object.typeAt(path) !== 'map' && [null, ...blanks].some((blank) => isEqual(blank, object.get(path)));
    return object
      .find(within)
      .map((map) => [...map, key])
      .filter(isBlank);
  });
}
