// Which proxy Go's HTTP client takes from the environment.
import { BlockList, isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { Failure } from '../../findings/failure.ts';

const PROXY_SCHEME = /^(?:https?|socks5h?):$/;
const LOOPBACK = ['127.0.0.0/8', '::1/128'];

/** An IPv6 address without its brackets. */
export function proxyHostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function proxyFromEnvironment(url: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = variable(name);
  const host = proxyHostOf(url);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const exceptions = [...LOOPBACK, ...variable('NO_PROXY').split(',')].map((entry) => entry.trim().toLowerCase());
  if (!proxy || host === 'localhost' || exceptions.some((entry) => covers(entry, host, port))) return undefined;
  const text = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (URL.canParse(text) && PROXY_SCHEME.test(new URL(text).protocol)) return new URL(text);
  throw new Failure(`${name} is no http, https or socks5 URL`, 'Correct it, or unset it.');
}

/** An entry is `*`, a range, or an address or domain with an optional port. No name is looked up. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network) return isWithin(host, network, Number(bits));
  const [, bracketed, plain, onlyPort] = /^(?:\[(.*)\]|([^:]*)):(\d*)$/.exec(entry) ?? [];
  const pattern = bracketed ?? plain ?? entry;
  if (pattern === '' || (onlyPort && onlyPort !== port)) return false;
  if (isIP(pattern) || isIP(host)) return isWithin(host, pattern);
  // A leading dot means the subdomains alone.
  const [, dot, domain = ''] = /^(\*?\.)?(.*)$/s.exec(pattern) ?? [];
  return host.endsWith(`.${domainToASCII(domain)}`) || (!dot && host === domainToASCII(domain));
}

function isWithin(host: string, network: string, bits?: number): boolean {
  const version = isIP(host);
  const [family, width] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (version === 0 || isIP(network) !== version || (bits ?? 0) > width) return false;
  const range = new BlockList();
  range.addSubnet(network, bits ?? width, family);
  return range.check(host, family);
}
