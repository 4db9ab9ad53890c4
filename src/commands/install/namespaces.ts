// The namespaces that a release needs.
import { Client, mapInBatches } from '../../cluster/client.ts';
import { Failure } from '../../findings/failure.ts';
import { commandLine, describe, someOf } from '../../findings/words.ts';
import { RELEASE_NAME, RELEASE_NAMESPACE } from '../../kubernetes/annotations.ts';
import type { Scopes } from '../../kubernetes/scopes.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { READ_SECONDS, readNamespace, type Cluster } from './cluster.ts';
import type { Job } from './job.ts';

/** Whether Helm would fail on a Namespace object that names the release's own. */
export function refusesOwnNamespace({ helm, run }: Job, { releaseNamespace: live }: Cluster): boolean {
  if (live === 'hidden') return true;
  if (live === 'absent') return helm.commandLine.isOn('create-namespace') && helm.major === 3;
  const { [RELEASE_NAME]: name, [RELEASE_NAMESPACE]: namespace } = live.annotations ?? {};
  return !(name === helm.release && namespace === run.namespace.name) && !helm.commandLine.isOn('take-ownership');
}

export function isNamespace(object: KubeObject, name: string | undefined): boolean {
  return object.groupKind === 'Namespace' && object.id.name === name;
}

/** Helm would find out only halfway through its writes. `hooks` are those that are not among the objects. */
export async function refuseMissingNamespaces(
  objects: readonly KubeObject[],
  hooks: () => Promise<readonly KubeObject[]>,
  scopes: Scopes,
  own: string,
  { target }: Cluster,
): Promise<void> {
  const namespaceOf = ({ id }: KubeObject): string => scopes.effectiveNamespace(id, own) ?? own;
  const notMadeBy = (makers: readonly KubeObject[], names: readonly string[]): string[] =>
    names.filter((name) => !makers.some((object) => isNamespace(object, name)));
  const foreign = notMadeBy(
    objects,
    [...new Set(objects.map(namespaceOf))].filter((name) => name !== own),
  );
  const client = new Client(target, READ_SECONDS);
  const live = await mapInBatches(foreign, (name) => readNamespace(client, name));
  const absent = foreign.filter((_, index) => live[index] === 'absent');
  const missing = absent.length > 0 ? notMadeBy(await hooks(), absent) : [];
  if (missing.length === 0) return;
  const inThem = objects.filter((object) => missing.includes(namespaceOf(object))).map(({ id }) => describe(id));
  const [which, it] = missing.length === 1 ? ['a namespace that does', 'it'] : ['namespaces that do', 'them'];
  throw new Failure(
    `the chart puts objects in ${which} not exist, ${missing.join(', ')}: ${someOf(inThem)}`,
    `Create ${it} first, or move the objects to ${own} with: ${commandLine(missing.flatMap((name) => ['--move', name]))}`,
  );
}
