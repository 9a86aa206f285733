// Implemented by the Rust of this folder.

export function encode(text: unknown): Uint8Array;
export function encodeInto(text: string, target: Uint8Array): { read: number; written: number };
/** If `expectsMore`, the last `kept` bytes begin a character and are left out of `text`. */
export function decodeUtf8(bytes: Uint8Array, expectsMore: boolean): { text: string; valid: boolean; kept: number };
