// Implemented in src/api/events.

export const prototype: Record<symbol, boolean>;
export const errorMonitor: symbol;
/** The key of an emitter's `captureRejections` setting. */
export const kCapture: symbol;
export function init(this: object, options?: { captureRejections?: boolean }): void;
export function once(source: object, name: string | symbol, options?: object): Promise<unknown[]>;
export function on(source: object, name: string | symbol, options?: object): AsyncIterableIterator<unknown[]>;
/** As `on`, but each item is the event's first argument. */
export function onFirstArgument(source: object, name: string, options?: object): AsyncIterableIterator<any>;
/** Throws unless `limit` is a valid number of listeners. */
export function checkLimit(limit: unknown, name: string): number;
export let defaultLimit: number;
