// Terraform and a pipe tell us nothing of the release. --release names it, or else the marks on its live objects do.
import { uniq } from 'lodash-es';
import { isForbidden } from '../../cluster/client.ts';
import type { LiveObjects } from '../../cluster/live-objects.ts';
import { Failure } from '../../findings/failure.ts';
import { isHook, RELEASE_NAME, RELEASE_NAMESPACE } from '../../kubernetes/annotations.ts';
import { readRelease, type ReleaseState } from '../../release/history.ts';
import { ReleaseStore } from '../../release/store.ts';
import { fixUnheard } from '../fix-manifests.ts';
import type { Run } from '../run.ts';
import { readerOf } from './filter.ts';

/** The provider's own `helm_driver` is not passed on to us, so both are tried. */
const DRIVERS = ['secret', 'configmap'];

/** The run with its release, or as it was where that stays unknown. */
export async function withNamedRelease(run: Run, input: Buffer): Promise<Run> {
  const reader = await readerOf(run);
  if (!(reader instanceof Failure)) return lookUp(run, input, reader);
  const problem = `cannot tell what this upgrade would change: ${reader.message}`;
  if (run.settings.guard)
    throw new Failure(`refused: ${problem}`, `${reader.remedy} --no-guard goes on without the cluster.`);
  run.findings.step('pins', (recorder) => recorder.warn(problem, reader.remedy));
  return run;
}

async function lookUp(run: Run, input: Buffer, reader: LiveObjects): Promise<Run> {
  const given = run.settings.release;
  const release = given === undefined ? undefined : await stateOf(given, reader);
  if (release && release.kind !== 'absent') return { ...run, release, releaseName: given };

  const marked = await markedNames(run, input, reader);
  if (marked.length === 0) return given === undefined ? run : { ...run, releaseName: given };
  const [name = ''] = marked;
  const found = marked.length === 1 && given === undefined ? await stateOf(name, reader) : undefined;
  if (found?.kind === 'stored') return { ...run, release: found, releaseName: name };
  // An uninstall has left these objects, or the release is stored outside the cluster.
  const isLeft = marked.length === 1 && name === (given ?? name) && found?.kind !== 'unreadable';
  if (isLeft) return run;
  const why = given === undefined ? 'cannot tell which release this is' : `there is no release ${given}`;
  run.findings.step('pins', (recorder) =>
    recorder.warn(
      `${why}, so no live value is kept and the upgrade is not checked: its objects belong to ${marked.join(', ')}`,
      'Name the release with --release, and let this user read its history.',
    ),
  );
  return run;
}

async function stateOf(name: string, { cluster, namespace }: LiveObjects): Promise<ReleaseState> {
  const [inSecrets, inConfigMaps] = await Promise.all(
    DRIVERS.map(async (driver) => {
      const history = ReleaseStore.of(cluster, driver, namespace, name)?.history();
      return history && readRelease(history, true);
    }),
  );
  const isRefused = inSecrets?.kind === 'unreadable' && isForbidden(inSecrets.failure);
  const isElsewhere = inConfigMaps?.kind === 'stored' && (isRefused || inSecrets?.kind === 'absent');
  return (isElsewhere ? inConfigMaps : inSecrets) ?? { kind: 'absent' };
}

/** The output counts and not the input, of which an option may give a part to another release. */
async function markedNames(run: Run, input: Buffer, reader: LiveObjects): Promise<string[]> {
  const objects = (await fixUnheard(input.toString(), run)).filter((object) => !isHook(object));
  const marks = (await reader.placed(objects)).map(({ live }) => live?.metadata.annotations ?? {});
  return uniq(
    marks.flatMap((each) => (each[RELEASE_NAMESPACE] === reader.namespace ? (each[RELEASE_NAME] ?? []) : [])),
  );
}
