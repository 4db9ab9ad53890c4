// Signs requests in to a cluster, with the credentials that Go's client would choose.
import { unescape } from 'node:querystring';
import { mapKeys } from 'lodash-es';
import { Failure } from '../../findings/failure.ts';
import { readFile } from '../../system/files.ts';
import type { Target } from '../kubeconfig.ts';
import type { User } from '../kubeconfig/schema.ts';
import { askPlugin, type Granted } from './exec-plugin.ts';
import { oidcToken } from './oidc.ts';
import {
  basicAuthorization,
  fileOrData,
  Transport,
  type Answer,
  type Headers,
  type KeyPair,
  type HttpQuestion,
} from './transport.ts';

interface SignedIn extends Granted {
  readonly transport: Transport;
}

const OIDC_SECONDS = 30;

/** All clients of one target share it, so that a credential plugin runs once. */
const connections = new WeakMap<Target, Connection>();

export function connectionTo(target: Target): Connection {
  const connection = connections.get(target) ?? new Connection(target);
  connections.set(target, connection);
  return connection;
}

export class Connection {
  private current: Promise<SignedIn> | undefined;

  constructor(private readonly target: Target) {}

  async ask(path: string, question: Omit<HttpQuestion, 'url'>, signal: AbortSignal): Promise<Answer> {
    const { user, server } = this.target;
    const { transport, token } = await this.signedIn();
    const headers = {
      ...question.headers,
      ...impersonation(user),
      Authorization: this.authorization() ?? bearer(token),
    };
    const answer = await transport.ask({ ...question, url: new URL(server + path), headers }, signal);
    if (answer.status === 401) this.current = undefined;
    return answer;
  }

  /** Each request waits for the one before it, so that several at once start one plugin and spend one refresh token. */
  signedIn(): Promise<SignedIn> {
    const isValid = (last: SignedIn | undefined): last is SignedIn =>
      last !== undefined && (last.expires ?? Infinity) > Date.now();
    this.current = Promise.resolve(this.current).then((last) => (isValid(last) ? last : this.signIn()));
    this.current.catch(() => (this.current = undefined));
    return this.current;
  }

  /** What the kubeconfig states outright. */
  private authorization(): string | undefined {
    const { url, user } = this.target;
    if (url.username || url.password) return basicAuthorization(unescape(url.username), unescape(url.password));
    return user.username ? basicAuthorization(user.username, user.password ?? '') : bearer(tokenOf(user));
  }

  private async signIn(): Promise<SignedIn> {
    const { target } = this;
    const { exec, 'auth-provider': provider } = target.user;
    const keyPair = keyPairOf(target.user);
    const isStated = this.authorization() !== undefined;
    let granted: Granted = {};
    if (exec && !isStated && !keyPair) granted = await askPlugin(exec, target);
    if (provider && !isStated)
      granted = await oidcToken(provider.config, target, AbortSignal.timeout(OIDC_SECONDS * 1000));
    return { ...granted, transport: new Transport(target.cluster, target, keyPair ?? granted.keyPair) };
  }
}

function bearer(token: string | undefined): string | undefined {
  return token ? `Bearer ${token}` : undefined;
}

/** The file is read for each request, since a pod's token is replaced as it runs. It wins over the token beside it. */
function tokenOf({ token, tokenFile }: User): string | undefined {
  try {
    return (tokenFile && readFile(tokenFile).toString().trim()) || token;
  } catch (error) {
    if (token && error instanceof Failure) return token;
    throw error;
  }
}

function keyPairOf(user: User): KeyPair | undefined {
  const cert = fileOrData(user['client-certificate'], user['client-certificate-data']);
  const key = cert && fileOrData(user['client-key'], user['client-key-data']);
  return cert && key && { cert, key };
}

function impersonation(user: User): Headers {
  return {
    'Impersonate-User': user.as,
    'Impersonate-Uid': user['as-uid'],
    'Impersonate-Group': user['as-groups'],
    ...mapKeys(user['as-user-extra'], (_, key) => `Impersonate-Extra-${asHeaderName(key)}`),
  };
}

function asHeaderName(key: string): string {
  return key.replace(/[^\w!#$&'*+.^`|~-]+/g, (text) =>
    Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
