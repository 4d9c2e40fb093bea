import { parseQuantity, type Quantity } from './quantity';

/** `percent` is out of 100. */
export type Threshold = { percent: number } | { quantity: Quantity };

/** A threshold's value as it is written, whether or not a kubelet would accept it. */
export function readAmount(text: string): Threshold | undefined {
  if (!text.endsWith('%')) {
    const quantity = parseQuantity(text);
    return quantity === undefined ? undefined : { quantity };
  }
  let end = text.length;
  while (text[end - 1] === '%') end--;
  const digits = text.slice(0, end);
  return /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/.test(digits) ? { percent: Number(digits) } : undefined;
}

/** The kubelet compares the text, so `100.0%` is not dropped. */
export const disablesThreshold = (text: string): boolean => text === '0%' || text === '100%';

/** The threshold that a kubelet enforces for this value. Undefined where it would refuse the value, or drop it. */
export function parseThreshold(text: string): Threshold | undefined {
  const amount = disablesThreshold(text) ? undefined : readAmount(text);
  if (!amount) return undefined;
  const isValid = 'percent' in amount ? amount.percent >= 0 && amount.percent <= 100 : amount.quantity > 0n;
  return isValid ? amount : undefined;
}
