// The lock on a release, which a command holds from its first step until Helm has ended. It is an object of the kind in
// which Helm stores the release, so that it needs no right beyond Helm's. Its holder renews it, and otherwise it expires.
import { noop } from 'lodash-es';
import * as v from 'valibot';
import { ClusterFailure, isForbidden, unlessForbidden } from '../cluster/client.ts';
import type { Cluster } from '../cluster/objects.ts';
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { ReleaseId } from '../kubernetes/ownership.ts';
import { isRunning, processSpace } from '../system/liveness.ts';
import type { Fields } from '../yaml/value.ts';

const LIFE_SECONDS = 60;
const RENEWAL_SECONDS = 10;
const HOLDER_KEY = 'helm-fixup/holder';
/** `space` tells whether `pid` means a process of this machine. `until` is in milliseconds since 1970. */
const HOLDER = v.pipe(v.string(), v.parseJson(), v.object({ space: v.string(), pid: v.number(), until: v.number() }));

export class ReleaseLock {
  readonly id: Required<ObjectId>;
  /** The lock as we last wrote it, while we hold it. */
  private held: LiveObject | undefined;
  private isLost = false;
  private timer: NodeJS.Timeout | undefined;
  private renewal: Promise<void> = Promise.resolve();

  constructor(
    private readonly cluster: Cluster,
    kind: string,
    private readonly release: ReleaseId,
  ) {
    this.id = { apiVersion: 'v1', kind, namespace: release.namespace, name: `helm-fixup.lock.v1.${release.name}` };
  }

  /** Whether the server would let us create it. */
  async try(): Promise<void> {
    await this.cluster.create(this.id, this.body(LIFE_SECONDS), { dryRun: true }).catch((error: unknown) => {
      if (!isConflict(error)) throw error;
    });
  }

  /** Takes it, unless we hold it already. */
  async hold(): Promise<void> {
    if (this.isLost) throw this.busy();
    if (this.held) return;
    const old = await this.cluster.get(this.id);
    if (isHeld(old)) throw this.busy();
    this.held = await this.write(LIFE_SECONDS, old).catch((error: unknown) => {
      throw isConflict(error) ? this.busy() : error;
    });
    const renew = (): void => void (this.renewal = this.renewal.then(() => this.renew()));
    this.timer = setInterval(renew, RENEWAL_SECONDS * 1000).unref();
  }

  /** For a command with no step. It takes no lock, but must not start Helm among another run's steps. */
  async assertFree(): Promise<void> {
    if (this.held ? this.isLost : isHeld(await unlessForbidden(this.cluster.get(this.id), undefined)))
      throw this.busy();
  }

  /** It never fails, since a lock that stays expires. */
  async letGo(): Promise<void> {
    clearInterval(this.timer);
    await this.renewal;
    const { held } = this;
    this.held = undefined;
    if (!held || this.isLost) return;
    await this.cluster
      .delete(this.id, { uid: held.metadata.uid })
      .catch((error: unknown) => (isForbidden(error) ? this.write(0, held) : undefined))
      .catch(noop);
  }

  /** After any other failure, the next renewal is still in time. */
  private async renew(): Promise<void> {
    try {
      this.held &&= await this.write(LIFE_SECONDS, this.held);
    } catch (error) {
      this.isLost ||= isConflict(error);
    }
  }

  /** The server refuses it if anyone has written the lock since `old`. */
  private write(seconds: number, old: LiveObject | undefined): Promise<LiveObject> {
    return old
      ? this.cluster.replace(this.id, this.body(seconds, old.metadata.resourceVersion))
      : this.cluster.create(this.id, this.body(seconds));
  }

  private body(seconds: number, resourceVersion?: string): Fields {
    const { apiVersion, kind, namespace, name } = this.id;
    const holder = JSON.stringify({ space: processSpace(), pid: process.pid, until: Date.now() + seconds * 1000 });
    const labels = { owner: 'helm-fixup-lock', name: this.release.name };
    const metadata = { name, namespace, labels, annotations: { [HOLDER_KEY]: holder } };
    return { apiVersion, kind, metadata: { ...metadata, ...(resourceVersion && { resourceVersion }) } };
  }

  private busy(): Failure {
    return new Failure(
      `refused: another run of helm fixup is changing the release ${this.release.name}`,
      `Wait for it, then run the same command again. The lock of a run that was killed expires within ${LIFE_SECONDS} s.`,
    );
  }
}

function isHeld(lock: LiveObject | undefined): boolean {
  const { success, output } = v.safeParse(HOLDER, lock?.metadata.annotations?.[HOLDER_KEY]);
  return success && output.until > Date.now() && (output.space !== processSpace() || isRunning(output.pid));
}

function isConflict(error: unknown): boolean {
  return error instanceof ClusterFailure && error.status === 409;
}
