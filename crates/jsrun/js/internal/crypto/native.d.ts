// Implemented in src/api/crypto/mod.rs.

/** Overwrites `bytes` with random ones. */
export function fill(bytes: Uint8Array): void;
