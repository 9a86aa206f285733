// Implemented by the Rust of this folder.

export const performance: { now(): number; timeOrigin: number };
/** `performance.now`, whatever a script has done to that. */
export function now(): number;
/** The milliseconds for which the loop has waited since this was first called. */
export function idleTime(): number;
