import { EACH } from '../../../findings/path.ts';
import { dropField, type Conversion } from './conversion.ts';

/** In v1alpha1 a subject had an `apiVersion`, and the user `*` meant everyone who is signed in. */
export const convertRbac: Conversion = (resource) => {
  for (const subject of resource.find(['subjects', EACH])) {
    dropField(resource, [...subject, 'apiVersion']);
    if (resource.string([...subject, 'kind']) !== 'User' || resource.string([...subject, 'name']) !== '*') continue;
    const message = 'the user "*" of v1alpha1 is the group system:authenticated';
    resource.set([...subject, 'kind'], 'Group', message);
    resource.set([...subject, 'name'], 'system:authenticated', message);
  }
  return undefined;
};
