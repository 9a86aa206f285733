// Implemented by the Rust of this folder.

/** Overwrites `bytes` with random ones. */
export function fill(bytes: Uint8Array): void;
