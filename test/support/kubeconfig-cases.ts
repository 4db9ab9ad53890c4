// Kubeconfigs, flags and environments, each with what the servers must see of whoever uses it.
import { stringify } from 'yaml';
import { certificate } from './certificates.ts';
import { pod } from './private-machine.ts';
import { ADDRESS, idToken, intermediate, leaf, LOOPBACK, NAME, PORTS, RENEWED, root } from './witnesses.ts';

export interface Setup {
  /** These are laid over a cluster and a user that work. */
  cluster?: object;
  user?: object;
  context?: object;
  /** `kubeconfig` among them takes the place of the one made from the above. */
  files?: Record<string, string>;
  /** In a value, `~` is the home folder. */
  env?: NodeJS.ProcessEnv;
  flags?: string[];
}

/** What is seen, or where nothing may get through, what we must say. */
type Outcome = Record<string, string> | RegExp;

const SECURE = `https://${NAME}:${PORTS.secure}`;
const OTHER = `https://${NAME}:${PORTS.other}`;
const PROXY = `http://${ADDRESS}:${PORTS.proxy}`;
const stranger = certificate('stranger');
const client = certificate('carol', root, ['DNS:carol']);
const CA = { 'certificate-authority-data': btoa(root.cert) };
const NO_CA = { 'certificate-authority-data': undefined };
const NO_TOKEN = { token: undefined };
const KEY_PAIR = { 'client-certificate-data': btoa(client.cert), 'client-key-data': btoa(client.key) };
export const POD = pod(root.cert, PORTS.other);

export function kubeconfig({ cluster, user, context }: Setup = {}, rest: object = {}) {
  return stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'main',
    clusters: [{ name: 'main', cluster: { server: SECURE, ...CA, ...cluster } }],
    users: [{ name: 'main', user: { token: 'secret', ...user } }],
    contexts: [{ name: 'main', context: { cluster: 'main', user: 'main', ...context } }],
    ...rest,
  });
}

const asToken = (token: string, more: object = {}) => ({ server: 'secure', authorization: `Bearer ${token}`, ...more });
const USUAL = asToken('secret');
const AT_OTHER = { ...USUAL, server: 'other' };
const AS_CAROL = { server: 'secure', certificate: 'carol' };
const text = (content: string): Setup => ({ files: { kubeconfig: content } });
const insecureAs = (value: string) =>
  text(kubeconfig({ cluster: { ...NO_CA, 'insecure-skip-tls-verify': 'VALUE' } }).replace('VALUE', value));

/** The plugin notes that it ran, and what it was told, in the file `asked`. */
function plugin(exec: object = {}, status: object = { token: 'of-plugin' }, path = 'bin/plugin', first = ''): Setup {
  const config = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: 'plugin',
    interactiveMode: 'Never',
    ...exec,
  };
  const reply = JSON.stringify({ kind: 'ExecCredential', apiVersion: config.apiVersion, status });
  const told = `{"info":%s,"args":"%s","greeting":"%s","atHome":"%s"}`;
  const script = `#!/bin/sh\n${first}
printf '${told}' "$KUBERNETES_EXEC_INFO" "$*" "$GREETING" "$(echo hosts*)" > "$HOME/asked"
printf %s '${reply}'\n`;
  return { user: { ...NO_TOKEN, exec: config }, files: { [path]: script } };
}

const withUser = (setup: Setup, user: object): Setup => ({ ...setup, user: { ...setup.user, ...user } });

export function oidc(config: object): Setup {
  const issuer = {
    'idp-issuer-url': `https://${NAME}:${PORTS.issuer}`,
    'idp-certificate-authority-data': btoa(root.cert),
  };
  const provider = { name: 'oidc', config: { ...issuer, 'client-id': 'app', 'client-secret': 'a b', ...config } };
  return { user: { ...NO_TOKEN, 'auth-provider': provider } };
}

const below = (setup: Setup, files: object): Setup => ({
  files: { 'kube/config': kubeconfig(setup), ...files },
  flags: ['--kubeconfig', 'kube/config'],
});

const noProxy = (NO_PROXY: string, host = NAME): Setup => ({
  cluster: { server: `https://${host}:${PORTS.secure}` },
  env: { HTTPS_PROXY: PROXY, NO_PROXY },
});
const proxied = (kind = 'http', host = NAME) => ({ ...USUAL, proxy: `${kind} to ${host}` });
const inPod = (setup: Setup): Setup => ({
  ...setup,
  env: { ...POD.env, ...setup.env },
  files: { kubeconfig: '', ...POD.files, ...setup.files },
});
const AS_POD = { server: 'other', authorization: 'Bearer of-pod' };
const UNTRUSTED = /cannot be reached: unable to get local issuer certificate/;

// prettier-ignore
export const CASES: Record<string, [name: string, setup: Setup, outcome: Outcome][]> = {
  'the file': [
    ['a token', {}, USUAL],
    ['CRLF and a byte order mark', text(`\ufeff${kubeconfig().replaceAll('\n', '\r\n')}`), USUAL],
    ['a comment, and a second document', text(`# mine\n---\n${kubeconfig()}---\n${kubeconfig({ user: { token: 'x' } })}`), USUAL],
    ['a duplicate key', text(kubeconfig().replace('token: secret', 'token: old\n      token: secret')), USUAL],
    ['an anchor and a merge key', text(`base: &base {token: secret}\n${kubeconfig().replace('token: secret', '<<: *base')}`), USUAL],
    ['nulls, and keys that Go does not know', { cluster: { 'proxy-url': null, odd: 1 }, user: { exec: null, Token: 'x' } }, USUAL],
    ['yes as a boolean', insecureAs('yes'), USUAL],
    ['off as a boolean', insecureAs('off'), UNTRUSTED],
    ['a string as a boolean', insecureAs('"true"'), /has no valid clusters.0.cluster.insecure-skip-tls-verify/],
    ['a number as a token', { user: { token: 8675309 } }, /has no valid users.0.user.token/],
    ['broken YAML', text(kubeconfig().replace('token: secret', 'token: "secret')), /kubeconfig:\d+: broken YAML/],
    ['two users of one name', text(kubeconfig({}, { users: [{ name: 'main' }, { name: 'main' }] })), /two users named main/],
    ['a context that is missing', { flags: ['--kube-context=absent'] }, /has no context absent/],
    ['a --kubeconfig that is missing', inPod({ flags: ['--kubeconfig=absent'] }), /cannot read .*absent/],
    ['a user that is missing', { context: { user: 'absent' } }, { server: 'secure' }],
    ['~/.kube/config', { files: { kubeconfig: '', '.kube/config': kubeconfig() }, env: { KUBECONFIG: '' } }, USUAL],
    ['the first of several files, whole', { files: { b: kubeconfig({ user: { token: 'b', as: 'bob' } }, { 'current-context': 'b' }) }, env: { KUBECONFIG: 'absent::kubeconfig:b' } }, USUAL],
    ['parts from several files', { files: { a: kubeconfig({ cluster: { server: OTHER } }, { users: [], 'current-context': '' }) }, env: { KUBECONFIG: 'a:kubeconfig' } }, AT_OTHER],
    ['paths beside the file', below({ cluster: { ...NO_CA, 'certificate-authority': 'ca' }, user: { ...NO_TOKEN, tokenFile: 'token', 'client-certificate': 'cert', 'client-key': '../key' } }, { 'kube/ca': root.cert, 'kube/token': 'of-file\n', 'kube/cert': client.cert, key: client.key }), asToken('of-file', AS_CAROL)],
  ],
  'the server': [
    ['a path, and a query', { cluster: { server: `${SECURE}/k8s/c-1/?a=b` } }, { ...USUAL, server: 'secure/k8s/c-1' }],
    ['plain HTTP gets no credentials', { cluster: { server: `http://${NAME}:${PORTS.plain}` }, user: { as: 'bob' } }, { server: 'plain', 'impersonate-user': 'bob' }],
    ['plain HTTP runs no plugin', { ...plugin(), cluster: { server: `http://${NAME}:${PORTS.plain}` } }, { server: 'plain' }],
    ['no scheme', { cluster: { server: `${NAME}:${PORTS.plain}` } }, { server: 'plain' }],
    ['no scheme, and an address', { cluster: { server: `${ADDRESS}:${PORTS.plain}` } }, { server: 'plain' }],
    ['no scheme, and a path', { cluster: { server: `${NAME}:${PORTS.plain}/path` } }, /neither an http or https URL nor a host and port/],
    ['a password in the URL', { cluster: { server: SECURE.replace('//', '//bob:secret%21@') } }, { server: 'secure', authorization: `Basic ${btoa('bob:secret!')}` }],
    ['a 307', { cluster: { server: `${SECURE}/307/other` } }, AT_OTHER],
    ['a 301 and a 308', { cluster: { server: `${SECURE}/301/other/308/secure` } }, USUAL],
    ['endless redirects', { cluster: { server: `${SECURE}/loop` } }, /redirects 10 times/],
    ['--kube-apiserver completes a cluster', { cluster: { server: undefined }, flags: ['--kube-apiserver', OTHER] }, AT_OTHER],
    ['flags alone', { files: { kubeconfig: '', ca: root.cert }, flags: ['--kube-apiserver', OTHER, '--kube-ca-file=ca', '--kube-token=secret'] }, AT_OTHER],
    ['variables alone', { files: { kubeconfig: '', ca: root.cert }, env: { HELM_KUBEAPISERVER: OTHER, HELM_KUBECAFILE: 'ca', HELM_KUBETOKEN: 'secret' } }, AT_OTHER],
    ['an empty flag undoes its variable', { env: { HELM_KUBEAPISERVER: OTHER }, flags: ['--kube-apiserver='] }, USUAL],
    ['KUBERNETES_MASTER', { cluster: { server: undefined }, env: { KUBERNETES_MASTER: OTHER } }, AT_OTHER],
    ['a flag as the value of a logging flag', { flags: ['--log-dir', `--kube-apiserver=${OTHER}`] }, USUAL],
  ],
  trust: [
    ['another authority', { cluster: { 'certificate-authority-data': btoa(stranger.cert) } }, UNTRUSTED],
    ['an intermediate as the authority', { cluster: { 'certificate-authority-data': btoa(intermediate.cert) } }, USUAL],
    ["the server's own certificate as the authority", { cluster: { 'certificate-authority-data': btoa(leaf.cert) } }, USUAL],
    ['several authorities, in wrapped base64', { cluster: { 'certificate-authority-data': btoa(stranger.cert + root.cert).replace(/.{76}/g, '$&\n') } }, USUAL],
    ['an authority that is no certificate', { cluster: { 'certificate-authority-data': btoa('text') }, files: { 'roots/ca': root.cert } }, /holds no PEM certificate/],
    ['an authority as a file and as data', { cluster: { 'certificate-authority': 'ca' }, files: { ca: root.cert } }, /both certificate-authority and/],
    ['an authority, and no check', { cluster: { 'insecure-skip-tls-verify': true } }, /also set to skip the check/],
    ["the system's roots", { cluster: NO_CA, files: { 'roots/ca-certificates.crt': root.cert } }, USUAL],
    ["the system's roots, where an authority is named", { cluster: { 'certificate-authority-data': btoa(stranger.cert) }, files: { 'roots/ca': root.cert } }, UNTRUSTED],
    ['SSL_CERT_FILE', { cluster: NO_CA, files: { ca: root.cert }, env: { SSL_CERT_FILE: 'ca' } }, USUAL],
    ['SSL_CERT_DIR', { cluster: NO_CA, files: { 'b/any.name': root.cert }, env: { SSL_CERT_DIR: '~/a:~/b' } }, USUAL],
    ["SSL_CERT_FILE and SSL_CERT_DIR hide the system's", { cluster: NO_CA, files: { ca: stranger.cert, 'roots/ca-certificates.crt': root.cert }, env: { SSL_CERT_FILE: 'ca', SSL_CERT_DIR: 'absent' } }, UNTRUSTED],
    ['a name that the certificate lacks', { cluster: { server: SECURE.replace(NAME, 'unnamed.test') } }, /does not match/],
    ['tls-server-name', { cluster: { server: SECURE.replace(NAME, 'unnamed.test'), 'tls-server-name': 'alias.test' } }, USUAL],
    ['an address as tls-server-name', { cluster: { server: SECURE.replace(NAME, 'unnamed.test'), 'tls-server-name': LOOPBACK } }, USUAL],
    ['--kube-apiserver clears tls-server-name', { cluster: { 'tls-server-name': 'wrong.test' }, flags: ['--kube-apiserver', OTHER] }, AT_OTHER],
    ['--kube-tls-server-name', { flags: ['--kube-tls-server-name=wrong.test'] }, /does not match/],
    ['the flag to skip the check', { cluster: { 'certificate-authority-data': btoa(stranger.cert) }, flags: ['--kube-insecure-skip-tls-verify'] }, USUAL],
    ['--kube-ca-file turns the check on', { cluster: { ...NO_CA, 'insecure-skip-tls-verify': true }, files: { ca: stranger.cert }, flags: ['--kube-ca-file=ca'] }, UNTRUSTED],
    ['T skips the check', { cluster: NO_CA, env: { HELM_KUBEINSECURE_SKIP_TLS_VERIFY: 'T' } }, USUAL],
    ['no does not', { cluster: NO_CA, env: { HELM_KUBEINSECURE_SKIP_TLS_VERIFY: 'no' } }, UNTRUSTED],
    ['nor does yes', { cluster: NO_CA, env: { HELM_KUBEINSECURE_SKIP_TLS_VERIFY: 'yes' } }, UNTRUSTED],
    ["nor does Node's own variable", { cluster: NO_CA, env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' } }, UNTRUSTED],
  ],
  identity: [
    ['a client certificate', { user: { ...NO_TOKEN, ...KEY_PAIR } }, AS_CAROL],
    ['a client certificate with no key', { user: { ...KEY_PAIR, 'client-key-data': undefined } }, /has no client-key/],
    ['a client certificate with the wrong key', { user: { ...KEY_PAIR, 'client-key-data': btoa(leaf.key) } }, /client certificate cannot be used/],
    ['a password', { user: { ...NO_TOKEN, username: 'bob', password: 'sécret' } }, { server: 'secure', authorization: `Basic ${Buffer.from('bob:sécret').toString('base64')}` }],
    ['a password and a token', { user: { username: 'bob' } }, /both a token and a username/],
    ['tokenFile beside a token', { user: { tokenFile: 'token' }, files: { token: 'of-file' } }, asToken('of-file')],
    ['a missing tokenFile beside a token', { user: { tokenFile: 'absent' } }, USUAL],
    ['a missing tokenFile', { user: { ...NO_TOKEN, tokenFile: 'absent' } }, /cannot read .*absent/],
    ['--kube-token', { user: KEY_PAIR, flags: ['--kube-token=of-flag'] }, asToken('of-flag', AS_CAROL)],
    ['--kube-token beside a tokenFile', { user: { ...NO_TOKEN, tokenFile: 'token' }, files: { token: 'of-file' }, flags: ['--kube-token=of-flag'] }, asToken('of-file')],
    ['impersonation', { user: { as: 'Zoë 李', 'as-uid': '7', 'as-groups': ['a', 'b,c'], 'as-user-extra': { 'acme.com/é%': ['x', 'z'] } } }, { ...USUAL, 'impersonate-user': 'Zoë 李', 'impersonate-uid': '7', 'impersonate-group': 'a|b,c', 'impersonate-extra-acme.com%2f%c3%a9%25': 'x|z' }],
    ['--kube-as-user keeps the groups', { user: { as: 'bob', 'as-groups': ['a'] }, flags: ['--kube-as-user=eve'] }, { ...USUAL, 'impersonate-user': 'eve', 'impersonate-group': 'a' }],
    ['--kube-as-group replaces them', { user: { as: 'bob', 'as-groups': ['a'] }, env: { HELM_KUBEASGROUPS: 'b' }, flags: ['--kube-as-group=c,d', '--kube-as-group=e'] }, { ...USUAL, 'impersonate-user': 'bob', 'impersonate-group': 'c,d|e' }],
    ['HELM_KUBEASGROUPS', { env: { HELM_KUBEASUSER: 'bob', HELM_KUBEASGROUPS: ' a,b, ' } }, { ...USUAL, 'impersonate-user': 'bob', 'impersonate-group': 'a|b' }],
    ['groups with no user', { user: { 'as-groups': ['a'] } }, /but no user is/],
    ['an OIDC token', oidc({ 'id-token': idToken(3e9) }), asToken(idToken(3e9))],
    ['an OIDC token that has run out', oidc({ 'id-token': idToken(1), 'refresh-token': 'first' }), asToken(RENEWED, { renewedFor: 'app:a+b' })],
    ['an issuer that wants the client in the form', oidc({ 'client-id': 'form', 'refresh-token': 'first' }), asToken(RENEWED, { renewedFor: 'form' })],
    ['a refresh token that is refused', oidc({ 'refresh-token': 'secret' }), /cannot be renewed: .*HTTP 400/],
    ['a token beside OIDC', withUser(oidc({ 'refresh-token': 'first' }), { token: 'secret' }), USUAL],
    ['the auth provider gcp', { user: { 'auth-provider': { name: 'gcp' } } }, /auth provider gcp/],
  ],
  'a credential plugin': [
    ['gives a token', plugin({ args: ['a', '$b'], env: [{ name: 'GREETING', value: 'hello' }] }), asToken('of-plugin')],
    ['gives a certificate', plugin({}, { clientCertificateData: client.cert, clientKeyData: client.key }), AS_CAROL],
    ['is of v1beta1', plugin({ apiVersion: 'client.authentication.k8s.io/v1beta1', interactiveMode: undefined }), asToken('of-plugin')],
    ['is of v1alpha1', plugin({ apiVersion: 'client.authentication.k8s.io/v1alpha1' }), /unknown apiVersion/],
    ['is told of the cluster', { ...plugin({ provideClusterInfo: true }), cluster: { 'tls-server-name': 'alias.test', extensions: [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'a' } }] } }, asToken('of-plugin')],
    ['lies beside the kubeconfig', below(plugin({ command: './plugin' }), plugin({}, undefined, 'kube/plugin').files!), asToken('of-plugin')],
    ['gets a PATH that it is not on', plugin({ env: [{ name: 'PATH', value: '/absent' }] }), asToken('of-plugin')],
    ['reads its stdin', plugin({ interactiveMode: 'IfAvailable' }, undefined, undefined, 'cat'), asToken('of-plugin')],
    ['is not run beside a token', withUser(plugin(), { token: 'secret' }), USUAL],
    ['is not run beside a certificate', withUser(plugin(), KEY_PAIR), AS_CAROL],
    ['is missing', plugin({ command: 'absent', installHint: 'Ask the platform team.' }), /is not on PATH[^]*Ask the platform team/],
    ['fails', plugin({}, undefined, undefined, 'echo "sign in first" >&2; exit 3'), /exited with 3: sign in first/],
    ['prints a bare token', plugin({}, undefined, undefined, 'echo secret; exit'), /printed no ExecCredential/],
    ['gives nothing', plugin({}, {}), /neither a token nor a certificate/],
  ],
  proxies: [
    ['proxy-url, with a login', { cluster: { 'proxy-url': PROXY.replace('//', '//bob:a%40b@') } }, { ...proxied(), proxyLogin: `Basic ${btoa('bob:a@b')}` }],
    ['proxy-url, to an address', { cluster: { server: SECURE.replace(NAME, LOOPBACK), 'proxy-url': PROXY.replace(ADDRESS, 'unnamed.test') }, env: { NO_PROXY: '*' } }, proxied('http', LOOPBACK)],
    ['proxy-url, to an address that the certificate lacks', { cluster: { server: SECURE.replace(NAME, '10.200.0.78'), 'proxy-url': PROXY.replace(ADDRESS, 'localhost') } }, /does not match/],
    ['a proxy that speaks TLS', { cluster: { 'proxy-url': `https://${ADDRESS}:${PORTS.tlsProxy}` } }, proxied('https')],
    ['SOCKS, to a name that only the proxy knows', { cluster: { server: SECURE.replace(NAME, 'alias.test'), 'proxy-url': `socks5://${ADDRESS}:${PORTS.socks}` } }, proxied('socks', 'alias.test')],
    ['a proxy of another kind', { cluster: { 'proxy-url': 'ftp://bob:secret@proxy.test' } }, /proxy-url is no http/],
    ['HTTPS_PROXY', { env: { HTTPS_PROXY: PROXY, https_proxy: `socks5://${ADDRESS}:${PORTS.socks}` } }, proxied()],
    ['https_proxy, with no scheme', { env: { https_proxy: `${NAME}:${PORTS.proxy}` } }, proxied()],
    ['HTTP_PROXY and ALL_PROXY are not for HTTPS', { env: { HTTP_PROXY: PROXY, ALL_PROXY: PROXY } }, USUAL],
    ['HTTP_PROXY', { cluster: { server: `http://${NAME}:${PORTS.plain}` }, env: { HTTP_PROXY: PROXY } }, { server: 'plain', proxy: `http to ${NAME}` }],
    ['none to localhost', noProxy('', 'localhost'), USUAL],
    ['none to a loopback address', noProxy('', LOOPBACK), USUAL],
    ...['*', 'a.test, KUBE.test', '.kube.test', '*.kube.test', `${NAME}:${PORTS.secure}`].map((list): [string, Setup, Outcome] => [`NO_PROXY=${list}`, noProxy(list), USUAL]),
    ...['ube.test', `.${NAME}`, `${NAME}:1`, '10.200.0.0/24'].map((list): [string, Setup, Outcome] => [`NO_PROXY=${list}`, noProxy(list), proxied()]),
    ...[ADDRESS, '10.0.0.0/8'].map((list): [string, Setup, Outcome] => [`NO_PROXY=${list}, to an address`, noProxy(list, ADDRESS), USUAL]),
    ['NO_PROXY with other addresses', noProxy('10.200.0.7,10.201.0.0/16,::/0', ADDRESS), proxied('http', ADDRESS)],
  ],
  'in a pod': [
    ['no kubeconfig', inPod({ env: { KUBECONFIG: 'absent' } }), AS_POD],
    ['no current context', inPod(text(kubeconfig({}, { 'current-context': '' }))), AS_POD],
    ['a context with no cluster', inPod(text(kubeconfig({ context: { cluster: '', namespace: 'shop' } }))), AS_POD],
    ['a kubeconfig', inPod(text(kubeconfig())), USUAL],
    ['--kube-token', inPod({ flags: ['--kube-token=secret'] }), AT_OTHER],
    ['--kube-ca-file', inPod({ files: { ca: stranger.cert }, flags: ['--kube-ca-file=ca'] }), UNTRUSTED],
    ['--kube-apiserver', inPod({ flags: ['--kube-apiserver', SECURE, '--kube-insecure-skip-tls-verify'] }), { server: 'secure' }],
    ['--kube-as-user', inPod({ flags: ['--kube-as-user=bob'] }), /has no current context/],
    ['no port', inPod({ env: { KUBERNETES_SERVICE_PORT: '' } }), /has no current context/],
  ],
};
