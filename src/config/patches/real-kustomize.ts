// The advice for a kustomization that needs the real kustomize.
import { basename, resolve } from 'node:path';
import { Failure } from '../../findings/failure.ts';
import { commandLine } from '../../findings/words.ts';
import { inletOf, type Inlet } from './helms-output.ts';
import { FILE_NAMES, levelsOf, type Kustomization } from './overlay.ts';
import { readSteps } from './transformers.ts';

const AGAIN = 'Then run this again, for the options that run the real kustomize.';

export function adviceFor(top: Kustomization): string {
  // kustomize would build another file of the folder.
  if (!FILE_NAMES.includes(basename(top.file)))
    return `Only the real kustomize has it, and that needs ${top.file} to be the kustomization.yaml of a folder. ${AGAIN}`;
  let inlet: Inlet;
  try {
    inlet = inletOf(top);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return `Also, ${error.message}. ${error.remedy} ${AGAIN}`;
  }
  const { entry, level, isStale } = inlet;
  if (!entry || (entry.type === 'stdin' && entry.given.value === '-'))
    return `Give ${level.file} an entry of resources for Helm's output, such as all.yaml, and no file for it. ${AGAIN}`;
  const build = commandLine([
    'kustomize',
    'build',
    '--load-restrictor=LoadRestrictionsNone',
    resolve(top.reading.folder),
  ]);
  // A link and not a copy: it cannot go stale, it leaves no Secret on the disk, and runs side by side read their own input.
  const restore = entry.type === 'file' && !isStale ? 'rm -f "$f"; touch "$f"' : 'rm -f "$f"';
  const linked = `f=${commandLine([resolve(entry.path)])}; ln -sf /dev/stdin "$f" && ${build}; s=$?; ${restore}; exit $s`;
  const flags = ['--then', 'sh', '--then-arg=-c', '--then-arg', entry.type === 'stdin' ? build : linked];
  const line = commandLine([...flags, ...(namesNoNamespace(top) ? ['--skip=inject-namespace'] : [])]);
  const note = isStale ? `. It deletes ${entry.path}, which is a stale copy of Helm's output` : '';
  return `Run the real kustomize in place of --kustomize${note}: ${line}`;
}

/** For kustomize, a patch that names no namespace does not fit an object once we have filled one in. */
function namesNoNamespace(top: Kustomization): boolean {
  try {
    return levelsOf(top)
      .flatMap(({ given, reading }) => readSteps(given, reading))
      .some(
        (step) => step.type === 'merge' && step.target.isHead && (step.target.namespace ?? 'default') === 'default',
      );
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return false;
  }
}
