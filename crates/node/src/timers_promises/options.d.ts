// Implemented by the Rust of this folder.

/** Throws at a bad argument of a wait, or if its signal has aborted. */
export function checkOptions(delay: unknown, options: unknown): void;
