// Implemented by the Rust of this folder.

/** The promise forms of the operations that take a descriptor. */
export const promised: Record<string, (...args: any[]) => Promise<any>>;
/** Throws unless `options` is an encoding, or an object with none or a valid one. */
export function checkEncoding(options: unknown): void;
/** Throws unless `path` is one, and turns a URL into a string. */
export function checkPath(path: unknown, name?: string): string | Uint8Array;
