// Implemented by the Rust of this folder.

/** Does the work of the StringDecoder constructor. */
export function init(decoder: object, encoding: unknown): void;
export const prototype: object;
