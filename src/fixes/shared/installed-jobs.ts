// The API server lets no one change the pod template of a Job that exists. A hook is made anew each time.
import { isDeepStrictEqual } from 'node:util';
import type { Path } from '../../findings/path.ts';
import { commandLine } from '../../findings/words.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import type { Reader } from '../../manifest/reader.ts';
import type { Resource } from '../resource.ts';

export class InstalledJobs {
  private readonly jobs: ReadonlyMap<string, Reader>;
  private readonly areRemade: boolean;

  /** `stored` are the objects of the release that is being upgraded. */
  constructor({ stored = [], remakesJobs = false }: { stored?: readonly Reader[]; remakesJobs?: boolean } = {}) {
    this.areRemade = remakesJobs;
    this.jobs = new Map(stored.filter(isJob).map((job) => [`${job.id.namespace ?? ''}/${job.id.name}`, job]));
  }

  /** The object as it is installed, if it is such a Job. */
  twinOf(object: Reader): Reader | undefined {
    const { namespace = '', name } = object.id;
    return isJob(object) ? (this.jobs.get(`${namespace}/${name}`) ?? this.jobs.get(`/${name}`)) : undefined;
  }

  /** To be called after edits at these paths. */
  warnIfChanged(resource: Resource, paths: readonly Path[]): void {
    const twin = this.twinOf(resource);
    const isNew = (path: Path): boolean => !isDeepStrictEqual(twin?.get(path), resource.get(path));
    const changed = twin && paths.find((path) => path[1] === 'template' && isNew(path));
    if (!changed || this.areRemade) return;
    const { name = '', namespace } = resource.id;
    const command = commandLine(['kubectl', 'delete', 'job', name, ...(namespace ? ['-n', namespace] : [])]);
    resource.warn(
      changed,
      'this changes the pod template of a Job that is in the release, which the API server refuses while the Job exists',
      `Delete it first, and the upgrade runs it again: ${command}`,
    );
  }
}

function isJob(object: Reader): boolean {
  return object.groupKind === 'Job.batch' && !isHook(object);
}
