// What makes Go's client refuse a cluster or a user. Each leaves it open whom to trust, or who we are.
import { kindOfPath } from '../../system/files.ts';
import type { ClusterEntry, Exec, User } from './schema.ts';

const INTERACTIVE_MODES = ['Never', 'IfAvailable', 'Always'];

export function faultOf(cluster: ClusterEntry, user: User): string | undefined {
  const hasCertificate = Boolean(user['client-certificate'] ?? user['client-certificate-data']);
  const impersonatesMore =
    [user['as-uid'] ?? [], user['as-groups'] ?? [], Object.keys(user['as-user-extra'] ?? {})].flat().length > 0;
  const proxy = cluster['proxy-url'];
  return [
    fileFault('certificate-authority', cluster['certificate-authority'], cluster['certificate-authority-data']),
    proxy &&
      !(/^(?:https?|socks5):\/\//i.test(proxy) && URL.canParse(proxy)) &&
      'proxy-url is no http, https or socks5 URL',
    fileFault('client-certificate', user['client-certificate'], user['client-certificate-data']),
    hasCertificate && fileFault('client-key', user['client-key'], user['client-key-data']),
    hasCertificate && !(user['client-key'] ?? user['client-key-data']) && 'the client certificate has no client-key',
    user.token && (user.username ?? user.password) && 'the user has both a token and a username or password',
    user.exec && user['auth-provider'] && 'the user has both exec and auth-provider',
    user.exec && execFault(user.exec),
    impersonatesMore && !user.as && 'groups, a UID or extra fields are impersonated, but no user is',
  ].find((fault) => typeof fault === 'string');
}

function fileFault(key: string, path: string | undefined, data: string | undefined): string | undefined {
  if (path && data) return `both ${key} and ${key}-data are set`;
  return path && !kindOfPath(path) ? `the ${key} ${path} does not exist` : undefined;
}

function execFault({ command, apiVersion, env = [], interactiveMode }: Exec): string | undefined {
  if (!command) return 'exec has no command';
  if (!apiVersion) return 'exec has no apiVersion';
  if (env.some(({ name }) => name === '')) return 'a variable of exec has no name';
  // Go demands the mode in v1. It is never used here, and command lines that work without it must go on working.
  return INTERACTIVE_MODES.includes(interactiveMode ?? 'Never')
    ? undefined
    : `the interactiveMode of exec is none of ${INTERACTIVE_MODES.join(', ')}`;
}
