// Implemented by the Rust of this folder.

export const Event: typeof globalThis.Event;
export const EventTarget: typeof globalThis.EventTarget;
export const AbortController: typeof globalThis.AbortController;
export const AbortSignal: typeof globalThis.AbortSignal;

/**
 * Calls `callback` when the signal aborts, whatever its other listeners do. The signal may be a
 * package's imitation. Gives the function that stops listening.
 */
export function onAbort(signal: AbortSignal, callback: (event: Event) => void): () => void;

// Each of these throws unless `source` is an event target, and calls it `name` in the error.
export function listenersOf(source: unknown, name: string, type: string): unknown[];
export function limitOf(source: unknown, name: string): number;
export function setLimit(source: unknown, name: string, limit: number): void;
