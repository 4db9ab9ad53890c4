// How each kind of step is tried and executed. A kind that has no row here does not compile.
import { ClusterFailure } from '../../cluster/client.ts';
import { waitUntilServed, writeCrds } from '../../crds/apply/index.ts';
import type { Refusal } from '../../findings/refusal.ts';
import { HELM_MANAGER } from '../../kubernetes/live-object.ts';
import { amended } from '../../plan/amend.ts';
import { managersWithout } from '../../plan/cures/leftover-fields.ts';
import { failedDescription } from '../../plan/pending.ts';
import type { Amend, Create, Disown, MarkFailed, Step } from '../../plan/steps.ts';
import type { Writing } from '../../release/journal.ts';
import type { Job } from '../job.ts';
import { patchUnseen, setManagers } from './managers.ts';
import { deleteAndWait, replaceObject } from './replace.ts';
import { tryReplace, type Right } from './try-replace.ts';

export interface StepKind<S extends Step> {
  /** Whether it deletes or changes what another run of the same release may be working on. */
  readonly needsLock: boolean;
  /** Whether it changes one of Helm's records, which we can do only in Secrets and ConfigMaps. */
  readonly needsStore: boolean;
  /** What tells a lack of rights from an admission rule, where the check meets a 403. */
  rights(step: S, job: Job): Right[];
  /** Dry-runs it. It throws the server's objection, or gives a refusal of its own. */
  check(step: S, job: Job): Promise<readonly Refusal[] | void>;
  /** `all` are the steps that are executed together with it. */
  execute(step: S, job: Job, all: readonly Step[]): Promise<void>;
}

const DRY = { dryRun: true };
const nothing = (): Promise<void> => Promise.resolve();
const onRecord = ({ revision }: { revision: number }, { store }: Job): Right[] =>
  store
    ? [
        ['update', store.holderId(revision)],
        ['create', store.holderId(revision)],
      ]
    : [];

const WRITES_NOTHING = {
  needsLock: false,
  needsStore: false,
  rights: (): Right[] => [],
  check: nothing,
  execute: nothing,
};
const ON_OBJECT = { needsLock: true, needsStore: false };
const ON_RECORD = { needsLock: true, needsStore: true, rights: onRecord };

const STEP_KINDS: { readonly [Name in Step['do']]: StepKind<Extract<Step, { do: Name }>> } = {
  tell: WRITES_NOTHING,
  // It is in the manifest that Helm gets.
  clear: WRITES_NOTHING,
  // It runs beside Helm, in hold-back.ts, and is dry-run there as soon as the webhook can answer.
  'hold-back': { ...WRITES_NOTHING, needsStore: true },
  'write-crd': {
    ...WRITES_NOTHING,
    // Its dry run has given the plan its content. All CRDs are written side by side, at the place of the first.
    async execute(step, { cluster, session }, all) {
      const steps = all.filter((each) => each.do === 'write-crd');
      const progress = (text: string): void => session.invocation.messages.progress(text);
      if (step === steps[0])
        await writeCrds(
          steps.map(({ write }) => write),
          cluster,
          progress,
        );
    },
  },
  create: {
    needsLock: false,
    needsStore: false,
    rights: ({ id }) => [
      ['create', id],
      ['patch', id],
    ],
    check: (step, job) => create(step, job, DRY).catch((error: unknown) => unlessTooEarly(error, step)),
    async execute(step, job, all) {
      await create(step, job);
      const crds = all.filter((each) => each.do === 'create' && each.id.kind === 'CustomResourceDefinition');
      if (step === crds.at(-1))
        await waitUntilServed(
          job.cluster,
          crds.map(({ id }) => id?.name ?? ''),
        );
    },
  },
  replace: { ...ON_OBJECT, rights: ({ id }) => [['delete', id]], check: tryReplace, execute: replaceObject },
  delete: {
    ...ON_OBJECT,
    rights: ({ id }) => [['delete', id]],
    check: ({ id }, { cluster }) => cluster.delete(id, DRY),
    execute: ({ id, uid }, job) => deleteAndWait(id, uid, false, job),
  },
  patch: {
    ...ON_OBJECT,
    rights: ({ id }) => [['patch', id]],
    // Helm's run may be what makes it valid, so before that only the right to patch is tried.
    check: async ({ id, type, body, isAfterHelm }, { cluster }) =>
      void (await (isAfterHelm ? cluster.patch(id, 'merge', {}, DRY) : cluster.patch(id, type, body, DRY))),
    execute: (step, { cluster }) => patchUnseen(step, cluster),
  },
  disown: {
    ...ON_OBJECT,
    rights: ({ id }) => [['patch', id]],
    check: (step, job) => disown(step, job, DRY),
    execute: (step, job) => disown(step, job),
  },
  abandon: {
    ...ON_OBJECT,
    rights: ({ id }, { journal }) => [['delete', journal.stepId(id)]],
    check: ({ id }, { journal }) => journal.forgetStep(id, DRY),
    execute: ({ id }, { journal }) => journal.forgetStep(id),
  },
  amend: { ...ON_RECORD, check: (step, job) => amend(step, job, DRY), execute: (step, job) => amend(step, job) },
  'mark-failed': {
    ...ON_RECORD,
    check: (step, job) => markFailed(step, job, DRY),
    execute: (step, job) => markFailed(step, job),
  },
  restore: {
    ...ON_RECORD,
    check: async ({ revision }, { store }) => store?.rewrite(revision, {}, DRY),
    execute: async ({ revision }, { store }) => store?.restore(revision),
  },
};

export function kindOfStep(step: Step): StepKind<Step> {
  return STEP_KINDS[step.do];
}

/** Under any other manager's name, Helm 4's next change to the object would be a conflict. */
async function create({ id, body }: Create, { cluster }: Job, options: Writing = {}): Promise<void> {
  await cluster.patch(id, 'apply', body, { manager: HELM_MANAGER, force: true, ...options });
}

/** Its namespace, its kind or its webhook may be yet to come, and a CRD's objects yet to be migrated. */
function unlessTooEarly(error: unknown, { id }: Create): void {
  const status = error instanceof ClusterFailure ? (error.status ?? 0) : 0;
  if (!(status === 404 || status >= 500 || (status === 422 && id.kind === 'CustomResourceDefinition'))) throw error;
}

async function disown({ id, fields }: Disown, { cluster }: Job, { dryRun }: Writing = {}): Promise<void> {
  const live = await cluster.get(id, { metadataOnly: true });
  if (live) await setManagers(id, managersWithout(live, fields), cluster, dryRun);
}

async function amend(step: Amend, { store, release }: Job, options: Writing = {}): Promise<void> {
  if (!step.lasts) await store?.saveOriginal(step.revision, options);
  await store?.rewrite(
    step.revision,
    { manifest: (old) => amended(old, step, release.namespace), hook: step.hook },
    options,
  );
}

async function markFailed({ revision }: MarkFailed, { store }: Job, options: Writing = {}): Promise<void> {
  const reason = 'Marked failed by helm-fixup, since it was never finished';
  await store?.rewrite(revision, { status: 'failed', description: (old) => failedDescription(old, reason) }, options);
}
