import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { folderWith, textOf } from './files.ts';

export interface Certificate {
  cert: string;
  key: string;
  folder: string;
}

/** With no `names` it is an authority, and with no `issuer` it signs itself. */
export function certificate(commonName: string, issuer?: Certificate, names?: string[]): Certificate {
  const folder = folderWith({ 'openssl.cnf': '[req]\ndistinguished_name=name\n[name]\n' });
  const args = [
    ...'req -x509 -config openssl.cnf -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'.split(' '),
    ...['-keyout', 'key', '-out', 'cert', '-subj', `/CN=${commonName}`],
    ...['-addext', names ? `subjectAltName=${names.join(',')}` : 'basicConstraints=critical,CA:TRUE'],
    ...(issuer ? ['-CA', join(issuer.folder, 'cert'), '-CAkey', join(issuer.folder, 'key')] : []),
  ];
  execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
  return { cert: textOf(folder, 'cert'), key: textOf(folder, 'key'), folder };
}
