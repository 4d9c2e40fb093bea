import { stripVTControlCharacters } from 'node:util';

/** A colour code that was pasted as text, and a window's title, of which Node removes only the first word. */
// eslint-disable-next-line no-control-regex
const OTHERS = /(?:\^\[|\\e|\\033|\\x1b|\\u001b)\[[0-9;?]{0,40}[A-Za-z]|\x1b\][^\x07\x1b\n]*\x07?/g;

/** Text without the escape sequences of the terminal that it was copied from. */
export const withoutEscapes = (text: string): string => stripVTControlCharacters(text.replace(OTHERS, ''));
