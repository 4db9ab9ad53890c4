const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)(?:([KMGTPE])i|([numkMGTPE]))?$/;
const POWERS_OF_1000: Readonly<Record<string, number>> = { n: -3, u: -2, m: -1, k: 1, M: 2, G: 3, T: 4, P: 5, E: 6 };

/** The amount that `100m` or `1Gi` stands for, to twelve digits, which is enough to compare two. */
export function parseQuantity(value: unknown): number | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  const [, digits, binary, decimal] = (typeof value === 'string' && QUANTITY.exec(value)) || [];
  if (digits === undefined) return undefined;
  const factor = binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 1000 ** (POWERS_OF_1000[decimal ?? ''] ?? 0);
  return Number((Number(digits) * factor).toPrecision(12));
}
