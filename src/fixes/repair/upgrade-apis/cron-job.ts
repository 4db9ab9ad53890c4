import { keepDefault, MAX_INT32, type Conversion } from './conversion.ts';

/** v2alpha1 kept every finished Job. v1 keeps three, and one that failed. */
export const convertCronJob: Conversion = (resource) => {
  keepDefault(resource, ['spec', 'successfulJobsHistoryLimit'], MAX_INT32);
  keepDefault(resource, ['spec', 'failedJobsHistoryLimit'], MAX_INT32);
  return undefined;
};
