// Which item of a list a patch means.
import type { Schema } from '../kubernetes/schemas/index.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';

/** What the API server fills in for a key that is left out. */
const DEFAULTS: Readonly<Fields> = { protocol: 'TCP' };

export interface ItemKeys {
  readonly key: string;
  /** What tells apart two items with one key: the `protocol` of two ports with one number. */
  readonly others: readonly string[];
}

export function itemKeysOf(list: Schema | undefined): ItemKeys | undefined {
  const key = list?.patchMergeKey;
  if (key === undefined || !mergesItems(list)) return undefined;
  return { key, others: list?.listMapKeys?.filter((other) => other !== key) ?? [] };
}

export function mergesItems(list: Schema | undefined): boolean {
  return list?.patchStrategy?.includes('merge') ?? false;
}

/** As text, because a chart may quote a port that the patch does not. */
export function keyText(item: Value | undefined, key: string): string | undefined {
  const value = isFields(item) ? (item[key] ?? undefined) : undefined;
  return value === undefined || typeof value === 'object' ? undefined : String(value);
}

/** Of the items with the patch's key, those that it means. What it leaves out matters only where there is a choice. */
export function meant<Slot extends { readonly value: Value | undefined }>(
  slots: readonly Slot[],
  patch: Fields,
  { others }: ItemKeys,
): Slot[] {
  const agree = (slot: Slot, key: string): boolean =>
    (keyText(slot.value, key) ?? DEFAULTS[key]) === (keyText(patch, key) ?? DEFAULTS[key]);
  const present = slots.filter(({ value }) => value !== undefined);
  const exact = present.filter((slot) => others.every((key) => agree(slot, key)));
  if (exact.length > 0) return exact;
  return present.filter((slot) => others.every((key) => keyText(patch, key) === undefined || agree(slot, key)));
}
