// The status that a pod gets on the stand-in node.

export interface Pod {
  metadata: {
    name: string;
    namespace: string;
    uid: string;
    resourceVersion: string;
    deletionGracePeriodSeconds?: number;
    annotations?: Record<string, string>;
  };
  spec: { nodeName?: string; restartPolicy: string; containers: { name: string; image: string }[] };
  status: { phase: string; startTime?: string; conditions?: { type: string; status: string }[] };
}

/** A pod whose image holds one of these words stays unready, keeps running where it should end, fails, or never starts. */
const WORDS = /unready|endless|failing|unpullable/;
/** Read in place of the images, so that a test can change a running pod's mind. `fine` ends the misbehaviour. */
const ANNOTATION = 'stand-in/behaviour';

/** The new status, or undefined where the pod has it already or has ended. */
export function statusOf({ metadata, spec, status }: Pod): object | undefined {
  const [word] =
    WORDS.exec(metadata.annotations?.[ANNOTATION] ?? spec.containers.map(({ image }) => image).join()) ?? [];
  const succeeds = !word && spec.restartPolicy !== 'Always';
  const fails = word === 'failing' && spec.restartPolicy === 'Never';
  const phase = succeeds ? 'Succeeded' : fails ? 'Failed' : word === 'unpullable' ? 'Pending' : 'Running';
  const ready = phase === 'Running' && (!word || word === 'endless');
  const wasReady = status.conditions?.some((each) => each.type === 'Ready' && each.status === 'True') ?? false;
  if (
    ['Succeeded', 'Failed'].includes(status.phase) ||
    (status.startTime && status.phase === phase && wasReady === ready)
  )
    return undefined;

  const now = new Date().toISOString();
  const ended = { exitCode: fails ? 1 : 0, reason: fails ? 'Error' : 'Completed', startedAt: now, finishedAt: now };
  const living = word === 'failing' ? { waiting: { reason: 'CrashLoopBackOff' } } : { running: { startedAt: now } };
  const pulling = { waiting: { reason: 'ImagePullBackOff', message: 'Back-off pulling image' } };
  const state = phase === 'Running' ? living : phase === 'Pending' ? pulling : { terminated: ended };
  // A Job whose pod restarts in place counts the restarts against its backoffLimit, which is 6 by default.
  const restartCount = word === 'failing' && !fails ? 7 : 0;
  return {
    phase,
    startTime: status.startTime ?? now,
    conditions: Object.entries({ PodScheduled: true, Initialized: true, ContainersReady: ready, Ready: ready }).map(
      ([type, holds]) => ({ type, status: holds ? 'True' : 'False', lastTransitionTime: now }),
    ),
    containerStatuses: spec.containers.map(({ name, image }) => ({
      name,
      image,
      imageID: '',
      ready,
      restartCount,
      state,
    })),
  };
}
