// From a chart's render to the plan of an install or an upgrade. Nothing is written here.
import { compact, partition } from 'lodash-es';
import { namespaceId, type LiveObjects } from '../../cluster/live-objects.ts';
import { resourcesOver } from '../../fixes/resource.ts';
import { markKeep } from '../../fixes/shared/keep.ts';
import { holdsData } from '../../guard/holds-data.ts';
import type { CallingHelm } from '../../helm/calling-helm.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { definedKind, isCrd } from '../../kubernetes/crd.ts';
import { belongsTo } from '../../kubernetes/ownership.ts';
import { eventsOf } from '../../manifest/hooks.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { howHelmWrites } from '../../pipeline/check/index.ts';
import { guardOutput } from '../../pipeline/guard/index.ts';
import type { Run } from '../../pipeline/run.ts';
import { withinSize } from '../../plan/release-size.ts';
import type { Step } from '../../plan/steps.ts';
import { readableManifest } from '../../plan/stored-apis.ts';
import type { Draft } from '../driver.ts';
import { keepAdoptedCrds } from '../observe/adopted-crds.ts';
import { changesKinds, planCrdWrites } from '../observe/crd-writes.ts';
import { deployHost } from '../observe/host.ts';
import { crdStep, planTransition } from '../observe/transition.ts';
import type { Job } from '../job.ts';
import { kindsOf, type FolderObject } from '../render/chart-crds.ts';
import type { Rendered } from '../render/renderer.ts';
import { looseKeyOf, shape, type Shaped } from '../render/shape.ts';
import type { Start } from './install-or-upgrade.ts';

export interface UpgradeInput {
  readonly start: Start;
  readonly helm: CallingHelm;
  readonly reader: LiveObjects;
  readonly rendered: Rendered;
  readonly folders: readonly FolderObject[];
  readonly unjudged: ReadonlySet<string>;
  /** Absent where the chart renders only once its CRDs are served. */
  readonly renderAgain?: () => Promise<Rendered>;
}

export interface PlannedUpgrade extends Pick<Draft, 'plan' | 'hide' | 'opening' | 'writeFiles'> {
  readonly rendered: Rendered;
  /** With the hooks. */
  readonly objects: readonly KubeObject[];
  readonly isServerSide: boolean;
}

/** These fail where they match nothing, as they may among the CRDs alone. */
const NEED_A_MATCH = ['apply-patches', 'replace-images'];

export async function planUpgrade(upgrade: UpgradeInput, given: Run, job: Job): Promise<PlannedUpgrade> {
  const { start, helm, reader, folders, unjudged, renderAgain } = upgrade;
  const isBlind = !renderAgain && upgrade.rendered.text === '';
  const run = isBlind
    ? { ...given, settings: { ...given.settings, skip: [...given.settings.skip, ...NEED_A_MATCH] } }
    : given;
  const { findings, settings } = run;
  const { served } = reader;
  const isServerSide = helm.appliesServerSide(start.verb === 'upgrade' ? start.last?.isServerSide : undefined);
  const readable = start.base && readableManifest(start.base, served.kinds, job.release.namespace);
  const before = readable?.objects ?? [];
  const { rendered } = upgrade;
  const revisions = compact([start.isRepeat && start.last, start.base]);
  const writing = howHelmWrites(helm.commandLine, start.verb, isServerSide, settings.recreate);
  const host = renderAgain && deployHost(reader, job, writing.consent, revisions, renderAgain);
  const from = start.base && { revision: start.base, objects: before };
  const shaped = await shape(rendered.text, folders, run, {
    host,
    served: served.kinds,
    kubeVersion: served.version,
    stored: before,
    remakesJobs: true,
    applyMethod: isServerSide ? 'server-side' : 'client-side',
    refusesOwnNamespace: await refusesOwnNamespace(helm, isServerSide, reader, job),
  });

  const { apart, inRelease } = partFolders(shaped, before, run);
  const { chart, config } = rendered;
  const sized = job.store
    ? withinSize({ ...chart, config }, inRelease, helm.major)
    : { files: chart.files, objects: inRelease, crds: [], told: [] };
  const [allHooks, objects] = partition(sized.objects, isHook);
  const hooks = start.verb === 'install' && start.base ? await withoutRunHooks(allHooks, reader) : allHooks;
  const asked = [...(settings.crds === 'apply' ? shaped.transformed.crds : []), ...sized.crds];
  const { input, scopes } = shaped.transformed;
  const appliedApart = new Set(asked.map(({ id }) => id.name));
  if (from) await findings.step('plan', (recorder) => keepAdoptedCrds(objects, from, job.release, reader, recorder));
  const leaving = await findings.step('guard', (recorder) =>
    guardOutput(
      { input, after: [...objects, ...hooks], scopes, before, appliedApart, forgetsOthers: true },
      run,
      recorder,
    ),
  );
  const [ofFolders, folderObjects] = partition(apart, isCrd);
  const mustKeep = new Set(leaving.map(({ name }) => name));
  const writes = await planCrdWrites(
    { ofFolders, asked, mustKeep, folders, start, chart: chart.metadata, transformed: shaped.transformed },
    run,
    job,
  );
  const crdsApart = [...ofFolders, ...asked];
  const written = crdsApart.filter(({ id }) => writes.some(({ name }) => name === id.name));
  const crdSteps = writes.map(crdStep);
  const planned = await planTransition(
    {
      verb: start.verb,
      ...writing,
      scopes,
      unjudged,
      handedOver: host?.handedOver ?? new Set(),
      recent: start.recent,
      drawn: shaped.drawn,
      crdsApart,
      next: { objects, hooks },
      from,
      folderObjects: start.verb === 'install' ? folderObjects : [],
      changingKinds: written.map(definedKind),
      served: new Set([...served.kinds, ...written.flatMap(kindsOf)]),
      earlier: [
        ...start.steps,
        ...crdSteps,
        ...(readable?.verdicts ?? []),
        ...shaped.heldBack.map((each): Step => ({ do: 'tell', isPin: true, ...each })),
        ...sized.told,
      ],
    },
    reader,
    run,
    job,
  );
  const opening = writes.some(changesKinds) || !renderAgain ? crdSteps : [];
  return {
    ...planned,
    rendered: { ...rendered, chart: { ...chart, notes: shaped.inText(chart.notes), files: sized.files } },
    objects: [...objects, ...hooks],
    isServerSide,
    opening,
    writeFiles: shaped.writeFiles,
  };
}

/** Whether Helm would fail on a Namespace object that names the release's own. */
async function refusesOwnNamespace(
  { commandLine }: CallingHelm,
  isServerSide: boolean,
  reader: LiveObjects,
  { release }: Job,
): Promise<boolean> {
  const live = await reader.peek(namespaceId(release.namespace));
  if (!live) return commandLine.isOn('create-namespace') && !isServerSide;
  return live === 'hidden' || !(belongsTo(live, release) || commandLine.isOn('take-ownership'));
}

/** A CRD that a chart has moved from its templates to crds/ would be deleted if it left the release. */
function partFolders(
  { objects, fromFolders }: Shaped,
  before: readonly KubeObject[],
  { settings, findings }: Run,
): { apart: KubeObject[]; inRelease: KubeObject[] } {
  const stored = new Set(before.map(looseKeyOf));
  const [staying, apart] = partition(
    fromFolders,
    (object) => settings.crds === 'only' || (stored.has(looseKeyOf(object)) && !isHook(object)),
  );
  findings.step('crds', (recorder) => resourcesOver(staying, recorder).forEach(markKeep));
  return { apart, inRelease: [...objects, ...staying] };
}

/** An install that is taken up again runs its hooks again, and Helm would delete the data of one that has run. */
async function withoutRunHooks(hooks: readonly KubeObject[], reader: LiveObjects): Promise<KubeObject[]> {
  const holders = await reader.placed(hooks.filter((hook) => holdsData(hook) && eventsOf(hook, 'install').length > 0));
  return hooks.filter((hook) => !holders.some(({ object, live }) => object === hook && live));
}
