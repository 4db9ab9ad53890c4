// A post-renderer's arguments show in Terraform's plan and in the process table, so no credential may stand in them.
import { UsageFailure } from '../../findings/failure.ts';
import type { Kubeconfig, User } from './schema.ts';

const CREDENTIAL_FIELDS = ['token', 'password', 'client-key-data', 'auth-provider'] as const;
const NAMES_CREDENTIAL = /(?:secret|token|password|api[-_]?key|access[-_]key)$/i;
const USER_IN_URL = /^(?:\w+:\/\/)?[^/]*@/;

export function refuseCredentials({ users, clusters }: Kubeconfig): void {
  const inUrls = clusters.flatMap(({ cluster }) =>
    (['server', 'proxy-url'] as const).filter((field) => USER_IN_URL.test(cluster[field] ?? '')),
  );
  const [field] = [...users.flatMap(({ user }) => credentialsOf(user)), ...inUrls];
  if (field === undefined) return;
  throw new UsageFailure(
    `the text of --kubeconfig holds a credential (${field}), and arguments show in Terraform's plan`,
    'Sign in by exec, tokenFile or client-key there, or give the path of a kubeconfig file.',
  );
}

function credentialsOf(user: User): string[] {
  const variables = (user.exec?.env ?? []).filter(({ value }) => value !== '').map(({ name }) => name);
  const flags = (user.exec?.args ?? []).flatMap((arg) => /^--?[\w-]+/.exec(arg) ?? []);
  return [
    ...CREDENTIAL_FIELDS.filter((field) => user[field] !== undefined),
    ...[...variables, ...flags].filter((name) => NAMES_CREDENTIAL.test(name)).map((name) => `${name} of exec`),
  ];
}
