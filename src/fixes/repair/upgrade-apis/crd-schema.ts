// Makes a v1beta1 schema structural, as v1 demands. It may come to accept more, but never less, and stores the same.
import { isFields, type Fields, type Value } from '../../../yaml/value.ts';

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';
const INT_OR_STRING = 'x-kubernetes-int-or-string';
const EMBEDDED = 'x-kubernetes-embedded-resource';
const TYPES = ['array', 'boolean', 'integer', 'number', 'object', 'string'];
const JUNCTORS = ['allOf', 'anyOf', 'oneOf', 'not'];

/** What a branch of a junctor may hold: checks of a value, and nothing that describes its structure. */
const CHECKS =
  /^(?:enum|format|pattern|required|multipleOf|(?:min|max)(?:imum|Items|Length|Properties)|exclusiveM(?:in|ax)imum)$/;
const STRUCTURE =
  /^(?:type|properties|items|additionalProperties|description|title|default|example|externalDocs|nullable|x-kubernetes-.+)$/;

export interface Structural {
  readonly schema: Fields;
  /** The kinds of check that had to go. */
  readonly lost: readonly string[];
}

export function structuralSchema(old: Fields, prunes: boolean): Structural {
  const converter = new Converter(prunes);
  const schema = converter.convert({ ...old, type: 'object' }, true);
  if (isFields(schema.properties)) schema.properties = rootProperties(schema.properties, converter.lost);
  return { schema, lost: [...converter.lost].sort() };
}

/** The API server owns these three fields: a schema may restrict only the name. */
function rootProperties(properties: Fields, lost: Set<string>): Fields {
  const result = { ...properties };
  for (const key of ['apiVersion', 'kind']) {
    const field = result[key];
    if (isFields(field)) result[key] = { ...without(field, PRESERVE, 'nullable'), type: 'string' };
  }
  if (!isFields(result.metadata)) return result;
  const fields = Object.entries(isFields(result.metadata.properties) ? result.metadata.properties : {});
  const names = fields.filter(([key]) => key === 'name' || key === 'generateName');
  if (names.length < fields.length) lost.add('metadata');
  result.metadata = { type: 'object', ...(names.length > 0 && { properties: Object.fromEntries(names) }) };
  return result;
}

function without(fields: Fields, ...keys: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}

class Converter {
  readonly lost = new Set<string>();

  constructor(private readonly prunes: boolean) {}

  convert(old: Value | undefined, isRoot = false): Fields {
    const source = isFields(old) ? old : {};
    const schema = Object.fromEntries(Object.entries(source).filter(([key, value]) => this.keeps(key, value)));
    if (isIntOrString(source)) return { ...without(schema, 'type', ...JUNCTORS), [INT_OR_STRING]: true };
    for (const key of JUNCTORS) if (source[key] && !(key in schema)) this.lost.add(key);

    if (isFields(schema.properties)) {
      const properties = Object.entries(schema.properties).map(([key, value]) => [key, this.convert(value)] as const);
      schema.properties = Object.fromEntries(properties);
      if (schema.additionalProperties !== undefined && schema.additionalProperties !== true)
        this.lost.add('additionalProperties');
      delete schema.additionalProperties;
    }
    // A whole object has fields that the API server owns, so v1 refuses a rule for all of its keys.
    if ((isRoot || schema[EMBEDDED] === true) && schema.additionalProperties !== undefined) {
      if (schema.additionalProperties !== true) this.lost.add('additionalProperties');
      if (schema.additionalProperties !== false) schema[PRESERVE] = true;
      delete schema.additionalProperties;
    }
    if (isFields(schema.additionalProperties)) schema.additionalProperties = this.convert(schema.additionalProperties);
    // A bare `true` would prune everything below the map's own keys.
    if (schema.additionalProperties === true && !this.prunes) delete schema.additionalProperties;
    if (Array.isArray(schema.items)) this.lost.add('items by position');
    if (schema.type === 'array' || schema.items !== undefined) schema.items = this.convert(schema.items);

    const isOpenObject = schema.type === 'object' && schema.additionalProperties === undefined;
    if (schema.type === undefined || (isOpenObject && !this.prunes)) schema[PRESERVE] = true;
    // With no type, null was a value like any other; v1 would prune it.
    if (schema.type === undefined && !this.prunes) schema.nullable = true;
    return schema;
  }

  /** Keys that are no part of JSON Schema go without a word: the server ignored them. */
  private keeps(key: string, value: Value): boolean {
    if (value === null) return false;
    if (JUNCTORS.includes(key)) return onlyChecks(value);
    if (key === 'type' && !TYPES.some((type) => type === value)) this.lost.add('type');
    else if (key === 'uniqueItems' && value === true) this.lost.add(key);
    else if (key === '$ref' || key === 'patternProperties' || key === 'dependencies') this.lost.add(key);
    // Defaults took effect only in a CRD that pruned.
    else return key === 'default' ? this.prunes : CHECKS.test(key) || STRUCTURE.test(key);
    return false;
  }
}

function onlyChecks(branches: Value): boolean {
  if (Array.isArray(branches)) return branches.every(onlyChecks);
  if (!isFields(branches)) return false;
  return Object.entries(branches).every(([key, value]) =>
    JUNCTORS.includes(key) ? onlyChecks(value) : CHECKS.test(key),
  );
}

function isIntOrString(schema: Fields): boolean {
  const branches = schema.anyOf ?? schema.oneOf;
  const types = Array.isArray(branches) ? branches.map((branch) => JSON.stringify(branch, ['type'])).sort() : [];
  return schema[INT_OR_STRING] === true || types.join() === '{"type":"integer"},{"type":"string"}';
}
