// Old names that a move cannot reach: signed into a certificate, or in a Secret's base64 data.
import type { Path } from '../../../findings/path.ts';
import { DUMMY_CA_BUNDLE } from '../../../kubernetes/crd.ts';
import { SERVICE_CLIENTS } from '../../../kubernetes/kinds.ts';
import type { Resource } from '../../../manifest/resource.ts';
import { mentionsIn, type Moves } from './mentions.ts';

const CERTIFICATE_KEY = /(?:\.crt|cert(?:\.pem)?|crt\.pem)$/i;
const PEM_START = '-----BEGIN CERTIFICATE-----';
const REISSUE =
  'Have the chart use cert-manager, or give it a certificate for the new name; else TLS calls to it will fail.';

/** To be called before the object is moved. */
export function warnOfEncoded(resource: Resource, moves: Moves): void {
  if (resource.groupKind === 'Secret' && resource.typeAt(['data']) === 'map') {
    for (const key of resource.keys(['data'])) inSecret(resource, ['data', key], moves);
  }
  const clients = (SERVICE_CLIENTS.get(resource.groupKind) ?? []).flatMap((pattern) => resource.find(pattern));
  for (const client of clients) {
    const from = resource.string([...client, 'service', 'namespace']) ?? '';
    const bundle = resource.string([...client, 'caBundle']);
    if (moves.has(from) && bundle && bundle !== DUMMY_CA_BUNDLE) {
      return warnOfCertificate(resource, [...client, 'caBundle'], from);
    }
  }
}

function inSecret(secret: Resource, path: Path, moves: Moves): void {
  const content = Buffer.from(secret.string(path) ?? '', 'base64').toString('latin1');
  const own = secret.id.namespace ?? '';
  if (content.includes(PEM_START)) {
    // DER holds the names of a certificate as plain text.
    const bodies = content.split(PEM_START).map((pem) => Buffer.from(pem.split('-----')[0] ?? '', 'base64'));
    const from = [...moves.keys()].find((name) => bodies.some((der) => der.includes(`.${name}`)));
    if (from) warnOfCertificate(secret, path, from);
  } else if (content !== '' && moves.has(own) && CERTIFICATE_KEY.test(String(path.at(-1)))) {
    warnOfCertificate(secret, path, own);
  } else {
    // A bare mention could be the password itself, which a warning would give away.
    const mention = mentionsIn(path, content, moves).find(({ index }) => content[index - 1] === '.');
    if (mention) secret.warn(path, `may name a host in ${mention.from}, in base64`, 'Change it in the values.');
  }
}

function warnOfCertificate(resource: Resource, path: Path, from: string): void {
  resource.warn(path, `a certificate that the chart generated may have ${from} signed into it`, REISSUE);
}
