// What changes for a command that runs Helm, now that we can stand in Helm's place.
import { Failure } from '../findings/failure.ts';
import { isHelmfile, starterOf } from '../helm/caller.ts';
import type { World } from '../system/world.ts';

/** How many of our commands that run Helm lie above this process. */
const DEPTH = 'HELM_FIXUP_DEPTH';
/** A plugin of Helm's, or the program of --then, may rightly run us again. */
const MAX_DEPTH = 4;

/** A link to us is passed over in the search for Helm. This stops a script or a copy, which cannot be told from Helm. */
export function refuseRecursion({ env }: World): void {
  if (Number(env[DEPTH]) > MAX_DEPTH)
    throw new Failure(
      'the program that we run as Helm runs helm-fixup again',
      'Set HELM_BIN to the path of Helm itself.',
    );
}

export async function isUnderHelmfile(world: World): Promise<boolean> {
  const starter = starterOf(await world.ancestors());
  return starter !== undefined && isHelmfile(starter);
}

/** helmfile logs the stdout of a Helm that succeeds, and drops its stderr. So our messages go there, unless it holds data. */
export function worldForHelm(world: World, speaksOnStdout: boolean): World {
  const env = { ...world.env, [DEPTH]: String((Number(world.env[DEPTH]) || 0) + 1) };
  return { ...world, env, stderr: speaksOnStdout ? world.stdout : world.stderr };
}
