// Tells which values of Secrets a chart drew at random.
import { parseAllDocuments } from 'yaml';

export interface Secret {
  metadata: { name: string };
  data?: Record<string, string | null>;
  stringData?: Record<string, string | null>;
}

/** The decoded values, by SECRET/KEY. */
export type SecretValues = Map<string, string>;

/** Certificates are renewed by design, and a salted hash differs for the same password. */
const NO_PASSWORD = /-----BEGIN [^]*?-----END |LS0tLS1CRUdJTi[\w+/=]*|\$2[aby]\$[\w$./]+/g;

export function valuesOfSecrets(secrets: readonly Secret[]): SecretValues {
  return new Map(
    secrets.flatMap(({ metadata, data, stringData }) =>
      [
        ...Object.entries(data ?? {}).map(([key, value]) => [
          key,
          Buffer.from(value ?? '', 'base64').toString('latin1'),
        ]),
        ...Object.entries(stringData ?? {}),
      ].map(([key, value]): [string, string] => [`${metadata.name}/${key}`, String(value)]),
    ),
  );
}

export function valuesOfRenderedSecrets(manifests: string): SecretValues {
  const rendered = manifests.split(/^---$/m).filter((text) => /^kind: "?Secret\b/m.test(text));
  const parsed = rendered.flatMap((text) => parseAllDocuments(text, { uniqueKeys: false }));
  return valuesOfSecrets(parsed.map((document) => document.toJS() as Secret));
}

/**
 * The keys of `values` with a word that is neither in `other` nor in a new render of their chart: what a chart drew is
 * what another render of it lacks. The render is made only if a word is left to look for.
 */
export async function drawnOnlyIn(
  values: SecretValues,
  other: SecretValues,
  render: () => Promise<SecretValues>,
): Promise<string[]> {
  if (keysWithOwnWord(values, other).length === 0) return [];
  return keysWithOwnWord(values, other, await render());
}

function keysWithOwnWord(values: SecretValues, ...others: SecretValues[]): string[] {
  const known = others.flatMap((each) => [...each.values()]).join('\n');
  const wordsOf = (value: string): string[] => value.replace(NO_PASSWORD, '').match(/\w{6,}/g) ?? [];
  return [...values].filter(([, value]) => wordsOf(value).some((word) => !known.includes(word))).map(([key]) => key);
}
