import { Failure, TRY_AGAIN } from '../findings/failure.ts';
import type { Resource } from '../manifest/resource.ts';
import { readStream, resourcesIn } from '../manifest/stream.ts';
import type { CallingHelm } from './calling-helm.ts';

interface Revision {
  readonly revision: number;
  readonly status: string;
}

/** The objects of the revision that this upgrade starts from; none where Helm is about to install. */
export function storedResources(helm: CallingHelm): Resource[] {
  const { release } = helm;
  if (release === undefined) {
    throw new Failure("cannot tell which of Helm's arguments is the release", 'Write its flags as --flag=value.');
  }
  const { stdout, stderr, problem } = helm.run(['history', '--max=1000000', '--output=json', '--', release]);
  if (problem && /^Error: release: not found$/m.test(stderr)) return [];
  if (problem) throw new Failure(`helm history ${problem}`, TRY_AGAIN);
  const history = (JSON.parse(stdout.toString()) as Revision[]).sort((a, b) => a.revision - b.revision);
  const last = history.at(-1);
  if (!last || last.status === 'uninstalled') return [];
  // After a failed upgrade, Helm goes by the last revision that was deployed, if there is one.
  const { revision } = history.findLast(({ status }) => status === 'deployed') ?? last;
  const manifest = helm.ask(['get', 'manifest', `--revision=${revision}`, '--', release]);
  return resourcesIn(readStream(manifest, `revision ${revision} of ${release}`));
}
