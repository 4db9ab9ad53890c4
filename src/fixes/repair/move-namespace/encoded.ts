// Old names that a move cannot reach: signed into a certificate, or left in a Secret's base64 data.
import type { Path } from '../../../findings/path.ts';
import { CA_INJECTION } from '../../../kubernetes/annotations.ts';
import { DUMMY_CA_BUNDLE } from '../../../kubernetes/crd.ts';
import { SERVICE_CLIENTS } from '../../../kubernetes/kinds.ts';
import { decodedAt, secretEntries } from '../../../secrets/encoded.ts';
import type { Resource } from '../../resource.ts';
import { mentionsIn, type Moves } from './mentions.ts';

const CERTIFICATE_KEY = /(?:\.crt|cert(?:\.pem)?|crt\.pem)$/i;
const PEM_START = '-----BEGIN CERTIFICATE-----';
/** The name by which the API server calls a Service. In DER it follows the tag of a DNS name and a length. */
const SERVICE_HOST = /\x82[^]([a-z0-9*-]{1,63}\.[a-z0-9-]{1,63})\.svc/g;
const REISSUE =
  'Have the chart use cert-manager, or give it a certificate for the new name; else TLS calls to it will fail.';

/** The Services that the certificates in the Secrets are for, as `name.namespace`. */
export function certifiedServices(resources: readonly Resource[]): Set<string> {
  const contents = resources.flatMap((secret) => [
    ...secretEntries(secret, 'data').map((path) => decoded(secret, path)),
    ...secretEntries(secret, 'stringData').map((path) => secret.string(path) ?? ''),
  ]);
  return new Set(contents.flatMap(servicesSignedInto));
}

/** To be called before the object is moved. */
export function warnOfEncoded(resource: Resource, moves: Moves, certified: () => ReadonlySet<string>): void {
  for (const path of secretEntries(resource, 'data')) inSecret(resource, path, moves);
  const clients = (SERVICE_CLIENTS.get(resource.groupKind) ?? []).flatMap((pattern) => resource.find(pattern));
  for (const client of clients) {
    const path = [...client, 'caBundle'];
    const from = resource.text([...client, 'service', 'namespace']) ?? '';
    const [to, bundle] = [moves.get(from), resource.string(path)];
    if (!to || !bundle || bundle === DUMMY_CA_BUNDLE) continue;
    const own = servicesSignedInto(decoded(resource, path));
    const hosts = [resource.string([...client, 'service', 'name']), '*'].map((name) => `${name}.${to}`);
    const isReissued = hosts.some((host) => certified().has(host) || own.includes(host));
    if (!isReissued && !hasCaInjected(resource)) return warnOfCertificate(resource, path, from);
  }
}

function hasCaInjected(resource: Resource): boolean {
  const annotations = ['metadata', 'annotations'];
  return resource.typeAt(annotations) === 'map' && resource.keys(annotations).some((key) => CA_INJECTION.test(key));
}

function decoded(resource: Resource, path: Path): string {
  return Buffer.from(resource.string(path) ?? '', 'base64').toString('latin1');
}

/** DER holds the names of a certificate as plain text. */
function certificatesIn(content: string): string[] {
  const bodies = content.split(PEM_START).slice(1);
  return bodies.map((pem) => Buffer.from(pem.split('-----')[0] ?? '', 'base64').toString('latin1'));
}

function servicesSignedInto(content: string): string[] {
  return certificatesIn(content).flatMap((der) => [...der.matchAll(SERVICE_HOST)].map((match) => match[1] ?? ''));
}

function inSecret(secret: Resource, path: Path, moves: Moves): void {
  const content = decoded(secret, path);
  const own = secret.id.namespace ?? '';
  if (content.includes(PEM_START)) {
    const [certificates, signed] = [certificatesIn(content), servicesSignedInto(content)];
    const stale = [...moves].find(
      ([from, to]) =>
        !signed.some((host) => host.endsWith(`.${to}`)) && certificates.some((der) => der.includes(`.${from}`)),
    );
    if (stale) warnOfCertificate(secret, path, stale[0]);
  } else if (content !== '' && moves.has(own) && CERTIFICATE_KEY.test(String(path.at(-1)))) {
    warnOfCertificate(secret, path, own);
  } else if (decodedAt(secret, path) === '') {
    // Text is moved like any other. A bare mention could be the password itself, which a warning would give away.
    const mention = mentionsIn(path, content, moves).find(({ index }) => content[index - 1] === '.');
    if (mention) secret.warn(path, `may name a host in ${mention.from}, in base64`, 'Change it in the values.');
  }
}

function warnOfCertificate(resource: Resource, path: Path, from: string): void {
  resource.warn(path, `a certificate that the chart generated may have ${from} signed into it`, REISSUE);
}
