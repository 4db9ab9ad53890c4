import { isEqual } from 'lodash-es';
import { OLD_HOST, type ImageRule, type RegistryRule } from '../../fixes/customise/options.ts';
import { fullGlob } from '../../kubernetes/image-globs.ts';
import {
  canonicalHost,
  DOCKER_HUB,
  formatImage,
  isRegistryHost,
  parseImage,
  splitImage,
} from '../../kubernetes/images.ts';
import type { ImageEntry } from '../shapes.ts';
import type { Refuse } from './refuse.ts';

const IMAGE_FORMS = 'Write NAME=NEW, NAME=NEW:TAG, NAME=NEW@DIGEST, NAME:TAG or NAME@DIGEST.';
/** In NEW, kustomize's word for "as it was". */
const KEEP = '*';

export function readImageRules(entries: readonly (string | ImageEntry)[], refuse: Refuse): ImageRule[] {
  const rules = new Map<string, ImageRule>();
  for (const entry of entries) {
    const { name, to, optional = false } = typeof entry === 'string' ? { name: entry } : entry;
    const refuseEntry: Refuse = (problem, remedy) => refuse(problem, remedy, [name]);
    const rule = { ...readImageRule(to === undefined ? name : `${name}=${to}`, refuseEntry), isOptional: optional };
    const key = formatImage(rule.from);
    if (!isEqual((rules.get(key) ?? rule).to, rule.to)) refuse(`replaces ${key} in two ways`, 'Keep one of the two.');
    rules.set(key, rule);
  }
  const renames = new Map([...rules.values()].map(({ from, to }) => [from.name, fullGlob(to.name ?? from.name)]));
  for (const start of renames.keys()) {
    const seen = new Set<string>();
    for (let name = start; (renames.get(name) ?? name) !== name; name = renames.get(name) ?? name) {
      if (seen.has(name)) refuse(`renames ${name} in a circle`, 'To swap two images, use a --patch.');
      seen.add(name);
    }
  }
  return [...rules.values()];
}

function readImageRule(text: string, refuse: Refuse): Omit<ImageRule, 'isOptional'> {
  const [left = '', right] = text.split(/=(.*)/s);
  // A chart may hold a placeholder such as APP_IMAGE, which is no valid name until it is replaced.
  const old = parseImage(sampleOf(left)) || /^[\w-]+$/.test(left) ? splitImage(left) : undefined;
  if (!old) refuse(`takes an image's name first, not ${JSON.stringify(left)}`, IMAGE_FORMS);
  const given = right === undefined ? { ...old, name: KEEP } : splitImage(right);
  const [name, tag, digest] = [given.name || KEEP, given.tag, given.digest].map((part) =>
    part === KEEP ? undefined : part,
  );
  if ((name ?? tag ?? digest) === undefined) refuse(`${text} gives no new name, tag or digest`, IMAGE_FORMS);
  if (wildcardsIn(name) > wildcardsIn(old.name))
    refuse(
      `${text} has more wildcards in the new name than in the old`,
      'Each "*" in NEW repeats what one in NAME matched.',
    );
  if (!parseImage(formatImage({ name: sampleOf(name ?? old.name), tag, digest })))
    refuse(`${text} would make an invalid reference`, IMAGE_FORMS);
  if (name !== undefined && /^(?:v?\d+(?:\.\d+)*|v?\d+\.\d+[\w.-]*|latest|sha256)$/.test(name)) {
    const version = `${name === 'sha256' ? '@' : ':'}${right}`;
    refuse(`${text} takes ${name} for the new name`, `For a new version, write ${old.name}=*${version}.`);
  }
  const from = { ...(right === undefined ? {} : old), name: fullGlob(old.name) };
  return { text, from, to: { name, tag, digest } };
}

/** Something that a glob matches, to check its other characters by. */
function sampleOf(glob: string): string {
  return glob.replaceAll('*', 'x');
}

function wildcardsIn(glob = ''): number {
  return glob.split('*').length - 1;
}

export function readRegistryRules(texts: readonly string[], refuse: Refuse): RegistryRule[] {
  const rules = new Map<string | undefined, RegistryRule>();
  for (const text of texts) {
    if (/:\/\/|@/.test(text))
      refuse('takes no URL, login or digest', 'Write a host and a path, as in mirror.example.com/hub.');
    const [first = '', second] = text.split(/=(.*)/s);
    const from = second === undefined || first === '*' ? undefined : readFrom(first, refuse);
    const to = readTo(second ?? first, refuse);
    if ((rules.get(from)?.to ?? to) !== to)
      refuse(`sends ${from ?? 'every image'} to two places`, 'Keep one of the two.');
    rules.set(from, { from, to });
  }
  return [...rules.values()];
}

function readFrom(text: string, refuse: Refuse): string {
  const prefix = text.replace(/\/$/, '');
  if (!parseImage(`${prefix}/x`))
    refuse(
      `takes the start of an image's name as FROM, not ${JSON.stringify(text)}`,
      'Write it like quay.io or docker.io/bitnami, with no tag.',
    );
  return isRegistryHost(prefix.split('/', 1)[0] ?? '')
    ? prefix.replace(/^[^/]+/, canonicalHost)
    : `${DOCKER_HUB}/${prefix}`;
}

function readTo(text: string, refuse: Refuse): string {
  const prefix = text.replace(/\/$/, '');
  const sample = prefix.replaceAll(OLD_HOST, DOCKER_HUB);
  if (!parseImage(`${sample}/x`) || prefix === OLD_HOST) {
    const remedy = `Write it like mirror.example.com, mirror.example.com/hub or mirror.example.com/${OLD_HOST}.`;
    refuse(`takes a host and a path in lower case as TO, not ${JSON.stringify(text)}`, remedy);
  }
  const [host = ''] = sample.split('/', 1);
  if (!isRegistryHost(host)) {
    const remedy = `Give the host a dot or a port. If Docker Hub is meant, write ${DOCKER_HUB}/${prefix}.`;
    refuse(`${prefix} names no host: a runtime would take ${host} for a user of Docker Hub`, remedy);
  }
  return prefix.replace(/^[^/]+/, canonicalHost);
}
