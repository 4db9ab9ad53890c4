import type { ObjectGlob } from '../../../findings/globs.ts';
import type { Resource } from '../../resource.ts';

/** The objects that no --except names. A name with a wildcard may fit nothing, since one policy meets many charts. */
export function withoutExcepted(
  resources: readonly Resource[],
  except: readonly ObjectGlob[],
  warn?: (message: string, remedy: string) => void,
): Resource[] {
  for (const glob of resources.length > 0 ? except : []) {
    if (glob.name.includes('*') || resources.some((resource) => resource.isNamedBy([glob]))) continue;
    warn?.(`--except ${glob.kind}/${glob.name} matches no object`, 'Check its spelling, or take the option away.');
  }
  return resources.filter((resource) => !resource.isNamedBy(except));
}
