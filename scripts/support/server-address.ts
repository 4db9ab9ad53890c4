import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { join } from 'node:path';

/** `admin` may do anything; `limited` only what a test grants it. */
export const TOKENS = { admin: 'admin-token', limited: 'limited-token' } as const;

/** What it takes to reach a test's API server, whichever process runs it. */
export class ServerAddress {
  readonly folder: string;
  readonly caFile: string;
  /** Has the contexts `admin` (the current one) and `limited`. */
  readonly kubeconfig: string;
  url = '';
  /** For a test that needs an object which today's API server stores and would not take. */
  etcdUrl = '';

  constructor(folder: string) {
    this.folder = folder;
    this.caFile = join(folder, 'certs', 'apiserver.crt');
    this.kubeconfig = join(folder, 'kubeconfig');
  }

  /** One request as `admin`. The body of a PATCH is a merge patch. */
  async request(method: string, path: string, body?: object, accept = 'application/json'): Promise<IncomingMessage> {
    const text = body ? JSON.stringify(body) : '';
    const headers = {
      Accept: accept,
      Authorization: `Bearer ${TOKENS.admin}`,
      'Content-Type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
      'Content-Length': Buffer.byteLength(text),
    };
    const options = { method, headers, ca: readFileSync(this.caFile) };
    return new Promise((resolve, reject) => {
      const request = https.request(this.url + path, options, resolve).end(text);
      // A kept connection may lead to a server that a test has killed since.
      request.on('error', (error) =>
        request.reusedSocket ? resolve(this.request(method, path, body, accept)) : reject(error),
      );
    });
  }
}
