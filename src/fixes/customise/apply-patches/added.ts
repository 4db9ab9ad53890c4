// The objects that a kustomization adds to the release from files of its own.
import { isMatch } from 'lodash-es';
import { Failure } from '../../../findings/failure.ts';
import { describe } from '../../../findings/words.ts';
import type { Fields } from '../../../yaml/value.ts';
import type { FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import type { ResourceFile } from './options.ts';
import { identityOf } from './renames.ts';
import { quoteKeys } from './word-keys.ts';

export class AddedObjects {
  private readonly files = new Map<Resource, ResourceFile>();
  private readonly announced = new Set<Resource>();

  constructor(private readonly context: FixContext) {}

  read(file: ResourceFile): Resource[] {
    const resources = this.context.add(file.text, file.name);
    for (const resource of resources) {
      this.files.set(resource, file);
      if (this.context.options.conform) resource.object.unpatched = null;
      resource.object.given.push({ path: [] });
      quoteKeys(resource, undefined, 'quoted a key that Kubernetes would read as another');
    }
    return resources;
  }

  /** The objects of one kustomization. It refuses an added one that is there already. */
  joined(resources: readonly Resource[]): readonly Resource[] {
    if (this.files.size === 0) return resources;
    const given = resources.filter((resource) => !this.files.has(resource));
    const known = new Map(given.map((resource) => [identityOf(resource, this.context), resource]));
    for (const resource of resources) {
      const file = this.files.get(resource);
      if (!file) continue;
      const identity = identityOf(resource, this.context);
      const twin = resource.id.name === undefined ? undefined : known.get(identity);
      if (twin) giveWay(resource, twin, file);
      else known.set(identity, resource);
      if (!twin && !this.announced.has(resource)) resource.note(`added from ${file.name}`);
      this.announced.add(resource);
    }
    return resources.filter((resource) => !resource.dropped);
  }
}

function giveWay(resource: Resource, twin: Resource, { name, origin }: ResourceFile): void {
  // Helm names the template of each object of its own, so this one is from our earlier run over the same text.
  if (twin.source !== undefined || !isMatch(twin.get([]) as Fields, resource.get([]) as Fields)) {
    const message = `${name} holds ${describe(resource.id)}, which is already in the release (${twin.location()})`;
    const remedy =
      "If the file is a stale copy of Helm's output, delete it. To change an object of the chart, use a patch.";
    throw new Failure(message, remedy, { location: origin.locate() });
  }
  resource.object.dropped = true;
  twin.object.given.push({ path: [] });
}
