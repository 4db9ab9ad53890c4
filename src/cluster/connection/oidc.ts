// The `oidc` auth provider of a kubeconfig: an ID token, renewed when it has run out.
import { resolve } from 'node:path';
import * as v from 'valibot';
import { Failure, reasonOf } from '../../findings/failure.ts';
import type { Target } from '../kubeconfig.ts';
import { saveProviderConfig } from '../kubeconfig/save-tokens.ts';
import type { Granted } from './exec-plugin.ts';
import { basicAuthorization, Transport, type Answer } from './transport.ts';

/** Clocks differ, so a token counts as run out this much earlier. */
const MARGIN_MILLISECONDS = 10_000;
const SIGN_IN = 'Sign in again, so that the kubeconfig gets new tokens.';

const CLAIMS = v.object({ exp: v.number() });
const DISCOVERY = v.object({ token_endpoint: v.pipe(v.string(), v.url()) });
const TOKENS = v.object({ id_token: v.pipe(v.string(), v.nonEmpty()), refresh_token: v.nullish(v.string()) });

/** Renewed tokens go into `config` and into the kubeconfig, since an issuer may take a refresh token only once. */
export async function oidcToken(config: Record<string, string>, target: Target, signal: AbortSignal): Promise<Granted> {
  if (expiryOf(config['id-token']) <= Date.now()) {
    const { id_token, refresh_token } = await renew(config, target, signal).catch((error: unknown) => {
      throw signal.aborted ? error : new Failure(`the OIDC token cannot be renewed: ${reasonOf(error)}`, SIGN_IN);
    });
    const renewed = { 'id-token': id_token, ...(refresh_token && { 'refresh-token': refresh_token }) };
    Object.assign(config, renewed);
    if (target.userEntry) saveProviderConfig(target.userEntry, renewed);
  }
  return { token: config['id-token'], expires: expiryOf(config['id-token']) };
}

function expiryOf(token = ''): number {
  const claims = parsed(CLAIMS, Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  return (claims?.exp ?? 0) * 1000 - MARGIN_MILLISECONDS;
}

async function renew(
  config: Readonly<Record<string, string>>,
  target: Target,
  signal: AbortSignal,
): Promise<v.InferOutput<typeof TOKENS>> {
  const { 'idp-issuer-url': issuer, 'refresh-token': refreshToken, 'idp-certificate-authority': caFile } = config;
  const { 'client-id': id = '', 'client-secret': secret = '' } = config;
  if (!issuer || !refreshToken) throw new Error(`the kubeconfig has no ${issuer ? 'refresh-token' : 'idp-issuer-url'}`);
  const trust = {
    'certificate-authority': caFile && resolve(target.cwd, caFile),
    'certificate-authority-data': config['idp-certificate-authority-data'],
  };
  const transport = new Transport(trust, target);
  const expect = <T>(shape: v.GenericSchema<unknown, T>, wanted: string, { status, body }: Answer): T => {
    const reply = status === 200 ? parsed(shape, body) : undefined;
    if (!reply) throw new Error(`${issuer} gave no ${wanted} (HTTP ${status})`);
    return reply;
  };
  const wellKnown = new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  const { token_endpoint } = expect(DISCOVERY, 'token endpoint', await transport.ask({ url: wellKnown }, signal));
  const post = (fields: Record<string, string>, Authorization?: string): Promise<Answer> => {
    const body = new URLSearchParams({
      ...fields,
      grant_type: 'refresh_token',
      refresh_token: refreshToken,
    }).toString();
    const headers = { Authorization, 'Content-Type': 'application/x-www-form-urlencoded' };
    return transport.ask({ url: new URL(token_endpoint), method: 'POST', headers, body }, signal);
  };
  // An issuer takes the client's name either in a header or in the form, and does not say which.
  const first = await post({}, basicAuthorization(formEncoded(id), formEncoded(secret)));
  const answer = first.status === 200 ? first : await post({ client_id: id, ...(secret && { client_secret: secret }) });
  return expect(TOKENS, 'ID token', answer);
}

function formEncoded(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1);
}

function parsed<T>(shape: v.GenericSchema<unknown, T>, json: string): T | undefined {
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), shape), json);
  return success ? output : undefined;
}
