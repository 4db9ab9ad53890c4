// Fields that have one legal value.
import type { Path } from '../../../findings/path.ts';
import type { Schema } from '../../../kubernetes/schemas/schema.ts';
import { ONLY_VALUES } from '../../../kubernetes/schemas/validation.ts';
import type { Resource } from '../../resource.ts';
import { refuseUsersOwn, replaceFaulty } from './repairs.ts';

/** For the value of a built-in type that stands at `base`. */
export function setOnlyValues(resource: Resource, base: Path, type: string): void {
  for (const { path, value, kind } of ONLY_VALUES.get(type) ?? []) {
    const isDefaulted = ['', '0'].includes(resource.text([...base, ...path]) ?? '');
    if (isDefaulted || (kind !== undefined && resource.string([...base, 'kind']) !== kind)) continue;
    setOnlyValue(resource, [...base, ...path], value);
  }
}

export function setValueOfEnum(resource: Resource, path: Path, { onlyValue }: Schema): void {
  if (typeof onlyValue === 'string' || typeof onlyValue === 'number' || typeof onlyValue === 'boolean')
    setOnlyValue(resource, path, onlyValue);
}

function setOnlyValue(resource: Resource, path: Path, value: string | number | boolean): void {
  if (resource.get(path) === value) return;
  const fault = `the only legal value is ${JSON.stringify(value)}`;
  refuseUsersOwn(resource, path, fault);
  replaceFaulty(resource, path, value, { fault, done: 'set that value', brief: 'gave a field its only legal value' });
}
