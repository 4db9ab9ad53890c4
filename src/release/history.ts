// A release's revisions, and which of them an upgrade starts from.
import { compact, maxBy, once } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import type { KubeObject } from '../manifest/object.ts';
import { objectsIn, readStream } from '../manifest/stream.ts';
import type { Fields } from '../yaml/value.ts';

export interface Listed {
  readonly revision: number;
  readonly status: string;
  /** Its stored manifest has a change of ours that was not to last. It is read without that. */
  readonly isAmended?: boolean;
}

export interface Stored extends Listed {
  readonly description: string;
  readonly manifest: string;
  readonly hookManifests: readonly string[];
  /** Whether Helm 4 applied it server-side, which its next upgrade then does too. */
  readonly isServerSide: boolean;
  /** Whether an install made it, and no upgrade or rollback. */
  readonly isInstall: boolean;
  /** In milliseconds since 1970. */
  readonly startedAt: number;
  readonly chart: { readonly name: string; readonly version: string };
  /** The text of the chart's own crds/, where plain Helm stored it and it can be read. */
  crdFiles(): Buffer[];
  /** What the user gave, and the chart's defaults under it. */
  values(): Promise<{ readonly config: Fields; readonly defaults: Fields }>;
}

export interface Revision extends Stored {
  /** Without the hooks. */
  readonly objects: readonly KubeObject[];
  readonly hooks: readonly KubeObject[];
}

/** Each question is asked once. */
export interface History {
  /** Oldest first. */
  list(): Promise<readonly Listed[]>;
  /** Revision 0 is the latest. Undefined where there is no such revision. */
  read(revision: number): Promise<Revision | undefined>;
}

export interface StoredRelease {
  readonly kind: 'stored';
  /** The revision that an upgrade starts from. */
  readonly base: Revision;
  readonly last: Revision;
  readonly history: History;
}

/** `absent` is a release that Helm would install, though an uninstall may have kept its history. */
export type ReleaseState =
  | StoredRelease
  | { readonly kind: 'absent'; readonly last?: Revision }
  | { readonly kind: 'unreadable'; readonly failure: Failure };

/** The manifests are read only when a step asks for them. */
export function revisionOf(stored: Stored, release: string): Revision {
  const read = (text: string): KubeObject[] => objectsIn(readStream(text, `revision ${stored.revision} of ${release}`));
  const [objects, hooks] = [once(() => read(stored.manifest)), once(() => stored.hookManifests.flatMap(read))];
  return {
    ...stored,
    get objects(): readonly KubeObject[] {
      return objects();
    },
    get hooks(): readonly KubeObject[] {
      return hooks();
    },
  };
}

/** `mayInstall` is `upgrade --install`. */
export async function readRelease(history: History, mayInstall: boolean): Promise<ReleaseState> {
  try {
    const last = await history.read(0);
    if (!last) return { kind: 'absent' };
    const base = last.status === 'deployed' ? last : await baseBefore(last, history, mayInstall);
    // A manifest that cannot be read shows now, and not in the middle of some step.
    return base?.objects ? { kind: 'stored', base, last, history } : { kind: 'absent', last };
  } catch (error) {
    if (error instanceof Failure) return { kind: 'unreadable', failure: error };
    throw error;
  }
}

/** Helm goes by the last revision that was deployed. Before 3.19.5 and 4.0.5, one can outlast an uninstall. */
async function baseBefore(last: Revision, history: History, mayInstall: boolean): Promise<Revision | undefined> {
  const listed = await history.list();
  const deployed = listed.findLast(({ status }) => status === 'deployed');
  if (!deployed) return last.status === 'uninstalled' ? undefined : last;
  // `upgrade --install` looks at the revision that the cluster lists last, which is by name: 9 comes after 10.
  if (mayInstall && maxBy(listed, ({ revision }) => String(revision))?.status === 'uninstalled') return undefined;
  return history.read(deployed.revision);
}

/** The revisions before the last whose objects may still be live: the last finished one and those after it. */
export async function revisionsInPlay(history: History): Promise<Revision[]> {
  const listed = await history.list();
  const finished = listed.findLastIndex(({ status }) => status !== 'failed' && !status.startsWith('pending-'));
  const revisions = listed.slice(Math.max(finished, 0), -1).map(({ revision }) => history.read(revision));
  return compact(await Promise.all(revisions));
}

/** The revision that an upgrade starts from, for a step that can do without it. */
export function baseIfReadable(state: ReleaseState): Revision | undefined {
  return state.kind === 'stored' ? state.base : undefined;
}

/** The same for a step that cannot. Undefined where Helm is about to install. */
export function requiredBase(state: ReleaseState): Revision | undefined {
  if (state.kind === 'unreadable') throw state.failure;
  return baseIfReadable(state);
}
