// What a pod sets against the level "restricted". The words are those of the API server's own warnings.
import type { Path } from '../../../findings/path.ts';
import { PROBES } from '../../../kubernetes/pod-lists.ts';
import { APP_ARMOR_ANNOTATION, HOST_NAMESPACES, RESTRICTED } from '../../../kubernetes/pod-security.ts';
import { isFields, type Fields, type Value } from '../../../yaml/value.ts';
import { containersOf, listAt, valueAt } from '../../shared/pod-defaults/pod.ts';

/** The user of the distroless images. Any other than 0 would do. */
export const SOME_USER = 65532;

export interface Violation {
  /** From the root of the pod spec, or of the pod's annotations. */
  readonly path: Path;
  readonly problem: string;
  /** What the level allows at that path. Undefined where the field has to go. */
  readonly allowed: Value | undefined;
}

const HANDLERS: readonly Path[] = [
  ...PROBES.map((probe) => [probe]),
  ['lifecycle', 'postStart'],
  ['lifecycle', 'preStop'],
];

export function violationsIn(spec: Fields): Violation[] {
  const found: Violation[] = [];
  const forbid: Forbid = (path, isForbidden, problem, allowed) => {
    const value = valueAt(spec, path);
    if (value !== undefined && isForbidden(value)) found.push({ path, problem, allowed });
  };
  for (const key of HOST_NAMESPACES) forbid([key], isTrue, `host namespaces (${key}=true)`, false);
  checkShared(['securityContext'], forbid);
  const sysctls = listAt(spec, ['securityContext', 'sysctls']);
  const safe = sysctls.filter((sysctl) => isOneOf(RESTRICTED.sysctls, valueAt(sysctl, ['name'])));
  forbid(['securityContext', 'sysctls'], () => safe.length < sysctls.length, 'forbidden sysctls', safe);
  listAt(spec, ['volumes']).forEach((volume, index) => {
    const { name = '', ...sources } = isFields(volume) ? volume : {};
    const type = Object.keys(sources).find((key) => sources[key] !== null && !RESTRICTED.volumeTypes.includes(key));
    if (type)
      found.push({
        path: ['volumes', index],
        problem: `restricted volume types (${type})`,
        allowed: { name, emptyDir: {} },
      });
  });
  for (const { path, fields } of containersOf(spec)) checkContainer(path, fields, forbid);
  return found;
}

export function violationsInAnnotations(annotations: Value | undefined): Violation[] {
  return Object.entries(isFields(annotations) ? annotations : {})
    .filter(([key]) => key.startsWith(APP_ARMOR_ANNOTATION))
    .filter(([, profile]) => typeof profile === 'string' && !/^(?:$|runtime\/default$|localhost\/)/.test(profile))
    .map(([key]) => ({ path: [key], problem: 'forbidden AppArmor profile', allowed: undefined }));
}

type Forbid = (path: Path, isForbidden: (value: Value) => boolean, problem: string, allowed?: Value) => void;

const isTrue = (value: Value): boolean => value === true;
const isOneOf = (allowed: readonly Value[], value: Value | undefined): boolean => allowed.includes(value ?? '');

/** The settings that a pod and a container both have. */
function checkShared(at: Path, forbid: Forbid): void {
  const isUnconfined = (type: Value): boolean => !isOneOf(RESTRICTED.profileTypes, type);
  forbid([...at, 'runAsNonRoot'], (value) => value === false, 'runAsNonRoot != true', true);
  forbid([...at, 'runAsUser'], (user) => user === 0, 'runAsUser=0, which also rules out runAsNonRoot', SOME_USER);
  forbid([...at, 'seccompProfile', 'type'], isUnconfined, 'forbidden seccompProfile', 'RuntimeDefault');
  forbid([...at, 'appArmorProfile', 'type'], isUnconfined, 'forbidden AppArmor profile', 'RuntimeDefault');
  forbid([...at, 'seLinuxOptions', 'type'], (type) => !isOneOf(RESTRICTED.seLinuxTypes, type), 'seLinuxOptions (type)');
  for (const key of ['user', 'role']) forbid([...at, 'seLinuxOptions', key], Boolean, `seLinuxOptions (${key})`);
  forbid([...at, 'windowsOptions', 'hostProcess'], isTrue, 'hostProcess', false);
}

function checkContainer(path: Path, container: Fields, forbid: Forbid): void {
  const at = [...path, 'securityContext'];
  checkShared(at, forbid);
  forbid([...at, 'privileged'], isTrue, 'privileged, which also implies allowPrivilegeEscalation', false);
  forbid([...at, 'allowPrivilegeEscalation'], isTrue, 'allowPrivilegeEscalation != false', false);
  forbid([...at, 'procMount'], (type) => type !== 'Default', 'procMount');
  const added = listAt(container, ['securityContext', 'capabilities', 'add']);
  const others = added.filter((name) => !isOneOf(RESTRICTED.capabilities, name));
  const implied = others.includes('CAP_SYS_ADMIN') ? ', which also implies allowPrivilegeEscalation' : '';
  forbid(
    [...at, 'capabilities', 'add'],
    () => others.length > 0,
    `unrestricted capabilities (${others.filter((name) => typeof name === 'string').join(', ')})${implied}`,
    added.filter((name) => !others.includes(name)),
  );
  listAt(container, ['volumeMounts']).forEach((_, index) =>
    forbid(
      [...path, 'volumeMounts', index, 'mountPropagation'],
      (mode) => mode === 'Bidirectional',
      'privileged, which a bidirectional mount needs',
      'HostToContainer',
    ),
  );
  listAt(container, ['ports']).forEach((_, index) =>
    forbid([...path, 'ports', index, 'hostPort'], Boolean, 'hostPort'),
  );
  for (const handler of HANDLERS) {
    for (const action of ['httpGet', 'tcpSocket'])
      forbid([...path, ...handler, action, 'host'], Boolean, 'probe or lifecycle host');
  }
}
