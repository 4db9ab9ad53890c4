// Servers and proxies that note who comes to them. Their addresses are fixed, so they need a private network.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import type { TLSSocket } from 'node:tls';
import { certificate } from './certificates.ts';

/** Go takes no proxy to a loopback address, so the servers listen on another one too. Both are on `lo`. */
export const ADDRESS = '10.200.0.77';
export const LOOPBACK = '127.0.0.77';
export const NAME = 'api.kube.test';
export const PORTS = { secure: 7443, other: 7444, plain: 7080, issuer: 7445, proxy: 7128, tlsProxy: 7129, socks: 7180 };

export const root = certificate('root');
export const intermediate = certificate('intermediate', root);
export const leaf = certificate('server', intermediate, [
  ...[ADDRESS, LOOPBACK].map((address) => `IP:${address}`),
  ...[NAME, 'localhost', 'alias.test'].map((name) => `DNS:${name}`),
]);
const TLS = { cert: leaf.cert + intermediate.cert, key: leaf.key, requestCert: true, rejectUnauthorized: false };

/** What a client is told where it gets through. A refusal is the one reply that every client repeats. */
export const REACHED = 'the witness was reached';

export const idToken = (exp: number) => `e30.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.c2ln`;
export const RENEWED = idToken(4e9);

export class Witnesses {
  /** What was first seen of each thing since this was emptied. */
  seen: Record<string, string> = {};
  private readonly servers: net.Server[] = [];

  async start() {
    const servers = {
      secure: () => https.createServer(TLS, this.api('secure')),
      other: () => https.createServer(TLS, this.api('other')),
      plain: () => http.createServer(this.api('plain')),
      issuer: () => https.createServer(TLS, (request, response) => void this.issue(request, response)),
      proxy: () => this.asProxy('http', http.createServer()),
      tlsProxy: () => this.asProxy('https', https.createServer(TLS)),
      socks: () => net.createServer((socket) => void this.socks(socket).catch(() => socket.destroy())),
    };
    for (const [name, make] of Object.entries(servers)) {
      for (const address of [ADDRESS, LOOPBACK]) {
        this.servers.push(make().listen(PORTS[name as keyof typeof PORTS], address));
        await once(this.servers.at(-1)!, 'listening');
      }
    }
  }

  stop() {
    for (const server of this.servers) server.close();
  }

  private note(facts: Record<string, string | undefined | false>) {
    for (const [key, value] of Object.entries(facts)) if (value) this.seen[key] ??= value;
  }

  /** `/STATUS/SERVER/…` redirects to that server, and `/loop/…` to itself. */
  private api(name: string): http.RequestListener {
    return ({ url = '', socket, headersDistinct }, response) => {
      const [, status, to, rest] = /^\/(30\d)\/(\w+)(.*)/.exec(url) ?? [];
      const scheme = to === 'plain' ? 'http' : 'https';
      if (status)
        return response.writeHead(+status, { location: `${scheme}://${NAME}:${PORTS[to as 'plain']}${rest}` }).end();
      if (url.startsWith('/loop')) return response.writeHead(307, { location: url }).end();
      const credentials = Object.entries(headersDistinct).filter(([key]) =>
        /^(?:authorization|impersonate-)/.test(key),
      );
      // Helm reads its flags twice, and so names each --kube-as-group twice.
      this.note({
        server: name + url.replace(/\/(?:version|apis?)\b.*/, ''),
        certificate: (socket as TLSSocket).getPeerCertificate?.().subject?.CN?.toString(),
        ...Object.fromEntries(
          credentials.map(([key, values]) => [key, Buffer.from([...new Set(values)].join('|'), 'latin1').toString()]),
        ),
      });
      const refusal = { kind: 'Status', apiVersion: 'v1', status: 'Failure', code: 403, message: REACHED };
      // Helm asks for the version first, and does not repeat a refusal of that.
      const [code, body] = /\/version\b/.test(url)
        ? [200, { major: '1', minor: '34', gitVersion: 'v1.34.0' }]
        : [403, refusal];
      response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    };
  }

  /** An OpenID issuer. The client `form` must name itself in the form, and any other in a header. */
  private async issue(request: http.IncomingMessage, response: http.ServerResponse) {
    const answer = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.method === 'GET') return answer(200, { token_endpoint: `https://${NAME}:${PORTS.issuer}/token` });
    const form = new URLSearchParams(await text(request));
    const client = form.get('client_id') ?? atob(request.headers.authorization!.slice('Basic '.length));
    if (form.get('refresh_token') !== 'first' || client.startsWith('form:'))
      return answer(400, { error: 'invalid_grant' });
    this.note({ renewedFor: client });
    answer(200, { access_token: 'unused', token_type: 'Bearer', id_token: RENEWED, refresh_token: 'second' });
  }

  private asProxy(name: string, server: http.Server) {
    const noteOf = ({ headers }: http.IncomingMessage, host: string) =>
      this.note({ proxy: `${name} to ${host}`, proxyLogin: headers['proxy-authorization'] });
    server.on('connect', (request, socket: net.Socket) => {
      const [host, port] = request.url!.split(':');
      noteOf(request, host);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      tunnel(socket, +port);
    });
    return server.on('request', (request, response) => {
      const { hostname, pathname } = new URL(request.url!);
      noteOf(request, hostname);
      this.api('plain')(Object.assign(request, { url: pathname }), response);
    });
  }

  /** SOCKS 5 with no login, to a name or an IPv4 address. */
  private async socks(socket: net.Socket) {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    const [request]: Buffer[] = await once(socket, 'data');
    const host = request[3] === 3 ? request.subarray(5, -2).toString() : request.subarray(4, -2).join('.');
    this.note({ proxy: `socks to ${host}` });
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    tunnel(socket, request.readUInt16BE(request.length - 2));
  }
}

function tunnel(socket: net.Socket, port: number) {
  const onward = net.connect(port, ADDRESS).on('error', () => socket.destroy());
  socket
    .on('error', () => onward.destroy())
    .pipe(onward)
    .pipe(socket);
}
