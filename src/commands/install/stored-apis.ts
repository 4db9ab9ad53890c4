// Helm refuses every upgrade of a release whose stored manifest has an API that the cluster no longer serves.
import { uniq } from 'lodash-es';
import { Client } from '../../cluster/client.ts';
import { driverOf, ReleaseStore } from '../../cluster/release-store.ts';
import { optionsOf } from '../../config/options.ts';
import { settingsOf } from '../../config/settings.ts';
import { transform } from '../../engine/transform.ts';
import { Failure } from '../../findings/failure.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { someOf } from '../../findings/words.ts';
import { DEFAULT_FIXES } from '../../fixes/index.ts';
import { helmOf } from '../../helm/caller.ts';
import type { CallingHelm } from '../../helm/calling-helm.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import { removedApi } from '../../kubernetes/removed-apis.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { writeStream } from '../../manifest/stream.ts';
import { DISK } from '../../system/files.ts';
import type { Run } from '../filter/run.ts';

const DEADLINE_SECONDS = 60;
const DESCRIPTION = 'Removed APIs converted by helm-fixup';

/** Writes a new revision with that manifest converted, and keeps the old one. Says whether it wrote one. */
export function convertStoredApis(run: Run, served: ReadonlySet<string>): Promise<boolean> {
  return run.findings.step('upgrade-apis', async (recorder) => {
    const [helm, stored] = [helmOf(run.caller), storedIfReadable(run.caller)];
    if (!helm || !stored) return false;
    const removed = stored.objects.filter((object) => isGone(object, served));
    if (removed.length === 0) {
      // A run that was stopped between its two writes has left two revisions deployed.
      if (stored.description === DESCRIPTION && helm.writesToCluster)
        await (await storeOf(run, helm, `revision ${stored.revision} was converted`)).supersedeBefore(stored.revision);
      return false;
    }
    const apis = someOf(uniq(removed.map(({ id }) => `${id.apiVersion} ${id.kind}`)));
    const problem = `revision ${stored.revision} holds what the cluster no longer serves: ${apis}`;
    if (!helm.writesToCluster) {
      throw new Failure(
        `${problem}, so Helm cannot rehearse this upgrade`,
        'Run it without --dry-run, which converts that revision first.',
      );
    }
    const store = await storeOf(run, helm, problem);
    const last = (await store.history()).at(-1);
    // Helm will say that another operation is under way, or that there is no release.
    if (!last || !/^(?:deployed|failed|superseded)$/.test(last.status ?? '')) return false;

    const { holder, release } = await store.read(stored.revision);
    const info = { ...release.info, description: DESCRIPTION, last_deployed: new Date().toISOString() };
    const [version, manifest] = [last.revision + 1, converted(release.manifest, served, run, recorder)];
    // The new one comes first. Of two that are deployed Helm takes the later, so an interruption does no harm.
    await store.create({ holder, release: { ...release, version, info, manifest } });
    await store.supersedeBefore(version);
    run.messages.note(`${problem}; revision ${version} is the same with those converted`);
    return true;
  });
}

/** `problem` starts the message where the store cannot be reached. */
async function storeOf(run: Run, helm: CallingHelm, problem: string): Promise<ReleaseStore> {
  const driver = driverOf(helm.call.env.HELM_DRIVER);
  if (!driver) {
    throw new Failure(
      `${problem}; only a release that is stored in Secrets or ConfigMaps can be converted here`,
      'Convert the stored manifest with the Helm plugin mapkubeapis, then run the same command again.',
    );
  }
  const target = await run.target();
  if (target instanceof Failure) throw new Failure(`${problem}, and ${target.message}`, target.remedy);
  return new ReleaseStore(new Client(target, DEADLINE_SECONDS), driver, run.namespace.required(), helm.release ?? '');
}

function isGone({ id: { apiVersion, kind } }: KubeObject, served: ReadonlySet<string>): boolean {
  return removedApi(apiVersion, kind) !== undefined && !served.has(`${apiVersion}/${kind}`);
}

/** Nothing else may differ, or Helm would take the difference for a change that it must undo. */
function converted(manifest: string, served: ReadonlySet<string>, { namespace }: Run, recorder: Recorder): string {
  const settings = settingsOf(optionsOf([{ given: { skip: DEFAULT_FIXES }, files: DISK }]));
  const { parts, objects } = transform(manifest, settings, {
    inputName: 'the stored manifest',
    namespace,
    served,
    forArgoCd: false,
    applyMethod: 'unknown',
    crdSources: [],
    checksInstallOrder: false,
  });
  for (const object of objects.filter((each) => isGone(each, served))) {
    object.dropped = true;
    const message = 'its stored form cannot be converted, so the release lets go of it; the live object stays';
    recorder.warn(message, 'Helm takes it up again if the chart still renders it. If not, delete it yourself.', object);
  }
  return writeStream(parts).join('');
}
