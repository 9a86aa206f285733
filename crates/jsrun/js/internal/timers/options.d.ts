// Implemented in src/api/timers/promises.rs.

/** Throws at a bad argument of a wait, or if its signal has aborted. */
export function checkOptions(delay: unknown, options: unknown): void;
