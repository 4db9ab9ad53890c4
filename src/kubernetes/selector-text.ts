// A label selector as kubectl's -l takes it: `app=web,tier in (a,b),!canary`.

export interface Requirement {
  readonly key: string;
  readonly operator: 'in' | 'notin' | 'exists' | 'absent' | '>' | '<';
  readonly values: readonly string[];
}

const WORD = String.raw`[^\s,()=!<>]`;
const ALONE = new RegExp(String.raw`^(!?)\s*(${WORD}+)$`);
const COMPARED = new RegExp(String.raw`^(${WORD}+)\s*(==?|!=|>|<)\s*(${WORD}*)$`);
const AMONG = new RegExp(String.raw`^(${WORD}+)\s+(in|notin)\s*\(([^()=!<>]*)\)$`);

/** Undefined where the text is no selector. The empty one selects everything. */
export function parseSelector(text: string): Requirement[] | undefined {
  if (text.trim() === '') return [];
  const terms = [...`${text},`.matchAll(/([^,(]*(?:\([^)]*\)\s*)?),/gy)];
  if (terms.reduce((length, [term]) => length + term.length, 0) <= text.length) return undefined;
  const requirements = terms.map(([, term = '']) => requirementOf(term.trim()));
  return requirements.every((each) => each !== undefined) ? requirements : undefined;
}

function requirementOf(term: string): Requirement | undefined {
  const [, not, alone] = ALONE.exec(term) ?? [];
  if (alone) return { key: alone, operator: not ? 'absent' : 'exists', values: [] };
  const [, key, sign, operand = ''] = COMPARED.exec(term) ?? AMONG.exec(term) ?? [];
  if (!key) return undefined;
  const values = operand.split(',').map((value) => value.trim());
  if (sign === '>' || sign === '<') return /^-?\d+$/.test(operand) ? { key, operator: sign, values } : undefined;
  return { key, operator: sign === '!=' || sign === 'notin' ? 'notin' : 'in', values };
}

/** `value` is that of the requirement's key, if the object has it. */
export function meets({ operator, values }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === 'absent' || operator === 'notin';
  if (operator === 'in' || operator === 'notin') return values.includes(value) === (operator === 'in');
  if (operator === 'exists' || operator === 'absent') return operator === 'exists';
  return /^[-+]?\d+$/.test(value) && Math.sign(Number(value) - Number(values[0])) === (operator === '>' ? 1 : -1);
}
