import { createPrivateKey, X509Certificate } from 'node:crypto';
import { attempt, isError } from 'lodash-es';
import type { Draw } from './draws.ts';

/** The certificates among the draws, with their keys. A key that has no certificate signs tokens, and is a password. */
export function certificatesAmong(draws: readonly Draw[]): Set<Draw> {
  const pems = draws.filter(({ kind }) => kind === 'pem');
  const textOf = ({ first }: Draw): string => first.replaceAll('\\n', '\n').replace(/^[ \t]+/gm, '');
  const certificates = pems.filter(({ first }) => !/^-----BEGIN [A-Z ]*PRIVATE KEY/.test(first));
  const parsed = certificates.map((draw) => attempt(() => new X509Certificate(textOf(draw))));
  const isCertified = (draw: Draw): boolean => {
    const key = attempt(() => createPrivateKey(textOf(draw)));
    return parsed.some((certificate) => isError(certificate) || isError(key) || certificate.checkPrivateKey(key));
  };
  return new Set(pems.filter((draw) => certificates.includes(draw) || isCertified(draw)));
}
