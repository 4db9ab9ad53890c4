// Image references, read as a container runtime reads them.

export const DOCKER_HUB = 'docker.io';

export interface ImageReference {
  /** As it was spelt: `nginx`, `quay.io/prometheus/prometheus`. */
  readonly name: string;
  readonly tag?: string;
  readonly digest?: string;
}

/** A name of 255 characters, a tag of 128 and a SHA-512 digest. No pattern sees a longer text. */
const MAX_LENGTH = 520;
const HOST_LABEL = '[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?';
const HOST = new RegExp(`^(?:${HOST_LABEL}(?:\\.${HOST_LABEL})*|\\[[\\da-fA-F:]+\\])(?::\\d+)?$`);
const PATH_PART = /^[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^[a-z][a-z0-9]*(?:[-_+.][a-z][a-z0-9]*)*:[\da-fA-F]{32,}$/;

/** The three parts of any text, valid or not. */
export function splitImage(text: string): ImageReference {
  const [tagged = '', digest] = text.split(/@(.*)/s);
  const colon = tagged.lastIndexOf(':');
  if (colon <= tagged.lastIndexOf('/')) return { name: tagged, digest };
  return { name: tagged.slice(0, colon), tag: tagged.slice(colon + 1), digest };
}

/** Undefined for a text that no runtime would take. */
export function parseImage(text: string): ImageReference | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const image = splitImage(text);
  const { name, tag, digest } = image;
  const parts = name.split('/').slice(hostOf(name) === undefined ? 0 : 1);
  const isValid =
    parts.every((part) => PATH_PART.test(part)) &&
    (tag === undefined || TAG.test(tag)) &&
    (digest === undefined || DIGEST.test(digest));
  return isValid ? image : undefined;
}

export function formatImage({ name, tag, digest }: ImageReference): string {
  return `${name}${tag === undefined ? '' : `:${tag}`}${digest === undefined ? '' : `@${digest}`}`;
}

/** Whether a runtime takes the first part of a name for a registry, and not for a user of Docker Hub. */
export function isRegistryHost(part: string): boolean {
  return part.length <= MAX_LENGTH && HOST.test(part) && (part === 'localhost' || /[.:]/.test(part));
}

/** The host that a name spells out. */
export function hostOf(name: string): string | undefined {
  const first = name.slice(0, Math.max(name.indexOf('/'), 0));
  return isRegistryHost(first) ? first : undefined;
}

export function canonicalHost(host: string): string {
  return host.toLowerCase().replace(/^(?:index|registry-1)\.docker\.io$/, DOCKER_HUB);
}

/** `docker.io/library/nginx` for `nginx`. */
export function fullName(name: string): string {
  const spelt = hostOf(name);
  const host = canonicalHost(spelt ?? DOCKER_HUB);
  const path = spelt === undefined ? name : name.slice(spelt.length + 1);
  return `${host}/${host === DOCKER_HUB && !path.includes('/') ? 'library/' : ''}${path}`;
}

export function fullImage(image: ImageReference): string {
  return formatImage({ ...image, name: fullName(image.name) });
}

/** Istio's injector finds the containers that it must fill in by this word in place of an image. */
export const INJECTED_IMAGE = 'auto';

const PUBLIC_REGISTRY =
  /(?:^|\.)(?:docker\.io|quay\.io|ghcr\.io|gcr\.io|nvcr\.io|azurecr\.io|pkg\.dev|cgr\.dev|ecr\.aws|mcr\.microsoft\.com)$/;
const REGISTRY_NAME = /^(?:registry|docker|cr|oci|harbor)[.-]|\.dkr\.ecr\./;

/** Whether a host is a public registry, or is named like a registry. */
export function looksLikeRegistry(host: string): boolean {
  return PUBLIC_REGISTRY.test(host) || REGISTRY_NAME.test(host);
}
