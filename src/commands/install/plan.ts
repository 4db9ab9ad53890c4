// From Helm's render to what Helm gets back, and what must be written first. Nothing is written here.
import { once, partition } from 'lodash-es';
import { prepareAdoption } from '../../crds/adopt.ts';
import type { Context } from '../../engine/transform.ts';
import { Failure } from '../../findings/failure.ts';
import type { Findings } from '../../findings/recorder.ts';
import { describe, someOf } from '../../findings/words.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { definedKind, isCrd } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { prepare, type Prepared } from '../filter/prepare.ts';
import type { Run } from '../filter/run.ts';
import type { FolderObject } from './chart-crds.ts';
import { assumedKinds, type Cluster } from './cluster.ts';
import { prepareFolderCrds } from './folder-crds.ts';
import { mayChangeHooks, unseenHooks, warnOfHooks } from './hooks.ts';
import type { Job } from './job.ts';
import { Delivery, joined, kindAndName, notRendered } from './manifests.ts';
import { isNamespace, refuseMissingNamespaces, refusesOwnNamespace } from './namespaces.ts';
import { markUnfinished } from './unfinished.ts';
import { objectsToHoldBack } from './webhooks.ts';

type Write = () => Promise<void>;

export interface Plan {
  readonly prepared: Prepared;
  /** What Helm gets now. */
  readonly output: string;
  /** What a second step adds. */
  readonly heldBack: readonly KubeObject[];
  /** What Helm gets in that step. */
  readonly whole?: string;
  readonly writeFolderCrds?: Write;
  readonly adopt?: Write;
}

/** The job's run, with the settings that follow from the cluster. */
function runFor(job: Job, cluster: Cluster | undefined): Run {
  const { run } = job;
  const dropNamespace = run.settings.dropNamespace || (cluster !== undefined && refusesOwnNamespace(job, cluster));
  // That fix otherwise warns of a failure that we have ruled out.
  const skip = dropNamespace ? run.settings.skip : [...run.settings.skip, 'drop-namespace'];
  return { ...run, settings: { ...run.settings, dropNamespace, skip } };
}

export function knownOf({ helm }: Job, cluster: Cluster | undefined): Partial<Context> {
  return { inputName: "Helm's output", served: cluster?.served.kinds ?? assumedKinds(helm), checksInstallOrder: false };
}

/** `ofFolders` takes the findings of writing crds/. Without it, those are written already. */
export async function plan(
  rendered: Buffer,
  chartCrds: readonly FolderObject[],
  job: Job,
  ofFolders: Findings | undefined,
): Promise<Plan> {
  const { helm, request } = job;
  const cluster = await job.cluster();
  const [run, known] = [runFor(job, cluster), knownOf(job, cluster)];
  const { findings, settings, messages } = run;
  const fromFolders = notRendered(chartCrds, rendered);
  const hooks = once(() => unseenHooks(job));
  const prepared = await prepare(() => joined(rendered, fromFolders), run, known);
  if (helm.major === 3 && (await mayChangeHooks(job)))
    await warnOfHooks(await hooks(), joined(rendered, fromFolders), run, known);

  const delivery = new Delivery(prepared.output, fromFolders);
  const stored = new Set(storedIfReadable(run.caller)?.objects.map(kindAndName));
  const [staying, apart] = partition(
    settings.crds === 'only' ? [] : delivery.fromFolders,
    (object) => stored.has(kindAndName(object)) && !isHook(object),
  );
  findings.step('crds', (recorder) => staying.forEach((object) => delivery.keepInRelease(object, recorder)));
  if (request.verb === 'template') {
    const showsFolders = request.flags.commandLine.isOn('include-crds');
    const output = showsFolders ? delivery.withFoldersShown(helm.major) : delivery.without(apart);
    return { prepared, heldBack: [], output };
  }
  if (!cluster) return { prepared, heldBack: [], output: delivery.without(apart) };

  const skipsHooks = helm.commandLine.isOn('no-hooks');
  const objects = delivery.objects.filter((each) => !apart.includes(each) && !(skipsHooks && isHook(each)));
  const own = run.namespace.required();
  await findings.step('namespaces', () =>
    refuseMissingNamespaces(objects, async () => (await hooks()) ?? [], prepared.transformed.scopes, own, cluster),
  );
  const crds = [...prepared.transformed.crds, ...delivery.objects.filter(isCrd)];
  const defined = new Set(crds.map(definedKind));
  const unserved = objects.filter(({ groupKind, id }) => defined.has(groupKind) && !cluster.served.has(id));
  if (!helm.writesToCluster) {
    const names = someOf(unserved.map(({ id }) => describe(id)));
    if (names) messages.note(`a dry run creates no CRD, so it leaves out what needs a new one: ${names}`);
    return { prepared, heldBack: [], output: delivery.without([...apart, ...unserved]) };
  }

  const ahead = objects.filter(
    (object) => isCrd(object) && !isHook(object) && unserved.some(({ groupKind }) => groupKind === definedKind(object)),
  );
  if (cluster.releaseNamespace === 'absent' && !helm.commandLine.isOn('create-namespace')) {
    // Helm stores the release before it creates any object, and so needs the namespace first.
    const namespace = objects.find((object) => isNamespace(object, own) && !isHook(object));
    if (namespace) ahead.unshift(namespace);
    else if (ahead.length + apart.length > 0 || prepared.apply)
      throw new Failure(`the namespace ${own} does not exist`, 'Add --create-namespace, or create it first.');
  }
  const writeFolderCrds =
    ofFolders && apart.length > 0
      ? await ofFolders.step('crds', (recorder) =>
          prepareFolderCrds(apart, prepared.transformed, job, cluster, recorder),
        )
      : undefined;
  const adopt = ahead.length > 0 ? await adoptionOf(ahead, job, cluster) : undefined;
  const held = await objectsToHoldBack(objects, crds, job, cluster);
  findings.step('webhooks', (recorder) =>
    held.forEach((object) => recorder.change("held back until the release's webhook answers", object)),
  );
  const whole = delivery.without(apart);
  if (held.length === 0) return { prepared, heldBack: [], output: whole, writeFolderCrds, adopt };
  if (request.verb === 'install') await markUnfinished(objects, job);
  return { prepared, heldBack: held, output: delivery.without([...apart, ...held]), whole, writeFolderCrds, adopt };
}

function adoptionOf(objects: readonly KubeObject[], { run, helm, request }: Job, { target }: Cluster): Promise<Write> {
  return run.findings.step('crds', (recorder) =>
    prepareAdoption({
      objects,
      target,
      release: { name: request.release, namespace: run.namespace.required() },
      takesOwnership: helm.commandLine.isOn('take-ownership'),
      recorder,
      progress: (text) => run.messages.progress(text),
    }),
  );
}
