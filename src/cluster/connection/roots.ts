// The certificate authorities that count where a kubeconfig names none.
import { join, resolve } from 'node:path';
import type tls from 'node:tls';
import { Failure } from '../../findings/failure.ts';
import { builtIn } from '../../system/built-in.ts';
import { listFolder, readFile } from '../../system/files.ts';
import type { Surroundings } from '../../system/programs.ts';

/** Where distributions keep them. Go reads the first of the files that exists, and all of the folders. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/tls/cacert.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

/** It is loaded at the first request, which `install` makes while Helm is starting, and not before. */
export function nodeTls(): typeof tls {
  return builtIn('node:tls');
}

export function certificatesIn(pem: Buffer): string[] {
  return pem.toString().match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
}

/** Node's own list stands in where the system has none. */
export function systemRoots({ env, cwd }: Surroundings): string[] {
  const read = (path: string): string[] => orNone(() => certificatesIn(readFile(resolve(cwd, path))));
  const bundles = env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : BUNDLES;
  const folders = (env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(':') : FOLDERS)
    .filter(Boolean)
    .map((folder) => resolve(cwd, folder));
  const found = [
    ...(bundles.map(read).find((bundle) => bundle.length > 0) ?? []),
    ...folders.flatMap((folder) => orNone(() => listFolder(folder)).flatMap((name) => read(join(folder, name)))),
    ...(['darwin', 'win32'].includes(process.platform) ? [...nodeTls().rootCertificates, ...keychainRoots()] : []),
  ];
  const extra = env.NODE_EXTRA_CA_CERTS ? read(env.NODE_EXTRA_CA_CERTS) : [];
  return [...new Set([...(found.length > 0 ? found : nodeTls().rootCertificates), ...extra])];
}

/** Node reads the stores of macOS and Windows from version 22.15 on. */
function keychainRoots(): string[] {
  return (nodeTls() as { getCACertificates?: (source: string) => string[] }).getCACertificates?.('system') ?? [];
}

function orNone(read: () => string[]): string[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}
