// Compares a manifest with what the API server has made of one.
import { isEmpty, isEqual, isObject } from 'lodash-es';
import { parseQuantity } from '../../kubernetes/quantity.ts';
import { isFields } from '../../yaml/value.ts';

/** The server respells a quantity: `0.5` becomes `500m`. */
export function isSameValue(written: unknown, live: unknown): boolean {
  if (isEqual(written ?? undefined, live)) return true;
  if (typeof live !== 'string' || (typeof written !== 'string' && typeof written !== 'number')) return false;
  const amount = parseQuantity(String(written));
  return amount !== undefined && amount === parseQuantity(live);
}

/** Whether the live value is the written one, but for defaults that were filled in and empty values that were dropped. */
export function isStoredAs(written: unknown, live: unknown): boolean {
  if (written === null || written === undefined) return true;
  if (live === undefined) return isObject(written) ? isEmpty(written) : !written;
  if (Array.isArray(written))
    return (
      Array.isArray(live) && live.length === written.length && written.every((each, at) => isStoredAs(each, live[at]))
    );
  if (!isFields(written)) return isSameValue(written, live);
  return isFields(live) && Object.entries(written).every(([key, value]) => isStoredAs(value, live[key]));
}
