import { memoize } from 'lodash-es';
import { Failure, TRY_AGAIN } from '../findings/failure.ts';
import type { KubeObject } from '../manifest/object.ts';
import { objectsIn, readStream } from '../manifest/stream.ts';
import { helmOf, type Caller } from './caller.ts';
import type { CallingHelm } from './calling-helm.ts';

interface Revision {
  readonly revision: number;
  readonly status: string;
}

/** The revision that an upgrade starts from. */
export interface StoredRelease {
  readonly revision: number;
  readonly objects: readonly KubeObject[];
  /** Whether Helm 4 applied the release server-side, which its next upgrade then does too. */
  readonly isServerSide: boolean;
}

/** Helm is asked once, however many steps need the answer. */
const answerOf = memoize((helm: CallingHelm): StoredRelease | Failure | undefined => {
  try {
    return readRelease(helm);
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
});

/** Undefined where Helm is about to install. */
export function storedRelease(helm: CallingHelm): StoredRelease | undefined {
  const answer = answerOf(helm);
  if (answer instanceof Failure) throw answer;
  return answer;
}

/** The same for a step that can do without: undefined too where it cannot be read, or no Helm is upgrading. */
export function storedIfReadable(caller: Caller): StoredRelease | undefined {
  const helm = helmOf(caller);
  const answer = helm?.verb === 'upgrade' ? answerOf(helm) : undefined;
  return answer instanceof Failure ? undefined : answer;
}

function readRelease(helm: CallingHelm): StoredRelease | undefined {
  const { release } = helm;
  if (release === undefined) {
    throw new Failure("cannot tell which of Helm's arguments is the release", 'Write its flags as --flag=value.');
  }
  const last = readRevision(helm, release);
  if (!last || last.status === 'uninstalled') return undefined;
  if (last.status === 'deployed') return last;
  // After a failed upgrade, Helm goes by the last revision that was deployed, if there is one.
  const history = JSON.parse(
    helm.ask(['history', '--max=1000000', '--output=json', '--', release]).toString(),
  ) as Revision[];
  const deployed = history.sort((a, b) => a.revision - b.revision).findLast(({ status }) => status === 'deployed');
  return (deployed && readRevision(helm, release, deployed.revision)) ?? last;
}

/** Revision 0 is the latest. */
function readRevision(helm: CallingHelm, release: string, wanted = 0): (StoredRelease & Revision) | undefined {
  const method = helm.major === 4 ? '{{.Release.ApplyMethod}}' : '';
  const template = `{{.Release.Version}} {{.Release.Info.Status}} ${method}\n{{.Release.Manifest}}`;
  const { stdout, stderr, problem } = helm.run([
    'get',
    'all',
    `--revision=${wanted}`,
    `--template=${template}`,
    '--',
    release,
  ]);
  if (problem && /^Error: release: not found$/m.test(stderr)) return undefined;
  if (problem) throw new Failure(`helm get ${problem}`, TRY_AGAIN);
  const end = stdout.indexOf('\n');
  const [revision, status = '', applyMethod] = stdout.toString('utf8', 0, end).split(' ');
  const objects = objectsIn(readStream(stdout.subarray(end + 1), `revision ${revision} of ${release}`));
  return { revision: Number(revision), status, objects, isServerSide: applyMethod === 'ssa' };
}
