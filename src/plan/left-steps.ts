// What becomes of a step that a killed command has left in the journal.
import type { ObjectId } from '../findings/finding.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { Fields } from '../yaml/value.ts';
import type { Replace, Verdict } from './steps.ts';

/** Version 0.3.0 also switched Services and restarted pods, and stored no `releaseAt`. */
export type StoredStep = Replace & {
  readonly handOver?: {
    readonly services?: readonly { readonly id: ObjectId; readonly selector: Fields }[];
    readonly newClaims?: unknown;
  };
};

export interface LeftStep {
  readonly step: StoredStep;
  /** `positionOf` the release when the step began. */
  readonly releaseAt: string | undefined;
  /** In milliseconds since 1970. */
  readonly savedAt: number;
  /** The object of the step's name, as it is now. */
  readonly live: LiveObject | undefined;
}

interface Latest {
  readonly revision: number;
  readonly status: string;
  readonly startedAt: number;
}

/** It changes with every install, upgrade, rollback and uninstall, by us or by plain Helm. */
export function positionOf(last: Latest | undefined): string {
  return last ? `${last.revision}@${last.startedAt}${isUninstalled(last) ? ' uninstalled' : ''}` : 'absent';
}

export function resume({ step, releaseAt, savedAt, live }: LeftStep, last: Latest | undefined): Verdict[] {
  const { id, uid, handOver } = step;
  // The server stamps whole seconds.
  const isUnmoved = releaseAt
    ? releaseAt === positionOf(last)
    : last !== undefined && !isUninstalled(last) && last.startedAt < savedAt + 1000;
  if (live?.metadata.uid === uid && !live.metadata.deletionTimestamp)
    return [{ do: 'abandon', id, why: "an earlier command's step is dropped, since it had not begun" }];
  if (!isUnmoved) {
    const message = 'an interrupted command had deleted it, and its pods may still run with no controller';
    const remedy = `Look for them with: kubectl get pods,replicasets -n ${id.namespace} -l '${handOver?.selector}'`;
    return [
      { do: 'abandon', id, why: "an earlier command's unfinished step is dropped, since the release has moved on" },
      ...(handOver ? [{ do: 'warn', id, message, remedy } as const] : []),
    ];
  }
  const switches = (handOver?.services ?? []).map((service): Verdict => ({
    do: 'patch',
    id: service.id,
    type: 'merge',
    body: { spec: { selector: service.selector } },
    why: 'it follows the pods that an earlier command began to relabel',
  }));
  const stuck: Verdict = {
    do: 'warn',
    id,
    message: 'it has gained a claim template, and its controller stops at a pod that lacks the claim',
    remedy: 'Delete its pods one by one, from the lowest ordinal up.',
  };
  return [
    { ...step, why: 'made anew, which an earlier command began and did not finish' },
    ...switches,
    ...(handOver?.newClaims ? [stuck] : []),
  ];
}

function isUninstalled({ status }: Latest): boolean {
  return status.startsWith('uninstall');
}
