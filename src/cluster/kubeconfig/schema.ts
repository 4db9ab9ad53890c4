// A kubeconfig as Go decodes it: a null or an empty string is no value, a wrong type is an error, and other keys are ignored.
import * as v from 'valibot';

function optional<Output>(
  schema: v.GenericSchema<unknown, Output>,
): v.OptionalSchema<v.GenericSchema<unknown, Output | undefined>, undefined> {
  return v.optional(
    v.pipe(
      v.nullable(schema),
      v.transform((value) => (value === null || value === '' ? undefined : value)),
    ),
  );
}

const WORD = v.nullish(v.string(), '');
const TEXT = optional(v.string());
const WORDS = optional(v.array(WORD));
const SWITCH = optional(v.boolean());
const BASE64 = optional(
  v.pipe(
    v.string(),
    v.transform((text) => text.replace(/[\r\n]/g, '')),
    v.base64(),
  ),
);

const CLUSTER = v.object({
  server: TEXT,
  'tls-server-name': TEXT,
  'insecure-skip-tls-verify': SWITCH,
  'certificate-authority': TEXT,
  'certificate-authority-data': BASE64,
  'proxy-url': TEXT,
  'disable-compression': SWITCH,
  extensions: optional(v.array(v.object({ name: WORD, extension: v.optional(v.unknown()) }))),
});

const EXEC = v.object({
  apiVersion: TEXT,
  command: TEXT,
  args: WORDS,
  env: optional(v.array(v.object({ name: WORD, value: WORD }))),
  installHint: TEXT,
  provideClusterInfo: SWITCH,
  interactiveMode: TEXT,
});

const USER = v.object({
  token: TEXT,
  tokenFile: TEXT,
  username: TEXT,
  password: TEXT,
  'client-certificate': TEXT,
  'client-certificate-data': BASE64,
  'client-key': TEXT,
  'client-key-data': BASE64,
  as: TEXT,
  'as-uid': TEXT,
  'as-groups': WORDS,
  'as-user-extra': optional(v.record(v.string(), WORDS)),
  'auth-provider': optional(v.object({ name: WORD, config: v.nullish(v.record(v.string(), WORD), {}) })),
  exec: optional(EXEC),
});

const CONTEXT = v.object({ cluster: WORD, user: WORD, namespace: TEXT });

export const KUBECONFIG = v.object({
  apiVersion: optional(v.picklist(['v1', ''])),
  kind: optional(v.picklist(['Config', ''])),
  'current-context': TEXT,
  clusters: v.nullish(v.array(v.object({ name: WORD, cluster: v.nullish(CLUSTER, {}) })), []),
  users: v.nullish(v.array(v.object({ name: WORD, user: v.nullish(USER, {}) })), []),
  contexts: v.nullish(v.array(v.object({ name: WORD, context: v.nullish(CONTEXT, {}) })), []),
});

export type Kubeconfig = v.InferOutput<typeof KUBECONFIG>;
export type ClusterEntry = v.InferOutput<typeof CLUSTER>;
export type User = v.InferOutput<typeof USER>;
export type Exec = v.InferOutput<typeof EXEC>;
