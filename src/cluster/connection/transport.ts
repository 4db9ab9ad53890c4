// HTTP as Go's client speaks it: whom it trusts, which proxy it takes, and how it follows redirects.
import type http from 'node:http';
import { isIP } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type tls from 'node:tls';
import { mapValues, once } from 'lodash-es';
import { Failure, reasonOf } from '../../findings/failure.ts';
import { builtIn } from '../../system/built-in.ts';
import { readFile } from '../../system/files.ts';
import type { Surroundings } from '../../system/programs.ts';
import type { ClusterEntry } from '../kubeconfig/schema.ts';
import { proxyHostOf, proxyFromEnvironment } from './proxy.ts';
import { certificatesIn, nodeTls, systemRoots } from './roots.ts';

export interface KeyPair {
  readonly cert: Buffer | string;
  readonly key: Buffer | string;
}

export type Headers = Readonly<Record<string, string | readonly string[] | undefined>>;

export interface HttpQuestion {
  readonly url: URL;
  readonly method?: string;
  readonly headers?: Headers;
  readonly body?: string;
}

export interface Answer {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: string;
}

const REDIRECTS = [301, 302, 303, 307, 308];
/** A connection is dropped after half a minute's rest, before a server or a load balancer would drop it unseen. */
const KEPT = { keepAlive: true, timeout: 30_000 };
const MOST_REDIRECTS = 10;
const NAME_THE_SERVER = 'Name the server that is meant in the kubeconfig.';

/** A kubeconfig gives each of these as a file or in base64. */
export function fileOrData(path: string | undefined, data: string | undefined): Buffer | undefined {
  return data ? Buffer.from(data, 'base64') : path ? readFile(path) : undefined;
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

/** A Failure from it will not pass; any other error is the network's, and may. */
export class Transport {
  /** By the origin that they reach. */
  private readonly routes = new Map<string, Promise<http.RequestOptions>>();

  constructor(
    private readonly cluster: ClusterEntry,
    private readonly surroundings: Surroundings,
    private readonly keyPair?: KeyPair,
  ) {}

  private readonly secureContext = once((): tls.SecureContext => {
    const named = fileOrData(this.cluster['certificate-authority'], this.cluster['certificate-authority-data']);
    const ca = named?.length ? certificatesIn(named) : systemRoots(this.surroundings);
    if (ca.length === 0)
      throw new Failure('the certificate authority holds no PEM certificate', 'Correct the kubeconfig.');
    // Every connection of ours names its authorities. Node would parse all of its own first, unless they are replaced.
    (nodeTls() as { setDefaultCACertificates?: (all: string[]) => void }).setDefaultCACertificates?.([]);
    try {
      // Go trusts whichever certificate it is given, be it a root, an intermediate or the server's own.
      return nodeTls().createSecureContext({ ca, allowPartialTrustChain: true, ...this.keyPair });
    } catch (error) {
      throw new Failure(`the client certificate cannot be used: ${reasonOf(error)}`, 'Check it and its key.');
    }
  });

  async ask(question: HttpQuestion, signal: AbortSignal): Promise<Answer> {
    let { url } = question;
    for (let hops = 0; hops < MOST_REDIRECTS; hops++) {
      const answer = await this.askOnce({ ...question, url }, signal);
      const { location } = answer.headers;
      if (!REDIRECTS.includes(answer.status) || !location) return answer;
      const next = new URL(location, url);
      // Go follows both of these: the first with its credentials, and the second as a read that it reports as done.
      if (next.protocol !== 'https:' && next.protocol !== url.protocol)
        throw new Failure(`${url.origin} redirects to ${next.origin}, which is not secure`, NAME_THE_SERVER);
      if (answer.status < 307 && (question.method ?? 'GET') !== 'GET')
        throw new Failure(
          `${url.origin} redirects a write with HTTP ${answer.status}, which would drop it`,
          NAME_THE_SERVER,
        );
      url = next;
    }
    throw new Failure(`${question.url.origin} redirects ${MOST_REDIRECTS} times in a row`, NAME_THE_SERVER);
  }

  private async askOnce({ url, method, headers, body }: HttpQuestion, signal: AbortSignal): Promise<Answer> {
    const isSecure = url.protocol === 'https:';
    const route = this.routes.get(url.origin) ?? this.routeTo(url);
    this.routes.set(url.origin, route);
    const options = {
      ...(await route),
      method,
      // Node sends the body of a DELETE with no length.
      headers: inUtf8({
        'User-Agent': 'helm-fixup',
        'Content-Length': body && String(Buffer.byteLength(body)),
        ...headers,
      }),
      signal,
    };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      // A request that still waits for its proxy does not hear the signal.
      const abort = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', abort);
      builtIn<typeof http>(isSecure ? 'node:https' : 'node:http')
        .request(url, options, resolve)
        .on('error', reject)
        .on('close', () => signal.removeEventListener('abort', abort))
        .end(body && Buffer.from(body));
    });
    return { status: response.statusCode ?? 0, headers: response.headers, body: (await buffer(response)).toString() };
  }

  /** Go gives a proxy that speaks TLS the same settings as the server. */
  private tlsOptions(url: URL): tls.ConnectionOptions {
    const name = this.cluster['tls-server-name'] ?? proxyHostOf(url);
    return {
      secureContext: this.secureContext(),
      rejectUnauthorized: !this.cluster['insecure-skip-tls-verify'],
      servername: isIP(name) ? '' : name,
      // Through a tunnel, Node would check the proxy's name where the server has only an address.
      ...(isIP(name) > 0 && {
        checkServerIdentity: (_, certificate) => nodeTls().checkServerIdentity(name, certificate),
      }),
    };
  }

  /** Newer versions of Node close the connection after a request that brings its own `checkServerIdentity`. */
  private async routeTo(url: URL): Promise<http.RequestOptions> {
    const named = this.cluster['proxy-url'];
    const proxy = named ? new URL(named) : proxyFromEnvironment(url, this.surroundings.env);
    const secure = url.protocol === 'https:' ? this.tlsOptions(url) : undefined;
    if (proxy) return { ...secure, agent: await this.agentThrough(proxy, url) };
    return { agent: new (builtIn<typeof http>(secure ? 'node:https' : 'node:http').Agent)({ ...secure, ...KEPT }) };
  }

  private async agentThrough(proxy: URL, url: URL): Promise<http.Agent> {
    if (proxy.protocol.startsWith('socks')) {
      const { SocksProxyAgent } = await import('socks-proxy-agent');
      // Go always lets the proxy look the name up.
      return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), KEPT);
    }
    const options = { ...(proxy.protocol === 'https:' && this.tlsOptions(proxy)), ...KEPT };
    return url.protocol === 'https:'
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, options)
      : new (await import('http-proxy-agent')).HttpProxyAgent(proxy, options);
  }
}

/** Node writes a header as Latin-1, and a user's name may be anything. */
function inUtf8(headers: Headers): http.OutgoingHttpHeaders {
  return mapValues(headers, (value) => [value ?? []].flat().map((text) => Buffer.from(text).toString('latin1')));
}
