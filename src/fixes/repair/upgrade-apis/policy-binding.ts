import { keepDefault, type Conversion } from './conversion.ts';

const PARAMETERS = ['spec', 'paramRef'];

/** v1alpha1 denied without being told to, and v1 needs both fields. */
export const convertPolicyBinding: Conversion = (resource) => {
  keepDefault(resource, ['spec', 'validationActions'], ['Deny']);
  if (resource.has(PARAMETERS)) keepDefault(resource, [...PARAMETERS, 'parameterNotFoundAction'], 'Deny');
  return undefined;
};
