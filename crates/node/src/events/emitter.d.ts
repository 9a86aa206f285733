// Implemented by the Rust of this folder.

export const prototype: Record<symbol, boolean>;
export const errorMonitor: symbol;
/** The key of an emitter's `captureRejections` setting. */
export const kCapture: symbol;
export function init(this: object, options?: { captureRejections?: boolean }): void;
/** Throws unless `limit` is a valid number of listeners. */
export function checkLimit(limit: unknown, name: string): number;
export let defaultLimit: number;
