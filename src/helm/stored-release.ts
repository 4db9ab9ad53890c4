import { maxBy, memoize } from 'lodash-es';
import * as v from 'valibot';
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
  readonly description: string;
  /** Whether Helm 4 applied the latest revision server-side, which its next upgrade then does too. */
  readonly isServerSide: boolean;
}

const HISTORY = v.array(v.object({ revision: v.number(), status: v.string() }));
const HEAD = v.tuple([v.number(), v.string(), v.string(), v.string()]);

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
  if (!last || last.status === 'deployed') return last;
  // Helm goes by the last revision that was deployed. Before 3.19.5 and 4.0.5, one can outlast an uninstall.
  const listed = helm.ask(['history', '--max=1000000', '--output=json', '--', release]);
  const history = understood(HISTORY, listed.toString(), 'history');
  const deployed = maxBy(
    history.filter(({ status }) => status === 'deployed'),
    'revision',
  );
  if (!deployed) return last.status === 'uninstalled' ? undefined : last;
  if (installsAnew(helm, history)) return undefined;
  return { ...(readRevision(helm, release, deployed.revision) ?? last), isServerSide: last.isServerSide };
}

/** `upgrade --install` looks at the revision that the cluster lists last, which is by name: 9 comes after 10. */
function installsAnew(helm: CallingHelm, history: readonly Revision[]): boolean {
  const listedLast = maxBy(history, ({ revision }) => String(revision));
  return helm.commandLine.isOn('install') && listedLast?.status === 'uninstalled' && !helm.isBefore('3.15.0');
}

/** Revision 0 is the latest. */
function readRevision(helm: CallingHelm, release: string, wanted = 0): (StoredRelease & Revision) | undefined {
  const method = helm.major === 4 ? '{{.Release.ApplyMethod}}' : '';
  // In hexadecimal, the description can hold no quote or line break.
  const head = `[{{.Release.Version}},"{{.Release.Info.Status}}","${method}","{{printf "%x" .Release.Info.Description}}"]`;
  const template = `${head}\n{{.Release.Manifest}}`;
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
  const [revision, status, applyMethod, description] = understood(HEAD, stdout.toString('utf8', 0, end), 'get');
  return {
    revision,
    status,
    objects: objectsIn(readStream(stdout.subarray(end + 1), `revision ${revision} of ${release}`)),
    description: Buffer.from(description, 'hex').toString(),
    isServerSide: applyMethod === 'ssa',
  };
}

function understood<T>(shape: v.GenericSchema<unknown, T>, json: string, command: string): T {
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), shape), json);
  if (success) return output;
  throw new Failure(
    `helm ${command} printed something other than what it was asked for`,
    'Check that helm is Helm itself, and no script that prints more.',
  );
}
