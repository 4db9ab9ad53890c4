// A value of another type than its field's.
import type { Path } from '../../../findings/path.ts';
import type { Schema, SchemaType } from '../../../kubernetes/schemas/schema.ts';
import { mayShow } from '../../../secrets/shown.ts';
import { resolvePlain } from '../../../yaml/go-scalars.ts';
import { primitiveOf } from '../../../yaml/scalar.ts';
import type { Node } from '../../../yaml/tree.ts';
import type { Resource } from '../../resource.ts';
import { CORRECT_IT, removeFaulty, replaceFaulty } from './repairs.ts';

export type ValueType = SchemaType | 'null';

const NAMES: Readonly<Record<SchemaType, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'a boolean',
};

const BRIEF = 'corrected a value of the wrong type';

const DECIMAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;
const OCTAL_OR_DECIMAL = /^0[0-7]{1,11}$/;
/** Longer than `false`, and no numeral. */
const SURELY_TEXT = /^[A-Za-z][^]{5}/;

/** It decodes no long string, which most of a CRD is. */
export function typeOf(node: Node): ValueType {
  if (node.type !== 'scalar') return node.type === 'map' ? 'object' : 'array';
  if (node.tag === undefined && (node.style !== 'plain' || SURELY_TEXT.test(node.spelling))) return 'string';
  return typeOfPrimitive(primitiveOf(node));
}

export function typeOfPrimitive(value: unknown): ValueType {
  if (value === null) return 'null';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'boolean';
  return typeof value === 'bigint' || Number.isInteger(value) ? 'integer' : 'number';
}

export function fitsType(type: ValueType, schema: Schema): boolean {
  return schema.type === undefined || schema.type === type || (schema.type === 'number' && type === 'integer');
}

export function repairType(resource: Resource, path: Path, type: SchemaType, schema: Schema): void {
  const text = resource.text(path);
  // In Kubernetes' own kinds, a string here must be a port's name or a percentage.
  const wanted = schema.type ?? (/^\d+$/.test(text ?? '') ? 'integer' : undefined);
  if (wanted === undefined) return;
  const fault = `the value is ${NAMES[type]}, not ${NAMES[wanted]}`;
  const unquoted = type === 'string' && text ? unquote(text, wanted) : undefined;
  if (wanted === 'string' && text !== undefined) {
    replaceFaulty(resource, path, text, { fault, brief: BRIEF, done: 'quoted it' });
  } else if (unquoted !== undefined) {
    replaceFaulty(resource, path, unquoted, { fault, brief: BRIEF, done: 'unquoted it' });
  } else if (text === '' && typeof path.at(-1) === 'string') {
    removeFaulty(resource, path, { fault, brief: BRIEF, done: 'removed the empty string' });
  } else if ((wanted === 'object' || wanted === 'array') && isEmptyCollection(resource, path, type)) {
    replaceFaulty(resource, path, wanted === 'object' ? {} : [], { fault, brief: BRIEF, done: 'wrote an empty one' });
  } else if (wanted === 'integer' && text && OCTAL_OR_DECIMAL.test(text) && mayShow(resource, path)) {
    const readings = `${parseInt(text, 8)}, read as octal, or ${parseInt(text, 10)}`;
    resource.warn(path, `${fault}, and may mean ${readings}; left it`, CORRECT_IT);
  } else {
    resource.warn(path, `${fault}; left it`, CORRECT_IT);
  }
}

function unquote(text: string, wanted: SchemaType): number | bigint | boolean | undefined {
  const value = resolvePlain(text);
  if (value === null || typeof value === 'string') return undefined;
  if (typeof value === 'boolean') return wanted === 'boolean' ? value : undefined;
  return DECIMAL.test(text) && (wanted === 'number' || wanted === typeOfPrimitive(value)) ? value : undefined;
}

function isEmptyCollection(resource: Resource, path: Path, type: SchemaType): boolean {
  return type === 'object' ? resource.keys(path).length === 0 : type === 'array' && resource.items(path).length === 0;
}
