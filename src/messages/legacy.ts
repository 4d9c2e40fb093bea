import { withoutNames } from './match';

/** One way in which an error is worded, and what follows from it. Tables of these are searched in order. */
export interface Wording {
  when: RegExp;
}

/** The first row whose wording the message has, outside the names in it. */
export function rowFor<Row extends Wording>(rows: readonly Row[], message: string): Row | undefined {
  const words = withoutNames(message);
  return rows.find(({ when }) => when.test(words));
}
