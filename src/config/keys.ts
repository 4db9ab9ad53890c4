// The options that are maps: what the key of an item is, and how one is taken out.
import { canonicalHost, DOCKER_HUB, fullImage, fullName, isRegistryHost, splitImage } from '../kubernetes/images.ts';
import { isFields, type Value } from '../yaml/value.ts';
import type { OptionName } from './schema.ts';

/** The key of a --registry with no FROM. */
const EVERY_REGISTRY = '*';

/** An item as its flag takes it. An entry of `image` may be a map. */
export function flagText(value: Value): string {
  if (!isFields(value)) return value as string;
  const { name, to } = value as { name: string; to?: string };
  return to === undefined ? name : `${name}=${to}`;
}

/** `KEY-`, as in kubectl. No name of a label, a namespace, a kind, a host or an image ends in a dash. */
export function isRemoval(value: Value): boolean {
  return typeof value === 'string' && /^[^=]+-$/.test(value);
}

/** Equal for all spellings of one key. */
export function optionKeyOf(name: OptionName, value: Value): string {
  const removes = isRemoval(value);
  const [left = '', right] = (removes ? flagText(value).slice(0, -1) : flagText(value)).split(/=(.*)/s);
  // In NAME:TAG the tag is the new one, and in NAME:TAG=NEW it is part of the key.
  const isShort = right === undefined && !removes;
  if (name === 'image') return isShort ? fullName(splitImage(left).name) : fullImage(splitImage(left));
  if (name !== 'registry') return left;
  if (left === EVERY_REGISTRY || isShort) return EVERY_REGISTRY;
  const [host = '', ...path] = left.replace(/\/$/, '').split('/');
  return (isRegistryHost(host) ? [canonicalHost(host), ...path] : [DOCKER_HUB, host, ...path]).join('/');
}
