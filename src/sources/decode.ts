import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * The WHATWG decoder: UTF-8, or the UTF-16 that a byte order mark announces, as PowerShell's `>` writes it.
 * A byte that is neither becomes U+FFFD.
 */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes);
