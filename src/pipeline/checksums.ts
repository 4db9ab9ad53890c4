import { ADD_CHECKSUMS, addChecksums } from '../fixes/customise/add-checksums.ts';
import { resourcesOver } from '../fixes/resource.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { Run } from './run.ts';

/** To be called once the ConfigMaps and Secrets among the objects are final. */
export function addChecksumsIfAsked(objects: readonly KubeObject[], { settings, findings, namespace }: Run): void {
  if (settings.checksums)
    findings.step(ADD_CHECKSUMS, (recorder) => addChecksums(resourcesOver(objects, recorder), namespace.name));
}
